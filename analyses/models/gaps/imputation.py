"""Multiple imputation by chained equations, with the target among the predictors.

Gaps that depend on the target bias any filling that ignores it (van Buuren, Flexible Imputation of Missing Data).
"""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from ...numerics.arrays import Floats, Mask, weighted
from ...numerics.limits import LIMITS
from ..dataset import Dataset
from ..fits import Fit
from ..frame.frame import Frame
from ..frame.variables import Cases
from ..matrix.factors import inverse_triangle
from ..terms import Levels, Number, Term, main_effect

FEWEST, MOST = 5, 30
BURN_IN, FEW_GAPS = 4, 0.01
# In standard errors. Up to this length, a step can use the first imputation's information.
SHORT_STEP = 4


def imputation_count(data: Dataset, columns: int) -> int:
    """One for each percent of rows with a gap (White, Royston and Wood 2011), as far as a large table can afford."""
    incomplete = int(np.logical_or.reduce(list(data.frame.gaps.values())).sum())
    return max(FEWEST, min(100 * incomplete // data.frame.rows, LIMITS.filling_cells // (incomplete * columns), MOST))


def imputations(data: Dataset, logs_target: bool) -> Iterator[Cases]:
    """Draw the variables that have gaps, again and again. Each draw has other regressions and other errors."""
    frame, random = data.frame, np.random.default_rng(data.frame.seed)
    is_incomplete = np.logical_or.reduce(list(frame.gaps.values()))
    gaps = {name: np.flatnonzero(missing[is_incomplete]) for name, missing in sorted(frame.gaps.items())}
    features, products, scales = _features(data, list(gaps), logs_target, is_incomplete)
    weights = None if frame.weights is None else frame.weights[is_incomplete]
    regressions: dict[int, _Posterior] = {}
    for sweep in itertools.count():
        for index, rows in enumerate(gaps.values()):
            block = features if len(rows) == features.shape[1] else features.T[rows].T
            counted = block if weights is None else block * weights[rows]
            before = block @ counted[index]
            # What a few rows get hardly matters, so their regression is learned only at each end of the burn-in.
            if sweep in (0, BURN_IN) or len(rows) > FEW_GAPS * frame.rows:
                absent = counted @ block.T
                regressions[index] = _Posterior(products - absent, absent, index)
            block[index] = regressions[index].draw(block, random)
            features[index, rows] = block[index]
            counted[index] = block[index] if weights is None else block[index] * weights[rows]
            products[index] = products[:, index] = products[index] - before + block @ counted[index]
        if sweep >= BURN_IN * (len(gaps) > 1):
            drawn = {name: frame.cases[name].copy() for name in gaps}
            for (name, rows), values, (mean, deviation) in zip(gaps.items(), features, scales, strict=False):
                drawn[name][frame.gaps[name]] = mean + deviation * values[rows]
            yield drawn


def _features(data: Dataset, with_gaps: list[str], logs_target: bool, kept: Mask) -> tuple[Floats, Floats, Floats]:
    """The standardized features of the `kept` rows, their products over all rows, and their means and deviations.

    They are the variables with gaps, the other predictors, the target and a constant.
    """
    frame, outcomes = data.frame, data.response.summaries
    others = [each for each in frame.variables.values() if each.part != "gap" and each.name not in with_gaps]
    terms = sorted(map(main_effect, others), key=lambda term: term.width)
    # In a very large table, the categories with most levels would take too long.
    has_room = np.cumsum([term.width for term in terms]) * frame.rows <= LIMITS.imputing_cells
    terms = [*map(Number, with_gaps), *itertools.compress(terms, has_room)]
    last = [] if frame.sampling_weights is None else [np.log(frame.sampling_weights)]
    last += [*outcomes, *(np.log(outcomes + outcomes.mean() / 10) if logs_target else [])]
    means = np.concatenate([*(_means(frame, term) for term in terms), [each.mean() for each in last], [0]])
    squares, products, blocks = np.zeros(len(means)), np.zeros((len(means),) * 2), []
    for start in range(0, frame.rows, LIMITS.min_block_rows):
        rows = slice(start, start + LIMITS.min_block_rows)
        cases, own = {name: values[rows] for name, values in frame.cases.items()}, kept[rows]
        block = np.vstack([*(term.encode(cases) for term in terms), *(each[rows] for each in last), np.ones(len(own))])
        block -= means[:, None]
        squares += np.einsum("ij,ij->i", block, block)
        products += weighted(block, None if frame.weights is None else frame.weights[rows]) @ block.T
        blocks.append(block.T[own])
    deviations = np.where(squares > 0, np.sqrt(squares / frame.rows), 1.0)
    # With each case's features side by side in memory, the cases with a gap are quick to pick out.
    features = np.vstack(blocks)
    features /= deviations
    return features.T, products / np.outer(deviations, deviations), np.column_stack([means, deviations])


def _means(frame: Frame, term: Term) -> Floats:
    """Of a main effect's columns, over the rows."""
    values = frame.cases[term.variables[0]]
    if isinstance(term, Levels):
        return np.asarray(np.bincount(values, minlength=len(term.levels))[list(term.coded)] / frame.rows)
    return np.array([values.mean()])


class _Posterior:
    """The regression of one feature on the others, given the products in the rows that have it and that lack it.

    The prior is one case like those that lack it, with the mean value. Without that, a year in which the feature was
    never recorded could get any values at all.
    """

    def __init__(self, products: Floats, absent: Floats, index: int) -> None:
        # The constant is the last feature, so the last product counts the cases.
        size, cases = len(products) - 1, products[-1, -1]
        others, prior = (np.delete(np.delete(each, index, axis=0), index, axis=1) for each in (products, absent))
        prior /= absent[-1, -1]
        others += prior
        # The ridge grows with the number of columns for each case.
        others[np.diag_indices(size)] += 1e-6 + 0.1 * size**2 / max(cases, 1)
        self.root = inverse_triangle(np.linalg.cholesky(others).T)
        self.whitened = np.delete(products[index], index) @ self.root
        slopes = self.root @ self.whitened
        self.squares = max(products[index, index] - self.whitened @ self.whitened - slopes @ prior @ slopes, 0)
        self.index, self.spare = index, max(cases - size, 3)

    def draw(self, features: Floats, random: np.random.Generator) -> Floats:
        """Draw an error and slopes, and from those the gaps."""
        error = np.sqrt(self.squares / random.chisquare(self.spare))
        slopes = self.root @ (self.whitened + error * random.normal(size=len(self.root)))
        return np.asarray(np.insert(slopes, self.index, 0) @ features + error * random.normal(size=features.shape[1]))


def pooled(first: Fit, later: list[Cases]) -> Fit:
    """Combine the fit to one imputation with those to the later ones, by Rubin's rules.

    Only the rows with gaps differ between them, so each later fit is one Newton step from the first.
    """
    frame, count = first.frame, len(later) + 1
    rows = np.flatnonzero(np.logical_or.reduce(list(frame.gaps.values())))
    incomplete = first.data.take(rows)

    root, own_score = first.whole_root, first.score_of(incomplete.frame.cases, incomplete)
    own_information = cache(lambda: first.information_of(incomplete.frame.cases, incomplete))

    def whitened_step(imputed: Cases) -> Floats:
        cases = {**incomplete.frame.cases, **{name: values[rows] for name, values in imputed.items()}}
        step: Floats = (first.score_of(cases, incomplete) - own_score) @ root
        if step @ step <= SHORT_STEP**2 * first.dispersion:
            return step
        # Where columns nearly determine one another, each imputation has a curvature of its own.
        added = root.T @ (first.information_of(cases, incomplete) - own_information()) @ root
        return np.asarray(np.linalg.solve((1 + 1e-8) * np.eye(len(step)) + added, step))

    shifts = np.array([np.zeros(root.shape[1]), *map(whitened_step, later)]) @ first.inverse_root.T
    coefficients = first.coefficients + shifts.mean(axis=0).reshape(first.coefficients.shape)
    between = (shifts - shifts.mean(axis=0)).T * np.sqrt((1 + 1 / count) / (count - 1))
    # No more of the information is missing than the share of rows that have a gap.
    degrees = 1 / (1 / first.covariance.degrees_of_freedom + (len(rows) / frame.rows) ** 2 / (count - 1) / 2)
    covariance = replace(first.covariance.widened(between), degrees_of_freedom=degrees)
    return replace(
        first, coefficients=coefficients, estimates=coefficients @ first.matrix.to_raw.T, covariance=covariance
    )
