"""The leading comparison of each column on the scale of the coefficients, as `ols` and `logistic` report it."""

import numpy as np
from msgspec import Struct

from ...numerics.arrays import Floats
from ..coefficients import Coefficient
from ..fits import Fit
from ..fits.averages import Averager
from ..selection.categories import rare_levels
from .association import Association
from .comparison import Comparison
from .steps import Kind, Step

EFFECTS_WITH_PROBABILITY = 5


class Effect(Struct, frozen=True, kw_only=True):
    """A column's leading comparison, as a change in the linear predictor."""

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


def effects_of(fit: Fit, averager: Averager, ranked: list[Association], terms: list[Coefficient]) -> list[Effect]:
    """One for each association, in the same order."""
    effects = []
    for rank, association in enumerate(ranked):
        variable = averager.frame.variables[association.variable]
        options = [
            (comparison, output, _on_link_scale(fit, comparison.contrast, output, terms))
            for comparison in _alternatives(fit, association)
            for output in range(len(averager.coefficients))
        ]
        lead, output, (estimate, low, high) = max(options, key=lambda option: _assured_size(*option[2]))
        change = None
        if fit.response.classes and rank < EFFECTS_WITH_PROBABILITY:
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


def _alternatives(fit: Fit, association: Association) -> list[Comparison]:
    """The lead, and any other level that could lead on this scale."""
    lead, variable = association.lead, fit.frame.variables[association.variable]
    if not variable.levels:
        return [association.comparisons[0]]
    rare = rare_levels(variable)
    others = [each for each in association.comparisons if each.reference == lead.reference and not each.outcome]
    return [lead, *(each for each in others if each.level not in rare and fit.response.classes)]


def _on_link_scale(
    fit: Fit, contrast: Floats, output: int, terms: list[Coefficient]
) -> tuple[float, float | None, float | None]:
    matrix = fit.matrix
    raw = np.where(np.abs(contrast) > 1e-12 * np.abs(contrast).max(), contrast, 0) * matrix.scale
    if np.count_nonzero(raw) == 1 and raw.max() > 0:
        # A single coefficient has an interval of its own, which may come from the profile likelihood.
        term, step = terms[output * matrix.size + int(raw.argmax())], float(f"{raw.max():.12g}")
        low, high = (None if bound is None else bound * step for bound in (term.ci_low, term.ci_high))
        return term.estimate * step, low, high
    gradient = np.zeros_like(fit.coefficients)
    gradient[output] = contrast
    result = fit.covariance.estimate(float(raw @ fit.estimates[output]), gradient.ravel())
    return (result.value, None, None) if fit.method == "ridge" else (result.value, result.low, result.high)


def _assured_size(estimate: float, low: float | None, high: float | None) -> float:
    return abs(estimate) if low is None or high is None else max(low, -high)
