"""The difference between two average predictions, with its interval."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from kaiki import internal

from ...numerics.arrays import Floats, Mask, exponential, row_means
from ...numerics.intervals import Estimate, wald
from ..fits import Fit
from ..fits.averages import Average, Averager, Changes
from ..frame.variables import Variable
from .evidence import Evidence
from .steps import Kind, Step
from .support import Support

# A mean this small beside the other is zero, and gives no ratio.
LARGEST_RATIO = 1e6
# A number is moved by this many of its standard deviations, which makes it comparable with a flag (Gelman 2008).
SPAN = 2


@dataclass(frozen=True, kw_only=True, eq=False)
class Comparison:
    """The average change in the predicted target when rows move from `reference` to `level`, or by `step`.

    What cannot be estimated is NaN.
    """

    column: str
    level: str | None = None
    reference: str | None = None
    step: float | None = None
    estimate: float
    ci_low: float
    ci_high: float
    unadjusted: float | None = None
    """The same comparison with this column as the only predictor."""
    kind: Kind
    part: str | None = None
    """The month, weekday or hour, where it is these of a date that are compared."""
    start: float | None = None
    end: float | None = None
    """For the kind "range", every row moves from `start` to `end`. A date counts days from its first."""
    class_: str | None = None
    """Whose probability it is, among more than two classes."""
    before: float
    after: float
    p_value: float | None
    ratio: float | None = None
    ratio_low: float | None = None
    ratio_high: float | None = None
    """Under a log link or with an exposure, `after` divided by `before`. For a duration, the hazard ratio."""
    variable: str = internal()
    outcome: int = internal(0)
    gradient: Floats = internal()
    contrast: Floats = internal()
    """The mean change in each column of the model matrix."""
    rows: Mask | None = internal(None)
    """The averager's rows that it is over, unless it is over all."""
    entangled_with: str | None = internal(None)
    """The variable that its two ends have no values of in common, so that it has no estimate."""

    @property
    def has_interval(self) -> bool:
        return not math.isnan(self.ci_low)

    @property
    def spans_zero(self) -> bool:
        return not (self.ci_low > 0 or self.ci_high < 0)

    @property
    def assured_size(self) -> float:
        """The end of the interval nearest zero, so that a wild estimate from a few rows does not count as large."""
        return max(self.ci_low, -self.ci_high) if self.has_interval else -np.inf

    def steps_across(self, variable: Variable) -> float:
        """How many of its steps make `SPAN` standard deviations of a number. A change of level is one step."""
        if self.step and variable.can_bend:
            return SPAN * variable.deviation / Step(self.kind, self.step).shift
        return 1

    def ends(self, variable: Variable, start: float = -0.5) -> tuple[Changes, Changes]:
        """The changes that it is between. A step begins at `start` times its size from each row's own value."""
        if self.step is not None:
            return Step(self.kind, self.step).ends(variable, start)
        if self.start is not None and self.end is not None:
            before, after = (float(np.log(value)) if variable.logged else value for value in (self.start, self.end))
        else:
            before, after = (variable.levels.index(str(level)) for level in (self.reference, self.level))
        return {variable.name: before}, {variable.name: after}


