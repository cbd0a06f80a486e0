local lume = dofile(os.getenv("LIB") .. "/lume.lua")
local seed = 7
local function rnd(n) seed = (seed * 48271) % 2147483647; return seed % n end
local units = {}
for i = 1, 1000 do units[i] = { hp = rnd(100), x = rnd(500), y = rnd(500) } end
local n = 0
for frame = 1, 12000 do
  units[rnd(1000) + 1].hp = rnd(100)
  local alive = lume.filter(units, lume.lambda "u -> u.hp > 20")
  local far = lume.map(alive, function(u) return lume.distance(u.x, u.y, 250, 250) end)
  n = n + lume.round(lume.reduce(far, lume.lambda "a, b -> a + b", 0))
end
print(n)
