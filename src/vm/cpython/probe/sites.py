"""Lists the sites of this process: instructions that kept failing to specialize.

Such an instruction still has its generic opcode, and its counter holds how far it has backed off.
sites.c reads the lines that this writes. The time that this takes is added to the program's, so it
scans bytecode with the methods of bytes, and does without the module dis.
"""

import gc
import opcode
import os
import sys
from types import CodeType, FunctionType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

VERSION = sys.version_info[:2]
LEAST_BACKOFF = 6
LIBRARY = os.path.dirname(os.__file__) + "/"

# For each family, what it does and to what. {argument} is the instruction's own, and {value} names
# the value that it works on.
ACTIONS = {
    "LOAD_ATTR": "loads .{argument}",
    "LOAD_METHOD": "loads .{argument}",
    "LOAD_SUPER_ATTR": "loads super().{argument}",
    "LOAD_GLOBAL": "loads {argument}",
    "STORE_ATTR": "stores .{argument}",
    "BINARY_SUBSCR": "reads {value}[]",
    "STORE_SUBSCR": "stores {value}[]",
    "CALL": "calls {value}()",
    "CALL_KW": "calls {value}()",
    "BINARY_OP": "computes {argument}",
    "COMPARE_OP": "tests {argument}",
    "CONTAINS_OP": "tests in",
    "TO_BOOL": "tests {value}",
    "FOR_ITER": "iterates {value}",
    "UNPACK_SEQUENCE": "unpacks ...",
    "SEND": "resumes ...",
}
ON_WHOLE_EXPRESSIONS = ("TO_BOOL", "FOR_ITER")
NAMING = (
    "LOAD_FAST",
    "LOAD_NAME",
    "LOAD_GLOBAL",
    "LOAD_DEREF",
    "LOAD_ATTR",
    "LOAD_METHOD",
    "LOAD_SUPER",
)
PASSING = ("CACHE", "PUSH_NULL", "GET_ITER", "COPY", "NOP", "EXTENDED_ARG")


def backoff_of(counter: int) -> int:
    """The wait between attempts, as a power of two: see Include/internal/pycore_backoff.h."""
    backoff = 2 * (counter & 7) - 1 if VERSION >= (3, 15) else counter & 15
    return backoff if backoff <= 12 else 0


def generic_opcodes() -> set[int]:
    if VERSION >= (3, 12):
        return {opcode.opmap[name] for name in ACTIONS if name in opcode.opmap}
    # 3.11 has adaptive forms, which get the free numbers in turn.
    free = [number for number, name in enumerate(opcode.opname) if name.startswith("<")]
    forms = zip(free, getattr(opcode, "_specialized_instructions"))
    adaptive = {family + "_ADAPTIVE" for family in ACTIONS}
    return {number for number, name in forms if name in adaptive}


# Tables for bytes.translate(), which give 1 for the bytes of a kind.
IS_GENERIC = bytes(map(generic_opcodes().__contains__, range(256)))
HAS_BACKED_OFF = bytes(backoff_of(counter) >= LEAST_BACKOFF for counter in range(256))


# ---- Finding the code ----


def frozen_functions() -> list[FunctionType]:
    """gc.get_objects() leaves out what gc.freeze() has hidden, and thawing cannot be undone."""
    found: dict[int, object] = {}
    waiting: list[object] = [sys.modules]
    while waiting:
        new = {id(each): each for each in filter(gc.is_tracked, waiting) if id(each) not in found}
        found.update(new)
        waiting = gc.get_referents(*new.values())
    return [each for each in found.values() if type(each) is FunctionType]


def all_code(scripts: list[CodeType], frozen_at_start: int) -> list[CodeType]:
    functions = [each for each in gc.get_objects() if type(each) is FunctionType]
    if gc.get_freeze_count() > frozen_at_start:
        functions += frozen_functions()
    waiting = scripts + list({id(each.__code__): each.__code__ for each in functions}.values())
    waiting += [frame.f_code for frame in sys._current_frames().values()]
    found: dict[int, CodeType] = {}
    while waiting:
        found.update(zip(map(id, waiting), waiting))
        waiting = [each for code in waiting for each in code.co_consts if type(each) is CodeType]
    return list(found.values())


