"""Predictors that move together, so that none of them can be changed with the others held fixed."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import chdtrc, chdtri

from ..numerics.arrays import Floats
from .headings import words
from .lexicon import any_of
from .sample import Sample, correlations, level_marks, standardized

SERIAL = any_of("headings", "serials", "labels")
MIN_CORRELATION, MIN_RANK_CORRELATION = 0.8, 0.9
# Ranking is slow, so it is spared for columns with no correlation above this.
WORTH_RANKING = 0.3
# Goodman and Kruskal's lambda: the share of wrong guesses at the coarser level that knowing the finer one saves.
MIN_NESTING, MIN_WRONG = 0.9, 10
MAX_LEVELS, ROWS_PER_LEVEL = 500, 3
# In standard errors. Chance all but never gives this much, so the target has no say where nothing is linked.
CARRYING_EVIDENCE = 4.5
# Enough for two links that would hide each other. Chance gives this much to one column in 700.
OPPOSING_EVIDENCE = 3
# A correlation that is larger by less than this is a tie, and the more finely measured column keeps the lead.
LEADERS_EDGE = 0.005
# A peak or a trough that correlates this much with the target counts towards a link.
MIN_BEND = 0.5
# Past this correlation, one column can hardly move while the other stays.
MAX_SEPARABLE = 0.9
# The finer category adds this share to the variance between the coarser one's levels.
CARRIED, MAX_TOLD, ROWS_PER_TOLD = 0.25, 30, 15


def number_sets(sample: Sample, names: Sequence[str], totals: Sequence[tuple[str, ...]] = ()) -> list[tuple[str, ...]]:
    """Every member is a twin of the one that leads, or one of its parts, so that no chain forms.

    `totals` are sets already, each led by its total. The target has no say in who belongs.
    """
    names = sample.numeric(names)
    x = sample.matrix(names)
    # Rounded, so that the two of a pair tie exactly.
    closeness = _closeness(x).round(9)
    closeness = np.where(closeness >= MIN_CORRELATION, np.minimum(closeness, closeness.T), 0)
    np.fill_diagonal(closeness, 0)
    free = np.ones(len(names), dtype=bool)
    sets: list[list[int]] = []
    for total in totals:
        members = [names.index(name) for name in total if name in names]
        holder = next((each for each in sets if members and members[0] in each), None)
        joining = [index for index in members if free[index]]
        free[joining] = False
        if holder is None:
            sets.append(joining)
        else:
            holder += joining

    def with_twins(members: list[int]) -> tuple[str, ...]:
        pull = closeness[members[0]] * free
        twins: list[int] = np.argsort(-pull, kind="stable")[: np.count_nonzero(pull)].tolist()
        free[twins] = False
        return tuple(names[index] for index in (*members, *twins))

    found = [with_twins(members) for members in sets if members]
    # Of two twins, the one that is measured more often and more finely leads.
    detail = [(np.isfinite(column).sum(), len(np.unique(column))) for column in x.T]
    while (pull := closeness @ free * free).any():
        leader = max(np.flatnonzero(pull > pull.max() - 1e-9).tolist(), key=lambda index: detail[index])
        free[leader] = False
        found.append(with_twins([leader]))
    return [members for members in found if len(members) > 1]


def _closeness(x: Floats) -> Floats:
    """The size of each correlation. Ranks count too, or a skewed amount and its deciles would hide each other."""
    closeness = np.abs(correlations(x, x))
    near = np.flatnonzero(((closeness > WORTH_RANKING) & (closeness < MIN_CORRELATION)).any(axis=0))
    ranks = pd.DataFrame(x[:, near]).rank().to_numpy()
    by_ranks, pairs = np.abs(correlations(ranks, ranks)), np.ix_(near, near)
    closeness[pairs] = np.maximum(closeness[pairs], by_ranks * (by_ranks >= MIN_RANK_CORRELATION))
    return closeness


def with_strongest_first(
    sample: Sample, y: Floats, members: tuple[str, ...], totals: Sequence[tuple[str, ...]]
) -> tuple[str, ...]:
    """A set is named after its leader, so the member with the strongest plain link leads, if that is beyond doubt.

    A serial number leads no set, since it says nothing to a reader. Nor does a part lead its total.
    """
    parts = {name for total in totals for name in total[1:]}
    able = [name for name in members if name not in parts and not SERIAL.fullmatch(words(name))] or [members[0]]
    x, y = standardized(sample.matrix(able)), standardized(y[:, None])[:, 0]
    squares = standardized(np.square(x))
    bends = y @ standardized(squares - x * np.einsum("ij,ij->j", x, squares))
    links = np.hypot(y @ x, bends * (np.abs(bends) > MIN_BEND))
    links[0] += LEADERS_EDGE
    is_linked = links[1:].max(initial=0) > np.tanh(CARRYING_EVIDENCE / np.sqrt(max(len(y) - 3, 1)))
    return tuple(dict.fromkeys((able[links.argmax() if is_linked else 0], *members)))


def without_separable(
    sample: Sample, y: Floats, names: Sequence[str], sets: list[tuple[str, ...]], totals: Sequence[tuple[str, ...]]
) -> list[tuple[str, ...]]:
    """A twin that plainly has a link beside the leader's leaves the set, and is told by itself."""
    if not sets or len(y) < ROWS_PER_LEVEL * len(names):
        return sets
    x, y = standardized(sample.matrix(names)), standardized(y[:, None])[:, 0]
    inverse, plain = np.linalg.pinv(x.T @ x, hermitian=True), y @ x
    slopes = inverse @ plain
    variances = inverse.diagonal() * (1 - slopes @ plain) / (len(y) - len(names))
    evidence = np.abs(slopes) / np.sqrt(np.maximum(variances, 1e-20))

    def stands_alone(name: str, leader: str) -> bool:
        own, leading = names.index(name), names.index(leader)
        # Over the rows that have both, since different gaps would make two copies look unlike.
        closeness = correlations(sample.matrix([name]), sample.matrix([leader])).item()
        # Moved together, two that pull against each other would hide both links.
        needed = OPPOSING_EVIDENCE if slopes[own] * slopes[leading] * closeness < 0 else CARRYING_EVIDENCE
        return bool(min(evidence[own], evidence[leading]) > needed and abs(closeness) < MAX_SEPARABLE)

    def told(leader: str, *twins: str) -> tuple[str, ...]:
        return (leader, *(name for name in twins if not stands_alone(name, leader)))

    summed = {name for total in totals for name in total}
    found = (told(*members) if summed.isdisjoint(members) else members for members in sets)
    return [members for members in found if len(members) > 1]


