-- Runs LuaJIT's own disassembler over the first 500 KB of a file.
-- usage: luajit disassemble.lua FILE
local code = assert(io.open(arg[1], "rb")):read(500000)
local size = 0
require("jit.dis_x64").disass(code, 0, function(line) size = size + #line end)
print(size)
