"""Predictions for new rows, with 95% intervals and a note wherever a row is unlike the training data."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from msgspec import Struct

from kaiki import SMALLEST_GROUP, Data, InputError, TerminalMessages

from ..numerics.arrays import Floats, Integers, Mask
from ..numerics.columns import MISSING_LEVEL, POOLED_LEVEL, days_since, level_codes
from ..numerics.intervals import Z_95, critical_value
from ..numerics.limits import LIMITS
from .counts_ahead import in_target_units
from .families.ordinal import Ordinal
from .fits import Fit, Prediction
from .frame.frame import Frame
from .frame.seasons import SEASONS, season_of
from .frame.variables import Cases, Variable
from .gaps.filling import Filling
from .model import Model
from .responses import Ordered
from .searched import SearchedModel
from .unit_levels import UnitLevels, unit_codes

message = TerminalMessages(__file__)

MIN_ROWS_FOR_QUANTILES = 60
MAX_BINS, ROWS_PER_BIN, PLACES = 8, 60, 25
# Under a log link, an interval that reaches zero reaches this far down on the scale of the linear predictor.
FAR_BELOW = 12.0


class Scatter(Struct, frozen=True, eq=False):
    """How far below and above its linear predictor a single case falls 95% of the time, `at` several of those."""

    at: Floats
    below: Floats
    above: Floats

    @classmethod
    def of(cls, model: Model) -> Scatter:
        """From the normal distribution where the checks allow, and otherwise from the errors themselves."""
        fit, frame = model.fit.by_case, model.fit.by_case.frame
        # A rate's scatter depends on a denominator, which a made-up case does not have.
        if not fit.family.has_dispersion or frame.exposure is not None:
            return cls(*np.zeros((3, 1)))
        is_normal = model.covariance == "classical" and not model.finding("non_normal")
        if fit.family.is_least_squares and (is_normal or frame.rows < MIN_ROWS_FOR_QUANTILES):
            reach = np.array([critical_value(fit.residual_degrees_of_freedom) * np.sqrt(fit.dispersion)])
            return cls(np.zeros(1), reach, reach)
        some = _rows_with_no_gap(frame)
        some = some[:: max(1, len(some) // LIMITS.scatter_rows)]
        order = np.argsort(fit.linear_predictor[0, some])
        linear, errors = fit.linear_predictor[0, some][order], fit.residuals[0, some][order]
        errors = errors * np.sqrt(frame.rows / fit.residual_degrees_of_freedom)

        def deviations(at: Floats) -> Floats:
            return np.asarray(np.sqrt(fit.family.variances(at[None])[0, 0]))

        bins = int(np.clip(len(linear) // ROWS_PER_BIN, 1, MAX_BINS))
        middles = [part.mean() for part in np.array_split(linear, bins)]
        sizes = [np.abs(part).mean() + 1e-300 for part in np.array_split(errors / deviations(linear), bins)]
        # The panel publishes these places, so neither end may be an unusual person's own prediction.
        people = frame.rows if frame.persons is None else np.count_nonzero(np.bincount(frame.persons))
        tail = np.clip(SMALLEST_GROUP / people * frame.people, 0.005, 0.25)
        places = np.linspace(np.quantile(linear, tail), np.quantile(linear, 1 - tail), PLACES)
        scales, shown = (np.interp(at, middles, sizes) * deviations(at) for at in (linear, places))
        # The ranks that a new error falls between 95% of the time.
        low, high = np.quantile(errors / scales, [0.025, 0.975], method="weibull")[:, None] * shown
        if fit.family.is_least_squares:
            return cls(places, np.maximum(-low, 0), np.maximum(high, 0))
        means = fit.family.link.inverse(places)
        below = -np.log(np.clip(1 + low / means, np.exp(-FAR_BELOW), 1))
        return cls(places, below, np.log1p(np.maximum(high, 0) / means))

    def reach(self, linear: Floats) -> Floats:
        return np.array([np.interp(linear, self.at, ends) for ends in (self.below, self.above)])


def _rows_with_no_gap(frame: Frame) -> Integers:
    """Filled rows have larger errors, which a new row gets only if it has a gap too. All rows, if few are complete."""
    has_gap = np.logical_or.reduce([np.zeros(frame.rows, dtype=bool), *frame.gaps.values()])
    return np.flatnonzero(~has_gap) if (~has_gap).sum() >= MIN_ROWS_FOR_QUANTILES else np.arange(frame.rows)


def scatter_of(model: Model) -> Scatter:
    """The model's scatter, found once."""
    return model.remembered("scatter", lambda: Scatter.of(model))


