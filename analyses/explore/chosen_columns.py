"""Which numeric columns a figure shows when there are too many, and the sentence that says so."""

from collections.abc import Sequence

import numpy as np

from kaiki import Data, InputError, Translator

from ..numerics.arrays import Floats
from ..numerics.columns import level_codes
from ..numerics.parallel import in_parallel
from . import message
from .columns import numbers
from .correlation import DECIMALS, MIN_ROWS


def choose_columns(
    data: Data, asked: Sequence[str], target: str | None, limit: int, most: int
) -> tuple[list[str], int]:
    """The numeric columns to draw, and how many there were to choose from.

    Those that were `asked` for come as they are. Otherwise they are the ones most related to the target, and then it.
    """
    if not 2 <= limit <= most:
        raise InputError(message("limit", limit=limit, most=most))
    numeric = data.names("number")
    if asked:
        names = list(dict.fromkeys(data.column(name).name for name in asked))
        if len(names) > most:
            raise InputError(message("too_many_columns", count=len(names), most=most))
        for name in names:
            if name not in numeric or not data.frame[name].count():
                raise InputError(message("not_drawable", column=name))
        return names, len(names)
    names = [name for name in numeric if _varies(numbers(data, name))]
    others = [name for name in names if name != target]
    last = [target] if target in names else []
    if len(names) > limit:
        strength = _strengths(data, others, target) if target is not None else dict.fromkeys(others, 0.0)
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
    return bool(np.fmin.reduce(values) < np.fmax.reduce(values))


def _strengths(data: Data, names: list[str], target: str) -> dict[str, float]:
    """The share of variance that each column has in common with a numeric or categorical target."""
    numeric = data.columns[target].type == "number"
    outcome = numbers(data, target) if numeric else level_codes(data.frame[target])[0].astype(np.intp)
    known = ~np.isnan(outcome) if numeric else outcome >= 0

    def strength(x: Floats) -> float:
        y = outcome
        if not (usable := known & ~np.isnan(x)).all():
            x, y = x[usable], y[usable]
        if len(x) < MIN_ROWS:
            return 0.0
        x = x - x.mean()
        if numeric:
            y = y - y.mean()
            shared = (x @ y / (np.sqrt(y @ y) or 1.0)) ** 2
        else:
            shared = (np.bincount(y, x) ** 2 / np.maximum(np.bincount(y), 1)).sum()
        return round(float(shared / (x @ x or 1.0)), DECIMALS)

    strengths = in_parallel(strength, [numbers(data, name) for name in names], len(known))
    return dict(zip(names, strengths, strict=True))
