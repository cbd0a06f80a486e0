"""Loaded by `vmstats record` into every Python process, through PYTHONPATH.

It has the process leave its sites, and on a pystats build its counters, among the dumps. It leaves
sys.path as it would have been, and hands over to the user's own sitecustomize. Every process
compiles this file as it starts, so what can wait until the end is in sites.py.
"""

import sys

stats_off = getattr(sys, "_stats_off", lambda: None)
stats_off()

import atexit
import gc
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any, Callable

HERE = os.path.dirname(__file__)
HAS_PYSTATS = getattr(__import__("_opcode"), "get_specialization_stats", lambda: None)() is not None
FROZEN_AT_START = gc.get_freeze_count()
FIRST_PID = os.getpid()
stats_on = getattr(sys, "_stats_on", lambda: None)
stats_dump = getattr(sys, "_stats_dump", lambda: None)
stats_clear = getattr(sys, "_stats_clear", lambda: None)

# The program may replace or mock any of these before it ends.
exit_at_once, open_file, write, close = os._exit, os.open, os.write, os.close
access, dup, dup2, getpid, urandom = os.access, os.dup, os.dup2, os.getpid, os.urandom
BUILTINS = dict(vars(sys.modules["builtins"]))

scripts: "list[CodeType]" = []
profiled: "list[CodeType]" = []
audit_hooks: "list[bool]" = []


def new_file(name: str) -> int:
    return open_file(f"{HERE}/../dumps/{name}.txt", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)


def new_dump() -> int:
    return new_file(f"pystats-{getpid()}-{urandom(4).hex()}")


def leave(kind: str, text: bytes) -> None:
    """The sampler looks for sites-PID.txt, to tell whether the process got this far."""
    file = new_file(f"{kind}-{getpid()}")
    try:
        while text:
            text = text[write(file, text) :]
    finally:
        close(file)


class DumpDiversion:
    """The VM dumps into /tmp/py_stats, which all processes share, or to standard error if it cannot
    open a file there. So for that moment no file can be opened, and standard error is our file.

    What it calls is bound beforehand, since modules are gone when the last dump is written."""

    def __init__(self) -> None:
        import resource

        self.dup2, self.get_limits, self.set_limits = dup2, resource.getrlimit, resource.setrlimit
        self.open_files = resource.RLIMIT_NOFILE

    def start(self, file: int) -> None:
        self.dup2(file, 2)
        self.set_limits(self.open_files, (0, self.get_limits(self.open_files)[1]))

    def save(self) -> "tuple[int, tuple[int, int]]":
        return dup(2), self.get_limits(self.open_files)

    def stop(self, saved: "tuple[int, tuple[int, int]]") -> None:
        self.set_limits(self.open_files, saved[1])
        self.dup2(saved[0], 2)

    def dump_now(self) -> object:
        try:
            file, saved = new_dump(), self.save()
        except OSError:
            return stats_clear()
        try:
            self.start(file)
            return stats_dump()
        finally:
            self.stop(saved)
            close(saved[0])
            close(file)


class LastDump:
    """Before 3.13 the VM always dumps as it ends, even if it has just done so. This is kept only as
    the last name in `sys`, which the VM drops right before that."""

    def __init__(self, diversion: DumpDiversion, file: int) -> None:
        self.start, self.file = diversion.start, file

    def __del__(self) -> None:
        self.start(self.file)


class AfterLastDump:
    """Undoes the diversion for what runs later still, such as the destructors of C libraries. This
    is kept only as a hook of fork(), which the VM drops after its dump."""

    def __init__(self, diversion: DumpDiversion) -> None:
        self.stop, self.saved = diversion.stop, diversion.save()

    def __call__(self) -> None:
        pass

    def __del__(self) -> None:
        self.stop(self.saved)


def write_sites() -> None:
    namespace: "dict[str, Any]" = {"__builtins__": BUILTINS}
    # The script's own folder may have an opcode.py or a types.py.
    program_path, sys.path = sys.path, START_PATH
    try:
        BUILTINS["exec"](BUILTINS["compile"](SITES_SOURCE, f"{HERE}/sites.py", "exec"), namespace)
    finally:
        sys.path = program_path
    namespace["write"](leave, scripts, profiled, FROZEN_AT_START, HAS_PYSTATS)


