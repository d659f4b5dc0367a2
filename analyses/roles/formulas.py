"""The formula that gives the target from other numbers. Products and ratios are sums of logarithms."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from msgspec import Struct

from ..numerics.arrays import Floats, Integers, Mask
from .exactness import MIN_EXACT_SHARE, MIN_ROWS, is_exact, rounding_error, rows_held
from .headings import words
from .lexicon import any_of
from .role import Relation
from .sample import MAX_LEVELS, Sample, logarithm
from .subsets import sparse_weights

Kind = Literal["plain", "log", "other"]
PERCENTAGE = any_of("outcomes", "rates", "adjustments")
ROWS_PER_PART, ROWS_PER_LEVEL = 4, 5
# Weights that are not whole numbers have been fitted, and so must leave next to nothing.
FITTED_SLACK = 1e-4
# These may hold in only most rows. One column may be an estimate, as a list price is, and many can suit by chance.
FEW_PARTS = range(2, 5)
# A small whole number is a count, and has not been rounded.
SMALLEST_ROUNDED = 10
# With less of its variance within the levels, the target is one value for each.
VARIES = 1e-6


class Form(Struct, frozen=True, eq=False):
    """A column as it may enter a sum."""

    column: str
    kind: Kind
    values: Floats
    slope: Floats
    """How far the values move with the column's own."""


