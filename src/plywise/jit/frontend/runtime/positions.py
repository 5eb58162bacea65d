"""The stack of positions, and the entry points through which searches reach the rules.

A search names a position by its depth and a stamp. Playing a move rewinds the arena to the end of
the parent, so a position lasts until an ancestor plays another move, and memory stays flat. At
depth 0 the stamp is the address of a packed position, which is unpacked when it is first used.

Each entry point takes three words, and returns a negative number if it fails.
"""

from __future__ import annotations

from plywise.jit.frontend.canonical import CODE_BITS, SHORT_CODE
from plywise.jit.frontend.runtime import (
    canonical,
    containers,
    dicts,
    floats,
    integers,
    iteration,
    lists,
    packing,
    tables,
    trail,
)
from plywise.jit.frontend.runtime.machine import (
    CONSTANT_OBJECTS,
    CONSTANTS_END,
    DEPTH,
    FLOOR,
    FRAMES,
    FUEL,
    FULL_TANK,
    HOOK,
    REAL_RESULT,
    REGISTERS,
    RESULT,
    ROOM,
    SITE,
    STACK_BYTES,
    STACK_LIMIT,
    STAMP,
    TOP,
    TRAIL,
    WORD,
    Mutation,
    StalePosition,
    Unsupported,
    Value,
    allocate,
    below,
    bits_of,
    cold,
    linked,
    load,
    register,
    registers_address,
    set_register,
    stack_pointer,
    store,
)
from plywise.jit.frontend.runtime.values import (
    FIRST_IN_ARENA,
    FLOAT,
    NONE,
    UNBOUND,
    is_small,
    is_table,
    is_tuple,
    item,
    kind,
    length,
)
from plywise.jit.kernels import inline

MAX_DEPTH = 4096
FRAME_WORDS = 6
FRAME_STAMP, FRAME_POSITION, FRAME_END, FRAME_MOVE, FRAME_BRANCHES, FRAME_PLAYER = range(
    0, 48, WORD
)
BRANCH_WORDS = 3
BRANCH_CODE, BRANCH_PROBABILITY, BRANCH_MOVE = range(BRANCH_WORDS)
"""A position's branches are their count, and then so many words for each."""
CHANCE = -1
TAKES_MOVE = 1 << 8
"""Added to the number of a hook whose argument is a move's code."""


@inline
def _frame(depth: int) -> int:
    return register(FRAMES) + WORD * FRAME_WORDS * depth


@inline
def _begin() -> None:
    """The spare word keeps the items of an old, empty list below the floor."""
    set_register(FLOOR, allocate(1) + WORD)
    set_register(FUEL, FULL_TANK)
    set_register(STACK_LIMIT, stack_pointer() - STACK_BYTES)


@inline
def _end() -> None:
    if register(TRAIL):
        _check_trail()


@cold
def _check_trail() -> None:
    link = register(TRAIL)
    while link:
        if not _has_same_items(trail.written(link), trail.original(link)):
            raise Mutation
        link = trail.next_link(link)
    trail.restore_all()


def _has_same_items(now: Value, before: Value) -> bool:
    """A private field that was None may have been filled, as a cache. It is emptied again."""
    if length(now) != length(before):
        return False
    if not is_table(now):
        for index in range(length(now)):
            if not _is_as_before(item(now, index), item(before, index)):
                if item(before, index) != NONE or not linked("is_private", kind(now), index):
                    return False
        return True
    for index in range(tables.used(before)):
        entry = tables.entry_at(before, index)
        if tables.is_live(entry):
            if not _is_as_before(
                dicts.get(now, tables.key_of(entry), UNBOUND), tables.value_of(entry)
            ):
                return False
    return True


@inline
def _is_as_before(now: Value, before: Value) -> bool:
    if now == before:
        return True
    if is_small(now) or kind(now) < FIRST_IN_ARENA or kind(now) != kind(before):
        return False
    return canonical.fingerprint(now) == canonical.fingerprint(before)


@inline
def _find(depth: int, stamp: int) -> int:
    """A position's frame."""
    if depth > register(DEPTH) or load(_frame(depth) + FRAME_STAMP) != stamp:
        _load_root(depth, stamp)
    return _frame(depth)


