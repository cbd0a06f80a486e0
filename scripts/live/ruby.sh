# Live checks of Ruby's JIT compilers. A Ruby with debug counters has no package. See scripts/check-record.
# shellcheck shell=sh disable=SC2016,SC2154

release_yjit() {
    use ruby=4.0
    echo 'task(:default) { ruby "cart.rb", verbose: false }' >Rakefile
    record run -- rake
    holds err 'a line of my own'
    expect run yjit.exit_places 'add_fee \(cart.rb:3\): opt_plus' '.count == 15000'
    [ ! -e yjit_exit_locations.dump ]
}

release_zjit() {
    use ruby=4.0
    record run -- ruby --zjit cart.rb
    expect run zjit.exit_places 'add_fee \(cart.rb:[2-4]\)'
}
