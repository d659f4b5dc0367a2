"""What each column's coefficients mean in the user's units: one comparison for each, ranked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from kaiki import internal

from .arrays import Floats
from .design import Design, Predictor
from .terms import Coefficient

Kind = Literal["step", "days", "percent", "switch", "level"]
LOG_STEP = 0.10
# A column with several comparisons has two tests to pass by, so each gets half of 5%.
HALF_ALPHA = 0.025
# With this many degrees of freedom, t is normal and F is chi-squared.
LARGE_SAMPLE = 1e9


@dataclass(frozen=True, kw_only=True)
class Effect:
    """A coefficient times a step that a reader can picture, on the scale of the linear predictor."""

    column: str
    kind: Kind
    step: float
    level: str | None
    reference: str | None
    estimate: float
    low: float | None
    high: float | None
    size: float
    """The standard deviation of the column's contribution, by which effects are ranked."""
    comparisons: int = 1
    """How many it was picked from: one for each other level and each other class."""
    by_chance: bool = False
    """Whether chance could give the best of that many."""
    p_value: float | None = internal()
    class_index: int = internal()
    probability_change: float | None = None

    @property
    def spans_zero(self) -> bool:
        return self.low is not None and self.high is not None and self.low <= 0 <= self.high

    @property
    def is_clear(self) -> bool:
        return not self.spans_zero and not self.by_chance


@dataclass(frozen=True)
class Uncertainty:
    roots: Floats
    """By class and term, the rows of L such that L L' is the covariance of the coefficients in the data's units."""
    freedom: float = LARGE_SAMPLE
    is_wald: bool = True
    """Whether an interval for any contrast can be read off the covariance."""


def rank_effects(
    design: Design, by_class: Sequence[Sequence[Coefficient]], uncertainty: Uncertainty | None, largest: float = np.inf
) -> list[Effect]:
    """The strongest contrast of each column: clear ones first, then by size. Past `largest`, a step is made smaller."""
    effects = []
    for predictor in design.predictors:
        column = _Column(design, predictor, by_class, uncertainty)
        if effect := column.strongest():
            divisible = (
                effect.kind == "step" and not predictor.is_two_valued and (effect.step > 1 or not predictor.is_whole)
            )
            effects.append(_tenth_of(effect) if divisible and abs(effect.estimate) > largest else effect)
    return sorted(effects, key=lambda effect: (not effect.is_clear, -effect.size, effect.column))


def sensible_step(predictor: Predictor, deviation: float) -> float:
    """A power of ten near the spread of the bulk of the values, at least 1 for whole numbers; or the only gap."""
    if predictor.is_two_valued:
        return float(f"{predictor.bounds[1] - predictor.bounds[0]:.12g}")
    quarter = len(predictor.values) // 4
    upper = np.partition(predictor.values, quarter)[quarter:]
    low = upper[0]
    upper.partition(len(upper) - 1 - quarter)
    # A few wild values inflate the standard deviation, but not the distance between the quartiles.
    spread = min(deviation, upper[-1 - quarter] - low or deviation)
    step = float(f"1e{int(np.floor(np.log10(spread) + 0.2))}")
    return 1.0 if step < 1 and predictor.is_whole else step


def _tenth_of(effect: Effect) -> Effect:
    low, high = (None if bound is None else bound / 10 for bound in (effect.low, effect.high))
    return replace(effect, step=float(f"{effect.step / 10:.0e}"), estimate=effect.estimate / 10, low=low, high=high)


def _assured_size(effect: Effect) -> float:
    """The end of the interval nearest zero, so that a rare level's wild estimate does not speak for its column."""
    if effect.low is None or effect.high is None:
        return abs(effect.estimate)
    return max(effect.low, -effect.high)


