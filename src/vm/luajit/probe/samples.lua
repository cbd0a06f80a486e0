-- Samples stacks with jit.profile, and writes them in the format of src/profile.
-- Returns a function that starts to do so. An error in a sample would end the process.
jit.off(true, true)

-- The program may change or remove any global.
local getinfo, clock, open, rename = debug.getinfo, os.clock, io.open, os.rename
local concat, floor, pairs, ipairs, pcall = table.concat, math.floor, pairs, ipairs, pcall
local funcinfo = require("jit.util").funcinfo
local format, gsub, match, package = string.format, string.gsub, string.match, package

local MOST_FRAMES = 255
local LEAVES = {C = "(C function)", G = "(garbage collector)", J = "(compiler)"}

local declarations, file_numbers, function_numbers, stacks = {}, {}, {}, {}
local file_count, function_count = 0, 0
local unsampled

-- Names of our own, since the first declaration of a C function would win over the program's.
local has_c, ffi = pcall(require, "ffi")
has_c = has_c and jit.os == "Linux" and pcall(ffi.cdef, [[
    char *vmstats_getcwd(void *, size_t) asm("getcwd");
    int vmstats_getpid(void) asm("getpid");
    void *vmstats_signal(int, intptr_t) asm("signal");
    int vmstats_setitimer(int, const void *, void *) asm("setitimer");
    int vmstats_timer_create(int, void *, void *) asm("timer_create");
    int vmstats_timer_settime(intptr_t, int, const void *, void *) asm("timer_settime");
    int vmstats_timer_delete(intptr_t) asm("timer_delete");
]])

---- Files and functions ----

local function full_path(path)
    if match(path, "^/") or match(path, "^%w+://") then return path end
    local folder = ffi.new("char[4096]")
    return ffi.C.vmstats_getcwd(folder, 4096) == nil and path or ffi.string(folder) .. "/" .. path
end

