"""Small functions that between them use all the Python that the front end compiles.

Each is marked with the values on which to compare it with CPython.
"""

# ruff: noqa: B008, RUF017
# ruff: noqa: B905, C416
import bisect
import contextlib
import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import math
import operator
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from fractions import Fraction
from typing import NamedTuple

from hypothesis import strategies as st

PYTHON_PROGRAMS = {}
"""For each function: the strategies of its arguments, and whether it may give up."""


def on(*strategies, may_give_up=False, into=PYTHON_PROGRAMS):
    def register(function):
        into[function] = strategies, may_give_up
        return function

    return register


class Colour(enum.Enum):
    RED = "r"
    BLUE = "b"

    @property
    def other(self):
        return Colour.BLUE if self is Colour.RED else Colour.RED


class Size(enum.IntEnum):
    SMALL = 1
    LARGE = 3


class Mark(enum.StrEnum):
    X = "x"
    NONE = "none"


class Wall(enum.Flag):
    NORTH, EAST, SOUTH = 1, 2, 4


class Point(NamedTuple):
    row: int
    column: int = 0

    def moved(self, by):
        return self._replace(row=self.row + by)


Pair = namedtuple("Pair", "left right")


@dataclasses.dataclass(frozen=True, order=True)
class Card:
    rank: int
    suit: str = "s"


@dataclasses.dataclass(slots=True)
class Hand:
    cards: list = dataclasses.field(default_factory=list)
    size: int = dataclasses.field(init=False)

    def __post_init__(self):
        self.size = len(self.cards)


class Piece:
    worth = 1

    def __init__(self, at):
        self.at = at

    def reach(self):
        return [self.at + self.worth]

    @classmethod
    def at_home(cls):
        return cls(0)

    @staticmethod
    def double(number):
        return 2 * number


class Rook(Piece):
    worth = 5

    def __init__(self, at, moved=False):
        super().__init__(at)
        self.__moved = moved

    def reach(self):
        return [*super().reach(), self.__moved]

    def __getitem__(self, index):
        return self.reach()[index]

    def __len__(self):
        return 2

    def __add__(self, other):
        return Rook(self.at + other, True)


class Illegal(Exception):
    pass


SAMPLES = (Colour.RED, Size.SMALL, Mark.X, Point(0), Card(0))
TABLE = {"a": [1, 2], "b": [], (1, 2): {3}}

small = st.integers(-9, 9)
integers = small | st.integers(-300, 300) | st.integers(-(2**70), 2**70)
integers |= st.sampled_from(
    [sign * 2**bits + by for sign in (1, -1) for bits in (62, 63, 64) for by in (-1, 0)]
)
floats = st.floats(-1e6, 1e6, allow_subnormal=False) | small.map(lambda number: number / 2)
text = st.text("abAB1 ,", max_size=6)
leaves = st.one_of(
    integers, floats, text, st.none(), st.booleans(), st.sampled_from([*Colour, *Size, *Mark])
)
keys = st.recursive(
    leaves | st.builds(Point, small, small) | st.builds(Card, small),
    lambda parts: st.lists(parts, max_size=3).map(tuple) | st.frozensets(parts, max_size=3),
    max_leaves=4,
)
anything = st.recursive(
    keys,
    lambda parts: (
        st.lists(parts, max_size=3)
        | st.dictionaries(keys, parts, max_size=3)
        | st.sets(keys, max_size=3)
    ),
    max_leaves=5,
)
numbers = st.lists(small, max_size=8)
many = st.lists(st.integers(-40, 40), min_size=1, max_size=40)
sequences = numbers | numbers.map(tuple) | text
bounds = st.none() | small
sets = st.sets(small, max_size=14)
dicts = st.dictionaries(small, small, max_size=14)

# Any operator on any values. Where Python gives a result, compiled code gives it too or gives up.

BINARY = [
    getattr(operator, name)
    for name in "add sub mul truediv floordiv mod and_ or_ xor eq ne lt le gt ge getitem".split()
]