@cold
def _load_root(depth: int, stamp: int) -> None:
    if depth:
        raise StalePosition
    trail.restore_all()
    set_register(SITE, 0)
    store(_frame(0) + FRAME_STAMP, stamp)
    set_register(TOP, register(CONSTANTS_END))
    set_register(DEPTH, -1)
    _begin()
    cursor = register(RESULT)
    set_register(RESULT, stamp)
    _push(0, stamp, packing.unpack(lists.empty_list()), 0)
    set_register(RESULT, cursor)


@inline
def _push(depth: int, stamp: int, position: Value, code: int) -> None:
    frame, player = _frame(depth), integers.as_index(linked("player", position))
    if not below(player + 1, 3):
        raise Unsupported
    _end()
    store(frame + FRAME_STAMP, stamp)
    store(frame + FRAME_POSITION, position)
    store(frame + FRAME_END, register(TOP))
    store(frame + FRAME_MOVE, code)
    store(frame + FRAME_BRANCHES, 0)
    store(frame + FRAME_PLAYER, player)
    set_register(DEPTH, depth)


@inline
def _open(depth: int, stamp: int) -> Value:
    """Begins a question about a position, in the memory past the deepest one."""
    frame = _find(depth, stamp)
    set_register(TOP, load(_frame(register(DEPTH)) + FRAME_END))
    _begin()
    return load(frame + FRAME_POSITION)


def start(packed: int, count: int, unused: int) -> int:
    """Unpacks the program's constants."""
    set_register(FRAMES, allocate(FRAME_WORDS * (MAX_DEPTH + 1)))
    _begin()
    set_register(CONSTANT_OBJECTS, lists.empty_list())
    set_register(RESULT, packed)
    for index in range(count):
        set_register(REGISTERS + index, packing.unpack(register(CONSTANT_OBJECTS)))
    set_register(CONSTANTS_END, register(TOP))
    set_register(DEPTH, -1)
    return 0


def play(depth: int, stamp: int, code: int) -> int:
    """Returns the child's stamp times 4, plus 1 more than its player."""
    frame, child = _find(depth, stamp), _frame(depth + 1)
    if depth >= register(DEPTH) or load(child + FRAME_MOVE) != code:
        if depth == MAX_DEPTH:
            raise MemoryError
        _make_deepest(depth)
        move = _decoded(depth, code)
        _begin()
        position = linked("play", load(frame + FRAME_POSITION), move)
        set_register(STAMP, register(STAMP) + 1)
        _push(depth + 1, register(STAMP), position, code)
    return load(child + FRAME_STAMP) << 2 | load(child + FRAME_PLAYER) + 1


@inline
def _make_deepest(depth: int) -> None:
    set_register(DEPTH, depth)
    set_register(TOP, load(_frame(depth) + FRAME_END))


@inline
def _decoded(depth: int, code: int) -> Value:
    if canonical.is_own_code(code):
        return integers.from_word(code)
    if code >> CODE_BITS == SHORT_CODE:
        return code & (1 << CODE_BITS) - 1
    branches = _branches(depth)
    for index in range(load(branches)):
        branch = branches + WORD * (1 + BRANCH_WORDS * index)
        if load(branch + WORD * BRANCH_CODE) == code:
            return load(branch + WORD * BRANCH_MOVE)
    raise Unsupported


def _branches(depth: int) -> int:
    """Lists a position's moves or events in its own memory, unless they are there already."""
    frame = _frame(depth)
    if not load(frame + FRAME_BRANCHES):
        _make_deepest(depth)
        _begin()
        position = load(frame + FRAME_POSITION)
        by_chance = load(frame + FRAME_PLAYER) == CHANCE
        found = linked("chances", position) if by_chance else linked("moves", position)
        found = iteration.listed(found)
        _end()
        _keep_branches(frame, found, by_chance)
    return load(frame + FRAME_BRANCHES)


def _keep_branches(frame: int, found: Value, by_chance: bool) -> None:
    branches = allocate(1 + BRANCH_WORDS * length(found))
    store(branches, length(found))
    for index in range(length(found)):
        branch, move = branches + WORD * (1 + BRANCH_WORDS * index), item(found, index)
        if by_chance:
            pair = iteration.unpackable(move, 2)
            move, probability = iteration.unpacked(pair, 0), iteration.unpacked(pair, 1)
            store(branch + WORD * BRANCH_PROBABILITY, bits_of(floats.as_float(probability)))
        store(branch + WORD * BRANCH_CODE, canonical.move_code(move))
        store(branch + WORD * BRANCH_MOVE, move)
    store(frame + FRAME_BRANCHES, branches)
    store(frame + FRAME_END, register(TOP))


