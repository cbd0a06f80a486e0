$LOAD_PATH.unshift ENV.fetch("LIB")
require "rack/utils"
paths = (1..50).map { |i| "/assets/v#{i}/../images/icons/./small/#{i}.png" }
200_000.times do |i|
  Rack::Utils.clean_path_info(paths[i % 50])
  Rack::Utils.parse_query("a=1&b=#{i}") if i % 4 == 0
end
