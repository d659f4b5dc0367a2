"""The numeric columns of a table with no target, on one scale and without gaps, in a seeded sample of its cases."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from propcache import cached_property

import kaiki
from kaiki import Data, InputError, NotApplicable, Translator

from ..models.frame.frame import Frame
from ..models.frame.variables import Variable
from ..models.gaps.filling import Filling, marking_gaps
from ..numerics.arrays import Floats, Mask
from ..options import Seed
from ..plotting.ranges import usual_range
from ..roles.sample import Sample, sampled_rows
from ..roles.sizes import PerResident
from ..roles.usable import MOSTLY_MISSING
from . import message
from .cases import Cases

SAMPLE_ROWS, MAX_COLUMNS = 3000, 100
# With more skew than this, a few large rows would decide everything.
MOST_SKEW = 2


class Options(kaiki.Options):
    """Those of `clusters` and `components`."""

    columns: tuple[str, ...] = ()
    weights: str | bool = False
    sampling_weights: str | bool = False
    per: str | bool = True
    seed: Seed = 0


class Measurements(Struct, frozen=True, eq=False, dict=True):
    columns: list[str]
    values: Floats
    """A row for each case, in the columns' own units. A gap is NaN."""
    filled: Floats
    """The same with its gaps filled, and after any logarithm."""
    far: int
    """How many values lay so far out that they were pulled in to the edge of the rest."""
    logged: list[str]
    name_column: str | None
    names: list[str]
    """Each case's name, or "" if it has none."""
    total: int
    """The cases in the whole table."""
    candidates: int
    people: bool
    one_row_each: bool
    """Whether people had several rows, of which one was drawn."""
    per_resident: PerResident | None
    survey: str | None
    weights: Floats | None
    """Each case's weight in that survey."""

    @classmethod
    def of(cls, data: Data, options: Options, *, min_rows: int, min_columns: int) -> Measurements:
        cases = Cases.of(data, options.weights).weighted_by(options.sampling_weights).per(options.per)
        data, sample = cases.data, _sample(cases, options.seed)
        candidates, weights = _columns(cases, sample, options.columns), cases.sampling_weights
        columns = candidates[:MAX_COLUMNS]
        values = sample.matrix(columns)
        # A row with next to no values would be all guesswork.
        is_kept = np.isnan(values).sum(axis=1) <= MOSTLY_MISSING * len(columns)
        varies = np.fmin.reduce(values[is_kept], initial=np.inf) < np.fmax.reduce(values[is_kept], initial=-np.inf)
        columns, values = np.compress(varies, columns).tolist(), values[is_kept][:, varies]
        if len(columns) < min_columns or len(values) < min_rows:
            raise NotApplicable("too_few", {"rows": min_rows, "columns": min_columns}, source=__file__)
        logged = [name for name, own in zip(columns, values.T, strict=True) if _needs_logarithm(own)]
        scaled = [np.log(own) if name in logged else own for name, own in zip(columns, values.T, strict=True)]
        # One wild row would otherwise make a component by itself.
        limits, far = zip(*(usual_range(own[~np.isnan(own)]) for own in scaled), strict=True)
        names = data.frame[data.name_column].iloc[sample.positions[is_kept]] if data.name_column else None
        return cls(
            columns=columns,
            values=values,
            filled=_filled(columns, np.column_stack(scaled).clip(*np.transpose(limits))),
            far=sum(far),
            logged=logged,
            name_column=data.name_column,
            names=[""] * len(values) if names is None else names.astype(object).fillna("").tolist(),
            total=cases.total,
            candidates=len(candidates),
            people=data.people,
            one_row_each=cases.persons is not None,
            per_resident=cases.per_resident,
            survey=cases.survey,
            weights=None if weights is None else weights[sample.positions[is_kept]],
        )

    @property
    def gaps(self) -> Mask:
        return np.isnan(self.values)

    @cached_property
    def scores(self) -> Floats:
        """Each column with a mean of 0 and a standard deviation of 1."""
        return standard_scores(self.filled, self.weights)

    def explain(self, t: Translator) -> str:
        """Which rows and columns these are, and what was done to them."""
        own, rows = t.beside(__file__), len(self.values)
        return t.paragraph(
            own("columns" if self.candidates <= MAX_COLUMNS else "first_columns", count=len(self.columns)),
            own("persons" if self.one_row_each else "some_rows", rows=rows, of=self.total) if rows < self.total else "",
            own("logged", columns=[t.words(name).short for name in self.logged]) if self.logged else "",
            own("survey", weights=t.label(self.survey)) if self.survey else "",
            own("far") if self.far else "",
            own("filled") if self.gaps.any() else "",
        )


def standard_scores(values: Floats, weights: Floats | None = None) -> Floats:
    centred = values - np.average(values, axis=0, weights=weights)
    deviations = np.sqrt(np.average(np.square(centred), axis=0, weights=weights))
    return np.asarray(centred / np.where(deviations > 0, deviations, 1))


def _sample(cases: Cases, seed: int) -> Sample:
    """The rows come up as often as their cases would, whatever their order in the table. Totals never do."""
    data = cases.data
    rows = np.delete(np.arange(len(data.frame)), list(data.proven_totals))
    if cases.persons is not None:
        # One person's rows are alike, and would pass for a pattern.
        rows = rows[sampled_rows(data, rows, len(rows))]
        rows = rows[np.unique(cases.persons[rows], return_index=True)[1]]
    weights = None if cases.weights is None else cases.weights[rows].astype(np.float64)
    return Sample(data, np.random.default_rng(seed).permutation(rows[sampled_rows(data, rows, SAMPLE_ROWS, weights)]))


def _columns(cases: Cases, sample: Sample, asked: Sequence[str]) -> list[str]:
    names = list(dict.fromkeys(filter(None, map(cases.shown, asked))))
    if unfit := [name for name in names if name not in cases.data.names("number")]:
        raise InputError(message("not_drawable", column=unfit[0]))
    return [
        name
        for name in names or sample.numbers
        if name in sample.numbers
        and np.isnan(sample.numbers[name]).mean() <= MOSTLY_MISSING
        and (asked or cases.is_quantity(name))
    ]


def _needs_logarithm(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    return bool(known.min() > 0 and _skew(known) > max(MOST_SKEW, 1.5 * abs(_skew(np.log(known)))))


def _skew(values: Floats) -> float:
    return float(np.mean(standard_scores(values) ** 3))


def _filled(columns: list[str], values: Floats) -> Floats:
    variables = {name: marking_gaps(Variable(name, name, own))[0] for name, own in zip(columns, values.T, strict=True)}
    frame = Frame(variables=variables, positions=np.arange(len(values)))
    return np.column_stack([*(Filling.learn(frame, frame.gaps).apply(frame) if frame.gaps else frame).cases.values()])
