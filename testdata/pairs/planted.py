"""Slowdowns planted in a small program: `planted.py CASE base|head|featured`.

The .tsv files have their causes. `featured` is `head` with harmless new code beside the slowdown.
"""
import collections
import collections.abc
import contextlib
import dataclasses
import decimal
import enum
import fractions
import functools
import heapq
import json
import logging
import pathlib
import re
import string
import sys
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

N = 12000
WORDS = [a + b + c for a in "bcdfg" for b in "aeiou" for c in ("n", "st", "rk", "ll")]


class Item:
    def __init__(self, price: Any, count: int) -> None:
        self.price, self.count = price, count


def rest_of_the_program(rounds: int) -> None:
    for n in range(rounds):
        page = textwrap.fill(" ".join(WORDS), 40 + n % 9)
        json.dumps({"page": page.split("\n"), "n": list(range(30))}, indent=1)
        string.Template("$a of $b").substitute(a=n, b=rounds)
        heap: list[tuple[int, str]] = []
        for word in WORDS:
            heapq.heappush(heap, (len(word) * n % 7, word))
        sum(item.price * item.count for item in [Item(k * 0.5, k) for k in range(60)])


def new_feature() -> None:
    counts: dict[str, int] = {}
    for n in range(N):
        word = WORDS[n % 100]
        if word.endswith("st") or len(word) > n % 5:
            counts[word[0]] = counts.get(word[0], 0) + (n & 3) - abs(n - 9)


def repeat(step: Callable[[int], object], times: int = N) -> None:
    for n in range(times):
        step(n)


def total(items: list[Any]) -> Any:
    result = 0
    for item in items:
        result += item.price * item.count
    return result


def missing_key_raises(slow: bool) -> None:
    stock = dict.fromkeys(WORDS[:50], 1)

    def catch(n: int) -> int:
        try:
            return stock[WORDS[n % 100]]
        except KeyError:
            return 0

    repeat(catch if slow else lambda n: stock.get(WORDS[n % 100], 0))


def decorator_wraps(slow: bool) -> None:
    def tax(n: int) -> int:
        return n * 19 // 100

    def wrapper(*args: Any, **kwargs: Any) -> int:
        return tax(*args, **kwargs)

    repeat(wrapper if slow else tax)


def prices_become_decimal(slow: bool) -> None:
    items = [Item(decimal.Decimal(k) if slow else k, k) for k in range(100)]
    repeat(lambda n: total(items), 300)


def prices_become_fractions(slow: bool) -> None:
    items = [Item(fractions.Fraction(k, 4) if slow else k, k) for k in range(20)]
    repeat(lambda n: total(items), 100)


def proxy_forwards(slow: bool) -> None:
    class Proxy:
        def __init__(self, inner: Item) -> None:
            self.inner = inner

        def __getattr__(self, name: str) -> Any:
            return getattr(self.inner, name)

    items = [Proxy(Item(k, k)) if slow else Item(k, k) for k in range(100)]
    repeat(lambda n: total(items), 100)


def many_classes(slow: bool) -> None:
    classes = [type(f"Item{k}", (Item,), {}) for k in range(6 if slow else 1)]
    items = [classes[k % len(classes)](k, k) for k in range(100)]
    repeat(lambda n: total(items), 300)


def vars_is_called(slow: bool) -> None:
    def make(n: int) -> object:
        item = Item(n, 2)
        return dict(vars(item)) if slow else {"price": item.price, "count": item.count}

    repeat(make)


def class_in_function(slow: bool) -> None:
    def make(n: int) -> object:
        class Local(Item):
            pass

        return Local(n, 1)

    repeat(make if slow else lambda n: Item(n, 1), 600)


def formula_is_evaluated(slow: bool) -> None:
    repeat((lambda n: eval("n * 3 + 1")) if slow else lambda n: n * 3 + 1, 3000)


def pattern_is_not_kept(slow: bool) -> None:
    kept = re.compile(r"[aeiou]+st")
    repeat(lambda n: re.search(r"[aeiou]+st", WORDS[n % 100]) if slow else kept.search(WORDS[n % 100]))


def settings_are_chained(slow: bool) -> None:
    plain = dict.fromkeys(WORDS, 1)
    settings = collections.UserDict(plain) if slow else plain
    repeat(lambda n: settings[WORDS[n % 100]])


def message_is_built(slow: bool) -> None:
    log = logging.getLogger("shop")
    repeat(lambda n: log.debug(f"order {n} of {WORDS[n % 100]!r} at {n / 3:.2f}") if slow else log.debug("order %d", n))


def keys_hash_in_python(slow: bool) -> None:
    @dataclasses.dataclass(frozen=True)
    class Key:
        word: str

    keys = [Key(word) if slow else word for word in WORDS]
    index = dict.fromkeys(keys, 1)
    repeat(lambda n: index[keys[n % 100]])


def sort_by_comparison(slow: bool) -> None:
    key = functools.cmp_to_key(lambda a, b: len(a) - len(b)) if slow else len
    repeat(lambda n: sorted(WORDS, key=key), 40)  # type: ignore[arg-type]


def context_for_each(slow: bool) -> None:
    @contextlib.contextmanager
    def timed() -> Iterator[None]:
        yield

    def step(n: int) -> int:
        with timed():
            return n + 1

    repeat(step if slow else lambda n: n + 1, 3000)


