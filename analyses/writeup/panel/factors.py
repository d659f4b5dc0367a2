"""A term of one variable, as the what-if script works out its columns."""

from typing import Any

import numpy as np

from kaiki import SMALLEST_GROUP, count_people

from ...models.frame.frame import Frame
from ...models.terms import Term
from ...models.terms.spline import Spline, compress
from ...plotting.explainers import compact
from .inputs import Input

LARGEST = 1e100


def number_factor(factor: Term, each: Input, frame: Frame) -> dict[str, Any]:
    """A spline by its formula, and any other term as a table to interpolate: two places will do for a line."""
    variable = each.variable
    if isinstance(factor, Spline) and not _points_at_people(factor, frame):
        # JSON has no infinity, which is where a trend's limits lie.
        pieces = {
            key: compact(np.clip(value, -LARGEST, LARGEST))
            for key, value in factor.formula.items()
            if value is not None
        }
        return {"logged": variable.logged, "spline": pieces | {"origin": each.day_zero}}
    places = each.as_values(np.array([each.low, each.high]))
    if not factor.headings[0].is_plain:
        beyond = np.ptp(places) * np.array([0.05, 0.1, 0.2, 0.5, 1, 2])
        places = np.unique([*places[0] - beyond, *each.as_values(np.array(each.stops)), *places[1] + beyond])
    columns = factor.encode({variable.name: places}).T
    at = compact(places + each.day_zero, 15)
    return {"logged": variable.logged, "at": at, "columns": compact(columns, 15 if len(at) == 2 else 6)}


def _points_at_people(spline: Spline, frame: Frame) -> bool:
    """Whether an outer knot, which is some row's exact value, belongs to one of the last few people."""
    if not frame.people:
        return False
    values = compress(frame.variables[spline.variable].values, spline.compression)
    return any(
        count_people(is_beyond.astype(np.intp), 2, frame.persons, frame.weights)[1] < SMALLEST_GROUP
        for is_beyond in (values <= spline.boundary[0], values >= spline.boundary[1])
    )
