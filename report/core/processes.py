"""Starts Python processes that share the work.

They are plain subprocesses: multiprocessing would run an unguarded script again, and cannot find a notebook's code.
"""

import atexit
import ctypes
import gc
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .threads import BLAS_VARIABLES

# From glibc's malloc.h.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8


def collect_garbage_rarely() -> None:
    """For a process of Kaiki's own. By default a tenth of a run goes on searching modules that were just imported."""
    gc.set_threshold(500_000, 1, 1)
    # And they are all searched once more on the way out.
    atexit.register(gc.freeze)


def keep_freed_memory() -> None:
    """For a process of Kaiki's own. Memory that glibc gives back costs a page fault when numpy asks for it again."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_MMAP_THRESHOLD, 32 << 20)
        mallopt(M_TRIM_THRESHOLD, 256 << 20)
        # With one heap, a thread reuses what another has freed.
        mallopt(M_ARENA_MAX, 1)


def spare_cores() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return (usable or 1) - 1


@contextmanager
def worker_process(module: str, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    """Run a module with pipes for its input and output, and end it on leaving. It imports what this process would."""
    environment = {
        **dict.fromkeys(BLAS_VARIABLES, "1"),
        **os.environ,
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
    }
    command = [sys.executable, "-P", "-m", module, *arguments]
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.kill()
        # Leaving closes the pipes, and the input's may still hold what a dead process did not read.
        with suppress(OSError), process:
            process.wait()
