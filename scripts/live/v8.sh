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
