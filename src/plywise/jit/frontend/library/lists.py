"""The methods of lists, tuples and deques, with `bisect` and `heapq`."""

import bisect
import heapq
from collections import deque

from plywise.jit.frontend.library.registry import Dynamic, implements, method, methods
from plywise.jit.frontend.runtime import containers, iteration, lists, records

methods(list, deque, append=lists.append, extend=iteration.extend, insert=lists.insert)
methods(list, deque, pop=lists.pop, clear=lists.clear, reverse=lists.reverse, copy=records.copy)
methods(list, deque, tuple, count=containers.count, index=containers.index_of)
methods(list, deque, tuple, str, dict, __getitem__=containers.get)
methods(list, deque, tuple, str, dict, set, frozenset, __contains__=containers.contains)


@method(list, deque)
def remove(items: Dynamic, value: Dynamic) -> None:
    lists.pop(items, containers.index_of(items, value))


@method(list)
def sort(items: Dynamic, *, key: Dynamic = None, reverse: Dynamic = False) -> None:
    items[:] = sorted(items, key=key, reverse=reverse)


@method(deque)
def popleft(items: Dynamic) -> Dynamic:
    return lists.pop(items, 0)


@method(deque)
def appendleft(items: Dynamic, value: Dynamic) -> None:
    lists.insert(items, 0, value)


@method(deque)
def extendleft(items: Dynamic, more: Dynamic) -> None:
    for value in list(more):
        lists.insert(items, 0, value)


@method(deque)
def rotate(items: Dynamic, places: Dynamic = 1) -> None:
    for _ in range(-places % len(items) if items else 0):
        lists.append(items, lists.pop(items, 0))


@implements(bisect.bisect_left)
def bisect_left(items: Dynamic, value: Dynamic) -> int:
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if items[middle] < value else (low, middle)
    return low


@implements(bisect.bisect_right)
def bisect_right(items: Dynamic, value: Dynamic) -> int:
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if value < items[middle] else (middle + 1, high)
    return low


@implements(bisect.insort)
def insort(items: Dynamic, value: Dynamic) -> None:
    items.insert(bisect_right(items, value), value)


def _raise_into_place(heap: Dynamic, index: int) -> None:
    while index and heap[index] < heap[parent := (index - 1) >> 1]:
        heap[index], heap[parent], index = heap[parent], heap[index], parent


@implements(heapq.heappush)
def heappush(heap: Dynamic, value: Dynamic) -> None:
    heap.append(value)
    _raise_into_place(heap, len(heap) - 1)


@implements(heapq.heappop)
def heappop(heap: Dynamic) -> Dynamic:
    """The hole sinks to a leaf before it is filled, which leaves the list as Python does."""
    last = heap.pop()
    if not heap:
        return last
    least, hole = heap[0], 0
    while (child := 2 * hole + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[hole], hole = heap[child], child
    heap[hole] = last
    _raise_into_place(heap, hole)
    return least
