"""A model's prediction as one input runs through its values and the others stay typical."""

import math
from dataclasses import dataclass

import numpy as np

from .arrays import Floats
from .likelihood import probabilities
from .linear_model import LinearModel
from .logistic_model import LogisticModel
from .scenario import Input

STOPS = 60
OVERSHOOT = 0.2
MIN_ROWS_TO_SHARE = 10


@dataclass(frozen=True)
class Sweep:
    values: Floats
    predictions: Floats
    """One row for each class, or a single row for a linear model."""
    interval: Floats | None
    """The lower and upper ends of the 95% prediction interval."""

    @property
    def is_probability(self) -> bool:
        return len(self.predictions) > 1


def sweep(model: LinearModel | LogisticModel, varied: Input) -> Sweep:
    scenario, spacing = model.scenario, np.geomspace if varied.logged else np.linspace
    values = np.arange(len(varied.levels), dtype=float) if varied.levels else spacing(varied.low, varied.high, STOPS)
    cases = scenario.vary(varied, values.tolist())
    scores: Floats = scenario.weights @ cases.T
    if isinstance(model, LogisticModel):
        return Sweep(values, probabilities(scores), None)
    interval: Floats | None = None
    if scenario.covariance is not None and not model.exact:
        variance = np.maximum(((cases @ scenario.covariance) * cases).sum(axis=1), 0) + model.residual_std_error**2
        interval = scores + np.outer([-1, 1], model.critical_t * np.sqrt(variance))
    if model.target_logged:
        scores, interval = _unlogged(scores), None if interval is None else _unlogged(interval)
    return Sweep(values, scores, interval)


def slider_stops(varied: Input) -> list[float]:
    """Round values across the data's range and a little beyond it, with the typical value among them."""
    low, high = varied.low, varied.high
    if varied.whole and (low, high) == (0, 1):
        return [0.0, 1.0]
    if varied.logged:
        beyond = (high / low) ** OVERSHOOT
        digits = max(2, 3 - math.ceil(math.log10(high / low - 1)))
        stops = [float(f"{value:.{digits}g}") for value in np.geomspace(low / beyond, high * beyond, STOPS)]
    else:
        beyond = (high - low) * OVERSHOOT
        power = math.floor(math.log10((high - low) / STOPS))
        step = next(size * 10.0**power for size in (1, 2, 5, 10) if size * 10.0**power >= (high - low) / STOPS)
        step = max(step, 1) if varied.whole else step
        # A column with no negative values, such as a price or a count, is not offered any.
        start = max(low - beyond, 0) if low >= 0 else low - beyond
        counts = range(math.floor(start / step), math.ceil((high + beyond) / step) + 1)
        stops = [round(count * step, -power) for count in counts]
    return sorted({*stops, varied.typical})


def covariance_reveals_rows(model: LinearModel) -> bool:
    """Whether a reader could work out a row from the covariance of the coefficients.

    Its inverse holds the sums of products of the inputs. For a row that has a term to itself, such as the only row of
    a level, those sums are the row's own values, and the prediction there is its target. Such a row has leverage 1.
    """
    highest_leverage = model.plots.influence.x_limits[1] if model.plots else 1.0
    return model.rows_used < MIN_ROWS_TO_SHARE or highest_leverage >= 1


def _unlogged(values: Floats) -> Floats:
    return np.exp(np.minimum(values, 700))
