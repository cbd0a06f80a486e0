$:.unshift ENV.fetch('LIB'); require 'mustache'
class Page < Mustache
  self.template = "<h1>{{title}}</h1>{{#items}}<li>{{name}}: {{price}} {{#tags}}<i>{{.}}</i>{{/tags}}{{#sale}}{{> badge}}{{/sale}}</li>{{/items}}"
  def partial(_name) = '<b>{{name}} is on sale at {{price}}</b>'
end
items = (1..60).map { |i| { name: "Item <#{i}>", price: i * 3, tags: %w[new red], sale: i % 4 == 0 } }
n = 0
400.times { n += Page.new.render(title: 'Shop', items: items).size }
puts n
