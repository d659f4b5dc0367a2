"""Turns a file or a DataFrame into a grid of cells."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ...core.data import ReadingNote
from ...core.errors import InputError
from ...core.option_syntax import written_option
from ...core.reading_options import ReadOptions
from ...core.terminal import TerminalMessages
from ..grid import Grid
from .delimited import read_delimited
from .files import file_kind
from .frames import read_frame, read_parquet

__all__ = ["Source", "read_source"]

message = TerminalMessages(__file__)


@dataclass
class Source:
    grid: Grid
    notes: list[ReadingNote]
    names: list[str] | None = None
    """A DataFrame or a Parquet file has its own. In any other source they are somewhere among the rows."""


def read_source(source: Path | pd.DataFrame, options: ReadOptions) -> Source:
    if isinstance(source, pd.DataFrame):
        grid, names = read_frame(source)
        return Source(grid, [ReadingNote("data_frame")], names)
    path = Path(source)
    kind = file_kind(path)
    if options.sheet is not None and kind != "workbook":
        raise InputError(message("no_sheets", option=written_option("sheet", options.sheet)))
    if kind == "parquet":
        grid, names = read_parquet(path)
        return Source(grid, [ReadingNote("parquet_file")], names)
    if kind == "text":
        return Source(*read_delimited(path, options))
    from .workbook import read_workbook

    return Source(*read_workbook(path, options))
