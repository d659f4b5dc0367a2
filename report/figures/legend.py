"""A legend that flows over as many lines as its labels need."""

from collections.abc import Sequence
from typing import NamedTuple

from .markers import MARKERS
from .sheet import Sheet
from .text_layout import line_height, text_width, wrap
from .theme import PALETTE, SMALL_SIZE

SYMBOL_WIDTH, SPACING, ROW_GAP, MARK_SIZE = 16, 10, 3, 6


class Key(NamedTuple):
    label: str
    colour: str
    symbol: str = "o"
    """A marker, "-" for a line, "--" for a dashed line, or nothing for a heading."""
    hollow: bool = False


def group_style(index: int) -> tuple[str, str]:
    """A colour and a marker. Each of the first 64 groups has its own pair."""
    return PALETTE[index % len(PALETTE)], MARKERS[(index + index // len(PALETTE)) % len(MARKERS)]


class Legend:
    def __init__(self, keys: Sequence[Key], width: float, size: float = SMALL_SIZE) -> None:
        self._size = size
        self._placed: list[tuple[Key, list[str], float, float]] = []
        self.width = self.height = x = top = 0.0
        for key in keys:
            lines = wrap(key.label, width - SYMBOL_WIDTH, size)
            needed = SYMBOL_WIDTH * bool(key.symbol) + max(text_width(line, size) for line in lines)
            if x and x + needed > width:
                x, top = 0, self.height
            self._placed.append((key, lines, x, top))
            self.height = max(self.height, top + len(lines) * line_height(size) + ROW_GAP)
            self.width = max(self.width, x + needed)
            x += needed + SPACING

    def draw(self, sheet: Sheet, left: float, top: float) -> None:
        for key, lines, across, down in self._placed:
            x, y = left + across, top + down + line_height(self._size) / 2
            if key.symbol.startswith("-"):
                sheet.lines([[(x, y), (x + SYMBOL_WIDTH - 3, y)]], key.colour, 1.3, dashed=key.symbol == "--")
            elif key.symbol:
                sheet.marks([(x + SYMBOL_WIDTH / 2, y)], key.colour, MARK_SIZE, marker=key.symbol, hollow=key.hollow)
            middle = y + (len(lines) - 1) * line_height(self._size) / 2
            sheet.text(x + SYMBOL_WIDTH * bool(key.symbol), middle, lines, size=self._size, align="left")
