# Live checks of HotSpot. See scripts/check-record.
# shellcheck shell=sh disable=SC2016,SC2154

check_java() {
    javac Cart.java
    record run -- java Cart
    expect run hotspot.methods '^Cart::addFee$'
}
