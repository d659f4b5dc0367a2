"""Independent pieces of numpy work on a few threads. Results keep their order, so they never depend on timing."""

import functools
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
MAX_THREADS = 4
# Below this many cells, Python's own overhead outweighs the arithmetic, and threads only get in each other's way.
MIN_CELLS = 100_000


class cached_property(functools.cached_property[Result]):
    """Without Python 3.11's lock, which makes threads wait for one another even when each has an object of its own."""

    def __init__(self, function: Callable[[Any], Result]) -> None:
        super().__init__(function)
        self.lock = nullcontext()


def in_parallel(function: Callable[[Item], Result], items: Sequence[Item], cells: int) -> list[Result]:
    """`cells` is roughly the size of the matrix that the work is about."""
    threads = min(MAX_THREADS, os.cpu_count() or 1, len(items))
    if cells < MIN_CELLS or threads <= 1 or threading.current_thread().name.startswith(__name__):
        return list(map(function, items))
    with ThreadPoolExecutor(threads, thread_name_prefix=__name__) as pool:
        return list(pool.map(function, items))
