"""Multiple imputation by chained equations, with the target among the predictors.

Gaps that depend on the target bias any filling that ignores it (van Buuren, Flexible Imputation of Missing Data).
"""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.linalg import solve_triangular

from ...numerics.arrays import Floats, weighted
from ...numerics.limits import LIMITS
from ..dataset import Dataset
from ..fits import Fit
from ..frame.variables import Cases
from ..terms import main_effect

FEWEST, MOST = 5, 30
BURN_IN = 4


def imputation_count(data: Dataset, columns: int) -> int:
    """One for each percent of rows with a gap (White, Royston and Wood 2011), as far as a large table can afford."""
    incomplete = int(np.logical_or.reduce(list(data.frame.gaps.values())).sum())
    return max(FEWEST, min(100 * incomplete // data.frame.rows, LIMITS.filling_cells // (incomplete * columns), MOST))


def imputations(data: Dataset, logs_target: bool) -> Iterator[Cases]:
    """Draw the variables that have gaps, again and again. Each draw has other regressions and other errors."""
    frame, random = data.frame, np.random.default_rng(data.frame.seed)
    gaps = {name: np.flatnonzero(missing) for name, missing in sorted(frame.gaps.items())}
    features, scales = _features(data, list(gaps), logs_target)
    products = weighted(features, frame.weights) @ features.T
    for sweep in itertools.count():
        for index, rows in enumerate(gaps.values()):
            block, others = features[:, rows], np.arange(len(features)) != index
            counted = block if frame.weights is None else block * frame.weights[rows]
            known = products - counted @ block.T
            # The constant is the last feature, so the last product counts the cases.
            block[index] = _draw(known, index, block[others], known[-1, -1], random)
            features[index, rows] = block[index]
            counted[index] = block[index] if frame.weights is None else block[index] * frame.weights[rows]
            products[index] = products[:, index] = known[index] + block @ counted[index]
        if sweep >= BURN_IN * (len(gaps) > 1):
            yield {
                name: np.where(frame.gaps[name], mean + deviation * values, frame.cases[name])
                for name, values, (mean, deviation) in zip(gaps, features, scales, strict=False)
            }


def _features(data: Dataset, with_gaps: list[str], logs_target: bool) -> tuple[Floats, Floats]:
    """The standardized variables with gaps, the other predictors, the target and a constant; and the first's scales."""
    frame = data.frame
    others = [each for each in frame.variables.values() if each.part != "gap" and each.name not in with_gaps]
    terms = sorted(map(main_effect, others), key=lambda term: term.width)
    # In a very large table, the categories with most levels do not fit in memory.
    has_room = np.cumsum([term.width for term in terms]) * frame.rows <= LIMITS.imputing_cells
    outcomes = data.response.summaries
    parts = [frame.cases[name][None] for name in with_gaps]
    parts += [term.encode(frame.cases) for term, fits in zip(terms, has_room, strict=True) if fits]
    parts += [] if frame.sampling_weights is None else [np.log(frame.sampling_weights)[None]]
    parts += [outcomes, *([np.log(outcomes + outcomes.mean() / 10)] if logs_target else []), np.ones((1, frame.rows))]
    features = np.vstack(parts)
    scales = np.array([(values.mean(), values.std() or 1.0) for values in features[:-1]])
    features[:-1] -= scales[:, :1]
    features[:-1] /= scales[:, 1:]
    return features, scales


def _draw(products: Floats, index: int, predictors: Floats, cases: float, random: np.random.Generator) -> Floats:
    """Draw a regression from its posterior, given the products in the rows with a value, and from it the gaps."""
    others = np.arange(len(products)) != index
    size, moments = len(products) - 1, products[others, index]
    # The ridge grows with the number of columns for each case.
    root = np.linalg.cholesky(products[others][:, others] + (1e-6 + 0.1 * size**2 / max(cases, 1)) * np.eye(size))
    whitened = solve_triangular(root, moments, lower=True, check_finite=False)
    spare = max(cases - size, 3)
    error = np.sqrt(max(products[index, index] - whitened @ whitened, 0) / random.chisquare(spare))
    slopes = solve_triangular(root.T, whitened + error * random.normal(size=size), check_finite=False)
    return np.asarray(slopes @ predictors + error * random.normal(size=predictors.shape[1]))


def pooled(first: Fit, later: list[Cases]) -> Fit:
    """Combine the fit to one imputation with those to the later ones, by Rubin's rules.

    Only the rows with gaps differ between them, so each later fit is one Newton step from the first.
    """
    frame, count = first.frame, len(later) + 1
    rows = np.flatnonzero(np.logical_or.reduce(list(frame.gaps.values())))
    incomplete = first.data.take(rows)

    def score(imputed: Cases) -> Floats:
        cases = {**incomplete.frame.cases, **{name: values[rows] for name, values in imputed.items()}}
        return first.score_of(cases, incomplete)

    scores = np.array([score(each) for each in ({}, *later)])
    shifts = (scores - scores[0]) @ first.whole_root @ first.inverse_root.T
    coefficients = first.coefficients + shifts.mean(axis=0).reshape(first.coefficients.shape)
    between = (shifts - shifts.mean(axis=0)).T * np.sqrt((1 + 1 / count) / (count - 1))
    # No more of the information is missing than the share of rows that have a gap.
    degrees = 1 / (1 / first.covariance.degrees_of_freedom + (len(rows) / frame.rows) ** 2 / (count - 1) / 2)
    covariance = replace(first.covariance.widened(between), degrees_of_freedom=degrees)
    return replace(
        first, coefficients=coefficients, estimates=coefficients @ first.matrix.to_raw.T, covariance=covariance
    )
