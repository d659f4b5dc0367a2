"""The leading comparison of each column on the scale of the coefficients, as `ols` and `logistic` report it."""

from dataclasses import dataclass

import numpy as np

from ...numerics.arrays import Floats
from ..coefficients import Coefficient
from ..fitted import Fitted
from ..frame.categories import rare_levels
from .associations import Association
from .averages import Averager
from .comparison import Comparison
from .steps import Kind, Step

EFFECTS_WITH_PROBABILITY = 5


@dataclass(frozen=True, kw_only=True)
class Effect:
    column: str
    kind: Kind
    step: float
    level: str | None
    reference: str | None
    estimate: float
    """In the target's units, in its logarithm, or in log odds."""
    low: float | None
    high: float | None
    size: float
    comparisons: int
    by_chance: bool
    probability_change: float | None


def effects_of(fitted: Fitted, averager: Averager, ranked: list[Association], terms: list[Coefficient]) -> list[Effect]:
    effects = []
    for rank, association in enumerate(ranked):
        variable = averager.frame.variables[association.variable]
        options = [
            (comparison, output, _on_link_scale(fitted, _contrast(averager, comparison), output, terms))
            for comparison in _alternatives(fitted, association)
            for output in range(len(averager.coefficients))
        ]
        lead, output, (estimate, low, high) = max(options, key=lambda option: _assured_size(*option[2]))
        change = None
        if fitted.frame.target.classes and rank < EFFECTS_WITH_PROBABILITY:
            start, end = (
                averager.means_at(each)[output - len(averager.coefficients)] for each in lead.ends(variable, 0)
            )
            change = float(end - start)
        effects.append(
            Effect(
                column=lead.column,
                kind=lead.kind,
                step=Step(lead.kind, lead.step).shift if lead.step else 1.0,
                level=lead.level,
                reference=lead.reference,
                estimate=estimate,
                low=low,
                high=high,
                size=association.importance,
                comparisons=association.count,
                by_chance=association.by_chance,
                probability_change=change,
            )
        )
    return effects


def _alternatives(fitted: Fitted, association: Association) -> list[Comparison]:
    """The lead, and any other level that could lead on this scale."""
    lead, variable = association.lead, fitted.frame.variables[association.variable]
    if not variable.levels:
        return [association.comparisons[0]]
    rare = rare_levels(variable)
    others = [each for each in association.comparisons if each.reference == lead.reference and not each.outcome]
    return [lead, *(each for each in others if each.level not in rare and fitted.frame.target.classes)]


def _contrast(averager: Averager, comparison: Comparison) -> Floats:
    """How the comparison changes a row of the design."""
    ends = comparison.ends(averager.frame.variables[comparison.variable])
    ((span, before),), ((_, after),) = map(averager.encoded, ends)
    contrast = np.zeros(averager.design.size)
    contrast[span] = (after - before).mean(axis=1)
    return contrast


def _on_link_scale(
    fitted: Fitted, contrast: Floats, output: int, terms: list[Coefficient]
) -> tuple[float, float | None, float | None]:
    design = fitted.design
    raw = contrast * design.scale
    if np.count_nonzero(raw) == 1 and raw.max() > 0:
        # A single coefficient has an interval of its own, which may come from the profile likelihood.
        term, step = terms[output * design.size + int(raw.argmax())], float(f"{raw.max():.12g}")
        low, high = (None if bound is None else bound * step for bound in (term.ci_low, term.ci_high))
        return term.estimate * step, low, high
    gradient = np.zeros_like(fitted.fit.coefficients)
    gradient[output] = contrast
    result = fitted.covariance.estimate(float(raw @ fitted.fit.estimates[output]), gradient.ravel())
    return (result.value, None, None) if fitted.fit.method == "ridge" else (result.value, result.low, result.high)


def _assured_size(estimate: float, low: float | None, high: float | None) -> float:
    return abs(estimate) if low is None or high is None else max(low, -high)
