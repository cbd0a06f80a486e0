# Live checks of V8. See scripts/check-record.
# shellcheck shell=sh disable=SC2016,SC2154

record_npm_test() {
    record run -- npm test --silent
    expect run v8.sites '^addFee .*cart.js.*load .cents' '.megamorphic == 1'
    expect run v8.overview '^logs$' '.value == 2'
}

check_node() { record_npm_test; }
release_node_24() { use nodejs=24; record_npm_test; }

release_deno() {
    use deno
    record run -- deno run --quiet --allow-read cart.js
    expect run v8.sites '^addFee .*cart.js.*load .cents'
}

# A worker that is terminated, a child and a wait, beside the flags that share V8's log with ours.
sample_node() {
    record run -- node busy.js
    expect run time.functions '^inWorker .*busy.js' '.total_samples > 10'
    expect run time.functions '^inChild .*busy.js' '.total_samples > 10'
    expect run time.lines '^inChild .*busy.js:12'
    expect run v8.functions '^work .*busy.js' '.tier == 4'
    if expect run time.functions '^waits ' '.total_samples > 100' >/dev/null; then return 1; fi
    record traced -- node --trace-deopt --prof busy.js child
    holds out '^\[bailout'
    expect traced v8.overview '^deopts$' '.value > 0'
    ls isolate-*-v8.log
}

check_node_without_its_log() {
    "$vmstats" record -o run.json -- node -e 'require("child_process").execSync(process.execPath + " -e \"while (process.cpuUsage().user < 3e5);\"")' 2>err
    holds err "ran without V8's log"
}

release_node_permission() {
    use nodejs=24
    "$vmstats" record -o run.json -- node --permission -e 'console.log("priced")' >out 2>err
    holds out priced
}

check_node_samples() { sample_node; }
release_node_samples_24() { use nodejs=24; sample_node; }
