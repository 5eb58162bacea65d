"""The built-in iterators, and `itertools`."""

import itertools
from collections.abc import Iterator

from plywise.jit.frontend.library.registry import MISSING, Dynamic, implements
from plywise.jit.frontend.runtime import iteration
from plywise.jit.frontend.runtime.machine import Unsupported

_END: Dynamic = NotImplemented
"""A default for `next` that no rules yield."""


def _each(items: Dynamic) -> Iterator[Dynamic]:
    yield from items


@implements(iter)
def iterator(items: Dynamic) -> Dynamic:
    return items if iteration.is_generator(items) else _each(items)


@implements(reversed)
def backwards(items: Dynamic) -> Iterator[Dynamic]:
    yield from reversed(items)


@implements(enumerate)
def numbered(iterable: Dynamic, start: Dynamic = 0) -> Iterator[Dynamic]:
    yield from enumerate(iterable, start)


@implements(zip)
def zipped(*sources: Dynamic, strict: Dynamic = False) -> Iterator[Dynamic]:
    iterators = [iter(source) for source in sources]
    while iterators:
        row: Dynamic = []
        for source in iterators:
            item = next(source, _END)
            if item is _END:
                if strict and (row or any(next(one, _END) is not _END for one in iterators)):
                    raise ValueError
                return
            row.append(item)
        yield tuple(row)


@implements(itertools.zip_longest)
def zip_longest(*sources: Dynamic, fillvalue: Dynamic = None) -> Iterator[Dynamic]:
    iterators = [iter(source) for source in sources]
    while True:
        row = [next(source, _END) for source in iterators]
        if all(item is _END for item in row):
            return
        yield tuple(fillvalue if item is _END else item for item in row)


@implements(map)
def mapped(function: Dynamic, first: Dynamic, second: Dynamic = MISSING) -> Iterator[Dynamic]:
    if second is MISSING:
        for item in first:
            yield function(item)
    else:
        for one, other in zip(first, second):  # noqa: B905
            yield function(one, other)


@implements(itertools.starmap)
def starmap(function: Dynamic, rows: Dynamic) -> Iterator[Dynamic]:
    for row in rows:
        yield function(*row)


@implements(filter)
def filtered(test: Dynamic, items: Dynamic) -> Iterator[Dynamic]:
    for item in items:
        if item if test is None else test(item):
            yield item


@implements(itertools.filterfalse)
def filterfalse(test: Dynamic, items: Dynamic) -> Iterator[Dynamic]:
    for item in items:
        if not (item if test is None else test(item)):
            yield item


@implements(itertools.compress)
def compress(data: Dynamic, selectors: Dynamic) -> Iterator[Dynamic]:
    for item, wanted in zip(data, selectors):  # noqa: B905
        if wanted:
            yield item


@implements(itertools.takewhile)
def takewhile(test: Dynamic, items: Dynamic) -> Iterator[Dynamic]:
    for item in items:
        if not test(item):
            return
        yield item


@implements(itertools.dropwhile)
def dropwhile(test: Dynamic, items: Dynamic) -> Iterator[Dynamic]:
    dropping = True
    for item in items:
        dropping = dropping and test(item)
        if not dropping:
            yield item


@implements(itertools.chain.from_iterable)
def flattened(sources: Dynamic) -> Iterator[Dynamic]:
    for source in sources:
        yield from source


@implements(itertools.chain)
def chain(*sources: Dynamic) -> Dynamic:
    return flattened(sources)


@implements(itertools.count)
def count(start: Dynamic = 0, step: Dynamic = 1) -> Iterator[Dynamic]:
    while True:
        yield start
        start += step


@implements(itertools.repeat)
def repeat(value: Dynamic, times: Dynamic = MISSING) -> Iterator[Dynamic]:
    while times is MISSING:
        yield value
    for _ in range(times):
        yield value


@implements(itertools.cycle)
def cycle(items: Dynamic) -> Iterator[Dynamic]:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        yield from seen


