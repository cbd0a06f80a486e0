-- Run by `vmstats record` at the start of every Lua process, through LUA_INIT. It starts the log of
-- traces and the sampler, each with a file for this process, and then runs the user's own LUA_INIT.
if jit then
    jit.off(true, true)
    local probes = debug.getinfo(1, "S").source:match("^@(.*)/")
    -- Lua does not know its process id, but can have a name that no other process has.
    pcall(function()
        local reserved = os.tmpname()
        os.remove(reserved)
        local stem = probes .. "/../dumps/" .. reserved:match("[^/]*$")
        local log = dofile(probes .. "/traces.lua")(stem .. ".log")
        dofile(probes .. "/samples.lua")(stem .. ".time", log)
    end)
end

local own = os.getenv("VMSTATS_USER_LUA_INIT")
if own and own:sub(1, 1) == "@" then
    dofile(own:sub(2))
elseif own then
    assert((loadstring or load)(own, "=LUA_INIT"))()
end
