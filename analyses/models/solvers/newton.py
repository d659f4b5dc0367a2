"""Newton's method with step halving, which is iteratively reweighted least squares under a canonical link.

McCullagh and Nelder, Generalized Linear Models, section 2.5.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from msgspec import Struct

from ...numerics.arrays import Floats
from ..matrix.training_rows import Batch

MAX_ITERATIONS, MAX_HALVINGS = 200, 40
# Near a maximum the steps shrink quadratically. Where there is none they stay as long, however flat the likelihood.
PATIENCE = 3
ROUNDING = 1e-12
Total = Callable[[Callable[[Iterable[Batch]], Sequence[Any]]], Sequence[Any]]
"""Applies a function to the batches of rows, and adds up its results, as `TrainingRows.total` does."""


class Point(NamedTuple):
    """The deviance at some parameters, with the score and the information, output after output."""

    deviance: float
    score: Floats
    information: Floats


class Likelihood(Protocol):
    """What Newton's method needs of a family."""

    def derivatives(self, batch: Batch, parameters: Floats, with_information: bool) -> Point:
        """The batch's part of the point."""


class Objective(Struct, frozen=True, eq=False):
    """The deviance of some rows, plus a quadratic `penalty` on the parameters' distance from a `centre`."""

    total: Total
    likelihood: Likelihood
    penalty: Floats | None = None
    centre: Floats | float = 0.0

    def __call__(self, parameters: Floats, known_information: Floats | None = None) -> Point:
        def sums(batches: Iterable[Batch]) -> Point:
            deviance, score, information = 0.0, np.zeros(parameters.size), np.zeros((parameters.size,) * 2)
            for batch in batches:
                part = self.likelihood.derivatives(batch, parameters, known_information is None)
                deviance, score, information = deviance + part[0], score + part[1], information + part[2]
            return Point(deviance, score, information)

        deviance, score, information = self.total(sums)
        if self.penalty is not None:
            distance = (parameters - self.centre).ravel()
            pull = self.penalty @ distance
            deviance, score, information = deviance + float(pull @ distance), score - pull, information + self.penalty
        return Point(deviance, score, information if known_information is None else known_information)


class Optimum(Struct, frozen=True, eq=False):
    """Where Newton's method stopped. `point` is from just before `last_step`."""

    parameters: Floats
    point: Point
    last_step: Floats
    converged: bool
    """Whether the deviance has stopped falling."""
    settled: bool = False
    """Whether the parameters have stopped moving too, which proves that the likelihood has a maximum."""

    @property
    def deviance(self) -> float:
        return self.point.deviance - float(self.point.score @ self.last_step.ravel())


def newton(
    objective: Objective,
    start: Floats,
    tolerance: float,
    *,
    rough_information: Floats | None = None,
    is_small: Callable[[Floats], bool] | None = None,
    interrupt: Callable[[Point], bool] | None = None,
    iterations: float = np.inf,
) -> Optimum:
    """Descend until a step promises less than `tolerance` of the deviance and, if that is given, `is_small`.

    `rough_information` halves the work of the first step. `interrupt` stops the descent at a point.
    """
    parameters, point, flat_steps = start, objective(start, rough_information), 0
    for _ in range(int(min(iterations, MAX_ITERATIONS))):
        if (interrupt and interrupt(point)) or not np.isfinite(point.deviance):
            break
        largest = point.information.diagonal().max(initial=1e-100)
        damped = point.information + 1e-14 * largest * np.eye(start.size)
        step = np.linalg.solve(damped, point.score).reshape(start.shape)
        noise = ROUNDING * (abs(point.deviance) + largest * start.size)
        is_flat = point.score @ step.ravel() <= tolerance * point.deviance + noise
        if is_flat and point.information is not rough_information:
            if not is_small or is_small(step):
                return Optimum(parameters + step, point, step, converged=True, settled=is_small is not None)
            if (flat_steps := flat_steps + 1) > PATIENCE:
                break
        for halvings in range(MAX_HALVINGS):
            # Once a step has failed, the next ones are likely to, and their information would be wasted work.
            trial = objective(parameters + step, point.information if halvings else None)
            if trial.deviance <= point.deviance + noise:
                break
            step /= 2
        else:
            break
        parameters, point = parameters + step, objective(parameters + step) if halvings else trial
    point = objective(parameters) if point.information is rough_information else point
    return Optimum(parameters, point, np.zeros_like(start), converged=flat_steps > 0)
