"""The figures of the models. Importing them is cheap: matplotlib is loaded only when one is drawn."""

from .class_plots import boundary_figure, calibration_figure
from .coefficient_plots import coefficient_figure
from .linear_plots import influence_figure, lag_figure, predicted_figure, quantile_figure, residual_figure

__all__ = [
    "boundary_figure",
    "calibration_figure",
    "coefficient_figure",
    "influence_figure",
    "lag_figure",
    "predicted_figure",
    "quantile_figure",
    "residual_figure",
]
