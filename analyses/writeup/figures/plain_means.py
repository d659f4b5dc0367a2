"""What the data show along a column before anything is adjusted, for the hollow marks in a finding's plot."""

import numpy as np

from kaiki import SMALLEST_GROUP, count_people

from ...models.dataset import Dataset
from ...models.frame.variables import Variable
from ...numerics.arrays import Floats, Integers, Mask, weighted

MOST_BINS, ROWS_PER_BIN, ROWS_FOR_EDGES = 10, 20, 10_000


def means_at(data: Dataset, variable: Variable, values: Floats, rows: Mask | bool = True) -> Floats:
    """Each outcome's mean among these `rows` at each of these values or codes, which are in rising order."""
    places = np.searchsorted(values, variable.values).clip(0, len(values) - 1)
    is_counted = (values[places] == variable.values) & _known(variable, rows)
    return _means(data, np.where(is_counted, places, len(values)), len(values))


def binned_means(
    data: Dataset, variable: Variable, reach: tuple[float, float], rows: Mask | bool = True, lines: int = 1
) -> tuple[Floats, Floats]:
    """The means of a number, in the table's units, and of each outcome, in bins of like size within this reach.

    A plot of several `lines` has fewer bins for each.
    """
    values, frame = variable.values, data.frame
    is_inside = (values >= reach[0]) & (values <= reach[1]) & _known(variable, rows)
    inside, most = values[is_inside][:: 1 + len(values) // ROWS_FOR_EDGES], MOST_BINS // min(lines, 2)
    edges = np.unique(inside)[1:]
    if len(edges) > most:
        count = int(np.clip(frame.total(is_inside) // ROWS_PER_BIN, 3, most))
        edges = np.unique(np.quantile(inside, np.arange(1, count) / count))
    size = len(edges) + 1
    cells = np.where(is_inside, np.searchsorted(edges, values, side="right"), size)
    weights = frame.fit_weights
    sums, totals = (np.bincount(cells, each, size)[:size] for each in (weighted(values, weights), weights))
    return variable.in_units(sums / np.where(totals > 0, totals, 1)), _means(data, cells, size)


def _known(variable: Variable, rows: Mask | bool) -> Mask | bool:
    return rows if variable.gaps is None else ~variable.gaps & rows


def _means(data: Dataset, cells: Integers, size: int) -> Floats:
    """NaN for a cell that is empty, or that holds under five people. The cell `size` has the rows that are in none."""
    frame, response = data.frame, data.response
    found = response.means_by(cells, frame.fit_weights) * response.base
    means = np.pad(found, ((0, 0), (0, size + 1 - found.shape[1])))
    counts = count_people(cells, size + 1, frame.persons, frame.weights)
    return np.where(counts >= (SMALLEST_GROUP if frame.people else 1), means, np.nan)[:, :size]
