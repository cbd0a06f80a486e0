#!/bin/sh
# Stands first in PATH under a VM's name, and starts the real program with the arguments that the VM
# takes from no variable. launch.c fills in the folders, and appends the calls of these functions.
# The caller's arguments are handed on as "$@", so the shell never reads them as code.
set -f

# vmstats_start PROGRAM ARGUMENT...
vmstats_start() {
    vmstats_program=$1
    # A version manager's own script may look the program up in PATH again, and so find this one.
    vmstats_bin='{probes}/bin:'
    case "${VMSTATS_PASSED-} $*" in "$0:$$ "* | "$0:$PPID "* | *'{dumps}/'* | *'{probes}/'*)
        case $PATH in *"$vmstats_bin"*) PATH=${PATH%%"$vmstats_bin"*}${PATH#*"$vmstats_bin"} ;; esac
        shift
        exec "${0##*/}" "$@"
        ;;
    esac
}

# vmstats_insert AFTER INSERTED UNLESS ARGUMENT...: the first three are those of an Insertion in
# vm/recorder.h. Returns only if it is not for these arguments.
vmstats_insert() {
    vmstats_after=$1 vmstats_inserted=$2 vmstats_unless=$3
    shift 3
    IFS='|'
    for vmstats_glob in $vmstats_unless; do
        for vmstats_word; do
            # shellcheck disable=SC2254 # It is meant as a pattern.
            case $vmstats_word in $vmstats_glob) return 0 ;; esac
        done
    done
    IFS=' '
    for vmstats_word in $vmstats_after; do
        [ "${1-}" = "$vmstats_word" ] || return 0
        shift
    done
    # shellcheck disable=SC2086 # Both are lists of words.
    exec "$vmstats_program" $vmstats_after $vmstats_inserted "$@"
}

# vmstats_replace VARIABLE VALUE OURS ARGUMENT...: as Insertion.replaces says. The link `stderr`
# leads to the pipe from which the relay reads.
vmstats_replace() {
    # shellcheck disable=SC3013 # Every sh has -ef, and POSIX has had it since 2024.
    if [ -t 2 ] || [ /dev/stderr -ef '{probes}/stderr' ]; then return 0; fi
    case $2 in *"$3"*) ;; *) return 0 ;; esac
    vmstats_rest=${2%%"$3"*}${2#*"$3"} vmstats_inserted=$3
    unset "$1"
    [ -z "$vmstats_rest" ] || export "$1=$vmstats_rest"
    shift 3
    vmstats_insert '' "$vmstats_inserted" '' "$@"
}

# vmstats_pass ARGUMENT...: adds no argument, and so leaves another sign for vmstats_start.
vmstats_pass() {
    export VMSTATS_PASSED="$0:$$"
    exec "$vmstats_program" "$@"
}
