"""Independent pieces of numpy work on a few threads. Results keep their order, so they never depend on timing."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import TypeVar

from .limits import LIMITS

Item = TypeVar("Item")
Result = TypeVar("Result")
Other = TypeVar("Other")
_is_worker = ContextVar("is_worker", default=False)


def in_parallel(function: Callable[[Item], Result], items: Sequence[Item], cells: int) -> list[Result]:
    """Map the function over the items. `cells` is the size of the work, and a worker starts no threads of its own."""
    threads = min(_threads_for(cells), len(items))
    if threads <= 1:
        return list(map(function, items))
    with _workers(threads) as pool:
        return list(pool.map(function, items))


def side_by_side(main: Callable[[], Result], other: Callable[[], Other], cells: int) -> tuple[Result, Other]:
    """Call two functions. The `main` one stays in this thread, and so may share out its own work."""
    if _threads_for(cells) <= 1:
        return main(), other()
    with _workers(1) as pool:
        task = pool.submit(other)
        return main(), task.result()


def _threads_for(cells: int) -> int:
    return 1 if cells < LIMITS.threaded_cells or _is_worker.get() else min(LIMITS.threads, os.cpu_count() or 1)


def _workers(count: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count, initializer=_is_worker.set, initargs=(True,))
