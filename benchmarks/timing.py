"""Times a whole process, with its peak memory and its longest silence."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
KAIKI = [sys.executable, "-m", "kaiki"]
LINES_KEPT = 100


@dataclass
class Case:
    name: str
    command: list[str]
    before: Callable[[], object] = lambda: None
    seconds: list[float] = field(default_factory=list)
    peak_bytes: int = 0
    longest_silence: float = 0
    times_itself: bool = False
    """The command's last line is the time to record."""

    def run(self) -> None:
        self.before()
        moments, lines = [time.perf_counter()], deque[bytes](maxlen=LINES_KEPT)
        process = subprocess.Popen(self.command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert process.stdout
        with process.stdout:
            for line in process.stdout:
                moments.append(time.perf_counter())
                lines.append(line)
        _, status, usage = os.wait4(process.pid, 0)
        moments.append(time.perf_counter())
        if status:
            sys.exit(f"{self.name} failed:\n{b''.join(lines).decode()}")
        self.seconds.append(float(lines[-1]) if self.times_itself else moments[-1] - moments[0])
        self.longest_silence = max(self.longest_silence, float(np.diff(moments).max()))
        self.peak_bytes = max(self.peak_bytes, usage.ru_maxrss * 1024)


@contextmanager
def working_in(folder: Path | None) -> Iterator[None]:
    """Compile Kaiki's bytecode, and move to the folder or else to a temporary one."""
    for package in ("report", "analyses", "templates"):
        compileall.compile_dir(ROOT / package, quiet=1)
    with tempfile.TemporaryDirectory() as temporary:
        folder = folder or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        with chdir(folder):
            yield
