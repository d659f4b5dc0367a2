"""A target that is one of several classes."""

from dataclasses import dataclass, replace

import numpy as np

from ...numerics.arrays import Floats, Integers
from ..frame.frame import Frame
from .class_metrics import ClassMetrics, class_metrics
from .response import Response


@dataclass(frozen=True, eq=False)
class Classes(Response):
    """Holds indexes into `classes`. Of two classes the second is the only outcome, and of more each is one."""

    is_share = True

    @property
    def strata(self) -> Integers:
        return self.values

    @property
    def outcomes(self) -> Floats:
        first = int(len(self.classes) == 2)
        return np.asarray(self.values == np.arange(first, len(self.classes))[:, None], dtype=np.float64)

    @property
    def main_outcome(self) -> int:
        return 0 if len(self.classes) == 2 else int(self.counts.argmax())

    @property
    def possible_range(self) -> tuple[float, float]:
        return 0.0, 1.0

    def judge(self, means: Floats, frame: Frame, passes_overall_test: bool) -> ClassMetrics:
        assert frame.split
        codes, counts = self.values[frame.split.predicted], self.counts
        if (weights := frame.sampling_weights) is not None:
            counts = np.maximum(np.bincount(self.values, weights, len(counts)).round(), 1).astype(np.int64)
            # Each row comes up about as often as its weight says, so the scores are those of the population.
            ends = np.cumsum(weights[frame.split.predicted])
            rows = np.searchsorted(ends, (np.arange(len(codes)) + 0.5) * ends[-1] / len(codes))
            codes, means = codes[rows], means[:, rows]
        metrics = class_metrics(codes, means, counts, passes_overall_test=passes_overall_test, people=frame.people)
        return replace(metrics, split=frame.split.kind)