@on(
    st.integers(0, len(BINARY) - 1),
    anything | sequences | small,
    anything | sequences | small,
    may_give_up=True,
)
def any_operator(index, left, right):
    if BINARY[index] is operator.mul and not (
        isinstance(right, int) and right < 99 and isinstance(left, list)
    ):
        return (
            left * right if isinstance(left, int | float) and isinstance(right, int | float) else 0
        )
    return BINARY[index](left, right)


@on(anything)
def identity(value):
    return value, bool(value), value == copy.deepcopy(value), value is None


@on(keys, keys)
def equal_keys_meet(one, other):
    return one == other, one != other, other in {one}, {one: 1}.get(other), other in [one]


@on(integers, integers, st.integers(0, 80))
def integer_arithmetic(a, b, places):
    shifts = (
        a << places,
        a >> places,
        ~a,
        -a,
        abs(a),
        a.bit_length(),
        a.bit_count(),
        hash((a, (b,))),
    )
    return a + b, a - b, a * b, a & b, a | b, a ^ b, a < b, a >= b, b and divmod(a, b), shifts


@on(floats, floats | small)
def float_arithmetic(a, b):
    rounded = int(a), round(a), math.floor(a), math.ceil(a), abs(a), -a, max(a, b)
    return (
        a + b,
        a * b,
        a - b,
        a <= b,
        rounded,
        math.tanh(a),
        abs(b) > 1e-3 and (a / b, a // b, a % b),
    )


@on(st.integers(0, 20), st.integers(0, 6))
def counting_functions(a, b):
    found = math.gcd(a, b), math.isqrt(a), math.comb(a, b), math.perm(a, b), math.factorial(b)
    return (
        found,
        a**b,
        pow(a, b, 7),
        math.sqrt(a),
        math.hypot(a, b),
        math.log(a + 1, 2),
        (a > b) - True,
    )


@on(sequences, bounds, bounds, bounds)
def slices(items, start, stop, step):
    return (
        items[start:stop],
        items[start:stop:step],
        items + items,
        items * (start or 0),
        items[start or 0],
    )


@on(numbers, bounds, bounds, numbers, small)
def list_methods(items, start, stop, more, at):
    items[start:stop] = more
    items.insert(at, 5)
    items += more
    del items[stop::2]
    first = items.copy()
    items.extend(one + 1 for one in more)
    items.reverse()
    items.append(at)
    items.remove(at)
    return first, items.count(at), at in items, items.pop(at), items, items.index(5)


@on(many, st.booleans())
def ordering(items, reverse):
    pairs = [(item % 3, str(item)) for item in items]
    pairs.sort(key=operator.itemgetter(0), reverse=reverse)
    best = (
        max(items, key=abs),
        min(items, key=lambda item: -item % 5),
        min([], default=None),
        max(1, *items),
    )
    heap = []
    for item in items:
        heapq.heappush(heap, item)
    return pairs, sorted(pairs), best, heapq.heappop(heap), heap, bisect.bisect(sorted(items), 3)


@on(numbers, small)
def deques(items, places):
    queue = deque(items)
    queue.appendleft(1)
    queue.rotate(places)
    queue.append(queue.popleft())
    queue.extendleft(items[:2])
    return queue, queue[0], queue.pop(), len(queue)


@on(text, text, small)
def string_methods(a, b, at):
    tests = (
        a.isupper(),
        a.islower(),
        a.isdigit(),
        a.isalpha(),
        a.isspace(),
        a.isalnum(),
        a < b,
        b in a,
    )
    found = a.find(b, at), a.rfind(b), a.count(b), a.startswith(b), a.endswith((b, "1"))
    changed = (
        a.upper(),
        a.swapcase(),
        a.strip(),
        a.strip(b),
        a.split(),
        a.split(None, 1),
        a.zfill(at),
        a.ljust(at, "x"),
    )
    return (
        tests,
        found,
        changed,
        b.join(a),
        b and (a.split(b, at), a.replace(b, "é"), a.partition(b)),
    )


@on(integers, text)
def text_of_values(number, word):
    digits = (
        f"{number}{word}-{number:03d}",
        str(None),
        bin(number),
        format(number, "08b"),
        f"{word}:{number}",
    )
    return digits, int(str(number)), [chr(ord(one) + 1) for one in word], str([number, (word,)])


@on(dicts, dicts, small)
def dict_methods(a, b, key):
    merged = {**a, key: 0, **b} | {1: 2}
    a.update(b)
    a.setdefault(key, []), a.pop(3, None)
    for name, value in b.items():
        b[name] = value + 1
    views = (
        list(a.values()),
        list(a.items()),
        a.keys() == merged.keys(),
        sorted(a.keys() & b.keys()),
    )
    return (
        merged,
        views,
        dict(zip(b, a), x=1),
        dict.fromkeys(b, 0),
        list(reversed(b)),
        b.popitem(),
        b[key],
    )


@on(numbers, numbers)
def counters(first, second):
    a, b, groups = Counter(first), Counter(second), defaultdict(list)
    for item in first:
        groups[item % 3].append(item)
    combined = a + b, a - b, a | b, a & b, a.most_common(2), a[99], a.total(), list(a.elements())
    a.update(second)
    a.subtract(first)
    return combined, a, a == b, groups


@on(sets, sets, small)
def set_methods(a, b, member):
    frozen = frozenset(a)
    found = a | b, frozen & b, a - b, a ^ b, a <= b, a > b, a.isdisjoint(b), frozen.union([1], b)
    a.add(member), b.discard(member), a.update([1, 2])
    a -= b
    b &= {one * 2 for one in a}
    return found, a, b, {frozen: 1}[frozenset(sorted(frozen))], a.remove(member)


@on(numbers, numbers)
def built_in_iterators(a, b):
    source = iter(a)
    lazy = next(source, None), list(zip(source, source)), list(zip(*[a, b, a])), list(reversed(a))
    mapped = (
        list(map(operator.add, a, b)),
        list(filter(None, a)),
        tuple(map(str, b)),
        list(enumerate(a, 2)),
    )
    totals = sum(a), any(a), all(one > 0 for one in b), sum([a, b], []), functools.reduce(max, a, 0)
    loops = (
        [one for one in reversed(b)],
        [one in range(-3, 7, 2) for one in a],
        [one in range(4) for one in b],
    )
    return lazy, mapped, totals, loops, next(one for one in a if one > 3)


@on(st.lists(small, max_size=4), numbers, st.integers(0, 3))
def itertools_functions(a, b, count):
    return [
        list(one)
        for one in (
            itertools.product(a, b),
            itertools.product(a, repeat=count),
            itertools.combinations(b, count),
            itertools.combinations_with_replacement(a, count),
            itertools.permutations(a, count),
            itertools.chain(a, b),
            itertools.islice(itertools.cycle(a), count, 9, 2),
            itertools.takewhile(lambda one: one < 4, itertools.count(count)),
            itertools.dropwhile(bool, b),
            itertools.accumulate(b),
            itertools.pairwise(b),
            itertools.zip_longest(a, b),
            map(operator.mul, a, itertools.repeat(2)),
            itertools.compress(a, b),
            ((key, len(list(run))) for key, run in itertools.groupby(b, key=lambda one: one > 0)),
        )
    ]


@on(numbers)
def unpacking(items):
    first, *middle, last = items
    (a, b), c = (first, last), middle
    a, b = b, a + b
    items[0], items[-1] = items[-1], items[0]
    return a, b, c, (*items, *"ab"), {*items}


def spread(first, second=2, *rest, scale=1, **named):
    return first * scale, second, rest, named


@on(numbers)
def calls(items):
    twice = functools.partial(spread, 1)
    return (
        spread(*items, scale=2),
        spread(second=1, first=3, x=4),
        twice(*items),
        list(map(TABLE.get, "abc")),
    )


@on(numbers)
def closures(items):
    total = 0

    def add(amount, times=len(items)):
        nonlocal total
        total += amount * times
        return total

    def depth(rest):
        return 1 + depth(rest[1:]) if rest else 0

    late = [lambda: item for item in items]  # noqa: B023
    return [add(item) for item in items], total, depth(items), [one() for one in late]


def paths(left, path=()):
    if not left:
        yield path
    for step in (1, 2):
        if step <= left:
            yield from paths(left - step, (*path, step))


@on(st.integers(0, 6), numbers)
def control_flow(count, items):
    found = []
    for item in items:
        if item == 3:
            break
        if (half := item // 2) < 0:
            continue
        found.append(half)
    else:
        found.append("all")
    while count > 4:
        count -= 1
    return found, list(paths(count)), 0 < count <= 3 != len(items), items and count or None  # noqa: RUF021


@on(numbers, small)
def exceptions(items, at):
    try:
        if at == 0:
            raise Illegal(f"no {at!r}")
        value = items[at] // items[0]
    except IndexError:
        value = "index"
    except (Illegal, KeyError):
        value = "illegal"
    else:
        value += 1
    assert at != 5
    return value


@on(numbers)
def clean_up(items):
    log = []

    def first_quotient():
        for item in items:
            try:
                if item < -3:
                    continue
                if item > 6:
                    break
                return 9 // item
            finally:
                log.append(item)

    with contextlib.suppress(ZeroDivisionError):
        log.append(first_quotient())
    return log


@on(st.integers(0, 7), st.integers(0, 7))
def flags(first, second):
    one, other = Wall(first), Wall(second)
    return (
        one | other,
        one & ~other,
        one ^ Wall.NORTH,
        other in one,
        bool(one),
        list(one),
        one.value,
    )


@on(small, st.integers(1, 9), numbers)
def stand_ins(top, bottom, items):
    ratio, recent = Fraction(top, bottom), deque(items, maxlen=3)
    recent.append(top)
    ordered = OrderedDict(zip(items, items))
    same = ordered == OrderedDict(reversed(ordered.items())), "%s:%02d" % (top, bottom)  # noqa: UP031
    return float(1 - ratio * 2 / 3), ratio < 1, ratio + 0.5, list(recent), same


@on(small, may_give_up=True)
def unbound_variable(number):
    if number > 0:
        found = 1
    for index in range(number + 2):  # noqa: B007
        pass
    return found == 1, index == 0


@on(anything | numbers | st.builds(Point, small, small))
def patterns(value):
    match value:
        case None | True:
            return "singleton"
        case 0 | "a" | Colour.RED:
            return "value"
        case Point(row, column=0):
            return row
        case Card(rank) if rank > 0:
            return rank
        case [first, *rest, 1] | (first, [*rest]):
            return first, rest
        case {1: one, **others}:
            return one, others
        case int(number) | str(number):
            return [number]
    return "nothing"


@on(st.sampled_from(Colour), st.sampled_from(Size), st.sampled_from(Mark))
def enums(colour, size, mark):
    looked_up = Colour("r"), Colour[colour.name], Size(3), list(Colour), len(Size)
    return (
        colour.other,
        colour.value,
        size + 1,
        [0, 1, 2, 3][size],
        mark == "x",
        mark.upper(),
        looked_up,
    )


@on(small, small)
def records(a, b):
    point, card, hand = Point(a).moved(b), Card(a), Hand([Card(b, "h"), Card(a)])
    changed = dataclasses.replace(card, suit="d")
    made = Pair(*point)._replace(left=a), Point._make([a, b]), Point._fields, point._asdict()
    return (
        point,
        point == (a + b, 0),
        sorted(hand.cards),
        card < changed,
        card in {Card(b)},
        hand,
        Hand(),
        made,
    )


@on(small)
def classes(at):
    pieces = [Piece.at_home(), Rook(at), Rook(1) + Piece.double(at)]
    shared = [pieces, pieces]
    shallow, deep = copy.copy(pieces[1]), copy.deepcopy(shared)
    shallow.at += 1
    deep[0][0].at = 7
    kinds = (
        [isinstance(piece, Rook) for piece in pieces],
        type(shallow)(at),
        getattr(shallow, "colour", None),
    )
    return [piece.reach() for piece in pieces], shallow, deep, kinds, len(shallow), shallow[-1]