class _Column:
    def __init__(
        self,
        design: Design,
        predictor: Predictor,
        by_class: Sequence[Sequence[Coefficient]],
        uncertainty: Uncertainty | None,
    ) -> None:
        span = design.spans[predictor.name]
        self.predictor, self.deviation = predictor, design.terms[span.start].deviation
        self.terms = [terms[span] for terms in by_class]
        self.estimates = np.array([[term.estimate for term in terms] for terms in self.terms])
        self.uncertainty = uncertainty and replace(uncertainty, roots=uncertainty.roots[:, span])
        # Row by row, the terms that are 1 for each level.
        self.coding = np.eye(len(predictor.levels))[:, list(predictor.coded)]

    def strongest(self) -> Effect | None:
        predictor = self.predictor
        # With redundant levels merged, a term is no longer a comparison of two levels.
        if predictor.levels and predictor.width != len(predictor.levels) - (predictor.reference is not None):
            return None
        best = None if predictor.levels and predictor.reference is None else self._pick(self._as_tabulated())
        can_contrast = self.uncertainty is None or self.uncertainty.is_wald
        if not predictor.levels or not can_contrast or (best and not best.spans_zero):
            return best
        # Against a rare reference level every comparison is unclear, however much the other levels differ.
        commonest = int(predictor.counts.argmax())
        if predictor.levels[commonest] == predictor.reference:
            return best
        other = self._pick(self._against(commonest))
        return other if best is None or other.is_clear else best

    def _pick(self, candidates: list[Effect]) -> Effect:
        best = replace(max(candidates, key=_assured_size), comparisons=len(candidates))
        # Ridge fits and exact fits have no p-values.
        p_values = [effect.p_value for effect in candidates if effect.p_value is not None]
        if len(p_values) < 2 or self.uncertainty is None:
            return best
        bonferroni = len(p_values) * min(p_values)
        return replace(best, by_chance=min(bonferroni, self._joint_p_value(self.uncertainty)) >= HALF_ALPHA)

    def _joint_p_value(self, uncertainty: Uncertainty) -> float:
        contrasts = self.coding[1:] - self.coding[0] if self.predictor.levels else np.eye(1)
        values, roots = (self.estimates @ contrasts.T).ravel(), np.vstack(list(contrasts @ uncertainty.roots))
        whitened = np.linalg.lstsq(roots, values)[0]
        return float(fdtrc(len(values), uncertainty.freedom, whitened @ whitened / len(values)))

    def _as_tabulated(self) -> list[Effect]:
        kind, step = self._step()
        return [
            Effect(
                column=self.predictor.name,
                kind=kind,
                step=step,
                level=term.level,
                reference=self.predictor.reference,
                estimate=term.estimate * step,
                low=None if term.ci_low is None else term.ci_low * step,
                high=None if term.ci_high is None else term.ci_high * step,
                size=size,
                p_value=term.p_value,
                class_index=index,
            )
            for index, (terms, size) in enumerate(zip(self.terms, self._sizes, strict=True))
            for term in terms
        ]

    def _against(self, base: int) -> list[Effect]:
        effects, levels = [], self.predictor.levels
        for index, size in enumerate(self._sizes):
            for code in (code for code in range(len(levels)) if code != base):
                contrast = self.coding[code] - self.coding[base]
                estimate, low, high, p_value = float(contrast @ self.estimates[index]), None, None, None
                if self.uncertainty:
                    error, freedom = np.linalg.norm(contrast @ self.uncertainty.roots[index]), self.uncertainty.freedom
                    margin = float(stdtrit(freedom, 0.975) * error)
                    low, high = estimate - margin, estimate + margin
                    p_value = float(2 * stdtr(freedom, -abs(estimate) / error)) if error else None
                effects.append(
                    Effect(
                        column=self.predictor.name,
                        kind="level",
                        step=1.0,
                        level=levels[code],
                        reference=levels[base],
                        estimate=estimate,
                        low=low,
                        high=high,
                        size=size,
                        p_value=p_value,
                        class_index=index,
                    )
                )
        return effects

    def _step(self) -> tuple[Kind, float]:
        predictor = self.predictor
        if predictor.levels:
            return "level", 1.0
        if predictor.logged:
            return "percent", float(np.log1p(LOG_STEP))
        if predictor.is_switch:
            return "switch", 1.0
        return "days" if predictor.in_days else "step", sensible_step(predictor, self.deviation)

    @cached_property
    def _sizes(self) -> list[float]:
        """For each class."""
        if not self.predictor.levels:
            return [abs(float(estimate)) * self.deviation for estimate in self.estimates[:, 0]]
        shares = self.predictor.counts / self.predictor.counts.sum()
        weighted = np.sqrt(shares)[:, None] * (self.coding - shares @ self.coding)
        variances = ((self.estimates @ weighted.T) ** 2).sum(axis=1)
        if self.uncertainty and self.uncertainty.is_wald and len(shares) > 2:
            # Many levels spread out by their errors alone.
            variances -= ((weighted @ self.uncertainty.roots) ** 2).sum(axis=(1, 2))
        return [float(np.sqrt(max(variance, 0.0))) for variance in variances]
