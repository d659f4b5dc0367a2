"""`kaiki predict`: fit the model of a report, and score new rows with it."""

from __future__ import annotations

import codecs
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..core.blocks import Table
from ..core.errors import InputError
from ..core.progress import show_progress
from ..core.staging import check_writable, replace_files
from ..core.terminal import TerminalMessages
from .localized import command
from .parameters import PATH, TABLE, options_as_flags, report_options, request_from

if TYPE_CHECKING:
    import pandas as pd

message = TerminalMessages(__file__)


@command(
    TABLE,
    click.Argument(["new_rows"], type=PATH, metavar="NEW_ROWS"),
    *report_options(without=("languages", "analyses")),
    click.Option(["--out", "csv_file"], type=PATH, metavar="FILE"),
)
def predict(file: Path, new_rows: Path, csv_file: Path | None, **given: Any) -> None:
    from ..generated.post import empty_post
    from ..generated.prediction import predict_rows
    from ..render.downloads import to_csv

    request = request_from(given)
    if csv_file:
        _check_new_file(csv_file)
    with options_as_flags(), show_progress() as progress:
        post, _ = empty_post(file, request, progress)
        predictions = predict_rows(post, request, new_rows, progress)
        progress.working(message("writing_predictions"))
        columns = [_cells(column) for _, column in predictions.items()]
        content = to_csv(Table("", list(predictions.columns), list(zip(*columns, strict=True))))
    if csv_file:
        replace_files(csv_file.parent, [(csv_file.name, content)])
    else:
        # Excel needs the byte order mark, but the next program in a pipe would take it for a part of the header.
        click.echo(content.removeprefix(codecs.BOM_UTF8), nl=False)


def _cells(column: pd.Series[Any]) -> list[Any]:
    """The time and the unit of a new row are written as people write them: 2025-01-01, and 2025."""
    if column.name in ("prediction", "low", "high", "note", "rate") or str(column.name).startswith("probability_"):
        return column.tolist()
    is_whole = column.dtype.kind == "f" and not (column % 1 > 0).any()
    return (column.map("{:.0f}".format) if is_whole else column.astype(str)).where(column.notna(), "").tolist()


def _check_new_file(path: Path) -> None:
    check_writable(path.parent)
    if not path.parent.is_dir():
        raise InputError(message("no_folder", path=str(path.parent)))
    if path.exists():
        raise InputError(message("file_exists", path=str(path)))
