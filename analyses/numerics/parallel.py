"""Independent pieces of numpy work on a few threads. Results keep their order, so they never depend on timing."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from .limits import LIMITS

Item = TypeVar("Item")
Result = TypeVar("Result")
_is_worker = ContextVar("is_worker", default=False)


def in_parallel(function: Callable[[Item], Result], items: Sequence[Item], cells: int) -> list[Result]:
    """Map the function over the items. `cells` is the size of the work, and a worker starts no threads of its own."""
    if (threads := min(_threads_for(cells), len(items))) <= 1:
        return list(map(function, items))
    with ThreadPoolExecutor(threads, initializer=_is_worker.set, initargs=(True,)) as pool:
        return list(pool.map(function, items))


@contextmanager
def working_ahead(function: Callable[[], object], cells: int) -> Iterator[None]:
    """Beside large work, call a cached function that will probably be needed. If it fails, so will the later call."""
    with ThreadPoolExecutor(1) as pool:
        if _threads_for(cells) > 1:
            pool.submit(function)
        yield


def _threads_for(cells: int) -> int:
    return 1 if cells < LIMITS.threaded_cells or _is_worker.get() else min(LIMITS.threads, os.cpu_count() or 1)
