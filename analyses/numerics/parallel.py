"""Independent pieces of numpy work on a few threads. Results keep their order, so they never depend on timing."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import TypeVar

from .limits import LIMITS

Item = TypeVar("Item")
Result = TypeVar("Result")
_is_worker = ContextVar("is_worker", default=False)


def in_parallel(function: Callable[[Item], Result], items: Sequence[Item], cells: int) -> list[Result]:
    """Map the function over the items. `cells` is the size of the work, and a worker starts no threads of its own."""
    threads = min(LIMITS.threads, os.cpu_count() or 1, len(items))
    if cells < LIMITS.threaded_cells or threads <= 1 or _is_worker.get():
        return list(map(function, items))
    with ThreadPoolExecutor(threads, initializer=_is_worker.set, initargs=(True,)) as pool:
        return list(pool.map(function, items))
