package.path = os.getenv("LIB") .. "/?.lua;" .. package.path
local tablex = require "pl.tablex"
local seed = 7
local function rnd(n) seed = (seed * 48271) % 2147483647; return seed % n end
local rows = {}
for i = 1, 50 do rows[i] = { id = i, name = "unit " .. i, hp = rnd(100), pos = { x = rnd(99), y = rnd(99) },
  gear = { bag = { { kind = "rope", uses = rnd(9) }, { kind = "lamp", uses = rnd(9) } } } } end
local sent, n = tablex.deepcopy(rows), 0
for tick = 1, 8000 do
  for _ = 1, 10 do rows[rnd(50) + 1].pos.x = rnd(99) end
  for i, row in ipairs(rows) do
    if not tablex.deepcompare(row, sent[i]) then sent[i] = tablex.deepcopy(row); n = n + 1 end
  end
end
print(n)