class Comparer:
    """Compares average predictions, with intervals by the delta method (Arel-Bundock, Greifer and Heiss 2024)."""

    def __init__(self, fit: Fit) -> None:
        self.fit, self.covariance, self.averager = fit, fit.covariance, Averager(fit)
        self.support = Support(self.averager, is_textbook=not fit.is_searched)
        self.evidence = Evidence(fit, self.averager)
        # A textbook's straight line is told as it is, even where it leaves the target's range.
        self.possible = fit.response.possible_range if fit.is_searched or fit.response.classes else (-np.inf, np.inf)

    @property
    def quotes_what_rows_hold(self) -> bool:
        """It does not if they hold a logarithm, or an event that may not have come yet."""
        return not self.fit.response.logged and self.fit.family.link.name != "cloglog"

    def at(self, changes: Changes, rows: Mask | None = None) -> Average:
        """The average with these changes, and those that go with them."""
        return self.averager.at(self.support.move(changes), rows)

    def estimate(
        self, value: float, gradient: Floats, sampling_error: float = 0.0, *, is_trend: bool = False
    ) -> Estimate:
        """A quantity with its interval, which is NaN where there is no valid one."""
        error = float(np.hypot(np.linalg.norm(gradient @ self.covariance.root), sampling_error))
        degrees = self.evidence.degrees_of_freedom(gradient, is_trend=is_trend)
        return Estimate(float(value), np.nan, np.nan, np.nan, None) if degrees is None else wald(value, error, degrees)

    def compare(self, variable: Variable, before: Average, after: Average, **what: Any) -> list[Comparison]:
        """Make a comparison for each outcome. `what` are the fields that say what is compared."""
        averager, changes = self.averager, after.predictions - before.predictions
        share = averager.unsampled_share
        sampling_errors = changes.std(axis=1) * np.sqrt(share / changes.shape[1]) if share else [0.0] * len(changes)
        names, widest, comparisons = self.fit.response.class_names, self.possible[1] - self.possible[0], []
        for outcome, gradient in enumerate(after.gradient - before.gradient):
            result = self.estimate(
                float(row_means(changes[outcome], after.weights)),
                gradient,
                sampling_errors[outcome],
                is_trend=variable.is_trend,
            )
            low, high = (min(max(end, -widest), widest) for end in (result.low, result.high))
            comparison = Comparison(
                column=variable.column,
                part=variable.part,
                variable=variable.name,
                outcome=outcome,
                class_=names[outcome] if len(changes) > 1 else None,
                estimate=result.value,
                ci_low=low,
                ci_high=high,
                p_value=result.p_value,
                before=float(before.means[outcome]),
                after=float(after.means[outcome]),
                gradient=gradient,
                contrast=after.columns - before.columns,
                **what,
            )
            has_ratio = averager.family.link.name in ("log", "cloglog") or self.fit.frame.exposure is not None
            comparisons.append(self._with_ratio(comparison, before, after) if has_ratio else comparison)
        return comparisons

    def _with_ratio(self, comparison: Comparison, before: Average, after: Average) -> Comparison:
        """Where only one of the two intervals holds no change, the other is stretched to it, so that they agree."""
        start, end = comparison.before, comparison.after
        if not 0 < max(start, end) < LARGEST_RATIO * min(start, end):
            return comparison
        ratio, gradient = end / start, after.gradient[0] / end - before.gradient[0] / start
        if self.fit.family.link.name == "cloglog":
            ratio, gradient = exponential(float(self.fit.parameters @ comparison.contrast)), comparison.contrast
        logged = self.estimate(np.log(ratio), gradient, is_trend=self._is_trend(comparison))
        if not comparison.has_interval or np.isnan(logged.low):
            return replace(comparison, ratio=ratio, ci_low=np.nan, ci_high=np.nan, p_value=None)
        bounds, low, high = [comparison.ci_low, comparison.ci_high], logged.low, logged.high
        if comparison.spans_zero != (low <= 0 <= high):
            bounds, low, high = [min(bounds[0], 0), max(bounds[1], 0)], min(low, 0), max(high, 0)
        p_value = comparison.p_value and max(comparison.p_value, logged.p_value or 0)
        comparison = replace(comparison, ci_low=bounds[0], ci_high=bounds[1], p_value=p_value)
        return replace(comparison, ratio=ratio, ratio_low=exponential(low), ratio_high=exponential(high))

    def repeat(self, comparison: Comparison, held: Changes | None = None, rows: Mask | None = None) -> Comparison:
        """The same comparison under this model, over the given rows, with any `held` variables set in each."""
        variable, held = self.averager.frame.variables[comparison.variable], self.support.move(held or {})
        ends = ({**self.support.move(end), **held, **end} for end in comparison.ends(variable))
        averager = self.averager.for_steps if comparison.step and variable.can_bend else self.averager
        before, after = (averager.at(end, rows) for end in ends)
        what = {name: getattr(comparison, name) for name in ("kind", "level", "reference", "step", "start", "end")}
        return self.compare(variable, before, after, rows=rows, **what)[comparison.outcome]

    def p_value(self, comparison: Comparison, picked_from: int = 1) -> float:
        """The p-value that a claim rests on, which is never below that of the interval that is shown."""
        if not comparison.has_interval:
            return 1.0
        # Where the classes separate, the log odds have no size to test, though the probabilities are plain to see.
        if self.fit.separation and self.fit.separation.kind == "complete" and comparison.p_value is not None:
            return comparison.p_value
        p_value = self.evidence.p_value(comparison.contrast, picked_from, is_trend=self._is_trend(comparison))
        return max(p_value, comparison.p_value or 0) if comparison.spans_zero and not self.fit.is_exact else p_value

    def _is_trend(self, comparison: Comparison) -> bool:
        return self.fit.frame.variables[comparison.variable].is_trend
