"""Imports a slow library in a second process while the first does other work, and calls it there.

A thread would not help, because an import holds the interpreter's lock.
"""

import importlib
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import ParamSpec, TypeVar, cast

from .processes import collect_garbage_rarely, lower_priority, spare_cores, worker_process

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")
_worker: ContextVar[subprocess.Popen[bytes] | None] = ContextVar("worker", default=None)


@contextmanager
def preloading(modules: Sequence[str], *, is_urgent: bool = True) -> Iterator[None]:
    """Within this, `call_preloaded` uses a process that began importing these modules on entry.

    Unless it is urgent, that process gives way to this one's threads.
    """
    if not spare_cores() or all(module in sys.modules for module in modules):
        yield
        return
    with worker_process(__name__, *modules) as worker:
        if not is_urgent:
            lower_priority(worker)
        token = _worker.set(worker)
        try:
            yield
        finally:
            _worker.reset(token)


def call_preloaded(
    function: Callable[Parameters, Returned], *args: Parameters.args, **kwargs: Parameters.kwargs
) -> Returned:
    """Call a module's function in the preloading process if there is one, and otherwise here.

    The call and its result are pickled. If the other process fails, the call is made here, and raises as usual.
    """
    if worker := _worker.get():
        assert worker.stdin and worker.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            pickle.dump((function, args, kwargs), worker.stdin)
            worker.stdin.flush()
            return cast(Returned, pickle.load(worker.stdout))
    return function(*args, **kwargs)


def _serve(modules: Sequence[str]) -> None:
    # Whatever a library prints must stay out of the answers.
    calls, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    collect_garbage_rarely()
    for module in modules:
        importlib.import_module(module)
    # This ends with an EOFError if the first process is killed.
    while True:
        function, args, kwargs = pickle.load(calls)
        pickle.dump(function(*args, **kwargs), answers)
        answers.flush()


if __name__ == "__main__":
    _serve(sys.argv[1:])
