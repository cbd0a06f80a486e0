-- Compiles many chunks between compiled loops, so that samples fall due while the VM parses.
local function compile(number)
    return assert(loadstring("return " .. number))()
end

local function count(items)
    local n = 0
    for _ in pairs(items) do
        n = n + 1
    end
    return n
end

local total = 0
for i = 1, 200000 do
    total = total + count({a = 1, b = 2, c = 3})
    total = total + compile(i)
end
print(total)
