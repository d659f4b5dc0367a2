"""Turns whatever `present` returned into named blocks: a bare figure, DataFrame or string is enough."""

import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from datetime import datetime
from numbers import Real
from typing import Any

from ..core.blocks import Block, Cell, Figure, Table, Text
from ..core.errors import InputError
from ..core.messages import Translator
from ..core.terminal import TerminalMessages
from .claims import whole_of, with_pieces

ONLY_BLOCK = "main"
MAX_TABLE_ROWS = 2000
message = TerminalMessages(__file__)


class Presented:
    """What `present` returned. A name is looked up only when its blocks are wanted, so a mapping may make them then."""

    def __init__(self, returned: object, t: Translator, running: Callable[[], AbstractContextManager[object]]) -> None:
        self._named = returned if isinstance(returned, Mapping) else {ONLY_BLOCK: returned}
        self.names: list[str] = list(self._named)
        self._t, self._running = t, running
        self._made: dict[str, list[Block]] = {}

    def __getitem__(self, name: str) -> list[Block]:
        """Empty if there are none of this name."""
        whole = name if name in self.names else whole_of(name)
        if whole in self.names and whole not in self._made:
            with self._running():
                value = self._named[whole]
                items = value if isinstance(value, list | tuple) else [value]
                made = with_pieces(whole, [_to_block(item, whole, self._t) for item in items])
            self._made |= {key: blocks for key, blocks in made.items() if key == whole or key not in self.names}
        return self._made.get(name, [])

    def all(self) -> dict[str, list[Block]]:
        """Every block that has something to show, and then the parts of single findings."""
        wholes = {name: self[name] for name in self.names}
        return {name: blocks for name, blocks in (wholes | self._made).items() if blocks}


def _is(value: object, module: str, kind: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], kind))


def _to_block(value: Any, name: str, t: Translator) -> Block:
    if isinstance(value, Block):
        return value
    if isinstance(value, str):
        return Text(value)
    if _is(value, "pandas", "Series"):
        value = value.to_frame()
    drawing = getattr(value, "figure", None) if not _is(value, "pandas", "DataFrame") else None
    if not _is(drawing, "matplotlib.figure", "Figure") and not _is(value, "pandas", "DataFrame"):
        raise InputError(message("not_presentable", kind=type(value).__name__))
    caption = t("caption" if name == ONLY_BLOCK else name)
    if drawing is None:
        return _frame_table(value, caption, t)
    alt = "alt" if name == ONLY_BLOCK else f"{name}_alt"
    return Figure(lambda: drawing, caption, t(alt) if alt in t.catalog else caption)


def _frame_table(frame: Any, caption: str, t: Translator) -> Table:
    if len(frame) > MAX_TABLE_ROWS:
        raise InputError(message("table_too_long", rows=len(frame), limit=MAX_TABLE_ROWS))
    if any(frame.index.names) or set(frame.index) != set(range(len(frame))):
        frame = frame.reset_index(names=[name or " " for name in frame.index.names], allow_duplicates=True)
    names = [" ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name) for name in frame.columns]
    cells = frame.astype(object).where(frame.notna(), None)
    rows = [[_cell(*pair, t) for pair in zip(row, names, strict=True)] for row in cells.itertuples(index=False)]
    return Table(caption, [t.axis(name) for name in names], rows)


def _cell(value: Any, column: str, t: Translator) -> Cell:
    if value is None or (isinstance(value, Real) and not isinstance(value, bool)):
        return value  # type: ignore[return-value]
    return t.level(column, str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value))