-- The name of a chunk that is no file may be its text, which is never written.
local function file_number(source)
    local path = match(source, "^@([^\n]+)$")
    local key = path or "<chunk>"
    if not file_numbers[key] then
        file_count = file_count + 1
        file_numbers[key] = file_count
        declarations[#declarations + 1] = format("file %d %s", file_count, path and full_path(path) or key)
    end
    return file_numbers[key]
end

-- A comparison needs the files that were not sampled too. The VM's event "bc" would name them all,
-- but if a sample is due as its handler runs, compiled loops exit and start again for ever.
local function add_modules()
    for name in pairs(package.loaded) do
        local path = package.searchpath(name, package.path)
        if path and not match(name, "^jit%.") then file_number("@" .. path) end
    end
end

-- Lua knows only what a caller calls a function, which varies. The definition's name does not.
local function defined_name(info)
    if info.what == "main" then return "<top>" end
    local file = match(info.source, "^@") and open(match(info.source, "^@(.*)"))
    if not file then return "<anon>" end
    local line
    for _ = 1, info.linedefined do line = file:read("*l") end
    file:close()
    return line and (match(line, "function%s+([%w_.:]+)%s*%(") or match(line, "([%w_.]+)%s*=%s*function")) or "<anon>"
end

local function add_function(key, file, first, last, name)
    function_count = function_count + 1
    function_numbers[key] = function_count
    declarations[#declarations + 1] = format("function %d %d %d %d %s", function_count, file, first, last, name)
    return function_count
end

local function leaf(name)
    return (function_numbers[name] or add_function(name, 0, 0, 0, name)) .. ":0"
end

local function frame(info)
    local file = file_number(info.source)
    local key = file .. ":" .. info.linedefined
    local first = info.what == "main" and 1 or info.linedefined
    return (function_numbers[key] or add_function(key, file, first, info.lastlinedefined, defined_name(info)))
        .. ":" .. info.currentline
end

---- Stacks ----

local function stack_of(thread, state)
    local stack = LEAVES[state] and " " .. leaf(LEAVES[state]) or ""
    for level = 0, MOST_FRAMES - 1 do
        local info = getinfo(thread, level, "Sl")
        if not info then break end
        if info.currentline > 0 and info.linedefined >= 0 then stack = " " .. frame(info) .. stack end
    end
    return stack
end

local function add_stack(stack, samples, seconds)
    if stack == "" then return end
    local sums = stacks[stack] or {0, 0}
    stacks[stack], sums[1], sums[2] = sums, sums[1] + samples, sums[2] + seconds
end

-- The file appears whole or not at all. A name that starts with a dot is not read.
local function save(path)
    local draft = gsub(path, "[^/]+$", ".%0")
    local lines = {"vmstats-time 1", unsampled and "unsampled " .. unsampled}
    for _, line in ipairs(declarations) do lines[#lines + 1] = line end
    for stack, sums in pairs(stacks) do
        lines[#lines + 1] = format("stack %d %d%s", sums[1], floor(sums[2] * 1e6), stack)
    end
    local file = open(draft, "w")
    if not file then return end
    file:write(concat(lines, "\n"), "\nvmstats-time-end\n")
    file:close()
    rename(draft, path)
end

---- The timer ----

local SIGPROF, SIG_IGN, ITIMER_PROF, CLOCK_THREAD_CPUTIME_ID = 27, 1, 2, 3
local PERIOD, GRACE = 1e6, 1e5 -- nanoseconds. A GRACE of 3e4 was too short for a virtual machine.
local LONGEST_GAP = 0.02 -- seconds: two ticks of the slowest kernel

-- The VM's own timer survives an exec, and its signal then kills the new program. A POSIX timer
-- does not survive. Returns nothing if there are none.
local function new_timer()
    local event, id = ffi.new("struct { void *value; int signal, rest[15]; }", nil, SIGPROF), ffi.new("intptr_t[1]")
    pcall(ffi.load, "librt.so.1", true) -- where glibc had them before 2.34
    local is_there, status = pcall(function() return ffi.C.vmstats_timer_create(CLOCK_THREAD_CPUTIME_ID, event, id) end)
    if not is_there or status ~= 0 then return end
    local times = ffi.new("long[4]", 0, PERIOD, 0, GRACE)
    return {
        restart = function() ffi.C.vmstats_timer_settime(id[0], 0, times, nil) end,
        delete = function() ffi.C.vmstats_timer_delete(id[0]) end,
    }
end

return function(path, log)
    local has_profiler, profiler = pcall(require, "jit.profile")
    local timer = has_profiler and has_c and new_timer()
    if not timer then
        unsampled = "sampling LuaJIT needs Linux, and the modules jit.profile and ffi"
        return save(path)
    end

    -- A forked child has no timer, and its copy of the stacks is its parent's to save.
    local pid = ffi.C.vmstats_getpid()
    local function is_forked() return ffi.C.vmstats_getpid() ~= pid end

    -- A killed process leaves what was last saved, which is nine tenths of its time or more.
    local last_time, next_save = clock(), 0
    local function charge(stack, samples)
        add_stack(stack, samples, clock() - last_time)
        if clock() >= next_save then
            save(path)
            next_save = clock() * 1.1 + 0.02
        end
        last_time = clock()
    end

    local function on_sample(thread, samples, state)
        log.note_sample()
        charge(stack_of(thread, state), samples)
    end

    local function charge_start_of_trace(func, pc)
        local info = funcinfo(func, pc)
        info.what = info.linedefined == 0 and "main" or "Lua"
        charge(" " .. frame(info), 1)
    end

    -- In mode l, compiled code looks for the timer at each line. Without it a sample would wait
    -- for the trace to end, and be charged to whatever runs next.
    local start, stop = profiler.start, profiler.stop
    ffi.C.vmstats_signal(SIGPROF, SIG_IGN) -- which the VM restores as it closes
    log.without_events(start, "li1", function(...) pcall(on_sample, ...) end)
    ffi.C.vmstats_setitimer(ITIMER_PROF, ffi.new("int64_t[4]"), nil)
    timer.restart()

    -- Right after a trace ends, the VM rewrites its dispatch table. A signal at that moment is never
    -- served, and compiled loops exit and start again for ever. So none may come for GRACE.
    -- Where traces end so often that none comes at all, the time goes to where they start.
    function log.after_trace(func, pc)
        if is_forked() then return end
        if clock() - last_time > LONGEST_GAP then pcall(charge_start_of_trace, func, pc) end
        timer.restart()
    end
    profiler.start = function(...)
        if not unsampled then
            log.after_trace = nil
            timer.delete()
            log.without_events(stop)
        end
        unsampled = "the program runs jit.profile itself, as with -jp"
        return start(...)
    end

    local function finish()
        if is_forked() then return end
        pcall(add_modules)
        pcall(save, path)
    end
    local exit = os.exit
    os.exit = function(...) -- luacheck: ignore 122
        log.catch_up()
        finish()
        return exit(...)
    end
    local at_close = newproxy(true)
    getmetatable(at_close).__gc = finish
    debug.getregistry()[at_close] = true
end
