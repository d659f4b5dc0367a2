"""Progress on stderr: a bar on a terminal, and anywhere else a line whenever the work has been silent for a while."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.progress

LONGEST_SILENCE = 3.0
"""In seconds."""


class Progress:
    """Prints notes, and remembers the current step."""

    def __init__(self) -> None:
        self.step = ""
        self.last_spoke = time.monotonic()

    def expect(self, steps: int) -> None:
        """Announce that many more calls to `advance`."""

    def advance(self) -> None:
        pass

    def working(self, step: str) -> None:
        """Name the step that is starting."""
        self.step = step

    def say(self, text: str) -> None:
        self.last_spoke = time.monotonic()
        sys.stderr.write(f"{printable(text)}\n")
        sys.stderr.flush()


class _Bar(Progress):
    def __init__(self, bar: rich.progress.Progress) -> None:
        super().__init__()
        self.bar, self.task, self.total = bar, bar.add_task("", total=None), 0

    def expect(self, steps: int) -> None:
        self.total += steps
        self.bar.update(self.task, total=self.total)

    def advance(self) -> None:
        self.bar.advance(self.task)

    def working(self, step: str) -> None:
        super().working(step)
        self.bar.update(self.task, description=printable(step))

    def say(self, text: str) -> None:
        self.bar.console.out(printable(text), highlight=False)


def printable(text: str) -> str:
    """Replace control characters, so that a table's own text cannot steer the terminal."""
    return "".join(" " if (c < " " and c != "\n") or "\x7f" <= c <= "\x9f" else c for c in text)


@contextmanager
def show_progress() -> Iterator[Progress]:
    with _bar() if sys.stderr.isatty() else _occasional_lines() as progress:
        yield progress


@contextmanager
def _bar() -> Iterator[Progress]:
    from rich import console, progress

    columns = (
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        yield _Bar(bar)


@contextmanager
def _occasional_lines() -> Iterator[Progress]:
    progress, started, finished = Progress(), time.monotonic(), threading.Event()

    def break_silences() -> None:
        while not finished.wait(LONGEST_SILENCE / 10):
            now = time.monotonic()
            if progress.step and now - progress.last_spoke >= LONGEST_SILENCE:
                progress.say(f"[{now - started:.0f} s] {progress.step}")

    speaker = threading.Thread(target=break_silences, daemon=True)
    speaker.start()
    try:
        yield progress
    finally:
        finished.set()
        speaker.join()
