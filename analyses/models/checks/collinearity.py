"""Predictors that the others nearly determine, by their variance inflation factors."""

from dataclasses import dataclass, replace
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from kaiki import Translator

from ..fits import Fit
from ..matrix.factors import inverse_triangle, triangle
from ..matrix.model_matrix import ModelMatrix
from ..terms import main_effect
from .check import Check

VIF_LIMIT = 10.0
_known = WeakKeyDictionary[ModelMatrix, dict[str, float]]()


@dataclass(frozen=True, kw_only=True)
class Collinearity(Check):
    """Measures generalized variance inflation (Fox and Monette 1992)."""

    code = "collinearity"
    vif: float

    @classmethod
    def run(cls, fit: Fit) -> Self:
        variables = fit.frame.variables
        inflation = {name: vif for name, vif in variance_inflation(fit.matrix).items() if not variables[name].part}
        high = sorted((name for name in inflation if inflation[name] >= VIF_LIMIT), key=lambda name: -inflation[name])
        return cls(found=bool(high), columns=high, vif=max(inflation.values(), default=1.0))

    def remedy(self, t: Translator, fit: Fit) -> str:
        return self.say(t, "remedy", option=t.option("exclude", self.columns[:1]))


def variance_inflation(matrix: ModelMatrix) -> dict[str, float]:
    """Each variable's VIF among the main effects. One with several columns gets the generalized VIF per column."""
    if matrix not in _known:
        _known[matrix] = _inflation(matrix)
    return _known[matrix]


def _inflation(matrix: ModelMatrix) -> dict[str, float]:
    matrix = matrix if matrix.intercept else _with_intercept(matrix)
    # Products come last, and always move with their own factors.
    size = max(span.stop for span in matrix.main_spans.values())
    factor = triangle(matrix.factor[:, :size])
    inverse, inflation = inverse_triangle(factor), {}
    for name, span in matrix.main_spans.items():
        roots = [
            np.linalg.svd(part, compute_uv=False) for part in (factor[int(matrix.intercept) :, span], inverse[span])
        ]
        inflation[name] = float(np.exp(2 * np.log(roots).sum() / (span.stop - span.start)))
    return inflation


def _with_intercept(matrix: ModelMatrix) -> ModelMatrix:
    """Without one, any two columns far from zero seem to move together."""
    variables = [matrix.frame.variables[name] for name in matrix.main_spans]
    referenced = [
        replace(each, reference=each.reference or each.levels[0]) if each.levels else each for each in variables
    ]
    centred = ModelMatrix(replace(matrix.frame, intercept=True), [main_effect(each) for each in referenced])
    return matrix if centred.dropped else centred
