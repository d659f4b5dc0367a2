"""Scores new rows with the model of a generated report."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..core.data import Data
from ..core.errors import InputError
from ..core.progress import Progress
from ..core.terminal import TerminalMessages
from ..posts.post import Post
from .closing import reason_and_advice
from .plan import plan
from .post import Source, as_table
from .request import Request

if TYPE_CHECKING:
    import pandas as pd

message = TerminalMessages(__file__)


def predict_rows(post: Post, request: Request, new_rows: Source, progress: Progress) -> pd.DataFrame:
    """The columns prediction, low, high and note for each new row. The model is fitted unless the post has it."""
    assert post.table
    name, options = plan.choose_predictor(post.table.data, request.model)
    # The new rows are read first, so that a mistake in them is found before a long fit.
    progress.working(message("reading_new_rows"))
    rows = _read_new_rows(as_table(new_rows), post)
    run = post.runs[name] if name in post.runs else post.add_analysis(name, options)
    if not run.outcome.applies:
        raise InputError(reason_and_advice(run))
    progress.working(message("predicting"))
    with run.running():
        predictions: pd.DataFrame = run.analysis.module.predict(run.result, rows)
    return predictions


def _read_new_rows(source: Path | pd.DataFrame, post: Post) -> Data:
    from ..tables import read_like

    assert post.table
    try:
        return read_like(source, post.table.data, post.table.options, post.published_column_settings)
    except InputError as error:
        if isinstance(source, Path) and source.is_file():
            # The reader may have suggested an option, which would change how the first table is read.
            raise InputError(f"{error}\n{message('how_to_save_new_rows')}") from error
        raise
