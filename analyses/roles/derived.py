"""Predictors that were worked out from others: a logarithm or a power, a product, or a part of the time."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from ..numerics.arrays import Floats
from . import headings
from .exactness import is_exact, rounding_error
from .lexicon import any_of
from .role import Role
from .sample import Sample, correlations, logarithm, standardized

BENT = any_of("headings", "bent")
SCREENED_ROWS = 400
MIN_VALUES, MIN_PRODUCTS, MIN_CELLS = 5, 10, 4
# A curve must leave under this share of the variance, and under this share of what a straight line leaves.
MAX_LEFT, MAX_OF_STRAIGHT = 0.02, 0.05
COPY_LEFT = 1e-10
PRODUCT_TOLERANCE = 1e-3
SAME_CLOCK = 0.999


def find_curves(sample: Sample, names: Sequence[str]) -> list[Role]:
    """Each column that is a logarithm, a root, a power or the reciprocal of another."""
    # Of x and its square, either gives the other. The source is the one with the plainer heading.
    names = sorted(sample.numeric(names), key=lambda name: (bool(BENT.search(headings.words(name))), len(name)))
    names = [name for name in names if name not in sample.codes or sample.level_count(name) >= MIN_VALUES]
    x = sample.matrix(names)
    some = x[:: max(1, len(x) // SCREENED_ROWS)]
    if len(names) < 2:
        return []
    straight, *bent = 1 - correlations(np.hstack([some, *_bends(some)]), some).reshape(-1, len(names), len(names)) ** 2
    left, forms = np.min(bent, axis=0), np.argmin(bent, axis=0)
    found: dict[str, Role] = {}
    for source, derived in np.argwhere((left < MAX_LEFT) & (left < MAX_OF_STRAIGHT * straight) & (straight > 1e-9)):
        name, origin = names[derived], found[names[source]].related if names[source] in found else (names[source],)
        is_free = name not in found and all(name not in role.related for role in found.values())
        if is_free and _is_curve(x[:, source], forms[source, derived], x[:, derived]):
            found[name] = Role(name, "derived", "logarithm" if forms[source, derived] == 0 else "power", origin)
    return list(found.values())


def find_copies(sample: Sample, names: Sequence[str]) -> list[Role]:
    """Each number that is an earlier one in other units. Rounding alone would tell them apart, by wild slopes."""
    names = [name for name in names if name in sample.numbers]
    x = sample.matrix(names)
    scores, gaps = standardized(x), np.isnan(x)
    pairs = np.argwhere(np.triu(1 - np.square(scores.T @ scores) < COPY_LEFT, 1))
    copies = [later for first, later in pairs if np.array_equal(gaps[:, first], gaps[:, later])]
    return [Role(names[index], "unused", "redundant") for index in copies]


def find_flags(sample: Sample, names: Sequence[str]) -> list[Role]:
    """Each 0/1 column that only says whether an amount is above zero. Neither can be held while the other moves."""
    names = sample.numeric(names)
    flags = [name for name in names if name in sample.codes and set(pd.Series(sample.numbers[name]).dropna()) == {0, 1}]
    amounts = [name for name in names if name not in sample.codes or sample.level_count(name) >= MIN_VALUES]
    signs = {name: np.sign(sample.numbers[name]) for name in amounts if flags and np.nanmin(sample.numbers[name]) == 0}
    return [
        Role(flag, "derived", "power", (name,))
        for flag in flags
        for name, sign in signs.items()
        if np.array_equal(sample.numbers[flag], sign, equal_nan=True)
    ]


def _bends(x: Floats) -> list[Floats]:
    centred = x - np.nansum(x, axis=0) / np.maximum(np.isfinite(x).sum(axis=0), 1)
    roots = np.sqrt(np.where(x >= 0, x, np.nan))
    return [logarithm(x), logarithm(x + 1), x * x, centred * centred, x * x * x, roots, 1 / np.where(x, x, np.nan)]


def _is_curve(source: Floats, form: int, values: Floats) -> bool:
    x = np.column_stack([source, _bends(source)[form]])
    rows = np.isfinite(x).all(axis=1) & np.isfinite(values)
    # Where the source has a value and the form has none, the column must be empty or hold one filler.
    if len(np.unique(values[np.isfinite(source) & np.isfinite(values) & ~rows])) > 1:
        return False
    x, y = (x[rows] - x[rows].mean(axis=0)) / x[rows].std(axis=0), values[rows] - values[rows].mean()
    errors = y - x @ np.linalg.lstsq(x, y)[0]
    return len(np.unique(y)) >= MIN_VALUES and is_exact(y, errors, min(rounding_error(values), 0.05))


def find_products(sample: Sample, names: Sequence[str]) -> list[Role]:
    """Each column that is the product of two others. Its sum is then their cross-product, which narrows the search."""
    names = sample.numeric(names)
    x = np.nan_to_num(sample.matrix(names))
    ramp = np.linspace(0, 1, len(x))
    plain, weighted = x.T @ x, x.T @ (x * ramp[:, None])
    found: dict[str, Role] = {}
    for index, name in enumerate(names):
        values, tolerance = x[:, index], PRODUCT_TOLERANCE * np.abs(x[:, index]).sum()
        is_near = (np.abs(plain - values.sum()) < tolerance) & (np.abs(weighted - values @ ramp) < tolerance)
        is_near[index] = is_near[:, index] = False
        for first, second in np.argwhere(np.triu(is_near, 1)):
            sources, product = (names[first], names[second]), x[:, first] * x[:, second]
            is_copy = any(np.array_equal(values, x[:, each]) for each in (first, second))
            is_close = np.abs(values - product) <= 10 * PRODUCT_TOLERANCE * np.abs(values)
            if (
                is_close.all()
                and not is_copy
                and np.count_nonzero(values) >= MIN_PRODUCTS
                and not found.keys() & sources
            ):
                found[name] = Role(name, "derived", "product", sources)
                break
    return list(found.values())


def find_crossings(sample: Sample, names: Sequence[str]) -> list[Role]:
    """Each category that has as many levels for every pair of two others' levels, as a factorial design's cells do."""
    counts = {name: sample.level_count(name) for name in sorted(names) if name in sample.codes}
    found = []
    for name in (name for name, count in counts.items() if MIN_CELLS <= count <= len(sample) / 2):
        cells = sample.codes[name]
        # A price for each size and grade is an amount, and no name for the cell.
        if name in sample.numbers and not np.array_equal(sample.numbers[name], cells + 1):
            continue
        first_rows = np.unique(cells, return_index=True)[1]
        factors = [other for other, count in counts.items() if 1 < count < counts[name] and not counts[name] % count]
        levels = {other: sample.codes[other][first_rows] for other in factors}
        factors = [other for other in factors if np.array_equal(levels[other][cells], sample.codes[other])]
        for first, second in combinations(factors, 2):
            pairs = Counter(zip(levels[first], levels[second], strict=True))
            if len(pairs) == counts[first] * counts[second] and len(set(pairs.values())) == 1:
                found.append(Role(name, "derived", "product", (first, second)))
                break
    return found


def find_date_parts(sample: Sample, date: str, names: Sequence[str]) -> list[Role]:
    """Each column whose values stand for the date's years, fiscal years, quarters or months."""
    dates = sample.data.frame[date].iloc[sample.positions]
    known = dates.notna().to_numpy()
    year, month = dates[known].dt.year.to_numpy(), dates[known].dt.month.to_numpy()
    parts = [year, year - (month < 4), (month - 1) // 3, month, 12 * year + month]
    spans = [codes for codes, levels in map(pd.factorize, parts) if len(levels) > 1]
    found = []
    for name in names:
        codes, levels = pd.factorize(sample.data.frame[name].iloc[sample.positions[known]])
        # A flag that was switched on one New Year is no year.
        is_named = len(levels) > 2 or all(str(level)[:4].isdigit() for level in levels)
        if is_named and len(levels) <= len(codes) / 2 and any(np.array_equal(codes, each) for each in spans):
            found.append(Role(name, "derived", "date_part", (date,)))
    return found


def find_counters(sample: Sample, time: tuple[str, ...], clock: Floats, names: Sequence[str]) -> list[Role]:
    """Each column that numbers the periods again, and would only take a share of their trend."""
    kinds = (headings.PERIOD, headings.OCCASION)
    names = [name for name in sample.numeric(names) if any(kind.fullmatch(headings.words(name)) for kind in kinds)]
    # By ranks, since a counter runs on across a gap in the dates.
    ranks = pd.DataFrame(np.column_stack([sample.matrix(names), clock])).rank().to_numpy()
    is_same = correlations(ranks[:, :-1], ranks[:, -1:])[:, 0] > SAME_CLOCK
    return [Role(names[index], "derived", "difference", time) for index in np.flatnonzero(is_same)]
