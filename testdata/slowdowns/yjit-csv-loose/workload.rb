$:.unshift ENV.fetch('LIB'); require 'csv'
data = (1..5000).map { |i| %(#{i},"Customer #{i}",#{%w[north south east][i % 3]},2019-04-#{i % 28 + 1},#{i * 3},#{i % 7},"paid",EUR\n) }.join
totals = Hash.new(0)
20.times { CSV.new(data).each { |row| totals[row[2]] += row[4].to_i * row[5].to_i } }
puts totals.values.sum
