"""What anyone would see in a plot of the table. A page may leave it unsettled, but never deny it."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import bdtr, gammaln, softmax, stdtr

from ..models.comparisons.association import ALPHA
from ..models.comparisons.comparison import Comparer
from ..models.comparisons.unadjusted import plain_comparison
from ..models.frame.variables import RARE_BELOW, Variable
from ..numerics.arrays import Floats, Integers, correlation, ranks
from ..numerics.columns import MISSING_LEVEL
from .claim import Claim, Course
from .plain_figures import outcome_of

MOST_P_VALUE = 0.01
MIN_CORRELATION, STRONG_CORRELATION = 0.1, 0.5
# A target with this autocorrelation, over so many times, has a course whether or not it has a trend.
SWINGING, MIN_TIMES = 0.7, 20
# A peak or a trough is a second look, and gets this share of the limit.
BEND_SHARE = 0.5
WHOLE_SHARE, STRETCHES = 0.75, 8


def with_evident(claims: list[Claim], comparer: Comparer, *, is_serial: bool) -> list[Claim]:
    """Mark the links that the page would deny: by their ranks alone, which need no model to be right.

    In a series, whatever drifts goes with everything else that does, so only the time is marked.
    """
    told = {column for claim in claims if claim.clear or claim.doubt for column in claim.columns}
    data = comparer.averager.data
    limit = min(MOST_P_VALUE, ALPHA / 2 / max(len(claims), 1))
    # A weak link is worth naming only where the page would otherwise have none.
    clusters, least = comparer.evidence.clusters, MIN_CORRELATION * any(claim.clear for claim in claims)

    @cache
    def outcomes() -> Floats:
        return np.array([_ranks(each) for each in np.atleast_2d(data.response.outcomes)])

    def tested(variable: Variable) -> float:
        if MISSING_LEVEL in variable.levels:
            # That the blanks differ is no link with the column's values.
            variable = replace(variable, gaps=variable.values == variable.levels.index(MISSING_LEVEL))
        if variable.levels and data.response.classes and clusters is None:
            return _exact_p_value(variable, data.response.outcomes, least)
        return _p_value(variable, outcomes(), clusters, least)

    def marked(claim: Claim) -> Claim:
        if claim.kind == "interaction" or not told.isdisjoint(claim.columns):
            return claim
        variable = data.frame.variables[claim.association.variable]
        if variable.is_trend and (course := _course(comparer, variable.name)):
            # The time of a peak could point at one person.
            return replace(claim, evident_in=variable.name, course=None if data.frame.people else course)
        if is_serial and not variable.is_trend:
            return claim
        members = [data.frame.variables[name] for name in comparer.support.members(variable.name)]
        p_value, name = min((tested(each), each.name) for each in members)
        if p_value >= limit and claim.falls_short and variable.can_bend and data.response.is_number:
            # In a small table, ranks can miss a line that is plain to see, and the page would put that down to chance.
            is_strong = abs(correlation(variable.values, data.y)) >= STRONG_CORRELATION
            p_value, name = plain_comparison(comparer.fit, claim.association.lead)[1] if is_strong else 1, variable.name
        if p_value >= limit and variable.can_bend:
            bend = replace(variable, values=np.abs(_ranks(variable.values)))
            if _p_value(bend, outcomes(), clusters, least) < limit * BEND_SHARE:
                return replace(claim, evident_in=variable.name, is_bent=True)
        return replace(claim, evident_in=name) if p_value < limit else claim

    return claims if data.frame.fit_weights is not None else [marked(claim) for claim in claims]


def rank_direction(name: str, outcome: int, comparer: Comparer) -> float:
    """The sign of a number's rank correlation with the target, which a few far rows can set against its line."""
    data = comparer.averager.data
    return float(np.sign(_ranks(data.frame.variables[name].values) @ _ranks(outcome_of(data, outcome))))