def cache_is_lost(slow: bool) -> None:
    def ways(n: int) -> int:
        return 1 if n < 2 else solve(n - 1) + solve(n - 2)

    solve = ways if slow else functools.cache(ways)
    repeat(lambda n: solve(12), 80)


def search_by_loop(slow: bool) -> None:
    known = set(WORDS)
    repeat(lambda n: any(word == WORDS[n % 100] for word in WORDS) if slow else WORDS[n % 100] in known, 800)


def list_for_set(slow: bool) -> None:
    known = WORDS if slow else set(WORDS)
    repeat(lambda n: WORDS[n % 100] in known)


def states_become_enums(slow: bool) -> None:
    class State(enum.Enum):
        OPEN = 1

    repeat((lambda n: State.OPEN.value + n) if slow else lambda n: 1 + n, 6000)


def paths_become_objects(slow: bool) -> None:
    repeat(lambda n: str(pathlib.PurePath("a") / WORDS[n % 100]) if slow else "a/" + WORDS[n % 100], 1500)


def queue_is_sliced(slow: bool) -> None:
    queue = list(range(4000))
    while queue:
        if slow:
            queue = queue[1:]
        else:
            queue.pop()


def text_is_appended(slow: bool) -> None:
    item = Item("", 0)
    pieces = []
    for n in range(N):
        if slow:
            item.price += WORDS[n % 100]
        else:
            pieces.append(WORDS[n % 100])


def objects_are_kept(slow: bool) -> None:
    history: collections.deque[object] = collections.deque(maxlen=None if slow else 10)
    repeat(lambda n: history.append([n, [n]]), 60000)


def calls_by_keyword(slow: bool) -> None:
    def price(amount: int, rate: int) -> int:
        return amount * rate

    repeat((lambda n: price(amount=n, rate=3)) if slow else lambda n: price(n, 3))


def field_becomes_property(slow: bool) -> None:
    class Checked:
        count, _price = 2, 3
        price = property(lambda self: self._price)

    items = [Checked() if slow else Item(3, 2) for _ in range(100)]
    repeat(lambda n: total(items), 300)


def ids_outgrow_a_digit(slow: bool) -> None:
    ids = [k + (1 << 62 if slow else 0) for k in range(100)]
    repeat(lambda n: [each for each in ids if each < ids[50]], 400)


def counts_in_a_subclass(slow: bool) -> None:
    counts = collections.Counter(WORDS) if slow else dict.fromkeys(WORDS, 1)
    for word in WORDS * 300:
        counts[word] += 1


def types_checked_by_abc(slow: bool) -> None:
    kind = collections.abc.Sequence if slow else list
    repeat(lambda n: isinstance(WORDS, kind))


def tuple_type_in_function(slow: bool) -> None:
    kept = collections.namedtuple("kept", "x y")
    repeat(lambda n: (collections.namedtuple("Point", "x y") if slow else kept)(n, n), 200)


def dispatch_by_match(slow: bool) -> None:
    def kind(value: object) -> int:
        match value:
            case str() | float() | dict():
                return 0
            case Item(price=price):
                return int(price)
        return 1

    item = Item(1, 1)
    repeat(lambda n: kind(item) if slow else int(item.price))


def caller_is_looked_up(slow: bool) -> None:
    def note(n: int) -> object:
        return sys._getframe(1).f_lineno if slow else n

    repeat(lambda n: note(n))


def instances_are_counted(slow: bool) -> None:
    class Order:
        made = 0

        def size(self) -> int:
            return 1

    order = Order()
    for n in range(N):
        if slow and n % 10 == 0:
            Order.made += 1
        order.size()


def truth_calls_python(slow: bool) -> None:
    class Cart:
        def __len__(self) -> int:
            return 1

    cart = Cart() if slow else [1]
    repeat(lambda n: 1 if cart else 0)


def head_is_unpacked(slow: bool) -> None:
    def first(words: list[str]) -> str:
        head, *_ = words
        return head

    repeat(lambda n: first(WORDS) if slow else WORDS[0])


def steps_are_delegated(slow: bool) -> None:
    def steps(depth: int) -> Iterator[str]:
        yield from steps(depth - 1) if depth else WORDS

    repeat(lambda n: [word for word in steps(5 if slow else 0)], 100)


def setup_calls_super(slow: bool) -> None:
    class Priced(Item):
        def __init__(self, price: int, count: int) -> None:
            super().__init__(price, count)

    kind = Priced if slow else Item
    repeat(lambda n: kind(n, 1))


def control_renamed(slow: bool) -> None:
    def cost(item: Item) -> Any:
        return item.price * item.count

    def amount(line: Item) -> Any:
        return line.count * line.price

    repeat(lambda n: (amount if slow else cost)(Item(n, 2)))


def control_same(_: bool) -> None:
    many_classes(True)
    keys_hash_in_python(True)


def control_set_order(_: bool) -> None:
    """What it does depends on the seed of the hash."""
    repeat(lambda n: [word.upper() for word in sorted(set(WORDS), key=len)[:50] if "a" in word], 200)


if __name__ == "__main__":
    rest_of_the_program(250)
    globals()[sys.argv[1]](sys.argv[2] != "base")
    if sys.argv[2] == "featured":
        new_feature()
