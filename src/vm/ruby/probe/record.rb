# frozen_string_literal: true

# Loaded by `vmstats record` into every Ruby process, through RUBYOPT. It tells sampler.c where the
# main thread is, and runs nothing more until the process forks or ends. Then it leaves among the
# dumps the JIT's statistics, what probe.c reads, and the loaded files.
# An older Ruby must still be able to parse this.
return unless RUBY_ENGINE == 'ruby' && RUBY_VERSION >= '3.1'

dumps = "#{__dir__}/../dumps"
options = ENV.fetch('RUBYOPT', '').b
script = File.expand_path($PROGRAM_NAME)

# The program may redefine these, as test suites do.
open_file = File.method(:open)
pid = Process.method(:pid)
gc_stat = GC.method(:stat)
random = Random.method(:urandom)
address_of = Kernel.instance_method(:to_s).method(:bind_call) # as in #<Symbol:0x000000000000210c>

# No failure of ours is the program's concern. vmstats notices what is missing.
write = lambda do |name, &block|
  open_file.call("#{dumps}/#{name}", 'wb', 0o600, &block)
rescue Exception # rubocop:disable Lint/RescueException
  nil
end
write_dump = ->(kind, &block) { write.call("#{kind}-#{pid.call}-#{random.call(4).unpack1('H*')}.txt", &block) }

# The methods that we put in place are written with `def`, since another Ractor may call no block of
# ours. They find the blocks here, where only the main Ractor does.
hooks = Ractor.current[:vmstats] = {}

# ---- The JIT ----

# Each JIT's methods that gather, print and save.
jit_methods = { YJIT: %i[runtime_stats _print_stats _dump_locations], ZJIT: %i[stats print_stats dump_locations] }
jits = jit_methods.keys.select { |name| RubyVM.const_defined?(name, false) }.to_h { |name| [name, RubyVM.const_get(name)] }
jit_name, jit = jits.find { |name, _| options.include?("--#{name.downcase}-stats") }

# Ruby refuses to start with two JITs, and the command may ask for the other. So where there are two,
# RUBYOPT leaves ours switched off.
if jit && options.include?("--disable=#{jit_name.downcase} -r#{__FILE__}".b) && jits.values.none?(&:enabled?)
  own_options = File.readable?('/proc/self/cmdline') ? File.binread('/proc/self/cmdline') : ''
  jit.enable unless own_options.match?(/\0--disable[-=][a-z,]*jit\b/)
end

# The JIT would print and save at exit. While we print, it gets the statistics from us.
gather, print_stats, save = jit_methods[jit_name]
jit&.singleton_class&.prepend(Module.new do
  module_eval(<<~RUBY, __FILE__, __LINE__ + 1)
    def #{gather}(...) = Ractor.current[:vmstats]&.[](:stats) || super
    private def #{print_stats}(**named) = (super if Ractor.current[:vmstats]&.[](:stats) || named.fetch(:out, $stderr) != $stderr)
    private def #{save} = nil
  RUBY
end)
read_stats = -> { (jit && jit.enabled? && jit.stats_enabled? && jit.public_send(gather)) || {} }

gauges = /\A(max_|live_|object_shape_count|code_region_overhead)|_(size|bytes)\z/
subtract = lambda do |now, before|
  now.to_h do |key, value|
    next [key, subtract.call(value, before.fetch(key, {})).select { |_, n| n.positive? }] if value.is_a?(Hash)

    [key, value.is_a?(Integer) && !gauges.match?(key) ? [value - before.fetch(key, 0), 0].max : value]
  end
end

write_stats = lambda do |stats|
  standard_error = $stderr
  write_dump.call(jit_name.downcase) do |file|
    hooks[:stats] = stats.except(:ccall_rb_zjit_record_exit_stack) # That is our tracing of exits.
    $stderr = file
    jit.__send__(print_stats)
  ensure
    $stderr = standard_error
    hooks[:stats] = nil
  end
end

# `raw` holds stacks in the order of their exits: a depth, that many frames from the outermost, and a
# count. The last frame is the instruction that exited. `lines` runs beside it.
count_exits = lambda do |raw, lines, skipped, wanted|
  counts = Hash.new(0)
  at = seen = 0
  while at < raw.size
    last = at + raw[at]
    count = (seen + raw[last + 1]).clamp(skipped, wanted) - seen.clamp(skipped, wanted)
    counts[[raw[last], raw[last - 1], lines[last - 1]]] += count if raw[at] > 1 && count.positive?
    seen += raw[last + 1]
    at = last + 2
  end
  counts
end

# The JIT traces all side exits, or else the one counter that the user has named.
traced = options[/jit-trace-exits=(\w+)/, 1]&.to_sym
traced_key = traced || :side_exit_count

# It keeps one exit in a period, so an exact total is shared out among the places that were kept.
period = options[/jit-trace-exits-sample-rate=(\d+)/, 1].to_i + 1
total_key = ->(op) { traced || (jit_name == :YJIT ? :"exit_#{op}" : :side_exit_count) }

