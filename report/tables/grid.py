"""The cells of a source, before anything is known about headers or types."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from ..core.terminal import TerminalMessages
from .arrays import SPACES, Cells, Integers, Mask, to_text

message = TerminalMessages(__file__)

Row = list[str]


@dataclass
class Grid:
    """Changed in place, a column at a time, so that a large table is never held twice."""

    columns: list[Cells]
    lines: Integers
    """The line of the file, or row of the sheet, on which each row starts."""
    widths: Integers | None = None
    """How many fields each row of a text file had before it was padded."""
    separator: str | None = None
    ends_mid_line: bool = False
    has_bare_na: bool = False
    """Whether NA stands without quotation marks among text that has them, as R writes a missing value."""
    hidden: "Grid | None" = None
    """The columns that a workbook hides. They keep every row, whatever is dropped from the others."""
    unsaved_formulas: dict[int, str] = field(default_factory=dict)
    """For each row of a sheet that has a formula without a result, the address of one such cell."""

    def __len__(self) -> int:
        return len(self.lines)

    def rows(self, start: int, stop: int) -> list[Row]:
        """A few rows as trimmed text."""
        columns = [to_text(column[start:stop]).to_pylist() for column in self.columns]
        return [[cell.strip(SPACES) for cell in row] for row in zip(*columns, strict=True)]

    def place(self, row: int) -> str:
        return message("line" if self.separator else "row", number=str(self.lines[row]))

    def cut(self, start: int, stop: int) -> None:
        self.columns = [column[start:stop] for column in self.columns]
        self.lines = self.lines[start:stop]
        self.widths = None if self.widths is None else self.widths[start:stop]

    def drop(self, unwanted: Mask) -> None:
        kept = np.flatnonzero(~unwanted)
        if len(kept) == 0:
            self.cut(0, 0)
        elif kept[-1] - kept[0] + 1 == len(kept):
            self.cut(int(kept[0]), int(kept[-1]) + 1)
        else:
            wanted = pa.array(~unwanted)
            for index in range(len(self.columns)):
                self.columns[index] = self.columns[index].filter(wanted)
            self.lines = self.lines[kept]
            self.widths = None if self.widths is None else self.widths[kept]