def _course(comparer: Comparer, name: str) -> Course | None:
    data, timeline = comparer.fit.data, comparer.fit.frame.timeline
    if timeline is None or data.frame.clusters or not data.response.is_number:
        return None
    # A row with no date is a series by itself.
    is_dated = np.bincount(timeline.series)[timeline.series] > 1
    own = (data.y - pd.Series(data.y).groupby(timeline.series).transform("mean").to_numpy())[is_dated]
    variable = data.frame.variables[name]
    times = variable.values if variable.origin is not None else variable.in_units(variable.values).round(2)
    by_time = pd.Series(own).groupby(times[is_dated])
    # A year with only its winter is no peak.
    means = by_time.mean()[by_time.size() >= WHOLE_SHARE * by_time.size().median()]
    path, moments = means.to_numpy(), means.index.to_numpy()
    if len(path) < MIN_TIMES or correlation(path[1:], path[:-1]) < SWINGING:
        return None
    count = len(path) // STRETCHES
    first, last = data.response.in_units(
        data.y[is_dated].mean() + np.array([path[:count].mean(), path[-count:].mean()])
    )
    peak, trough, early, late = (
        float(moments[place]) for place in (int(path.argmax()), int(path.argmin()), count - 1, -count)
    )
    return Course(peak, trough, early, late, first, last)


def _ranks(values: Floats) -> Floats:
    """Centred, and of length 1."""
    centred = ranks(values) - (len(values) + 1) / 2
    return centred / (np.linalg.norm(centred) or 1)


def _p_value(variable: Variable, outcomes: Floats, clusters: Integers | None, least: float) -> float:
    """Of the surest rank correlation between the number, or a level, and an outcome, by a t-test of its parts."""
    known = slice(None) if variable.gaps is None else ~variable.gaps
    values, outcomes = variable.values[known], outcomes[:, known]
    if variable.levels:
        flags = (values == code for code in np.flatnonzero(variable.counts >= RARE_BELOW))
        columns = [(flag - flag.mean()) / (flag.std() * np.sqrt(len(flag)) or 1) for flag in flags]
    else:
        columns = [_ranks(values)]
    p_values, codes = [1.0], None if clusters is None else np.unique_inverse(clusters[known])[1]
    for parts in (column * (outcome - outcome.mean()) for column in columns for outcome in outcomes):
        if abs(parts.sum()) >= least:
            sums = parts if codes is None else np.bincount(codes, parts)
            # A few rows that happen to agree must not look surer than shuffled ones would.
            error = np.sqrt(max(sums.var() * len(sums) ** 2 / max(len(sums) - 1, 1), 1 / len(parts)))
            p_values.append(2 * stdtr(max(len(sums) - 1, 1), -abs(sums.sum()) / error))
    return float(min(p_values) * max(len(columns), 1) * len(outcomes))


def _exact_p_value(variable: Variable, outcomes: Floats, least: float) -> float:
    """Of the level and the class that meet most surprisingly often or seldom, which holds for small cells too."""
    values, outcomes = variable.observed, outcomes if variable.gaps is None else outcomes[:, ~variable.gaps]
    if not len(values):
        return 1.0
    sizes, shares = np.bincount(values), outcomes.mean(axis=1, keepdims=True)
    is_tested = sizes >= RARE_BELOW
    counts = np.array([np.bincount(values, each) for each in outcomes])[:, is_tested]
    sizes = sizes[is_tested]
    tails = np.minimum(bdtr(counts, sizes, shares), bdtr(sizes - counts, sizes, 1 - shares))
    spreads = np.sqrt(sizes * (len(values) - sizes) * shares * (1 - shares))
    is_sizeable = np.abs(counts - sizes * shares) >= least * spreads
    if not is_sizeable.any():
        return 1.0
    # The binomial tail finds the cell, but is too cautious for a level that holds a good part of the rows.
    outcome, level = np.unravel_index(np.where(is_sizeable, tails, np.inf).argmin(), tails.shape)
    tail = _hypergeometric_tail(
        round(counts[outcome, level]), sizes[level], round(outcomes[outcome].sum()), len(values)
    )
    return 2 * min(tail, tails[outcome, level]) * tails.size


def _hypergeometric_tail(count: int, drawn: int, marked: int, total: int) -> float:
    """Fisher's exact test, on the nearer side: the chance of so many or so few marked rows among those drawn."""
    counts = np.arange(max(drawn + marked - total, 0), min(drawn, marked) + 1)
    cells = np.array([counts, drawn - counts, marked - counts, total - drawn - marked + counts])
    chances = softmax(-gammaln(cells + 1).sum(axis=0))
    return float(min(chances[counts <= count].sum(), chances[counts >= count].sum()))