def predict(model: SearchedModel, data: Data) -> pd.DataFrame:
    """Predict new rows. For a number the interval is that of a single case, and for classes of the probability."""
    if absent := [name for name in model.predictors if name not in data.columns]:
        raise InputError(message("columns_absent", columns=absent))
    variables, count = model.fit.frame.variables, len(data.frame)
    cases, gaps, flags, is_future = as_cases(variables.values(), data.frame)
    for name in variables.keys() - model.fit.matrix.main_spans.keys():
        flags.pop(message("note_unseen", column=name), None)
    cases, filling_error = _filled(model.fit, cases, gaps)
    inflation = np.where(is_future, forecast_inflation(model), 1)
    shifts: Floats = np.zeros(count)
    if levels := UnitLevels.of(model.table, model.fit):
        units = unit_codes(levels.names, data.frame.get(levels.column), count)
        shifts, inflation = levels.shifts[units], inflation * levels.scatters[units]
    outcomes, values, low, high = predict_cases(model, cases, inflation, filling_error, shifts)
    names = model.fit.response.class_names
    prediction = np.array(names, dtype=object)[outcomes] if len(names) > 2 else values
    table = pd.DataFrame({"prediction": prediction, "low": low, "high": high, "note": notes_of(flags, count)})
    table = table.assign(**{f"probability_{name}": each for name, each in _chances(model.fit, cases, shifts).items()})
    exposure = model.measure.exposure
    return in_target_units(model.fit, exposure, data, table) if exposure else table


def _chances(fit: Fit, cases: Cases, shifts: Floats) -> dict[str, Floats]:
    """Those of three or more classes, or of a scale's steps, unless that was fitted at its upper cut alone."""
    if isinstance(fit.response, Ordered) and isinstance(fit.family, Ordinal) and len(fit.cuts):
        chances = fit.family.step_chances(fit.linear_predictor_of(cases) + shifts)
        # For people, the rare steps at both ends can have one name.
        names = [", ".join(levels) for levels in fit.response.steps]
        return {name: chances[np.array(names) == name].sum(axis=0) for name in names}
    if len(names := fit.response.class_names) <= 2:
        return {}
    return dict(zip(names, np.hstack([each.values for _, each in fit.predict_blocks(cases)]), strict=True))


def predict_cases(
    model: Model,
    cases: Cases,
    inflation: Floats | float = 1.0,
    filling_error: Floats | float = 0.0,
    shifts: Floats | float = 0.0,
) -> tuple[Integers, Floats, Floats, Floats]:
    """Each case's likeliest outcome, its prediction and the ends of its interval.

    `inflation` multiplies the scatter, and `filling_error` is the standard deviation that gaps add to the score.
    `shifts` add a known group's own level to it.
    """
    inflations, errors, moves, _ = np.broadcast_arrays(inflation, filling_error, shifts, next(iter(cases.values())))
    results = [
        _predict_block(model.fit, predicted, scatter_of(model), inflations[rows], errors[rows], moves[rows])
        for rows, predicted in model.fit.predict_blocks(cases)
    ]
    outcomes, values, low, high = (np.concatenate(parts) for parts in zip(*results, strict=True))
    return outcomes, values, low, high


def _predict_block(
    fit: Fit, predicted: Prediction, scatter: Scatter, inflation: Floats, filling_error: Floats, shifts: Floats
) -> tuple[Integers, Floats, Floats, Floats]:
    covariance, link, linear = fit.covariance, fit.family.link, predicted.linear_predictor
    outcomes, values, critical = (
        predicted.values.argmax(axis=0),
        predicted.values.max(axis=0),
        covariance.critical_value,
    )
    if len(linear) > 1:
        margins = critical * np.linalg.norm(covariance.root.T @ predicted.jacobian(outcomes), axis=0)
        return outcomes, values, link.move(values, -margins), link.move(values, margins)
    reach = np.hypot(scatter.reach(linear[0]) * inflation, Z_95 * filling_error)
    below, above = np.hypot(reach, critical * np.linalg.norm(covariance.root.T @ predicted.columns, axis=0))
    if shifts.any():
        # A group's own level takes up the doubt about the level of all groups.
        below, above = np.where(shifts != 0, reach, [below, above])
        values = fit.family.outcomes(linear := linear + shifts)[0]
    low, high = (link.inverse(np.clip(linear, *fit.family.limits) + end)[0] for end in (-below, above))
    low = np.where(below >= FAR_BELOW, 0, low) if link.name == "log" else low
    values, low, high = np.clip([values, low, high], *fit.response.possible_range)
    return outcomes, values, low, high