def find_formula(sample: Sample, y: Floats, names: Sequence[str], given: Sequence[str]) -> Relation | None:
    """A formula in the `names`. Its constant may differ between the levels of one of the columns `given`."""
    parts = [form for name in sample.numeric(names) for form in _parts(sample, name)]
    most = min(MAX_LEVELS, len(y) / ROWS_PER_LEVEL)
    counted = sorted((sample.level_count(name), name) for name in given if name in sample.codes)
    levels = {name: sample.codes[name] for count, name in counted if 1 < count <= most}
    for response, rows, usable in (each for form in _responses(y) for each in _complete(form, parts)):
        x, values = np.array([part.values[rows] for part in usable]).T, response.values[rows]
        trial = Trial(sample, y, response, rows, {name: codes[rows] for name, codes in levels.items()})
        for weights in sparse_weights(x, values, len(values) // ROWS_PER_PART):
            fitted = {part: weight for part, weight in zip(usable, weights, strict=True) if weight}
            if relation := trial.with_whole_weights(fitted) or trial.with_fitted_weights(fitted):
                return relation
        # Large differences between levels hide a column from the regression, so one is also tried alone.
        if levels and response.kind != "other":
            closest = usable[_closest_within_levels(x, values, list(trial.levels.values()))]
            if relation := trial.with_whole_weights({closest: 1}):
                return relation
    return None


def _responses(y: Floats) -> Iterator[Form]:
    yield Form("", "plain", y, np.ones(len(y)))
    whole = 1 if np.median(np.abs(y)) < 1 else 100
    own, grown, rest = (_logged("", "log" if x is y else "other", x) for x in (y, whole + y, whole - y))
    # A rate of growth, a margin and a share of two counts are ratios too.
    ratios = [grown, rest, Form("", "other", own.values - rest.values, own.slope + rest.slope)]
    for form in [own, *ratios] if np.median(y) < whole else [own]:
        if np.isnan(form.values[y != 0]).mean() <= 1 - MIN_EXACT_SHARE:
            yield form


def _logged(column: str, kind: Kind, x: Floats) -> Form:
    return Form(column, kind, logarithm(x), 1 / np.where(x > 0, x, np.inf))


def _parts(sample: Sample, name: str) -> Iterator[Form]:
    x = sample.numbers[name]
    yield Form(name, "plain", x, np.ones(len(x)))
    low, high = np.fmin.reduce(x), np.fmax.reduce(x)
    whole = 100 if high > 1 and (sample.data.columns[name].unit == "%" or PERCENTAGE.search(words(name))) else 1
    # Without its zeros, a scale of 0 to 2 is its own logarithm, which would only cost those rows.
    is_short_scale = low == 0 and high <= 2 and not np.nansum(x % 1)
    if (x < 0).mean() < 1 - MIN_EXACT_SHARE and not is_short_scale:
        yield _logged(name, "log", x)
    if low >= 0 and high < whole:
        # A discount, a tax, or the rest of a share.
        yield from (_logged(name, "other", whole + sign * x) for sign in (-1, 1))


def _complete(response: Form, parts: list[Form]) -> Iterator[tuple[Form, Mask, list[Form]]]:
    """The parts with the fewest gaps, as long as half of the rows have them all.

    A small table cannot spare that many rows, so the parts that nearly all of them have are tried first.
    """
    rows, usable = ~np.isnan(response.values), list[Form]()
    total, known = rows.sum(), {part: rows & ~np.isnan(part.values) for part in parts}
    for needed in (MIN_EXACT_SHARE * total, total / 2) if total < ROWS_PER_PART * len(parts) else (total / 2,):
        before = len(usable)
        for part in sorted(known, key=lambda part: -np.count_nonzero(known[part])):
            if np.count_nonzero(both := rows & known[part]) >= max(MIN_ROWS, needed):
                rows, usable = both, [*usable, part]
                del known[part]
        if len(usable) > before:
            yield response, rows, usable


class Trial(Struct, frozen=True, eq=False):
    """Tries sums of parts against one form of the target, in the `rows` that have them all."""

    sample: Sample
    y: Floats
    response: Form
    rows: Mask
    levels: Mapping[str, Integers]

    def errors(self, weights: Mapping[Form, float]) -> Floats:
        return self.response.values[self.rows] - sum(
            weight * part.values[self.rows] for part, weight in weights.items()
        )

    def with_whole_weights(self, fitted: Mapping[Form, float]) -> Relation | None:
        largest = 1 if self.response.kind == "plain" else 2
        if not (weights := {part: round(each) for part, each in fitted.items() if 0 < abs(round(each)) <= largest}):
            return None
        values, errors = self.errors({}), self.errors(weights)
        roundings = [abs(each) * _rounding(part, self.sample.numbers[part.column]) for part, each in weights.items()]
        rounding = sum(roundings, _rounding(self.response, self.y))[self.rows]
        if is_exact(values, errors, rounding, mostly=len(_columns(weights)) in FEW_PARTS):
            relation = _described(self.response, weights, float(np.median(errors)), values)
            return replace(relation, holds_in=rows_held(values, errors, rounding))
        centred = errors - errors.mean()
        for name, codes in self.levels.items():
            within = _within(centred, codes)
            is_close = within @ within < centred @ centred / 4 and name not in _columns(weights)
            if (
                is_close
                and (own := _within(values, codes)).var() > VARIES * values.var()
                and is_exact(own, within, rounding)
            ):
                return Relation("formula", _columns(weights), given=name, holds_in=rows_held(own, within, rounding))
        return None

    def with_fitted_weights(self, weights: Mapping[Form, float]) -> Relation | None:
        """Such a formula must give the target to its last digit."""
        rounding = _rounding(self.response, self.y)[self.rows]
        mostly = len(_columns(weights)) in FEW_PARTS and all(part.kind == self.response.kind for part in weights)
        values, errors = self.errors({}), self.errors(weights)
        if not (weights and is_exact(values, errors, rounding, FITTED_SLACK, mostly=mostly)):
            return None
        return Relation("formula", _columns(weights), holds_in=rows_held(values, errors, rounding))


def _rounding(form: Form, column: Floats) -> Floats:
    error = rounding_error(column)
    is_count = (np.abs(column) < SMALLEST_ROUNDED) & (error == 0.5) & (form.kind != "plain")
    return np.where(is_count, 0, error * form.slope)


def _closest_within_levels(x: Floats, values: Floats, categories: list[Integers]) -> int:
    """The column whose difference from the values varies least within the levels of some category."""
    table = np.column_stack([values, values[:, None] - x])
    table -= table.mean(axis=0)
    within = np.square(table).sum(axis=0) - np.array([_between(table, codes) for codes in categories])
    varies = within[:, :1] > VARIES * values.var()
    return int(np.where(varies, within[:, 1:] / np.where(varies, within[:, :1], 1), np.inf).min(axis=0).argmin())


def _between(table: Floats, codes: Integers) -> Floats:
    """Each centred column's sum of squares between the levels."""
    marks = 1.0 * (codes == np.unique(codes)[:, None])
    return np.asarray((1 / marks.sum(axis=1)) @ np.square(marks @ table))


def _within(values: Floats, codes: Integers) -> Floats:
    return np.asarray(values - (np.bincount(codes, values) / np.maximum(np.bincount(codes), 1))[codes])


def _columns(weights: Mapping[Form, float]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part.column for part in weights))


def _described(response: Form, weights: Mapping[Form, int], constant: float, values: Floats) -> Relation:
    """As a sum, a product or a fixed total where it is plainly one."""
    columns, inverse = _columns(weights), tuple(part.column for part, weight in weights.items() if weight < 0)
    is_plain = response.kind != "other" and all(part.kind == response.kind for part in weights)
    if is_plain and response.kind == "plain" and inverse == columns:
        return Relation("fixed_total", columns, total=constant)
    is_whole = is_plain and len(columns) > 1 and inverse != columns and max(map(abs, weights.values())) == 1
    if is_whole and abs(constant) < 0.01 * values.std():
        return Relation("sum" if response.kind == "plain" else "product", columns, inverse)
    return Relation("formula", columns)
