# Slowdowns planted in a small program: `planted.rb CASE base|head|featured`.
# The .tsv files have their causes. `featured` is `head` with harmless new code beside the slowdown.
require "delegate"
require "json"
require "ostruct"
require "set"
require "shellwords"
require "time"

N = 30_000
WORDS = %w[b c d f g].product(%w[a e i o u], %w[n st rk ll]).map(&:join)

class Item
  attr_reader :price, :count

  def initialize(price, count)
    @price = price
    @count = count
  end

  def cost = @price * @count
end

def rest_of_the_program(rounds)
  rounds.times do |n|
    WORDS.each_slice(8).map { |line| line.shelljoin }.join("\n")
    JSON.generate({ "n" => n, "words" => WORDS.first(10) })
    WORDS.group_by { |word| word.size + n % 3 }.transform_values(&:size)
    Array.new(60) { |k| Item.new(k, n) }.sum { |item| item.cost }
  end
end

def new_feature
  counts = Hash.new(0)
  N.times { |n| counts[WORDS[n % 100].downcase] += (n - 9).abs if WORDS[n % 100].end_with?("st") }
end

def total(items) = items.sum { |item| item.price * item.count }

def items_are_delegated(slow)
  items = Array.new(100) { |k| slow ? SimpleDelegator.new(Item.new(k, k)) : Item.new(k, k) }
  100.times { total(items) }
end

def items_are_open_structs(slow)
  3000.times { |n| total([slow ? OpenStruct.new(price: n, count: 2) : Item.new(n, 2)]) }
end

def many_classes(slow)
  classes = Array.new(slow ? 12 : 1) { Class.new(Item) }
  items = Array.new(100) { |k| classes[k % classes.size].new(k, k) }
  600.times { total(items) }
end

module Taxed; end

def items_are_extended(slow)
  8000.times { |n| (slow ? Item.new(n, 2).extend(Taxed) : Item.new(n, 2)).cost }
end

def missing_key_raises(slow)
  stock = WORDS.first(50).to_h { |word| [word, 1] }
  10_000.times do |n|
    slow ? stock.fetch(WORDS[n % 100]) : stock.fetch(WORDS[n % 100], 0)
  rescue KeyError
    0
  end
end

def pattern_is_not_kept(slow)
  ending = "st"
  kept = /[aeiou]#{ending}/
  N.times { |n| (slow ? /[aeiou]#{ending}/ : kept).match?(WORDS[n % 100]) }
end

def list_for_set(slow)
  known = slow ? WORDS : WORDS.to_set
  N.times { |n| known.include?(WORDS[n % 100]) }
end

def prices_become_rational(slow)
  items = Array.new(100) { |k| Item.new(slow ? Rational(k, 4) : k, k) }
  400.times { total(items) }
end

def formula_is_evaluated(slow)
  3000.times { |n| slow ? eval("n * 3 + 1") : n * 3 + 1 }
end

def copy_by_marshal(slow)
  defaults = { "size" => 1, "tags" => %w[a b] }
  10_000.times { slow ? Marshal.load(Marshal.dump(defaults)) : defaults.dup }
end

def time_is_parsed(slow)
  800.times { |n| slow ? Time.parse("2020-01-02 03:04:05") : Time.at(n) }
end

def search_returns_from_block(slow)
  def first_long(words) = words.each { |word| return word if word.size > 3 }
  N.times { slow ? first_long(WORDS) : WORDS[WORDS.index("bast")] }
end

def shapes_vary(slow)
  items = Array.new(100) do |k|
    Item.allocate.tap do |item|
      item.instance_variable_set("@tag#{k % 12}", k) if slow
      item.send(:initialize, k, k)
    end
  end
  600.times { items.each { |item| item.cost } }
end

def constant_is_set_again(slow)
  Object.const_set(:RATE, 3)
  N.times do |n|
    Object.const_set(:RATE, Object.send(:remove_const, :RATE)) if slow && n % 100 == 0
    RATE * n
  end
end

def calls_take_a_splat(slow)
  def price(amount, rate: 1) = amount * rate
  def logged(*args, **options) = price(*args, **options)
  N.times { |n| slow ? logged(n, rate: 3) : price(n, rate: 3) }
end

def rows_are_merged(slow)
  WORDS.cycle(150).inject({}) { |all, word| slow ? all.merge(word => 1) : all.tap { all[word] = 1 } }
end

def fields_by_name(slow)
  item = Item.new(1, 2)
  N.times { slow ? item.instance_variable_get(:@price) : item.price }
end

def search_throws(slow)
  N.times { |n| slow ? catch(:found) { throw :found, n } : n }
end

def text_is_formatted(slow)
  N.times { |n| slow ? format("%d items", n) : n }
end

def method_is_defined_again(slow)
  item = Item.new(1, 2)
  N.times do |n|
    Item.define_method(:tax) { 1 } if n.zero? || (slow && n % 50 == 0)
    item.tax
  end
end

def sort_calls_a_block(slow)
  60.times { slow ? WORDS.reverse.sort { |a, b| a.casecmp(b) } : WORDS.reverse.sort }
end

def control_same(_)
  many_classes(true)
  missing_key_raises(true)
end

rest_of_the_program(600)
send(ARGV[0], ARGV[1] != "base")
new_feature if ARGV[1] == "featured"