def branches(depth: int, stamp: int, unused: int) -> int:
    """Returns where the branches are, in words from the first register."""
    _find(depth, stamp)
    return (_branches(depth) - registers_address()) // WORD


def list_moves(depth: int, stamp: int, out: int) -> int:
    """Writes the codes of up to ROOM moves, and returns how many there are."""
    found = iteration.listed(linked("moves", _open(depth, stamp)))
    _end()
    in_arena = False
    for index in range(min(length(found), register(ROOM))):
        code = canonical.move_code(item(found, index))
        store(out + WORD * index, code)
        in_arena = in_arena or not (canonical.is_own_code(code) or code >> CODE_BITS == SHORT_CODE)
    if in_arena and depth == register(DEPTH) and not load(_frame(depth) + FRAME_BRANCHES):
        _keep_branches(_frame(depth), found, False)
    return length(found)


def list_codes(depth: int, stamp: int, out: int) -> int:
    """The same for the hook HOOK. If it has no TAKES_MOVE, it lists what are not moves."""
    hook, room = register(HOOK), register(ROOM)
    found = iteration.listed(linked("hook", hook & ~TAKES_MOVE, _open(depth, stamp), room << 1))
    count = length(found)
    for index in range(min(count, room)):
        value = item(found, index)
        code = canonical.move_code(value) if hook & TAKES_MOVE else canonical.fingerprint(value)
        store(out + WORD * index, code)
    _end()
    return count


def outcome(depth: int, stamp: int, unused: int) -> int:
    """Returns 0 if the game goes on, and otherwise 1, with the outcome in REAL_RESULT."""
    result = linked("outcome", _open(depth, stamp))
    _end()
    if result == NONE:
        return 0
    set_register(REAL_RESULT, bits_of(floats.as_float(result)))
    return 1


def ask(depth: int, stamp: int, argument: int) -> int:
    """Calls the hook HOOK. It gives a float for REAL_RESULT, an integer for RESULT, or both."""
    hook = register(HOOK)
    _find(depth, stamp)
    given = _decoded(depth, argument) if hook & TAKES_MOVE else argument << 1
    real = whole = linked("hook", hook & ~TAKES_MOVE, _open(depth, stamp), given)
    _end()
    if is_tuple(real):
        real, whole = containers.get(real, 0), containers.get(real, 1 << 1)
    if kind(real) == FLOAT:
        set_register(REAL_RESULT, bits_of(floats.as_float(real)))
    if kind(whole) != FLOAT:
        set_register(RESULT, integers.low_word(whole))
    return 0


def as_key(value: Value) -> int:
    """What a `key` method gives, as a word."""
    return integers.low_word(value) if integers.is_integral(value) else canonical.fingerprint(value)


def key(depth: int, stamp: int, unused: int) -> int:
    set_register(RESULT, canonical.fingerprint(_open(depth, stamp)))
    return 0


def list_fields(depth: int, stamp: int, out: int) -> int:
    """Writes up to ROOM rows, and returns how many."""
    position = _open(depth, stamp)
    set_register(RESULT, out)
    set_register(ROOM, out + 2 * WORD * register(ROOM))
    canonical.write_fields(position, 0, 0)
    return (register(RESULT) - out) // (2 * WORD)


def pack(depth: int, stamp: int, out: int) -> int:
    """Writes up to ROOM words of the packed position, and returns how many it has."""
    position = _open(depth, stamp)
    set_register(RESULT, out)
    set_register(ROOM, out + WORD * register(ROOM))
    packing.pack(position, dicts.new_dict())
    return (register(RESULT) - out) // WORD


ENTRIES = (start, play, branches, list_moves, list_codes, outcome, ask, key, list_fields, pack)
START, PLAY, BRANCHES, LIST_MOVES, LIST_CODES, OUTCOME, ASK, KEY, LIST_FIELDS, PACK = range(10)
