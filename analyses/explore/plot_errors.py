"""How uncertain a comparison of groups is, where each block gave each group one plot of several rows."""

from __future__ import annotations

import numpy as np
from msgspec import Struct

from ..numerics.arrays import Floats, Integers
from ..numerics.strata import degrees_of_sum, excess_of_plots
from ..roles import Groups
from .group_errors import Error, Errors


class PlotErrors(Struct, frozen=True, eq=False):
    """Those of single rows, with the error that the rows of a plot share."""

    rows: Errors
    added: Floats
    """To the variance of each group's mean."""
    degrees_of_freedom: float

    @classmethod
    def of(cls, rows: Errors, residuals: Floats, codes: Integers, blocks: Groups) -> PlotErrors:
        sizes = np.bincount(codes)
        within = residuals - (np.bincount(blocks.codes, residuals) / np.bincount(blocks.codes))[blocks.codes]
        plots = np.unique_inverse(blocks.codes * len(sizes) + codes)[1]
        squares = np.bincount(plots, within) ** 2 / np.bincount(plots)
        degrees = len(squares) - blocks.count - len(sizes) + 1
        variance = float(residuals @ residuals) / (len(codes) - len(sizes))
        return cls(rows, excess_of_plots(float(squares.sum()), degrees, variance) / sizes, degrees)

    def of_mean(self, group: int) -> Error | None:
        return self._widened(self.rows.of_mean(group), float(self.added[group]))

    def of_difference(self, group: int, other: int) -> Error | None:
        return self._widened(self.rows.of_difference(group, other), float(self.added[group] + self.added[other]))

    def _widened(self, error: Error | None, added: float) -> Error | None:
        if error is None:
            return None
        variance = error.variance + added
        degrees = degrees_of_sum(variance, error.degrees_of_freedom, [(added, self.degrees_of_freedom)])
        return Error(variance, degrees, error.cautious_variance + added)
