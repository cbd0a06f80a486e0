local serpent = dofile(os.getenv("LIB") .. "/serpent.lua")
local seed = 7
local function rnd(n) seed = (seed * 48271) % 2147483647; return seed % n end
local save = { name = "slot one", players = {} }
for i = 1, 20 do
  local scores = {}
  for k = 1, 8 do scores[k] = rnd(1000) end
  save.players[i] = { id = i, name = "player " .. i, level = rnd(50), scores = scores, pos = { rnd(99), rnd(99) } }
end
local n = 0
for tick = 1, 1400 do
  save.tick = tick
  n = n + #serpent.block(save, { comment = false })
end
print(n)
