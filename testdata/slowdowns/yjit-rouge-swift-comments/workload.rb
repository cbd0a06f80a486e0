$:.unshift ENV.fetch('LIB'); require 'rouge'
src = (1..100).map { |i| <<~S }.join
  /* Returns the total price of the items in the basket, with tax for region #{i} added to it.
     The basket itself is left as it was. */
  func total#{i}(items: [Item], rate: Double) -> Double {
      var sum = 0.0
      for item in items { sum += item.price * #{i} }
      print("total")
      return sum * rate
  }
S
n = 0
20.times { n += Rouge::Formatters::HTML.new.format(Rouge::Lexers::Swift.new.lex(src)).size }
puts n
