"""An experiment in a few blocks, where the rows of one plot may share an error: split plots and subsamples."""

from dataclasses import replace

import numpy as np

from ...numerics.arrays import Floats, Integers
from ...numerics.strata import Stratum, excess_of_plots
from ..fits import Covariance, Fit
from ..frame.frame import Frame
from .independent import Independent


class Blocked(Independent):
    """Adds the plots' own error to that of independent rows, as the strata of an analysis of variance do."""

    @classmethod
    def applies_to(cls, frame: Frame) -> bool:
        return frame.layout is not None

    def covariance(self, fit: Fit, *, robust: bool = False) -> Covariance:
        """The table does not say which factor was given to whole plots, so each is tried."""
        covariance, layout = super().covariance(fit, robust=robust), self.frame.layout
        if not (layout and fit.has_residuals):
            return covariance
        counted = 0.0
        if layout.by_all_factors is not None:
            covariance, counted = _with_plots(covariance, fit, layout.by_all_factors, 0.0)
        for plots in layout.by_factor:
            covariance = _with_plots(covariance, fit, plots, counted)[0]
        return covariance


def _with_plots(covariance: Covariance, fit: Fit, plots: Integers, counted: float) -> tuple[Covariance, float]:
    """The covariance with these plots' error, and its mean square. Smaller plots have `counted` a part already."""
    residuals, columns = _projected(fit, plots)
    degrees = len(residuals) - float(np.square(columns).sum())
    variance = float(fit.pearson @ fit.pearson) / fit.residual_degrees_of_freedom
    excess = excess_of_plots(float(residuals @ residuals), degrees, variance)
    if excess <= counted:
        return covariance, excess
    stratum = Stratum(np.sqrt(excess - counted) * fit.inverse_root @ columns, degrees)
    return replace(covariance.widened(stratum.root), strata=(*covariance.strata, stratum)), excess


def _projected(fit: Fit, plots: Integers) -> tuple[Floats, Floats]:
    """The Pearson residuals and the whitened columns, along each plot's direction."""
    lengths = np.sqrt(np.bincount(plots, fit.variances))
    sums = np.zeros((fit.matrix.size, len(lengths)))
    for rows, block in fit.matrix.arrays():
        sums += [np.bincount(plots[rows], column, len(lengths)) for column in block * fit.variances[rows]]
    return np.bincount(plots, fit.pearson * np.sqrt(fit.variances)) / lengths, fit.inverse_root.T @ sums / lengths
