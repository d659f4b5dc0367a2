"""A target that is one step of an ordered scale."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import logit

from ...numerics.arrays import Floats, Integers
from ..frame.frame import Frame
from .class_metrics import ClassMetrics
from .classes import Classes
from .scale import Scale, Staged


@dataclass(frozen=True, eq=False)
class Ordered(Staged):
    """Holds indexes into `steps`. Its two classes are the lower and the upper answers, which are the outcome."""

    steps: list[list[str]] = field(kw_only=True)
    """The levels in each step, from the lowest."""
    first_upper: int = field(kw_only=True)

    @classmethod
    def of(
        cls, name: str, ranks: Integers, steps: list[list[str]], first_upper: int, weights: Floats | None
    ) -> Ordered:
        """Every step must have a row."""
        counts = np.bincount(ranks, weights)
        # The scale runs down from the top, so that a larger linear predictor means a higher answer.
        at_least = logit(np.append(np.cumsum(counts[::-1])[::-1], 0) / counts.sum())
        scale = Scale(np.array([at_least[1:], at_least[:-1]]), at_least[-2:0:-1], float(at_least[first_upper]))
        sides = steps[:first_upper], steps[first_upper:]
        classes = [list(dict.fromkeys(level for step in side for level in step)) for side in sides]
        return cls(name, ranks, classes=classes, weights=weights, scale=scale, steps=steps, first_upper=first_upper)

    @property
    def codes(self) -> Integers:
        return (self.values >= self.first_upper).astype(np.int8)

    @property
    def strata(self) -> Integers:
        return self.values

    @property
    def outcomes(self) -> Floats:
        return self.codes[None].astype(np.float64)

    @property
    def summaries(self) -> Floats:
        return np.vstack([self.values, self.outcomes])

    def narrowed(self) -> Ordered:
        anchor, is_upper = self.scale.anchor, np.arange(len(self.steps)) >= self.first_upper
        places = np.where(is_upper, [[-np.inf], [anchor]], [[anchor], [np.inf]])
        return replace(self, scale=Scale(places, np.array([anchor]), anchor))

    def judge(self, means: Floats, frame: Frame, passes_overall_test: bool) -> ClassMetrics:
        upper = Classes(self.name, self.codes, classes=self.classes, weights=self.weights)
        return upper.judge(means, frame, passes_overall_test)
