"""Does some work in a copy of the process, where a thread would only wait for the interpreter's lock.

A copy starts with every module and table that the process has. It loses the other threads, so this is only for a
process of Kaiki's own.
"""

import io
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, BinaryIO, NoReturn, TypeVar

from .processes import spare_cores

Result = TypeVar("Result")
# The copy gives way whenever this process has work for all the cores.
NICENESS = 5


def can_fork() -> bool:
    """Windows has no fork, and the system libraries of macOS do not survive one."""
    return sys.platform == "linux" and spare_cores() > 0


@contextmanager
def in_fork(work: Callable[[], Result]) -> Iterator[Callable[[], Result | None]]:
    """Start the work in a copy, which ends on leaving. Gives a function that waits for the result.

    That is None if the work fails, or if the system refuses a copy.
    """
    source, sink = os.pipe()
    with os.fdopen(source, "rb") as pipe, ExitStack() as cleanup:
        with os.fdopen(sink, "wb") as out, suppress(OSError):
            if not (process := os.fork()):
                pipe.close()
                _deliver(work, out)
            cleanup.callback(os.waitpid, process, 0)
            cleanup.callback(os.kill, process, signal.SIGKILL)
        yield partial(_receive, pipe)


def _deliver(work: Callable[[], object], out: BinaryIO) -> NoReturn:
    try:
        # The thread that shows progress may have held the terminal's lock.
        sys.stdout = sys.stderr = io.StringIO()
        os.nice(NICENESS)
        with out:
            pickle.dump(work(), out)
    finally:
        os._exit(0)


def _receive(pipe: BinaryIO) -> Any:
    try:
        return pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return None
