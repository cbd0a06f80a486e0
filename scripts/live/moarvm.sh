# Live checks of MoarVM. See scripts/check-record.
# shellcheck shell=sh disable=SC2016,SC2154

check_raku() {
    record run -- raku cart.raku
    expect run moarvm.frames '^add-fee '
}