def nested_sets(sample: Sample, names: Sequence[str]) -> list[tuple[str, ...]]:
    """Categories of which one all but fixes another, the coarser first."""
    most = min(MAX_LEVELS, len(sample) / ROWS_PER_LEVEL)
    counted = sorted((sample.level_count(name), name) for name in names if name in sample.codes)
    names = [name for count, name in counted if 1 < count <= most]
    if len(names) < 2:
        return []
    sizes, rows = np.array([sample.level_count(name) for name in names]), len(sample)
    marks, starts = level_marks([sample.codes[name] for name in names])
    together = (marks.T @ marks).toarray()
    # One row of each finer level is right by itself, and so is not counted.
    right = np.add.reduceat(np.maximum.reduceat(together, starts, axis=0) - 1, starts, axis=1) / (rows - sizes)
    by_default = np.maximum.reduceat(together.diagonal(), starts)[:, None] / rows
    is_nested = np.triu((right - by_default) / (1 - by_default) >= MIN_NESTING, 1) & (
        rows * (1 - by_default) >= MIN_WRONG
    )
    # The finest goes first, and takes all that it fixes.
    free, sets = np.ones(len(names), dtype=bool), []
    for finer in reversed(range(len(names))):
        if free[finer] and len(coarser := np.flatnonzero(is_nested[:, finer] & free)):
            free[[*coarser, finer]] = False
            sets.append(tuple(names[index] for index in (*coarser, finer)))
    return sets


def with_finest_first(sample: Sample, y: Floats, members: tuple[str, ...]) -> tuple[str, ...]:
    """A car's model leads its maker if the models of one maker plainly differ, and are few enough to tell of."""
    (coarse, few), (fine, many) = (
        (pd.Series(y).groupby(sample.codes[name]).transform("mean"), sample.level_count(name))
        for name in (members[0], members[-1])
    )
    if not few < many <= min(MAX_TOLD, len(y) / ROWS_PER_TOLD):
        return members
    between, within, noise = np.var(coarse), np.var(fine - coarse), np.var(y - fine) / (len(y) - many)
    is_plain = within > chdtri(many - few, chdtrc(1, CARRYING_EVIDENCE**2)) * noise
    return members[::-1] if is_plain and within > CARRIED * between else members