class Memory:
    """The members of code objects that Python does not show. Raises OSError without /proc."""

    def __init__(self) -> None:
        self.file = open("/proc/self/mem", "rb", buffering=0)

    def read(self, address: int, size: int) -> bytes:
        self.file.seek(address)
        return self.file.read(size)

    def word(self, address: int) -> int:
        return int.from_bytes(self.read(address, 8), sys.byteorder)

    def thread_copies(self, code: CodeType) -> list[bytes]:
        """Without the GIL, each thread specializes a copy of its own. co_tlbc, the last member,
        points to their number and their addresses. The first is the one that Python shows."""
        table = self.word(id(code) + CodeType.__basicsize__ - 8)
        copies = [self.word(table + 8 + 8 * index) for index in range(1, self.word(table))]
        return [self.read(copy, len(code.co_code)) for copy in copies if copy]

    def has_line_array(self, code: CodeType) -> bool:
        """3.11 makes _co_linearray once a tracer or profiler has seen the code."""
        return self.word(id(code) + CodeType.__basicsize__ - 24) != 0


def was_traced(running: list[tuple[CodeType, bytes]]) -> bool:
    """Code keeps the marks of a tracer that has been taken off, at least until it runs again."""
    if VERSION >= (3, 12):
        first_opcodes = {adaptive[0] for _, adaptive in running}
        return any(opcode.opname[each].startswith("INSTRUMENTED_") for each in first_opcodes)
    try:
        memory = Memory()
    except OSError:
        return sys.gettrace() is not None
    # Reading is slow, so only some code is asked. The program's own may be all that was traced.
    codes = [code for code, _ in running]
    own = [code for code in codes if not code.co_filename.startswith((LIBRARY, "<"))]
    asked = codes[:: len(codes) // 300 + 1] + own[:: len(own) // 300 + 1]
    with memory.file:
        return any(map(memory.has_line_array, asked))


def bytecodes(codes: list[CodeType]) -> list[tuple[CodeType, bytes]]:
    found = [(code, getattr(code, "_co_code_adaptive")) for code in codes]
    if VERSION >= (3, 14) and "t" in sys.abiflags and sys.platform == "linux":
        memory = Memory()
        with memory.file:
            found += [(code, copy) for code in codes for copy in memory.thread_copies(code)]
    return found


def failing(running: list[tuple[CodeType, bytes]]) -> "Iterator[tuple[CodeType, dict[int, int]]]":
    """The code that has sites, with the back-off of each by its position in units of two bytes."""
    joined = b"".join([adaptive for _, adaptive in running])
    counters = joined[2 if sys.byteorder == "little" else 3 :: 2]
    both = int.from_bytes(joined[::2].translate(IS_GENERIC), "little")
    both &= int.from_bytes(counters.translate(HAS_BACKED_OFF), "little")
    marks = both.to_bytes(len(counters), "little")
    at, end = marks.find(1), 0
    for code, adaptive in running:
        start, end = end, end + len(adaptive) // 2
        if not 0 <= at < end:
            continue
        backoffs, opcodes = {}, code.co_code[::2]
        while 0 <= at < end:
            # A cache, whose opcode in co_code is 0, may look like anything.
            if opcodes[at - start] and opcodes[at - start + 1 : at - start + 2] == b"\0":
                backoffs[at - start] = backoff_of(counters[at])
            at = marks.find(1, at + 1)
        if backoffs:
            yield code, backoffs


# ---- Describing a site ----


class Listing:
    """The instructions of a code object, which are known by their unit."""

    def __init__(self, code: CodeType) -> None:
        self.code, self.bytes, self.positions = code, code.co_code, list(code.co_positions())

    def opname(self, unit: int) -> str:
        return opcode.opname[self.bytes[2 * unit]]

    def argument(self, unit: int) -> int:
        is_extended = unit and self.opname(unit - 1) == "EXTENDED_ARG"
        return self.bytes[2 * unit + 1] | (self.argument(unit - 1) << 8 if is_extended else 0)

    def span(self, unit: int) -> tuple[tuple[int, int], tuple[int, int]]:
        line, end_line, column, end_column = self.positions[unit]
        return (line or 0, column or 0), (end_line or 0, end_column or 0)

    def names(self, unit: int) -> list[str]:
        """What the argument stands for, once its flags are off. A fused instruction has two."""
        opname, argument = self.opname(unit), self.argument(unit)
        if opname == "BINARY_OP":
            return [getattr(opcode, "_nb_ops")[argument][1]]
        if opname == "COMPARE_OP":
            return [opcode.cmp_op[argument >> {(3, 11): 0, (3, 12): 4}.get(VERSION, 5)]]
        if opname.startswith(("LOAD_FAST", "LOAD_DEREF")):
            slots = divmod(argument, 16) if opname.count("LOAD_FAST") == 2 else (argument,)
            return [getattr(self.code, "_varname_from_oparg")(slot) for slot in slots]
        flags = {"LOAD_GLOBAL": 1, "LOAD_ATTR": VERSION >= (3, 12), "LOAD_SUPER_ATTR": 2}
        has_name = self.bytes[2 * unit] in opcode.hasname
        return [self.code.co_names[argument >> flags.get(opname, 0)] if has_name else ""]

    def value_name(self, unit: int) -> str:
        """The last name of the expression that an instruction works on: `items` for a.items[i]."""
        start, end = self.span(unit)
        is_whole = self.opname(unit) in ON_WHOLE_EXPRESSIONS
        for before in reversed(range(unit)):
            opname = self.opname(before)
            if opname in PASSING:
                continue
            earlier_start, earlier_end = self.span(before)
            if not (is_whole or earlier_start == start and earlier_end < end):
                continue
            if opname in ("CALL", "CALL_KW"):
                return self.value_name(before) + "()"
            if not opname.startswith(NAMING):
                break
            # A fused instruction has the position of its first name.
            name = self.names(before)[-1 if is_whole else 0]
            return name if name.isidentifier() else "..."
        return "..."

    def site(self, unit: int) -> str:
        opname, argument = self.opname(unit), self.names(unit)[0]
        action = ACTIONS["BINARY_SUBSCR" if argument == "[]" else opname]
        value = self.value_name(unit) if "{value}" in action else ""
        return f"{opname} {action.format(argument=argument, value=value)}"


def printable(text: str) -> str:
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else "?" for each in text)


