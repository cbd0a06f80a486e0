local json = dofile(os.getenv("LIB") .. "/json.lua")
local rows = {}
for i = 1, 100 do rows[i] = { id = i, name = "user " .. i, tags = { "red", "green" }, score = i / 7 } end
for _ = 1, 600 do assert(#json.decode(json.encode(rows)) == 100) end
