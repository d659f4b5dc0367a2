"""The table of coefficients that every model gives, and what each means in the user's units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from kaiki import internal

from .arrays import Floats
from .design import Design, Predictor

LOG_STEP = 0.10


@dataclass(frozen=True, kw_only=True)
class Coefficient:
    term: str
    column: str | None
    level: str | None
    estimate: float
    standardized: float
    std_error: float | None = None
    statistic: float | None = None
    p_value: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    vif: float | None = None
    logged: bool = False
    spread: float = internal(1.0)
    """A typical change in the term: one standard deviation, or 1 for a level or a 0/1 column."""


@dataclass(frozen=True, kw_only=True)
class Effect:
    """A coefficient times a step that a reader can picture, on the scale of the linear predictor."""

    column: str
    kind: Literal["step", "days", "percent", "switch", "level"]
    step: float
    level: str | None
    reference: str | None
    estimate: float
    low: float | None
    high: float | None
    size: float
    """The standard deviation of the column's contribution, by which effects are ranked."""
    term_index: int = internal()
    class_index: int = internal(0)
    probability_change: float | None = None

    @property
    def is_clear(self) -> bool:
        return self.low is None or self.high is None or self.low > 0 or self.high < 0


def describe_terms(design: Design, inflation: dict[str, float]) -> list[dict[str, object]]:
    """The fields of each Coefficient that come from the design alone."""
    predictors = {predictor.name: predictor for predictor in design.predictors}
    fields: list[dict[str, object]] = []
    for term in design.terms:
        fields.append({"term": term.name, "column": term.column, "level": term.level})
        if term.column is not None:
            predictor = predictors[term.column]
            spread = 1.0 if predictor.levels or predictor.is_switch else term.deviation
            fields[-1] |= {"vif": inflation[term.column], "logged": predictor.logged, "spread": spread}
    return fields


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


def rank_effects(design: Design, by_class: Sequence[Sequence[Coefficient]], largest: float = np.inf) -> list[Effect]:
    """The strongest contrast of each column: clear ones first, then by size. Past `largest`, a step is made smaller."""
    effects = []
    for predictor in design.predictors:
        # With redundant levels merged, or no reference level, a term is no longer a comparison of two levels.
        if predictor.levels and (predictor.reference is None or predictor.width != len(predictor.levels) - 1):
            continue
        span = design.spans[predictor.name]
        candidates = [
            _effect(design, predictor, terms, index, class_index)
            for class_index, terms in enumerate(by_class)
            for index in range(span.start, span.stop)
        ]
        effect = max(candidates, key=_assured_size)
        divisible = (
            effect.kind == "step" and not predictor.is_two_valued and (effect.step > 1 or not predictor.is_whole)
        )
        effects.append(_tenth_of(effect) if divisible and abs(effect.estimate) > largest else effect)
    return sorted(effects, key=lambda effect: (not effect.is_clear, -effect.size, effect.column))


def _tenth_of(effect: Effect) -> Effect:
    low, high = (None if bound is None else bound / 10 for bound in (effect.low, effect.high))
    return replace(effect, step=float(f"{effect.step / 10:.0e}"), estimate=effect.estimate / 10, low=low, high=high)


def _assured_size(effect: Effect) -> float:
    """The end of the interval nearest zero, so that a rare level's wild estimate does not speak for its column."""
    if effect.low is None or effect.high is None:
        return abs(effect.estimate)
    return max(effect.low, -effect.high)


def _effect(design: Design, predictor: Predictor, terms: Sequence[Coefficient], index: int, class_index: int) -> Effect:
    term, span = terms[index], design.spans[predictor.name]
    kind: Literal["step", "days", "percent", "switch", "level"]
    size = abs(term.estimate) * design.terms[index].deviation
    if predictor.levels:
        kind, step = "level", 1.0
        shares = np.array([term.mean for term in design.terms[span]])
        estimates: Floats = np.array([term.estimate for term in terms[span]])
        size = float(np.sqrt(max(shares @ estimates**2 - (shares @ estimates) ** 2, 0.0)))
    elif predictor.logged:
        kind, step = "percent", float(np.log1p(LOG_STEP))
    elif predictor.is_switch:
        kind, step = "switch", 1.0
    else:
        kind, step = "days" if predictor.in_days else "step", sensible_step(predictor, design.terms[index].deviation)
    return Effect(
        column=predictor.name,
        kind=kind,
        step=step,
        level=term.level,
        reference=predictor.reference,
        estimate=term.estimate * step,
        low=None if term.ci_low is None else term.ci_low * step,
        high=None if term.ci_high is None else term.ci_high * step,
        size=size,
        term_index=index,
        class_index=class_index,
    )
