"""The results of `forecast`."""

from __future__ import annotations

from dataclasses import dataclass

from msgspec import Struct

from kaiki import internal

from ..claims import Claimed
from .backtest import Validation
from .calendar import Calendar
from .history import Change, Claim, History, changes_on_last_year
from .outlook import Outlook, Ranges
from .panel import share_between_units


class Period(Struct, frozen=True):
    time: str | float
    prediction: float
    low: float
    high: float


class Assumed(Struct, frozen=True):
    column: str
    rule: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Forecast:
    target: str
    time: list[str]
    group: str | None
    """The column of a panel's units. The periods then give the mean over them."""
    unit: str | None
    """Where they are different quantities, the one that the periods give instead."""
    horizon: int
    periods: list[Period]
    assumptions: list[Assumed]
    """One for each other predictor."""
    validation: Validation
    claims: list[Claim]
    """With other predictors there are none, because the model's findings tell of the trend and the seasons."""
    changes: list[Change]
    between_units: float | None
    model: Claimed = internal()
    outlook: Outlook = internal()
    future: Calendar = internal()
    ranges: Ranges = internal()
    history: History | None = internal()

    @classmethod
    def of(cls, model: Claimed, outlook: Outlook, horizon: int | None) -> Forecast:
        series, assumptions = outlook.series, outlook.projector.assumptions
        future = series.coming(horizon or outlook.projector.usual_horizon)
        ranges, history = outlook.of_average(future), None if assumptions else History.of(series)
        times, is_one_of_several = series.periods.written(future.indexes), len(series.told) == 1 < len(series.units)
        return cls(
            target=model.target,
            time=model.time,
            group=series.unit_column,
            unit=series.units[series.told[0]] if is_one_of_several and outlook.names_units else None,
            horizon=len(times),
            periods=[Period(*each) for each in zip(times, *ranges, strict=True)],
            assumptions=[Assumed(each.variable.column, each.rule) for each in assumptions],
            validation=outlook.backtest.validation,
            claims=history.claims if history else [],
            changes=changes_on_last_year(series),
            between_units=share_between_units(series.values) if series.lead is None and len(series.units) > 1 else None,
            model=model,
            outlook=outlook,
            future=future,
            ranges=ranges,
            history=history,
        )
