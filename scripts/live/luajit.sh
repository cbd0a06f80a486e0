# Live checks of LuaJIT. See scripts/check-record.
# shellcheck shell=sh disable=SC2016,SC2154

check_luajit() {
    LUA_INIT='print("my own init")' record run -- luajit cart.lua
    holds out 'my own init'
    expect run luajit.aborts '^cart.lua:5: NYI'
}
