"""The target's distribution in each group, counted for the figure of `by_group`."""

import numpy as np
from msgspec import Struct

from ..numerics.arrays import Floats, Integers
from ..plotting.bins import Bins, coarse_bin_count, make_bins
from .cases import Cases
from .grouping import Grouping, make_grouping

HISTOGRAM_BINS = (8, 30)
MAX_ROWS_MARKED = 100
MAX_CLASSES_DRAWN = 8


class Histograms(Struct, frozen=True, eq=False):
    bins: Bins
    counts: Integers
    """By group and bin."""
    marked: list[Floats]
    """Each group's distinct values, where they are few enough to mark and may be shown."""


class ClassCounts(Struct, frozen=True, eq=False):
    classes: Grouping
    counts: Integers
    """By group and class."""


def make_histograms(cases: Cases, target: str, codes: Integers) -> Histograms:
    y, ranked = cases.numbers(target), cases.ranked_column(target)
    sizes, people = cases.count(codes, int(codes.max()) + 1), cases.data.people
    most = int(np.clip(2.5 * np.median(sizes) ** 0.5, *HISTOGRAM_BINS))
    bins = make_bins(ranked, coarse_bin_count(len(ranked.by_person), most) if people else most, people=people)
    is_marked = not people and sizes.max() <= MAX_ROWS_MARKED
    marked = [np.unique(np.clip(y[codes == code], *bins.limits)) for code in range(len(sizes)) if is_marked]
    cells, size = codes.astype(np.intp) * bins.count + bins.index(y), len(sizes) * bins.count
    return Histograms(bins, cases.as_cases(cases.drawn_counts(cells, size)).reshape(-1, bins.count), marked)


def count_classes(cases: Cases, target: str, codes: Integers) -> ClassCounts | None:
    """None for two classes, whose rates say it all, and for too many to draw."""
    if not 2 < cases.data.frame[target].nunique() <= MAX_CLASSES_DRAWN:
        return None
    class_codes, classes = make_grouping(cases, target)
    cells = codes.astype(np.intp) * classes.count + class_codes
    counts = cases.population.count(cells, (int(codes.max()) + 1) * classes.count)
    return ClassCounts(classes, counts.reshape(-1, classes.count))
