# Live checks of Ruby and its JITs. A Ruby with debug counters has no package. See scripts/check-record.
# shellcheck shell=sh disable=SC2016,SC2154

ruby_is_sampled() {
    "$vmstats" record -o run.json --all --vm "$1" -- ruby busy.rb >out 2>err
    holds out priced
    expect run time.calls 'escape .*busy.rb:2.* -> .*gsub$' '.total_samples > 0'
    expect run time.functions 'in_thread .*busy.rb:4' '.total_samples > 0'
    expect run time.functions 'in_worker .*busy.rb:6' '.total_samples > 0'
    expect run "$1.overview" '^allocations$' '.value > 300'
}

check_ruby_fork_resets_debug_counters() {
    RUBYOPT=-r./debug_counters.rb record run --vm ruby -- ruby -e 'Process.wait(fork { puts "priced" })'
    expect run ruby.overview '^dumps$' '.value == 2'
    expect run ruby.counters '^mc_inline_hit$' '.value == 100'
}

check_ruby_samples() {
    ruby_is_sampled ruby
    record run --vm ruby -- ruby -w -e 'def File.open(*) = raise("no files"); puts "priced"; $stdout.flush; exit! true'
    expect run ruby.overview '^allocations$'
}

check_ruby_exec_and_ractors() {
    record run --vm ruby -- ruby -e 'Array.new(100_000) { Object.new }; exec "none" rescue exec "echo", "priced"'
    expect run ruby.overview '^allocations$' '.value > 100000 and .value < 150000'
    "$vmstats" record -o run.json -- ruby -W0 -e 'Ractor.new { exit! true }; sleep 9; exit false' 2>err
}

check_ruby_without_the_probe() {
    "$vmstats" record -o run.json --vm ruby -- ruby -e 'system({ "RUBYOPT" => "" }, RbConfig.ruby, "-e", "0 while Process.times.utime < 0.3")' 2>err
    holds err 'without the RUBYOPT.*counts are missing'
}

release_ruby_samples() {
    for version in 3.3 3.4 4.0; do
        use ruby=$version
        ruby_is_sampled yjit
        holds err 'killed before it wrote its counts'
    done
}

release_ruby_children() {
    use ruby=4.0
    record run -- ruby -e 'load "cart.rb"; 8.times { Process.wait(fork { exit! true }) }'
    expect run yjit.overview '^dumps$' '.value == 9'
    expect run yjit.exit_places 'add_fee' '.count == 15000'
    expect run yjit.exit_ops '^opt_plus$' '.count == 15000'
    record run -- ruby -e 'exit system(RbConfig.ruby, "--zjit", "cart.rb")'
}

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
    export RUBYOPT=--zjit-trace-exits=exit_fixnum_add_overflow
    record run -- ruby --zjit cart.rb
    expect run zjit.traced 'add_fee .*: exit_fixnum_add_overflow' '.count == 15000'
}
