$LOAD_PATH.unshift ENV.fetch("LIB")
require "rexml/document"
items = (1..900).map { |i| "<item id='#{i}'>text #{i}</item>" }.join
8.times do
  node = REXML::Document.new("<list>#{items}</list>").root.first
  node = node.next_sibling_node while node
end
