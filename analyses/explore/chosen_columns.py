"""Which numeric columns a figure shows when there are too many, and the sentence that says so."""

from collections.abc import Sequence

import numpy as np

from kaiki import InputError, Translator

from ..numerics.arrays import Floats, correlation, weighted
from ..numerics.columns import GLANCE, level_codes
from ..numerics.parallel import in_parallel
from . import message
from .cases import Cases
from .correlation import DECIMALS, MIN_ROWS


def choose_columns(
    cases: Cases, asked: Sequence[str], target: str | None, limit: int, most: int
) -> tuple[list[str], int]:
    """The numeric columns to draw, and how many there were to choose from.

    Those that were `asked` for come as they are. Otherwise they are the ones most related to the target, and then it.
    """
    if not 2 <= limit <= most:
        raise InputError(message("limit", limit=limit, most=most))
    data = cases.data
    numeric = data.names("number")
    if asked:
        names = list(dict.fromkeys(filter(None, map(cases.shown, asked))))
        if len(names) > most:
            raise InputError(message("too_many_columns", count=len(names), most=most))
        for name in names:
            if name not in numeric or not data.frame[name].count():
                raise InputError(message("not_drawable", column=name))
        return names, len(names)
    names = [name for name in numeric if _varies(cases.numbers(name))]
    others = [name for name in names if name != target]
    last = [target] if target in names else []
    if len(names) > limit:
        strength = _strengths(cases.population, others, target) if target is not None else dict.fromkeys(others, 0.0)
        chosen = sorted(others, key=lambda name: -strength[name])[: limit - len(last)]
        others = [name for name in others if name in chosen]
    return others + last, len(names)


def explain_choice(columns: Sequence[str], candidates: int, target: str | None, t: Translator) -> str:
    t = t.beside(__file__)
    if len(columns) == candidates:
        return ""
    if target is None:
        return t("first", shown=len(columns), candidates=candidates)
    key = "related_with_target" if target in columns else "related"
    return t(key, shown=len(columns) - (target in columns), candidates=candidates, target=t.label(target))


def _varies(values: Floats) -> bool:
    return any(np.fmin.reduce(some) < np.fmax.reduce(some) for some in (values[:GLANCE], values))


def _strengths(cases: Cases, names: list[str], target: str) -> dict[str, float]:
    """The share of variance that each column has in common with a numeric or categorical target."""
    data = cases.data
    numeric = data.columns[target].type == "number"
    outcome = cases.numbers(target) if numeric else level_codes(data.frame[target])[0].astype(np.intp)
    known = ~np.isnan(outcome) if numeric else outcome >= 0
    counts = None if cases.weights is None else cases.weights.astype(np.float64)

    def strength(x: Floats) -> float:
        y, weights = outcome, counts
        if not (usable := known & ~np.isnan(x)).all():
            x, y, weights = x[usable], y[usable], None if weights is None else weights[usable]
        if (len(x) if weights is None else weights.sum()) < MIN_ROWS:
            return 0.0
        if numeric and weights is None:
            return round(correlation(x, np.asarray(y, np.float64)) ** 2, DECIMALS)
        x = x - np.average(x, weights=weights)
        counted = weighted(x, weights)
        if numeric:
            y = y - np.average(y, weights=weights)
            shared = (counted @ y / (np.sqrt(weighted(y, weights) @ y) or 1.0)) ** 2
        else:
            shared = (np.bincount(y, counted) ** 2 / np.maximum(np.bincount(y, weights), 1)).sum()
        return round(float(shared / (counted @ x or 1.0)), DECIMALS)

    strengths = in_parallel(strength, [cases.numbers(name) for name in names], len(known))
    return dict(zip(names, strengths, strict=True))