@implements(itertools.islice)
def islice(
    items: Dynamic, start: Dynamic, stop: Dynamic = MISSING, step: Dynamic = None
) -> Iterator[Dynamic]:
    if stop is MISSING:
        start, stop = 0, start
    start, step = start or 0, 1 if step is None else step
    if start < 0 or step < 1 or (stop is not None and stop < 0):
        raise Unsupported
    source, index = iter(items), 0
    while stop is None or index < max(start, stop):
        item = next(source, _END)
        if item is _END:
            return
        if index >= start and (index - start) % step == 0:
            yield item
        index += 1


@implements(itertools.pairwise)
def pairwise(items: Dynamic) -> Iterator[Dynamic]:
    last = MISSING
    for item in items:
        if last is not MISSING:
            yield last, item
        last = item


@implements(itertools.accumulate)
def accumulate(
    items: Dynamic, func: Dynamic = None, *, initial: Dynamic = None
) -> Iterator[Dynamic]:
    total = MISSING if initial is None else initial
    if initial is not None:
        yield initial
    for item in items:
        total = item if total is MISSING else total + item if func is None else func(total, item)
        yield total


@implements(itertools.groupby)
def groupby(items: Dynamic, key: Dynamic = None) -> Iterator[Dynamic]:
    """A group is empty once the next has been asked for, as Python's is."""
    source = iter(items)
    item = rank = MISSING
    groups, finished = 0, False

    def look() -> bool:
        nonlocal item, rank, finished
        if item is MISSING and not finished:
            found = next(source, _END)
            finished = found is _END
            if not finished:
                item, rank = found, found if key is None else key(found)
        return not finished

    def group(number: int, wanted: Dynamic) -> Iterator[Dynamic]:
        nonlocal item
        while number == groups and look() and rank == wanted:
            found, item = item, MISSING
            yield found

    while look():
        wanted = rank
        yield wanted, group(groups, wanted)
        groups += 1
        while look() and rank == wanted:
            item = MISSING


@implements(itertools.product)
def product(*sources: Dynamic, repeat: Dynamic = 1) -> Dynamic:
    if repeat < 0:
        raise ValueError
    return _product([list(source) for source in sources] * repeat)


def _product(pools: Dynamic) -> Iterator[Dynamic]:
    if len(pools) == 2:
        for first in pools[0]:
            for second in pools[1]:
                yield first, second
    elif not pools:
        yield ()
    else:
        for head in _product(pools[:-1]):
            for last in pools[-1]:
                yield (*head, last)


@implements(itertools.combinations)
def combinations(iterable: Dynamic, r: Dynamic) -> Dynamic:
    return _choices(list(iterable), _size(r), 0, 1, ())


@implements(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable: Dynamic, r: Dynamic) -> Dynamic:
    return _choices(list(iterable), _size(r), 0, 0, ())


def _size(count: Dynamic) -> Dynamic:
    if count < 0:
        raise ValueError
    return count


def _choices(pool: Dynamic, count: int, first: int, gap: int, head: Dynamic) -> Iterator[Dynamic]:
    """`head` and then `count` items from `first` on, each at least `gap` after the last."""
    if count == 0:
        yield head
        return
    for index in range(first, len(pool) - gap * (count - 1)):
        if count == 1:
            yield (*head, pool[index])
        else:
            yield from _choices(pool, count - 1, index + gap, gap, (*head, pool[index]))


@implements(itertools.permutations)
def permutations(iterable: Dynamic, r: Dynamic = None) -> Dynamic:
    pool = list(iterable)
    return _arrangements(pool, len(pool) if r is None else _size(r), ())


def _arrangements(pool: Dynamic, count: int, head: Dynamic) -> Iterator[Dynamic]:
    if count == 0:
        yield head
    elif count <= len(pool):
        for index, item in enumerate(pool):
            yield from _arrangements(pool[:index] + pool[index + 1 :], count - 1, (*head, item))