def site_lines(code: CodeType, backoffs: dict[int, int]) -> "Iterator[str]":
    """Instructions of one function that do the same are one site, at the line of the hottest."""
    listing = Listing(code)
    places: dict[str, list[tuple[int, int]]] = {}
    for unit, backoff in backoffs.items():
        line = listing.positions[unit][0] or code.co_firstlineno
        places.setdefault(listing.site(unit), []).append((-backoff, line))
    where = f"{code.co_qualname} | {code.co_filename}"
    for site, found in places.items():
        lowered, line = min(found)
        yield f"vmstats-site {-lowered} {site} | {where}:{line}"


def loaded_files(codes: list[CodeType]) -> list[str]:
    """A comparison can tell what changed in these, sampled or not. The standard library is large,
    and changes only with the VM."""
    modules = [vars(each) for each in list(sys.modules.values()) if type(each) is ModuleType]
    paths = {each.get("__file__") for each in modules if type(each.get("__file__")) is str}
    return [
        path
        for path in paths | {code.co_filename for code in codes}
        if path
        and path.endswith(".py")
        and (not path.startswith(LIBRARY) or "-packages/" in path)
    ]


def write(
    leave: "Callable[[str, bytes], None]",
    scripts: list[CodeType],
    profiled: list[CodeType],
    frozen_at_start: int,
    has_pystats: bool,
) -> None:
    def leave_lines(kind: str, *lines: str) -> None:
        leave(kind, "".join(printable(line) + "\n" for line in lines).encode())

    here = os.path.dirname(write.__code__.co_filename)
    codes = all_code(scripts, frozen_at_start)
    codes = [code for code in codes if not code.co_filename.startswith(here)]
    running = bytecodes(codes)
    files = [f"file {number} {path}" for number, path in enumerate(loaded_files(codes), 1)]
    counted = ["counted"] if has_pystats else []
    leave_lines("files", "vmstats-time 1", *counted, *files, "vmstats-time-end")
    ours = set(map(id, profiled))
    if was_traced([each for each in running if id(each[0]) not in ours]):
        leave_lines("gaps", "vmstats-gap cpython sites unseen a tracer or profiler was at work")
    build = "pystats" if has_pystats else "stock"
    sites = [line for code, found in failing(running) for line in site_lines(code, found)]
    heading = f"vmstats-sites {VERSION[0]}.{VERSION[1]} {build}"
    # sys.version has the time at which the VM was linked.
    checksum = int.from_bytes(sys.version.encode(), "little") % 999_999_937
    leave_lines("sites", heading, f"vmstats-sites-build {checksum}", *sites)
