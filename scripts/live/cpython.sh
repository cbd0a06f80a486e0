# Live checks of CPython. A build with pystats has no package. See scripts/check-record.
# shellcheck shell=sh disable=SC2016,SC2154

python_has_sites() {
    record base -- "$1" cart.py child
    record head -- "$1" cart.py child tracked
    if expect base cpython.sites '^discount '; then return 1; fi
    expect head cpython.sites '^discount \(cart.py\): stores .cents' '.line == 18'
}

python_is_undisturbed() {
    for case in lines_like_a_dump frozen_garbage garbage_at_os_exit os_exit_as_a_value \
        mocks_left_in_place audit_hook closed_files own_timer tracer_left_on; do
        set -- "$1" sh -c '"$@" >log 2>&1; echo $? >>log' sh "$1" awkward.py $case
        (shift && "$@" && mv log unrecorded)
        (shift && "$vmstats" record --vm cpython -o run.json -- "$@" 2>err)
        diff unrecorded log
    done
}

python_is_sampled() {
    for case in in_a_thread in_a_terminated_worker in_an_isolated_child under_a_tracer; do
        "$vmstats" record -o $case.json --all -- "$1" awkward.py $case >out 2>$case.err
        expect $case time.functions '^spin ' '.total > 100000'
    done
    expect in_a_thread cpython.sites '^discount .* stores .cents'
    "$vmstats" record -o exec.json --all -- "$1" awkward.py before_an_exec 2>err
    expect exec cpython.sites '^discount .* stores .cents'
    holds in_an_isolated_child.err 'left no sites'
    holds under_a_tracer.err 'tracer'
}

record_python() {
    python_has_sites "$1"
    python_is_undisturbed "$1"
    python_is_sampled "$1"
}

check_python() { record_python /usr/bin/python3; }
release_python_3_12() { use python=3.12; record_python python; }
release_python_3_13() { use python=3.13; record_python python; }
release_python_3_14() { use python=3.14; record_python python; }
release_python_3_15() { use python=3.15; record_python python; }
release_python_free_threaded() { use python-freethreading=3.14; record_python python; }

# strace makes the call fail as a container's seccomp profile would.
release_python_memory_is_forbidden() {
    strace -o /dev/null -e trace=process_vm_readv -e inject=process_vm_readv:error=EPERM \
        "$vmstats" record -o run.json --all -- python3 awkward.py spin 2>err
    holds err "forbids reading Python's memory"
    expect run cpython.sites '^discount .* stores .cents'
    expect run time.overview cpu '.value > 100000'
}

check_pytest() {
    mkdir own
    echo 'print("my own sitecustomize")' >own/sitecustomize.py
    printf 'import cart\ndef test_it():\n    cart.test_cart(cart.TrackedItem)\n' >test_it.py
    PYTHONPATH=own record run -- pytest-3 test_it.py
    holds out 'my own sitecustomize'
    expect run cpython.sites '^discount \(cart.py\): stores .cents'
}
