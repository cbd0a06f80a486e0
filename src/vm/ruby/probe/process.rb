# frozen_string_literal: true

# Loaded by `vmstats record` into every Ruby process, through RUBYOPT. It tells sampler.c where the
# main thread is and what the symbols are called, and at exit lists the loaded files and counts the
# allocations. It runs no loop of bytecode, which the VM would count as the program's.
dumps = "#{__dir__}/../dumps"

# The program may redefine these, as test suites do.
write = File.method(:binwrite)
pid = Process.method(:pid)
gc_stat = GC.method(:stat)
random = Random.method(:urandom)
address_of = Kernel.instance_method(:to_s).method(:bind_call) # as in #<Symbol:0x000000000000210c>

# Such a build counts every call and allocation, so ours must be few.
has_debug_counters = defined?(RubyVM.show_debug_counters)

quietly = lambda do |&block|
  block.call
rescue StandardError
  nil # The recording is over, or the process has lost its rights: that is not its concern.
end

write_symbols = lambda do |moment|
  symbols = has_debug_counters ? [] : Symbol.all_symbols
  fields = symbols.map(&address_of).zip(symbols.map(&:name)).flatten
  write.call("#{dumps}/.ruby-#{moment}-#{pid.call}", fields.pack('Z*' * fields.size))
end

first_pid = pid.call
allocated_before = 0
announce = lambda do
  thread = address_of.call(Thread.current)
  quietly.call { write.call("#{dumps}/.ruby-#{pid.call}", "#{RUBY_VERSION} #{first_pid} #{thread}\n") }
  allocated_before = gc_stat.call(:total_allocated_objects)
end

# A forked child is a process of its own. Process.daemon forks without calling _fork.
Process.singleton_class.prepend(Module.new do
  define_method(:_fork) { super().tap { |child| announce.call if child.zero? } }
  define_method(:daemon) { |*options| super(*options).tap { announce.call } }
end)

jit = %i[YJIT ZJIT].find do |name|
  defined?(RubyVM) && RubyVM.const_defined?(name) && RubyVM.const_get(name).stats_enabled?
end
vm = (jit || :ruby).downcase

at_exit do
  quietly.call do
    allocations = gc_stat.call(:total_allocated_objects) - allocated_before
    files = [$PROGRAM_NAME, *$LOADED_FEATURES].map(&:b).grep(%r{\A(?!#{__dir__}/).+\.rb\z}n)
    numbered = (1..files.size).to_a.zip(files).flatten
    text = "vmstats-time 1\n#{("file %d %s\n" * files.size).b % numbered}vmstats-time-end\n"
    name = "#{pid.call}-#{random.call(4).unpack1('H*')}.txt"
    write.call("#{dumps}/files-#{name}", text)
    unless has_debug_counters && !jit
      write.call("#{dumps}/allocations-#{name}", "vmstats-#{vm}-allocations #{allocations}\n")
    end
    write_symbols.call(:last)
  end
end

quietly.call { write_symbols.call(:first) }
announce.call
