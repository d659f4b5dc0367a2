"""Progress on stderr: a bar on a terminal, and plain lines anywhere else."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.progress


class Progress:
    def expect(self, steps: int) -> None:
        """That many more calls to `advance` are to come."""

    def advance(self) -> None:
        pass

    def working(self, text: str) -> None:
        """Work has begun that the cache could not spare."""
        self.say(text)

    def say(self, text: str) -> None:
        print(printable(text), file=sys.stderr, flush=True)


class _Bar(Progress):
    def __init__(self, bar: rich.progress.Progress) -> None:
        self.bar, self.task, self.total = bar, bar.add_task("", total=None), 0

    def expect(self, steps: int) -> None:
        self.total += steps
        self.bar.update(self.task, total=self.total)

    def advance(self) -> None:
        self.bar.advance(self.task)

    def working(self, text: str) -> None:
        self.bar.update(self.task, description=printable(text))

    def say(self, text: str) -> None:
        self.bar.console.out(printable(text), highlight=False)


def printable(text: str) -> str:
    """A table's own text must not be able to steer the terminal."""
    return "".join(" " if (c < " " and c != "\n") or "\x7f" <= c <= "\x9f" else c for c in text)


@contextmanager
def show_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield Progress()
        return
    from rich import console, progress

    columns = (
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        yield _Bar(bar)
