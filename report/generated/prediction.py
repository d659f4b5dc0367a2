"""Scores new rows with the model of a generated report."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core.errors import InputError
from ..core.progress import Progress
from ..core.terminal import TerminalMessages, terminal_language
from ..posts.post import Post
from .plan import plan
from .post import Source, as_table
from .request import Request

if TYPE_CHECKING:
    import pandas as pd

message = TerminalMessages(__file__)


def predict_rows(post: Post, request: Request, new_rows: Source, progress: Progress) -> pd.DataFrame:
    """The columns prediction, low, high and note for each new row. The model is fitted unless the post has it."""
    from ..tables import read_like

    assert post.table
    table = post.table
    name, options = plan.choose_predictor(table.data, request.model)
    # The new rows are read first, so that a mistake in them is found before a long fit.
    progress.working(message("reading_new_rows"))
    columns = post.published_column_settings
    rows = read_like(as_table(new_rows), table.data, table.options, columns)
    run = post.runs[name] if name in post.runs else post.add_analysis(name, options)
    if not run.outcome.applies:
        raise InputError(run.reason(terminal_language()))
    progress.working(message("predicting"))
    with run.running():
        predictions: pd.DataFrame = run.analysis.module.predict(run.result, rows)
    return predictions
