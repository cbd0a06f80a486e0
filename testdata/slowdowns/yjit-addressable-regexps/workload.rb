# public_suffix is not in this Ruby; only #tld and #domain use it.
$LOADED_FEATURES << 'public_suffix.rb'
$:.unshift ENV.fetch('LIB'); require 'addressable/uri'
n = 0
6000.times do |i|
  uri = Addressable::URI.parse("https://shop.example.com/items/#{i}/reviews#top")
  uri.query_values = { 'q' => "red shoes #{i}", 'page' => (i % 9).to_s, 'sort' => 'price', 'size' => %w[41 42 43], 'lang' => 'en' }
  n += uri.normalize.to_s.size
end
puts n