def forecast_inflation(model: Model) -> float:
    """How much larger the errors were beyond the end of the training rows than within them."""
    validation, fit = model.cross_validation, model.fit
    if validation.split != "forward" or not fit.family.has_dispersion:
        return 1.0
    timeline = model.fit.frame.timeline
    assert timeline
    recent = fit.residuals[0, timeline.ticks >= np.median(timeline.ticks)]
    return max(1.0, validation.loss / (float(np.sqrt(np.square(recent).mean())) or np.inf))


def _filled(fit: Fit, cases: Cases, gaps: dict[str, Mask]) -> tuple[Cases, Floats | float]:
    """The cases with their gaps filled, and how far the true values would typically move each linear predictor."""
    if not gaps:
        return cases, 0.0
    filling = Filling.learn(fit.frame, gaps)
    cases = filling.fill(cases, gaps)
    # The interval for a class is that of its probability given what is known, and not that of a single case.
    if not fit.family.has_dispersion:
        return cases, 0.0
    moves = []
    for name, missing in gaps.items():
        shift = missing * filling.regressions[name].error
        ends = ({**cases, name: cases[name] + sign * shift} for sign in (-1, 1))
        below, above = (fit.linear_predictor_of(end)[0] for end in ends)
        moves.append((above - below) / 2)
    return cases, np.linalg.norm(moves, axis=0)


def as_cases(
    variables: Iterable[Variable], rows: pd.DataFrame, *, notes_gaps: bool = True
) -> tuple[Cases, dict[str, Mask], dict[str, Mask], Mask]:
    """The new rows as these variables, their gaps, the rows that each note is for, and those after a trend's end."""
    count = len(rows)
    cases: dict[str, Any] = {}
    gaps: dict[str, Mask] = {}
    flags: dict[str, Mask] = {}
    is_future = np.zeros(count, dtype=bool)
    for variable in variables:
        name, series = variable.name, rows[variable.column]
        if variable.part == "gap":
            cases[name] = gaps.get(variable.column, np.zeros(count)).astype(np.float64)
        elif variable.levels:
            cases[name], missing, unseen = _codes(variable, series)
            is_gap = missing & (variable.part is None) & notes_gaps
            flags |= {message("note_missing", column=name): is_gap, message("note_unseen", column=name): unseen}
        else:
            cases[name] = values = _numbers(variable, series)
            missing = np.isnan(values)
            flags[message("note_missing", column=name)] = missing & notes_gaps
            low, high = variable.bounds
            flags[message("note_beyond", column=name)] = (values < low) | (values > high)
            is_future |= variable.is_trend & (values > variable.bounds[1])
            gaps |= {name: missing} if missing.any() else {}
    return cases, gaps, flags, is_future


def notes_of(flags: dict[str, Mask], count: int) -> list[str]:
    """Each row's notes, joined."""
    notes: list[list[str]] = [[] for _ in range(count)]
    for note, rows in flags.items():
        for row in np.flatnonzero(rows):
            notes[row].append(note)
    return list(map("; ".join, notes))


def _numbers(variable: Variable, series: pd.Series[Any]) -> Floats:
    """A value that has no logarithm counts as half the smallest that the training rows had."""
    if series.isna().all():
        return np.full(len(series), np.nan)
    if variable.origin is not None:
        return days_since(series, variable.origin)
    values = series.to_numpy(dtype=np.float64)
    return np.log(np.where(values <= 0, np.exp(variable.bounds[0]) / 2, values)) if variable.logged else values


def _codes(variable: Variable, series: pd.Series[Any]) -> tuple[Integers, Mask, Mask]:
    """With which rows are missing and which unseen. An unseen level counts as the pooled one, or else the commonest."""
    if variable.part in SEASONS and variable.part and series.notna().any():
        series = pd.Series(season_of(series, variable.part)).where(series.notna().to_numpy())
    codes, names = level_codes(series)
    known = {level: code for code, level in enumerate(variable.levels)}
    known |= {level: known[str(variable.pooled_into)] for level in variable.pooled}
    found = np.array([known.get(variable.aliases.get(name, name), -1) for name in (*names, MISSING_LEVEL)])[codes]
    commonest = int(variable.counts.argmax())
    fallback = np.where(codes < 0, commonest, known.get(POOLED_LEVEL, commonest))
    return np.where(found < 0, fallback, found).astype(np.int32), codes < 0, (found < 0) & (codes >= 0)
