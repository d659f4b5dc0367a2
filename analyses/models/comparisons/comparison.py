"""The difference between two average predictions, with its interval."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kaiki import internal

from ...numerics.arrays import Floats, exponential
from ...numerics.intervals import wald
from ..fits.averages import Average, Averager, Changes
from ..fits.covariance import Covariance
from ..frame.variables import Variable
from .steps import Kind, Step


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """The average change in the predicted target when every row moves from `reference` to `level`, or by `step`."""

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
    """Under a log link, `after` divided by `before`."""
    variable: str = internal()
    outcome: int = internal(0)

    @property
    def spans_zero(self) -> bool:
        return self.ci_low <= 0 <= self.ci_high

    @property
    def assured_size(self) -> float:
        """The end of the interval nearest zero, so that a wild estimate from a few rows does not count as large."""
        return max(self.ci_low, -self.ci_high)

    def ends(self, variable: Variable, start: float = -0.5) -> tuple[Changes, Changes]:
        """The changes that it is between. A step begins at `start` times its size from each row's own value."""
        if self.step is not None:
            return Step(self.kind, self.step).ends(variable, start)
        if self.start is not None and self.end is not None:
            before, after = (float(np.log(value)) if variable.logged else value for value in (self.start, self.end))
        else:
            before, after = (variable.levels.index(str(level)) for level in (self.reference, self.level))
        return {variable.name: before}, {variable.name: after}


@dataclass(frozen=True)
class Comparer:
    """Compares average predictions, with intervals by the delta method (Arel-Bundock, Greifer and Heiss 2024)."""

    averager: Averager
    covariance: Covariance
    is_penalized: bool = False

    def compare(self, variable: Variable, before: Average, after: Average, **what: Any) -> list[Comparison]:
        """One for each outcome. `what` are the fields that say what is compared."""
        averager, changes = self.averager, after.predictions - before.predictions
        errors: Floats = np.linalg.norm((after.gradient - before.gradient) @ self.covariance.root, axis=1)
        if averager.unsampled_share:
            errors = np.hypot(errors, changes.std(axis=1) * np.sqrt(averager.unsampled_share / changes.shape[1]))
        names = averager.data.response.class_names
        comparisons = []
        for outcome, (change, start, end) in enumerate(zip(changes.mean(1), before.means, after.means, strict=True)):
            result = wald(change, errors[outcome], self.covariance.degrees_of_freedom)
            comparisons.append(
                Comparison(
                    column=variable.column,
                    part=variable.part,
                    variable=variable.name,
                    outcome=outcome,
                    class_=names[outcome] if len(changes) > 1 else None,
                    estimate=result.value,
                    ci_low=result.low,
                    ci_high=result.high,
                    p_value=result.p_value,
                    before=float(start),
                    after=float(end),
                    **what,
                    **(self._ratio(before, after) if averager.family.link.name == "log" else {}),
                )
            )
        return comparisons

    def _ratio(self, before: Average, after: Average) -> dict[str, Any]:
        start, end = max(before.means[0], 1e-300), max(after.means[0], 1e-300)
        logged = self.covariance.estimate(np.log(end / start), after.gradient[0] / end - before.gradient[0] / start)
        ratios = map(exponential, (logged.value, logged.low, logged.high))
        return dict(zip(("ratio", "ratio_low", "ratio_high"), ratios, strict=True))

    def repeat(self, comparison: Comparison, held: Changes | None = None) -> Comparison:
        """The same comparison under this model, with any `held` variables set for every row."""
        variable = self.averager.frame.variables[comparison.variable]
        before, after = (self.averager.at({**(held or {}), **end}) for end in comparison.ends(variable))
        what = {name: getattr(comparison, name) for name in ("kind", "level", "reference", "step", "start", "end")}
        return self.compare(variable, before, after, **what)[comparison.outcome]

    def across(self, variable: Variable, start: float, end: float) -> list[Comparison]:
        """Every row moved from one value to another."""
        before, after = (self.averager.at({variable.name: value}) for value in (start, end))
        shown = [float(f"{variable.in_units(value):.12g}") for value in (start, end)]
        return self.compare(variable, before, after, kind="range", start=shown[0], end=shown[1])
