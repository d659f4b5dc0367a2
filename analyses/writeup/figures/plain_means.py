"""What the data show along a column before anything is adjusted, for the grey marks in a finding's plot."""

import numpy as np

from kaiki import SMALLEST_GROUP, count_people

from ...models.dataset import Dataset
from ...models.frame.variables import Variable
from ...numerics.arrays import Floats, Integers, weighted

MOST_BINS, ROWS_PER_BIN, ROWS_FOR_EDGES = 10, 20, 10_000


def means_at(data: Dataset, variable: Variable, values: Floats, outcome: int) -> Floats:
    """The target's mean at each of these values or codes, which are in rising order."""
    places = np.searchsorted(values, variable.values).clip(0, len(values) - 1)
    cells = np.where(values[places] == variable.values, places, len(values))
    return _means(data, _without_gaps(variable, cells, len(values)), len(values), outcome)


def binned_means(data: Dataset, variable: Variable, reach: tuple[float, float], outcome: int) -> tuple[Floats, Floats]:
    """The means of a number, in the table's units, and of the target, in bins of like size within this reach."""
    values = variable.values
    is_inside = (values >= reach[0]) & (values <= reach[1])
    inside = values[is_inside][:: 1 + len(values) // ROWS_FOR_EDGES]
    edges = np.unique(inside)[1:]
    if len(edges) > MOST_BINS:
        count = int(np.clip(data.frame.size // ROWS_PER_BIN, 3, MOST_BINS))
        edges = np.unique(np.quantile(inside, np.arange(1, count) / count))
    size = len(edges) + 1
    cells = _without_gaps(variable, np.where(is_inside, np.searchsorted(edges, values, side="right"), size), size)
    sums, totals = (
        np.bincount(cells, each, size)[:size] for each in (weighted(values, data.frame.weights), data.frame.weights)
    )
    return variable.in_units(sums / np.maximum(totals, 1)), _means(data, cells, size, outcome)


def _without_gaps(variable: Variable, cells: Integers, size: int) -> Integers:
    return cells if variable.gaps is None else np.where(variable.gaps, size, cells)


def _means(data: Dataset, cells: Integers, size: int, outcome: int) -> Floats:
    """NaN for a cell that is empty, or that holds under five people. The cell `size` has the rows that are in none."""
    frame, response = data.frame, data.response
    found = response.means_by(cells, frame.fit_weights)[outcome] * response.base
    means = np.pad(found, (0, size + 1 - len(found)))
    counts = count_people(cells, size + 1, frame.persons, frame.weights)
    return np.where(counts >= (SMALLEST_GROUP if frame.people else 1), means, np.nan)[:size]
