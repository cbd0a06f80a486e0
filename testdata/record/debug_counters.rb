# Stands in for a Ruby that was built with debug counters, and has counted 100 hits so far.
hits = 100
RubyVM.define_singleton_method(:reset_debug_counters) { hits = 0 }
RubyVM.define_singleton_method(:show_debug_counters) { nil }
at_exit do
  ["#{Process.pid} normal exit.", "mc_inline_hit \t#{hits}", "mc_inline_miss_klass \t0", "vm_sync_barrier \t0"].each do |line|
    $stderr.puts "[RUBY_DEBUG_COUNTER]\t#{line}"
  end
end
