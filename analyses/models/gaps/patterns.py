"""Gaps that imputation must leave alone: those that mean "does not apply", and those that it would get wrong."""

from collections.abc import Sequence

import numpy as np

from kaiki import SMALLEST_GROUP, count_people

from ...numerics.arrays import Floats, Mask, weighted
from ...numerics.columns import MISSING_LEVEL
from ..dataset import Dataset
from ..frame.frame import Frame
from ..frame.variables import RARE_BELOW, Variable
from ..terms import Term

# The share of a follow-up's gaps that its gate accounts for.
MIN_GATED = 0.9
# Rows with a gap are fitted worse if their deviance is this many times the rest's, and by so many standard errors.
WORSE, WORSE_ERRORS, MIN_GAPS = 1.2, 3, 20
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
    """The gate of each variable that only one of its two answers has, as only borrowers have a balance."""
    missing = missing_rows(frame)
    plain = (each for each in frame.variables.values() if missing and each.part is None and each.name not in missing)
    gates = [each for each in plain if len(each.levels) == 2 or each.is_switch]
    return {name: gate.name for name, gaps in missing.items() for gate in gates if _is_gated(gaps, gate)}


def _is_gated(gaps: Mask, gate: Variable) -> bool:
    answers = gate.values[gaps] > 0
    is_unasked = (gate.values > 0) == (2 * answers.sum() > len(answers))
    return bool(gaps[is_unasked].all() and is_unasked.sum() >= max(MIN_GATED * len(answers), RARE_BELOW))


def dependable_rows(data: Dataset, terms: Sequence[Term], deviances: Floats) -> Mask | None:
    """The rows that have each curved number and each category which the fit plainly misses. None stands for all.

    Linear imputation flattens a curve, and a level for the gaps holds nothing alike. Either way, other columns would
    be given a part of the link.
    """
    frame = data.frame
    if frame.weights is not None:
        return None
    bent = {name for term in terms if term.is_curve or len(term.variables) > 1 for name in term.variables}
    rows, gated, losses = np.ones(frame.rows, dtype=bool), follow_ups(frame), weighted(deviances, frame.prior_weights)
    for name, gaps in sorted(missing_rows(frame).items()):
        is_beyond_imputation = (name in bent or frame.variables[name].levels) and name not in gated
        if is_beyond_imputation and _are_fitted_worse(losses, gaps) and _leaves_enough(data, rows & ~gaps):
            rows &= ~gaps
    return None if rows.all() else rows


def _are_fitted_worse(losses: Floats, gaps: Mask) -> bool:
    own, rest = losses[gaps], losses[~gaps]
    if min(len(own), len(rest)) < MIN_GAPS:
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
