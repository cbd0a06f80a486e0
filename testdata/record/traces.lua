-- Compiles as many traces as its argument says, each of a new loop over pairs().
jit.opt.start("hotloop=1")
jit.off(true)
local prices, sum = {1, 2, 3, 4, 5, 6}, 0
for count = 1, tonumber(arg[1]) do
    sum = sum + loadstring("local s = 0\nfor _, v in pairs(...) do\ns = s + v\nend\nreturn s")(prices)
    if count % 100 == 0 then jit.flush() end
end
print(sum)