# The exits after `skipped`, which are a parent's, and up to those of `stats`: later ones are ours.
write_exits = lambda do |skipped, stats|
  write_dump.call('exits') do |file|
    raw, lines, frames = jit.exit_locations.values_at(:raw, :lines, :frames)
    file.puts "vmstats-#{jit_name.downcase}-exits" unless traced
    counts = count_exits.call(raw, lines, skipped / period, (skipped + stats.fetch(traced_key, 0)) / period)
    counts.group_by { |(instruction), _| total_key.call(frames.dig(instruction, :name)) }.each do |key, places|
      scale = stats.fetch(key, 0).fdiv(places.sum(&:last))
      places.each do |(instruction, frame, line), count|
        name, path, first_line = frames.fetch(frame, {}).values_at(:name, :file, :line)
        line = first_line.to_i unless line.to_i.positive?
        text = "#{(count * scale).round} #{traced || frames.dig(instruction, :name)} | #{name.to_s.b} | #{path.to_s.b}:#{line}"
        file.puts "vmstats-#{jit_name.downcase}-#{traced ? :traced : :exit} #{text.tr("\0-\37", '?')}"
      end
    end
  end
end

# ---- The process ----

# Such a build counts every call and allocation, so ours must be few.
has_debug_counters = defined?(RubyVM.show_debug_counters)
vm = -> { jit&.enabled? ? jit_name.downcase : :ruby }
first_pid = pid.call
stats_before = {}
allocated_before = 0

# With no block of Ruby's in its loops, which the VM would count as the program's.
write_symbols = lambda do |moment|
  write.call(".ruby-#{moment}-#{pid.call}") do |file|
    symbols = has_debug_counters ? [] : Symbol.all_symbols
    fields = symbols.map(&address_of).zip(symbols.map(&:name)).flatten
    file.write(fields.pack('Z*' * fields.size))
  end
end

announce = lambda do
  write.call(".ruby-#{pid.call}") do |file|
    file.write("#{vm.call} #{RUBY_VERSION} #{first_pid} #{address_of.call(Thread.current)}\n")
  end
end

finish = lambda do |*|
  allocations = gc_stat.call(:total_allocated_objects) - allocated_before
  stats = read_stats.call
  unless stats.empty?
    stats = subtract.call(stats, stats_before)
    write_stats.call(stats)
    write_exits.call(stats_before.fetch(traced_key, 0), stats) if jit.trace_exit_locations_enabled?
  end
  unless has_debug_counters && stats.empty?
    write_dump.call('allocations') { |file| file.puts "vmstats-#{vm.call}-allocations #{allocations}" }
  end
  write_dump.call('files') do |file|
    paths = [script, *$LOADED_FEATURES].-([__FILE__]).map(&:b).grep(%r{\A/.*\.rb\z}n)
    lines = ("file %d %s\n" * paths.size).b % (1..paths.size).to_a.zip(paths).flatten
    file.write("vmstats-time 1\n", lines, "vmstats-time-end\n")
  end
  write_symbols.call(:last)
rescue Exception # rubocop:disable Lint/RescueException
  nil
end

count_from_now = lambda do
  stats_before = read_stats.call
  allocated_before = gc_stat.call(:total_allocated_objects)
end

# A forked child starts with its parent's counts. A daemon keeps them, as its parent writes none.
# Neither exec, which may also fail, nor the exit! with which workers often end runs a handler.
hooks.update(
  leaving: -> { write_symbols.call(:last) },
  daemon: announce,
  ending: -> { [finish, count_from_now].each(&:call) },
  forked: lambda do
    announce.call
    RubyVM.reset_debug_counters if has_debug_counters
    count_from_now.call
  end
)

Process.singleton_class.prepend(Module.new do
  def daemon(*)
    Ractor.current[:vmstats]&.[](:leaving)&.call
    super.tap { Ractor.current[:vmstats]&.[](:daemon)&.call }
  end

  def _fork
    super.tap { |child| Ractor.current[:vmstats]&.[](:forked)&.call if child.zero? }
  end

  def exit!(*)
    Ractor.current[:vmstats]&.[](:ending)&.call
    super
  end

  def exec(*)
    Ractor.current[:vmstats]&.[](:ending)&.call
    super
  end
end)

[Kernel, Kernel.singleton_class].each do |owner|
  owner.remove_method(:exit!, :exec)
  owner.module_eval do
    def exit!(*arguments)
      Process.exit!(*arguments)
    end

    def exec(*arguments)
      Process.exec(*arguments)
    end
  end
end
Kernel.module_eval { private :exit!, :exec }

# A finalizer runs after all handlers of at_exit, in one of which a test suite may run.
ObjectSpace.define_finalizer(Process, finish)

write_symbols.call(:first)
announce.call
allocated_before = gc_stat.call(:total_allocated_objects)
