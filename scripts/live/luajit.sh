# Live checks of LuaJIT. See scripts/check-record.
# shellcheck shell=sh disable=SC2016,SC2154

check_luajit() {
    LUA_INIT='print("my own init")' record run -- luajit cart.lua
    holds out 'my own init'
    expect run luajit.aborts '^cart.lua:5: NYI'
}

check_luajit_where_it_was_built() {
    mkdir built
    cp "$(command -v luajit)" built
    cp -R "$(dirname "$(luajit -e 'print(package.searchpath("jit.v", package.path))')")" built
    LUA_PATH='nowhere/?.lua' record run -- built/luajit cart.lua
    expect run luajit.aborts '^cart.lua:5: NYI'
}

check_luajit_chunk_of_several_lines() {
    record run -- luajit -e 'loadstring("for i = 1, 999 do\nend")() print "priced"'
    expect run luajit.starts '^<chunk>:1'
}

check_luajit_keeps_no_secret_of_a_url() {
    record run -- luajit -e 'loadstring("for i = 1, 2e6 do local _ = function() return i end end print[[priced]]", "@https://ann:hunter2@h/x.lua?k=hunter2")()'
    if grep hunter2 run.json; then return 1; fi
}

check_luajit_samples() {
    for ending in return exit exec; do
        record run -- luajit busy.lua $ending
        expect run time.lines '^work .*busy.lua:[45]' '.samples > 0'
        expect run luajit.overview '^flushes$' '.value == 0'
    done
    timeout 60 "$vmstats" record -o run.json -- luajit chunks.lua
    expect run time.functions '^compile .*chunks.lua' '.total_samples > 0'
    "$vmstats" record -o run.json -- luajit -jv busy.lua 2>err
    holds err '^\[TRACE   1 busy.lua:4 loop'
    expect run luajit.overview '^traces$' '.value == 1'
}

# Unguarded, a sample hangs the VM after about one trace in 200,000.
check_luajit_many_traces() {
    timeout -s KILL 120 "$vmstats" record -o run.json -- luajit traces.lua 50000
    expect run time.functions '<chunk>' '.samples > 0'
}

release_luajit_very_many_traces() {
    timeout -s KILL 600 "$vmstats" record -o run.json -- luajit traces.lua 1000000
}

check_luajit_files_of_one_name() {
    mkdir -p one two
    for file in one/init.lua two/init.lua two/alone.lua; do cp cart.lua $file; done
    record run -- luajit -e 'dofile("./one/init.lua") dofile("two/init.lua") dofile("two/alone.lua")'
    for file in one/init.lua two/init.lua alone.lua; do
        expect run luajit.aborts "^$file:5: NYI"
    done
}
