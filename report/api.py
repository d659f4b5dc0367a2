"""`kaiki.report`: one table in, one report out."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .core.messages import LANGUAGES

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Report:
    index: Path
    """The page to open."""
    results: dict[str, Any] = field(repr=False)


def report(
    source: pd.DataFrame | str | os.PathLike[str],
    target: str | None = None,
    out: str | os.PathLike[str] | None = None,
    *,
    features: Sequence[str] = (),
    exclude: Sequence[str] = (),
    categorical: Sequence[str] = (),
    log: Sequence[str] = (),
    positive: Sequence[str | int] | str | int = (),
    reference: Mapping[str, str | int] | None = None,
    skip_rows: Sequence[int] = (),
    model: str | None = None,
    intercept: bool = True,
    sheet: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    languages: Sequence[str] = LANGUAGES,
) -> Report:
    """Write a report on a table, as `kaiki report` does. Bad input raises InputError."""
    from .commands.request import make_request
    from .commands.standalone import write_report

    request = make_request(
        target=target,
        features=features,
        exclude=exclude,
        categorical=categorical,
        log=log,
        positive=positive,
        reference=reference or {},
        skip_rows=skip_rows,
        model=model,
        intercept=intercept,
        reading={
            "sheet": sheet,
            "header_row": header_row,
            "encoding": encoding,
            "decimal": decimal,
            "date_order": date_order,
        },
        languages=languages,
    )
    table = Path(source).expanduser() if isinstance(source, str | os.PathLike) else source
    return Report(*write_report(table, request, None if out is None else Path(out).expanduser()))
