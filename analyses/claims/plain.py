"""Each column's link with the others ignored, for a page on which none is clear with the others held alike."""

from dataclasses import replace

import numpy as np

from ..models.checks.autocorrelation import timelines
from ..models.checks.row_order import order_of_rows
from ..models.comparisons.associations import associations_of
from ..models.comparisons.unadjusted import plain_comparer, plain_sample
from ..models.dataset import Dataset
from ..models.dependence import dependence_of
from ..models.fits import Fit
from ..models.model import Model
from ..models.overall_test import ALPHA, overall_f_test, passes_overall_test
from ..numerics.limits import LIMITS
from .claim import Claim
from .fences import FAR_OUT, beyond_quartiles, few_beyond
from .persistence import with_test_of_changes


def bulk_of(fit: Fit) -> Dataset:
    """All rows but a few with a far-out number. One giant row would carry every line, and leave none of them sure.

    Each column is judged alone, so the choice makes no link between unrelated ones.
    """
    data = plain_sample(fit)
    numbers = [each.values for each in data.frame.variables.values() if each.can_bend]
    rows = few_beyond(beyond_quartiles([*numbers, 1.0 * data.y]), FAR_OUT)
    if not len(rows) or not fit.family.has_dispersion:
        return data
    bulk = data.take(np.delete(np.arange(data.frame.rows), rows))
    return bulk if np.ptp(bulk.y) and bulk.frame.rows > fit.matrix.size else data


def is_linked_as_a_whole(model: Model, bulk: Dataset) -> bool:
    """Whether the model passes its overall test on those rows, so that "no link" would be false."""
    fit = model.comparer.fit
    if _left_out(fit, bulk):
        own = Fit.of(fit.family, bulk, bulk.matrix(fit.matrix.terms))
        covariance = dependence_of(bulk.frame).covariance(own, robust=fit.covariance.kind != "classical")
        if own.matrix.slopes and (test := overall_f_test(replace(own, covariance=covariance))):
            return test[1] < ALPHA
    return passes_overall_test(model.fit, model.held_out)


def _left_out(fit: Fit, bulk: Dataset) -> int:
    return min(fit.frame.size, LIMITS.averaged_rows) - bulk.frame.rows


def as_plain(claim: Claim, fit: Fit, bulk: Dataset, *, is_serial: bool) -> Claim:
    """The same claim with the other columns ignored, or the claim as it is if that cannot be made."""
    if claim.kind != "link" or claim.columns[0] in fit.frame.within:
        return claim
    variable = bulk.frame.variables[claim.association.variable]
    if variable.is_constant:
        return claim
    comparer = plain_comparer(fit.family, bulk, variable.name)
    found = associations_of(comparer, {}, {}) if comparer.fit.converged else []
    if not found or found[0].rare:
        return claim
    comparison = found[0].legs[0] if found[0].legs else found[0].lead
    plain = replace(
        claim,
        kind="plain",
        estimate=comparison.estimate,
        ci_low=comparison.ci_low,
        ci_high=comparison.ci_high,
        p_value=found[0].p_value,
        doubt=None,
        importance=found[0].importance,
        comparison=comparison,
        source=found[0],
        is_swayed=False,
        rows_left_out=_left_out(fit, bulk),
    )
    if not is_serial or variable.is_trend:
        return plain
    # In a series, whatever drifts goes with everything else that does.
    timeline = next(iter(timelines(comparer.fit)), None) or order_of_rows(comparer.fit)
    return with_test_of_changes(plain, comparer.fit, timeline) if timeline else claim
