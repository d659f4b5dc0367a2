"""How far the truth falls from a forecast, at each distance ahead."""

from __future__ import annotations

import numpy as np
from msgspec import Struct

from ..numerics.arrays import Floats
from ..numerics.intervals import critical_value

KNOTS = 2.0 ** np.arange(24)
# What theory counts for, in errors, and how much it usually understates their variance.
THEORY_WEIGHT, THEORY_SHORTFALL = 4.0, 1.5
POOLED_WEIGHT, MIN_GROWTH = 4.0, 0.1
# A series may have grown calmer or wilder, so the oldest errors count this much beside the latest.
OLDEST_WEIGHT = 0.25


class Spread(Struct, frozen=True, eq=False):
    """Half the width of a 95% interval at each of the knots. It never narrows with the distance."""

    reaches: Floats

    @classmethod
    def of(cls, theory: Floats, targets: Floats, ahead: Floats, errors: Floats) -> Spread:
        """Correct the variances that `theory` gives at the knots by the errors from rolling origins.

        Each error was made for the period in `targets`, from so many periods `ahead`.
        """
        theory = np.maximum(theory, 1e-200)
        ratios = np.square(errors) / _between_knots(theory, ahead)
        bins = np.round(np.log2(ahead)).astype(np.intp)
        weights = OLDEST_WEIGHT ** ((targets.max() - targets) / (np.ptp(targets) or 1))
        counts, means = np.zeros((2, bins.max() + 1))
        for each in np.unique(bins):
            chosen = bins == each
            # Forecasts that overlap share the part of their error that grows with the distance.
            overlap = 1 + (KNOTS[each] - 1) * (1 - theory[0] / theory[each])
            counts[each] = len(np.unique(targets[chosen])) / overlap
            means[each] = np.average(ratios[chosen], weights=weights[chosen])
        evidence = counts.max()
        pooled = (evidence * counts @ means / counts.sum() + THEORY_WEIGHT * THEORY_SHORTFALL) / (
            evidence + THEORY_WEIGHT
        )
        # Where the distance should add little, as about a steady level, the errors at one say much of those at another.
        weight = POOLED_WEIGHT / max(1 - theory[0] / theory[len(counts) - 1], MIN_GROWTH)
        corrections = (counts * means + weight * pooled) / (counts + weight)
        variances = theory * np.interp(np.arange(len(KNOTS)), np.arange(len(counts)), corrections)
        return cls(critical_value(evidence + THEORY_WEIGHT) * np.sqrt(np.maximum.accumulate(variances)))

    def reach(self, ahead: Floats) -> Floats:
        return _between_knots(self.reaches, ahead)


def _between_knots(values: Floats, ahead: Floats) -> Floats:
    return np.asarray(np.exp(np.interp(np.log(ahead), np.log(KNOTS), np.log(values))))
