# A workload for `record`: RDoc's parser turns the given Markdown files into HTML.
require 'rdoc'

ARGV.each do |path|
  RDoc::Markdown.parse(File.read(path, encoding: 'UTF-8')).accept(RDoc::Markup::ToHtml.new(RDoc::Options.new))
end