def write_sites_in_fork() -> None:
    """3.11 cannot pause its counters, which would count the listing."""
    child = os.fork()
    if child == 0:
        try:
            write_sites()
        finally:
            exit_at_once(0)
    os.waitpid(child, 0)


def finish(is_orderly: bool) -> None:
    stats_off()
    # A collection would run finalizers now, of which os._exit() runs none.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        # 3.11 can neither clear what a forked child inherits, nor dump before os._exit().
        is_lost = sys.version_info < (3, 12) and (getpid() != FIRST_PID or not is_orderly)
        if diversion and is_lost:
            leave("gaps", b"vmstats-gap cpython all unseen a process forked or ended early\n")
        if diversion and is_orderly and sys.version_info < (3, 13):
            file = open_file(os.devnull, os.O_WRONLY) if is_lost else new_dump()
            os.register_at_fork(before=AfterLastDump(diversion))
            setattr(sys, "vmstats_last_dump", LastDump(diversion, file))
        elif diversion:
            diversion.dump_now()
        if audit_hooks:
            pass  # They would see all that the listing does, and cannot be taken off.
        elif HAS_PYSTATS and not hasattr(sys, "_stats_off"):
            write_sites_in_fork()
        else:
            write_sites()
    except Exception:
        pass  # That is not the program's concern. The sampler reports the missing file.
    if was_collecting:
        gc.enable()


class StandIn:
    """Takes the place of a built-in of so many arguments, and acts on the first before it. As with
    a built-in, and unlike a function, a class that holds it does not make it a method."""

    def __init__(self, module: "Any", name: str, count: int, before: "Callable[[Any], None]"):
        self.__module__, self.__name__, self.count = module.__name__, name, count
        self.built_in, self.before = getattr(module, name), before
        self.__doc__ = self.built_in.__doc__
        self.__wrapped__ = self.built_in  # for inspect.signature()
        setattr(module, name, self)

    def __call__(self, *arguments: object, **named: object) -> "Any":
        try:
            if len(arguments) + len(named) == self.count:
                self.before([*arguments, *named.values()][0])
        finally:
            result = self.built_in(*arguments, **named)
        return result

    def __reduce__(self) -> str:
        return self.__name__

    def __repr__(self) -> str:
        return repr(self.built_in)


def before_exit(status: object) -> None:
    """multiprocessing ends its children with os._exit()."""
    if isinstance(status, int):
        finish(is_orderly=False)


def before_exec(path: "Any") -> None:
    """os.execvp() tries each folder of PATH in turn. A fork that execs has mostly done nothing."""
    if getpid() == FIRST_PID and (isinstance(path, int) or access(path, os.X_OK)):
        finish(is_orderly=False)


def keep_script(frame: "FrameType", event: str, argument: object) -> None:
    """Nothing holds the top level of a script once it has run."""
    profiled.append(frame.f_code)
    if frame.f_globals.get("__name__") == "__main__":
        scripts.append(frame.f_code)
        sys.setprofile(None)


sys.path[:] = [folder for folder in sys.path if folder != HERE]
START_PATH = sys.path[:]
if sys.implementation.name == "cpython" and sys.version_info >= (3, 11):
    with open(f"{HERE}/sites.py", "rb") as source:
        SITES_SOURCE = source.read()
    diversion = DumpDiversion() if HAS_PYSTATS else None
    if diversion and hasattr(sys, "_stats_dump"):
        setattr(sys, "_stats_dump", diversion.dump_now)
    atexit.register(finish, is_orderly=True)
    # These run just before it, so that no tracer of the program's sees it.
    atexit.register(sys.settrace, None)
    atexit.register(sys.setprofile, None)
    StandIn(os, "_exit", 1, before_exit)
    StandIn(os, "execv", 2, before_exec)
    StandIn(os, "execve", 3, before_exec)
    StandIn(sys, "addaudithook", 1, lambda _: audit_hooks.append(True))
    if HAS_PYSTATS:
        os.register_at_fork(after_in_child=stats_clear)
    # A profile function would show in the counters, and under -m it would see much else first.
    elif sys.argv[0] not in ("", "-m") and not sys.getprofile():
        sys.setprofile(keep_script)
    # The VM itself takes any value of that variable for a yes.
    if os.environ.get("PYTHONSTATS") == "0":
        stats_clear()
    else:
        stats_on()

# If there is no other, `site` takes this import's failure for its own, and says nothing.
del sys.modules[__name__]
__import__(__name__)
