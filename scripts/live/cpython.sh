# Live checks of CPython. A build with pystats has no package. See scripts/check-record.
# shellcheck shell=sh disable=SC2016,SC2154

compare_pythons() {
    record base -- "$1" cart.py child
    record again -- "$1" cart.py child
    record head -- "$1" cart.py child tracked
    "$vmstats" compare base.json again.json -f json | jq -e '.findings == []'
    "$vmstats" compare base.json head.json --brief >report
    holds report 'worse: `discount` in cart.py:18 now stores `.cents` unspecialized'
    holds report 'item.cents = item.cents - 1'
}

check_python() { compare_pythons /usr/bin/python3; }
release_python_3_12() { use python=3.12; compare_pythons python; }
release_python_3_13() { use python=3.13; compare_pythons python; }
release_python_3_14() { use python=3.14; compare_pythons python; }
release_python_3_15() { use python=3.15; compare_pythons python; }

check_pytest() {
    mkdir own
    echo 'print("my own sitecustomize")' >own/sitecustomize.py
    printf 'import cart\ndef test_it():\n    cart.test_cart(cart.TrackedItem)\n' >test_it.py
    PYTHONPATH=own record run -- pytest-3 test_it.py
    holds out 'my own sitecustomize'
    expect run cpython.sites '^discount \(cart.py\): stores .cents'
}
