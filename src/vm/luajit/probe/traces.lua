-- Logs traces as -jv does, without what the sampler causes, and beside a -jv or -jdump of the
-- user's own. Returns a function that starts the log and returns it, for samples.lua.
jit.off(true, true)
local attach, getenv, select = jit.attach, os.getenv, select
local util, match, gsub = require("jit.util"), string.match, string.gsub
local funcinfo = util.funcinfo

-- The VM leaves the folders out of a place, which would make one file of every init.lua. A short
-- chunk it names by its text, which may have several lines.
local function funcinfo_with_folders(...)
    local info = funcinfo(...)
    local folders = info.loc and match(info.source, "^@(%C*/)[^/\\]*%.lua$")
    if folders then info.loc = gsub(folders, "^%./", "") .. info.loc end
    if info.loc and match(info.loc, '^"') then info.loc = '"chunk"' .. (match(info.loc, ":%d+$") or "") end
    return info
end

-- A LuaJIT that runs where it was built has its modules beside it.
local function folder_of_vm()
    local first = 0
    while arg and arg[first - 1] do first = first - 1 end
    return arg and arg[first] and match(arg[first], "^([^;?]*/)")
end

-- Returns the handler of a private copy of jit.v, or nothing if that module is not installed.
local function open_log(path)
    local handler
    jit.attach = function(given) handler = given end -- luacheck: ignore 122
    util.funcinfo = funcinfo_with_folders
    local own_path, folder = package.path, folder_of_vm()
    package.path = folder and folder .. "?.lua;" .. own_path or own_path
    local is_open = pcall(function() require("jit.v").on(path) end)
    package.path = own_path
    jit.attach, package.loaded["jit.v"] = attach, nil -- luacheck: ignore 122
    util.funcinfo = funcinfo
    return is_open and handler
end

-- LUAJIT_VERBOSEFILE is meant for programs that embed LuaJIT. Here it must be the user's again.
local function restore_variable()
    local file = getenv("VMSTATS_USER_LUAJIT_VERBOSEFILE")
    os.getenv = function(name, ...) -- luacheck: ignore 122
        if name == "LUAJIT_VERBOSEFILE" then return file end
        return getenv(name, ...)
    end
end

return function(path)
    local write = open_log(path) or function() end
    local users_handler, is_recording, was_sampled, has_flushed, is_muted, start_function, start_pc
    local log = {}

    local function tell(...)
        write(...)
        if users_handler then users_handler(...) end
    end

    -- The end of sampling flushes all traces, so a flush is written only once more has happened.
    function log.catch_up()
        if has_flushed then tell("flush") end
        has_flushed = false
    end

    -- A sample aborts the trace that is being recorded. The VM soon records it again.
    function log.note_sample() was_sampled = is_recording end

    function log.without_events(action, ...)
        is_muted = true
        action(...)
        is_muted = false
    end

    local function on_trace(what, ...)
        if is_muted then return end
        log.catch_up()
        local is_held_back = what == "flush" or (what == "abort" and was_sampled)
        has_flushed, is_recording, was_sampled = what == "flush", what == "start", false
        if not is_held_back then tell(what, ...) end
        if is_recording then
            start_function, start_pc = select(2, ...)
        elseif log.after_trace then
            log.after_trace(start_function, start_pc)
            start_function = nil -- or it would not be collected
        end
    end

    -- The VM has one handler for each event.
    attach(on_trace, "trace")
    jit.attach = function(handler, event) -- luacheck: ignore 122
        if event == "trace" then
            users_handler = handler
            return
        end
        if not event and handler == users_handler then users_handler = nil end
        return attach(handler, event)
    end
    restore_variable()
    return log
end
