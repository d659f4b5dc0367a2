"""`kaiki.report`: one table in, one report out."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .core.option_syntax import as_python, options_written
from .core.progress import Progress, show_progress
from .core.threads import borrowing_process

if TYPE_CHECKING:
    import pandas as pd

    from .generated.post import Source
    from .generated.request import Request
    from .generated.writing import WrittenReport


@dataclass(frozen=True)
class Report:
    """A finished report. As the value of a notebook's cell, it shows its page."""

    index: Path
    """The page to open."""
    results: dict[str, Any] = field(repr=False)
    _written: WrittenReport = field(repr=False, compare=False)
    _request: Request = field(repr=False, compare=False)

    @property
    def comparisons(self) -> pd.DataFrame:
        """How the predicted target changes with each column, with 95% intervals. Empty without a model."""
        return self._records("comparisons")

    @property
    def terms(self) -> pd.DataFrame:
        """The coefficients of the model. Empty without a model."""
        return self._records("terms")

    def predict(self, rows: Source) -> pd.DataFrame:
        """Score a DataFrame or a file. Each row gets a `prediction`, its 95% interval `low` to `high`, and a `note`."""
        import pandas as pd

        from .generated.prediction import predict_rows

        with options_written(as_python), borrowing_process(), show_progress() as progress:
            predictions = predict_rows(self._written.generated.post, self._request, rows, progress)
        return predictions.set_axis(rows.index) if isinstance(rows, pd.DataFrame) else predictions

    def _records(self, name: str) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(next((values[name] for values in self.results["analyses"].values() if name in values), []))

    def _repr_html_(self) -> str:
        from .generated.notebook import notebook_html

        return notebook_html(self._written)


def report(
    source: Source,
    target: str | None = None,
    out: str | os.PathLike[str] | None = None,
    *,
    single_file: bool = False,
    **options: Any,
) -> Report:
    """Write a report on a DataFrame or a file, as `kaiki report` does. Bad input raises InputError.

    Every option of the command is a keyword, under its name in post.toml:

        kaiki.report(frame, "rent", features=["area", "ward"], log=["rent"], hide=["owner"], languages=["en"])
    """
    from .generated.closing import shown_columns_line
    from .generated.request import make_request
    from .generated.writing import write_report

    request = make_request({"target": target, **options})
    with options_written(as_python), borrowing_process():
        folder = None if out is None else Path(out).expanduser()
        written = write_report(source, request, folder, single_file=single_file)
    Progress().say(shown_columns_line(written.generated))
    return Report(written.index, written.generated.post.results, written, request)
