"""The fit that comparisons come from. It is the one that predicts, unless there are gaps or links within groups."""

from dataclasses import replace
from itertools import islice

import numpy as np

from ..numerics.arrays import weighted
from ..numerics.parallel import side_by_side
from ..roles.within import GROUPS_PER_COLUMN
from .dataset import Dataset
from .dependence import dependence_of
from .fits import Fit
from .frame.frame import Frame
from .frame.variables import Variable
from .gaps.imputation import imputation_count, imputations, pooled
from .gaps.patterns import dependable_rows, follow_ups
from .terms import Number, Spline, Term


def fit_for_inference(fit: Fit) -> Fit:
    """Impute the gaps with the target's help, and tell links within groups from those between them.

    A prediction can use neither: a new row has no target, and may belong to a new group.
    """
    known = _with_dependable_rows(fit)
    means = _group_means(known.frame)
    if known is fit.data and not known.frame.gaps and not means:
        return fit
    data, imputable = _with_follow_ups_at_their_means(known.with_frame(variables={**known.frame.variables, **means}))
    frame = imputable.frame
    # A flag for gaps may depend on the target, and would then take up a part of it.
    terms = [term for term in fit.matrix.terms if frame.variables[term.variables[0]].part != "gap"]
    terms = sorted([*terms, *(_term_for(mean, fit) for mean in means.values())], key=lambda term: len(term.variables))
    logs_target = fit.family.link.name == "log" and not fit.response.logged
    draws = imputations(imputable, logs_target) if frame.gaps else iter([{}])
    completed = Dataset(frame.with_values(next(draws)), data.response)

    def fit_to_first() -> Fit:
        matrix = completed.matrix(terms, sampled_factor=not fit.family.is_least_squares)
        own = Fit.of(fit.family, completed, matrix, fit.linear_predictor if known is fit.data else None)
        return replace(own, covariance=dependence_of(frame).covariance(own, robust=True), is_searched=fit.is_searched)

    more = imputation_count(imputable, fit.matrix.size) - 1 if frame.gaps else 0
    own, later = side_by_side(fit_to_first, lambda: list(islice(draws, more)), fit.matrix.cells)
    # Averages are over the rows as they were filled without the target, which stay within the values that occur.
    return replace(pooled(own, later) if later else own, data=data)


def _with_dependable_rows(fit: Fit) -> Dataset:
    frame, rows = fit.frame, dependable_rows(fit)
    if rows is None:
        return fit.data
    data = fit.data.take(rows if frame.order is None else frame.order[rows[frame.order]])
    whole = {
        name: replace(data.frame.variables[name], gaps=None) for name, gaps in data.frame.gaps.items() if not gaps.any()
    }
    return data.with_frame(variables={**data.frame.variables, **whole})


def _with_follow_ups_at_their_means(data: Dataset) -> tuple[Dataset, Dataset]:
    """The gate's term then compares those who were not asked with the usual one who was.

    The second dataset no longer counts those rows as gaps, so that nothing is imputed for them.
    """
    variables = data.frame.variables
    gated = [variables[name] for name in follow_ups(data.frame) if name in data.frame.gaps]
    filled = {each.name: np.where(data.frame.gaps[each.name], each.observed.mean(), each.values) for each in gated}
    data = Dataset(replace(data.frame.with_values(filled), split=None), data.response)
    settled = {name: replace(data.frame.variables[name], gaps=None) for name in filled}
    return data, data.with_frame(variables={**data.frame.variables, **settled})


def _group_means(frame: Frame) -> dict[str, Variable]:
    """With its group's mean beside it, a variable's own term is its link within the groups (Mundlak 1978)."""
    groups = frame.clusters
    if groups is None or groups.column in frame.variables:
        return {}
    sizes, means = np.bincount(groups.codes, frame.weights), {}
    for variable in (frame.variables[name] for name in frame.within if name in frame.variables):
        values = (np.bincount(groups.codes, weighted(variable.values, frame.weights)) / sizes)[groups.codes]
        name = f"{variable.name} (mean)"
        means[name] = replace(variable, name=name, values=values, levels=(), reference=None, part="between", gaps=None)
    return means


def _term_for(mean: Variable, fit: Fit) -> Term:
    """A curve needs the same one in the groups' means, or it would still owe its shape to the gaps between groups."""
    own = next((term for term in fit.matrix.terms if term.variables == (mean.column,)), None)
    assert fit.frame.clusters
    if isinstance(own, Spline) and own.width * GROUPS_PER_COLUMN <= fit.frame.clusters.count:
        return replace(own, variable=mean.name, knots=own.knots.copy())
    return Number(mean.name)
