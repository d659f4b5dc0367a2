"""The treatment of an experiment, known by its heading or its control, and by the balance of its arms."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from msgspec import Struct
from scipy.special import chdtrc

from ..numerics.arrays import Integers
from ..numerics.columns import level_codes
from . import headings
from .lexicon import any_of
from .sample import Sample
from .siblings import is_after, is_before
from .timeline import as_numbers

TREATMENT, GROUP, CONTROL, NOTHING, CASE, TRAIT = (
    any_of("experiments", key) for key in ("treatments", "groups", "controls", "nothing", "cases", "traits")
)
NUMBERED = re.compile(r"(\D+)(\d{1,2})")
MAX_ARMS, MIN_ARM = 8, 3
# Arms are even if their sizes are within this ratio, or differ as tossing a coin would make them.
EVEN_RATIO, CHANCE = 1.25, 0.01
# Only a design spreads a column over the arms more evenly than this share of random assignments.
BY_DESIGN = 0.99
# Uneven arms of 0 and 1 may have chosen themselves, unless so many columns show them alike.
MIN_ALIKE = 3


class Experiment(Struct, frozen=True):
    treatment: str
    control: str | None
    adjusters: tuple[str, ...]
    """The baselines, the blocks and the design's other factors. Any other column may have followed the treatment."""


def find_experiment(
    sample: Sample,
    target: str,
    arms: Sequence[str],
    names: Sequence[str],
    baselines: Sequence[str],
    units: Integers | None,
) -> Experiment | None:
    """The one of the `arms` that is a treatment. `units` are the groups of the sample's rows, if they have any."""
    if is_before(target) or TRAIT.fullmatch(headings.words(target)):
        return None
    arms = [name for name in arms if name in sample.codes and 1 < sample.level_count(name) <= MAX_ARMS]
    baselines = [*baselines, *(name for name in names if _is_first_measurement(name, target))]
    found = [each for name in arms if (each := _experiment(sample, name, names, baselines, units))]
    return found[0] if len(found) == 1 else None


def _is_first_measurement(name: str, target: str) -> bool:
    """Whether it is the target at occasion 0 or 1, as score1 is for score2."""
    own, later = (NUMBERED.fullmatch(each) for each in (name, target))
    return bool(own and later and own[1] == later[1] and int(own[2]) < min(int(later[2]), 2))


def _experiment(
    sample: Sample, name: str, names: Sequence[str], baselines: Sequence[str], units: Integers | None
) -> Experiment | None:
    heading = headings.words(name)
    is_treatment, is_group = TREATMENT.fullmatch(heading), GROUP.fullmatch(heading)
    series = sample.data.frame[name]
    labels = list(series.dtype.categories) if isinstance(series.dtype, pd.CategoricalDtype) else []
    if not (is_treatment or is_group or any(CONTROL.fullmatch(headings.words(label)) for label in labels)):
        return None
    codes, levels = level_codes(series.iloc[sample.positions])
    words = {level: headings.words(level) for level in levels}
    controls = [level for level in levels if CONTROL.fullmatch(words[level])]
    untreated = controls or [level for level in levels if NOTHING.fullmatch(words[level])]
    has_design = any(map(is_before, baselines)) or set(words.values()) == {"a", "b"}
    if not (is_treatment or controls or (is_group and has_design)) or any(map(CASE.fullmatch, words.values())):
        return None
    rows = _assigned_rows(codes, units)
    sizes = np.bincount(codes[rows], minlength=len(levels))
    if len(sizes) < 2 or sizes.min() < MIN_ARM:
        return None
    by_chance = chdtrc(len(sizes) - 1, np.square(sizes - sizes.mean()).sum() / sizes.mean()) > CHANCE
    is_even = sizes.max() <= EVEN_RATIO * sizes.min() or by_chance
    others = [other for other in names if other != name and not is_after(other)]
    wholes = units if len(rows) < np.count_nonzero(codes >= 0) else None
    balance = {other: _balance(sample, other, codes[rows], rows, wholes) for other in others}
    uneven = {other for other in others if balance[other] < CHANCE / len(others)}
    # A later date, such as that of leaving, may be a result of the treatment.
    known = [*baselines, *sample.data.names("date")[:1]]
    settled = [other for other in others if other in known or _is_settled(other, other in sample.codes)]
    # A treatment may change other measurements, but only a plain control lets them be taken for its effects.
    if controls and is_even:
        is_balanced = not uneven & set(settled) and len(uneven) <= (len(others) + 1) / 2
    else:
        is_balanced = not uneven and bool(is_even or controls or (untreated and len(others) >= MIN_ALIKE))
    if not is_balanced:
        return None
    # What varies within a unit, such as the phase of a test, shows its design only in all the rows.
    factors = [
        other
        for other in others
        if other in sample.codes
        and any(
            _balance_of_levels(sample.codes[other][each], codes[each]) > BY_DESIGN
            for each in (rows, np.flatnonzero(codes >= 0))
        )
    ]
    return Experiment(name, untreated[0] if len(untreated) == 1 else None, tuple(dict.fromkeys(settled + factors)))


def _assigned_rows(codes: Integers, units: Integers | None) -> Integers:
    """The rows that have an arm, and only one of each unit's if whole units were assigned."""
    rows = np.flatnonzero(codes >= 0)
    if units is None:
        return rows
    first = np.unique(units[rows], return_index=True)[1]
    return rows[first] if len(np.unique(units[rows] * MAX_ARMS + codes[rows])) == len(first) else rows


def _is_settled(name: str, has_levels: bool) -> bool:
    heading = headings.words(name)
    is_block = headings.names_a_unit(name) or headings.LABEL.fullmatch(heading) or headings.OCCASION.fullmatch(heading)
    return bool(TRAIT.fullmatch(heading) or (has_levels and is_block))


def _balance(sample: Sample, name: str, arms: Integers, rows: Integers, units: Integers | None) -> float:
    """The p-value of the column's being alike in all arms, by Kruskal and Wallis's test for a number.

    Where whole `units` were assigned, each has its mean, since one row's visit or week says nothing.
    """
    is_date = sample.data.columns[name].type == "date"
    if name not in sample.numbers and not is_date:
        return _balance_of_levels(sample.codes[name][rows], arms) if name in sample.codes else 1.0
    values = pd.Series(as_numbers(sample.data.frame[name].iloc[sample.positions]) if is_date else sample.numbers[name])
    values = values if units is None else values.groupby(units).transform("mean")
    ranks = pd.Series(values.to_numpy()[rows]).rank().dropna()
    by_arm = (ranks - ranks.mean()).groupby(arms[ranks.index])
    if by_arm.ngroups < 2 or not ranks.var():
        return 1.0
    return float(chdtrc(by_arm.ngroups - 1, (by_arm.sum() ** 2 / by_arm.size()).sum() / ranks.var()))


def _balance_of_levels(codes: Integers, arms: Integers) -> float:
    """The p-value of Pearson's test."""
    table = np.zeros((codes.max() + 1, arms.max() + 1))
    np.add.at(table, (codes, arms), 1)
    table = table[table.any(axis=1)]
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / len(codes)
    freedom = max(len(table) - 1, 1) * (table.shape[1] - 1)
    return float(chdtrc(freedom, (np.square(table - expected) / expected).sum()))
