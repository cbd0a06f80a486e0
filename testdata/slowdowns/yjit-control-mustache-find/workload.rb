$:.unshift ENV.fetch('LIB'); require 'mustache'
view = Mustache.new
view.template = "<h1>{{title}}</h1>{{#items}}<li>{{name}}: {{price}} {{#tags}}<i>{{label}}</i>{{/tags}}{{^sale}}full price{{/sale}}</li>{{/items}}"
view[:title] = 'Shop'
view[:items] = (1..60).map { |i| { name: "Item <#{i}>", price: i * 3, tags: [{ label: 'new' }, { label: 'red' }], sale: i % 4 == 0 } }
n = 0
1000.times { n += view.render.size }
puts n
