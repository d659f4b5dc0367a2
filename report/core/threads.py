"""Keeps linear algebra on one thread, unless the user's environment says otherwise, and calls from threads apart.

Kaiki's matrices are narrow, so more threads gain little, and on a busy machine they spin while they wait for one
another. One thread also gives the same digits whatever the number of cores.
"""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

# OMP_NUM_THREADS is left alone, because Arrow's CSV reader obeys it too.
BLAS_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_turn = threading.RLock()


def ask_for_one_blas_thread() -> None:
    """For a process of Kaiki's own, before numpy is imported."""
    for name in BLAS_VARIABLES:
        os.environ.setdefault(name, "1")


def one_blas_thread() -> AbstractContextManager[object]:
    """For a user's process, whose setting is restored afterwards."""
    if any(name in os.environ for name in BLAS_VARIABLES):
        return nullcontext()
    # SciPy has a BLAS of its own, and only a library that is loaded can be limited.
    import scipy.linalg  # noqa: F401
    import threadpoolctl

    limits: AbstractContextManager[object] = threadpoolctl.threadpool_limits(1, user_api="blas")
    return limits


@contextmanager
def borrowing_process() -> Iterator[None]:
    """Wraps a call from a user's program. Calls from several threads take turns.

    The BLAS thread count, the warnings filters and matplotlib's settings belong to the whole process. Calls that
    overlapped would draw with, and then restore, one another's.
    """
    with _turn, warnings.catch_warnings(), one_blas_thread():
        yield
