-- Works in compiled code, and then ends in the way that its argument names.
local function work()
    local total = 0
    for i = 1, 3e7 do
        total = total + i % 7
    end
    return total
end

print(work() > 0 and "priced" or "free")
io.stdout:flush()
if arg[1] == "exit" then os.exit(0) end
if arg[1] == "exec" then
    local ffi = require("ffi")
    ffi.cdef("int execlp(const char *, const char *, ...);")
    ffi.C.execlp("sh", "sh", "-c", "i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done", nil)
end
