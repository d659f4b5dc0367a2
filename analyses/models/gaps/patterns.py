"""Gaps that imputation must leave alone: those that mean "does not apply", and those that it would get wrong."""

from functools import cache

import numpy as np

from kaiki import SMALLEST_GROUP, count_people

from ...numerics.arrays import Floats, Integers, Mask, weighted
from ...numerics.columns import MISSING_LEVEL
from ..dataset import Dataset
from ..fits import Fit
from ..frame.frame import Frame
from ..frame.variables import RARE_BELOW, Variable

# The shares of a follow-up's gaps that its gate accounts for, and of an unasked answer's rows that are gaps.
MIN_GATED, ALL_BUT_ALL, MAX_ANSWERS = 0.8, 0.95, 6
MIN_GAPS, MIN_GAP_SHARE = 20, 0.02
# On the scale of a log odds or a log hazard, the standard deviation of a part that matters.
LARGE_PART = 0.5
# Rows with a gap are fitted worse if their deviance is this many times the rest's, and by so many standard errors.
WORSE, WORSE_ERRORS = 1.2, 3
# The shares that must be left: of all rows, and of each level's.
MIN_LEFT, MIN_LEFT_OF_LEVEL = 0.5, 0.25


def missing_rows(frame: Frame) -> dict[str, Mask]:
    """For each number or category with gaps, the rows that lack it."""
    gaps = frame.gaps
    for name, variable in frame.variables.items():
        if MISSING_LEVEL in variable.levels and variable.part is None:
            gaps[name] = variable.values == variable.levels.index(MISSING_LEVEL)
    return gaps


def follow_ups(frame: Frame) -> dict[str, str]:
    """The gate of each variable that only some of its answers have, as only borrowers have a balance.

    A number's gate has two answers. Among more levels, such as years, one may just have failed to record it.
    """
    missing, found = missing_rows(frame), {}
    answers = {each: _answers(each) for each in frame.variables.values() if missing and each.part is None}
    sizes = cache(lambda gate: np.bincount(gate.values.astype(np.intp)))
    for name, gaps in missing.items():
        most = MAX_ANSWERS if frame.variables[name].levels else 2
        own = (each for each, count in answers.items() if each.name != name and 0 < count <= most)
        rows = np.flatnonzero(gaps)
        if len(rows) >= RARE_BELOW and (
            gate := next((each for each in own if _is_gated(rows, each, sizes(each))), None)
        ):
            found[name] = gate.name
    return found


def _answers(variable: Variable) -> int:
    return len(set(variable.levels) - {MISSING_LEVEL}) or 2 * (variable.gaps is None and variable.is_switch)


def _is_gated(gaps: Integers, gate: Variable, sizes: Integers) -> bool:
    """Whether some of its answers all but never have the column, and the rows of the others mostly do."""
    lacking = np.bincount(gate.values[gaps].astype(np.intp), minlength=len(sizes))
    is_answer = np.array([level != MISSING_LEVEL for level in gate.levels] or [True, True])[: len(sizes)]
    is_unasked = is_answer & (lacking >= ALL_BUT_ALL * sizes)
    return bool(lacking[is_unasked].sum() >= max(MIN_GATED * lacking[is_answer].sum(), RARE_BELOW))


def dependable_rows(fit: Fit) -> Mask | None:
    """The rows that have each curved number, and each category that matters. None stands for all.

    Linear imputation flattens a curve, and a level for the gaps holds nothing alike. Either way, other columns would
    be given a part of the link.
    """
    frame = fit.frame
    if frame.weights is not None or not fit.is_searched:
        return None
    rows, gated = np.ones(frame.rows, dtype=bool), follow_ups(frame)
    for name, gaps in sorted(missing_rows(frame).items()):
        is_many = gaps.sum() >= max(MIN_GAPS, MIN_GAP_SHARE * frame.rows) and name not in gated
        if is_many and _would_distort(fit, name, gaps) and _leaves_enough(fit.data, rows & ~gaps):
            rows &= ~gaps
    return None if rows.all() else rows


def _would_distort(fit: Fit, name: str, gaps: Mask) -> bool:
    terms = [
        (term, span) for term, span in zip(fit.matrix.terms, fit.matrix.spans, strict=True) if name in term.variables
    ]
    if not (fit.frame.variables[name].levels or any(term.is_curve or len(term.variables) > 1 for term, _ in terms)):
        return False
    if fit.family.has_dispersion:
        losses = fit.family.deviances(fit.data.y, fit.linear_predictor)
        return _are_fitted_worse(weighted(losses, fit.frame.prior_weights), gaps)
    # One event says little of its row's fit, so the size of the column's own part decides.
    own = np.zeros_like(fit.coefficients)
    for _, span in terms:
        own[:, span] = fit.coefficients[:, span]
    return bool(fit.matrix.matvec(own)[:, ~gaps].std(axis=1).max() > LARGE_PART)


def _are_fitted_worse(losses: Floats, gaps: Mask) -> bool:
    own, rest = losses[gaps], losses[~gaps]
    if len(rest) < MIN_GAPS:
        return False
    error = np.sqrt(own.var() / len(own) + rest.var() / len(rest))
    return bool(own.mean() > WORSE * rest.mean() and own.mean() - rest.mean() > WORSE_ERRORS * error)


def _leaves_enough(data: Dataset, rows: Mask) -> bool:
    """A year, a site or a class must not drop out of the findings with its rows, nor shrink to a few people."""
    frame, missing = data.frame, missing_rows(data.frame)
    coded = (each for each in frame.variables.values() if each.part is None and (each.levels or each.is_switch))
    codings = [np.where(missing.get(each.name, False), 0, each.values + 1).astype(np.intp) for each in coded]
    for codes in [*codings, data.response.codes + 1] if data.response.classes else codings:
        # Code 0 holds the gaps.
        before, left = (count_people(codes * kept, codes.max() + 1, frame.persons)[1:] for kept in (1, rows))
        if (left < np.maximum(MIN_LEFT_OF_LEVEL * before, SMALLEST_GROUP))[before >= SMALLEST_GROUP].any():
            return False
    return bool(rows.mean() >= MIN_LEFT)
