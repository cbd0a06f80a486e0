# Spends its time in a C method, a thread and a worker that is killed, and sleeps in between.
def escape(text) = 300.times { text.gsub(/[<>]/, '_') }

def in_thread = 2_000_000.times { |i| i * i }

def in_worker = loop { 'x'.dup }

trap('PROF') { abort 'a signal came' }
escape('<b>' * 500)
Thread.new { in_thread }.join
worker = fork { in_worker }
sleep 0.5
Process.kill('KILL', worker)
Process.wait(worker)
puts 'priced'
