"""The fit that comparisons come from. It is the one that predicts, unless there are gaps or links within groups."""

from dataclasses import replace
from itertools import islice

import numpy as np

from ..numerics.arrays import weighted
from ..roles.within import GROUPS_PER_COLUMN
from .dataset import Dataset
from .dependence import dependence_of
from .fits import Fit
from .frame.frame import Frame
from .frame.variables import Variable
from .gaps.imputation import imputation_count, imputations, pooled
from .terms import Number, Spline, Term


def fit_for_inference(fit: Fit) -> Fit:
    """Impute the gaps with the target's help, and tell links within groups from those between them.

    A prediction can use neither: a new row has no target, and may belong to a new group.
    """
    frame = fit.frame
    means = _group_means(frame)
    if not frame.gaps and not means:
        return fit
    data = fit.data.with_frame(variables={**frame.variables, **means}, split=None)
    # A flag for gaps may depend on the target, and would then take up a part of it.
    terms = [term for term in fit.matrix.terms if frame.variables[term.variables[0]].part != "gap"]
    terms = sorted([*terms, *(_term_for(mean, fit) for mean in means.values())], key=lambda term: len(term.variables))
    draws = imputations(data, fit.family.link.name == "log" and not fit.response.logged) if frame.gaps else iter([{}])
    first, *later = islice(draws, imputation_count(data, fit.matrix.size) if frame.gaps else 1)
    completed = Dataset(data.frame.with_values(first), data.response)
    matrix = completed.matrix(terms, sampled_factor=not fit.family.is_least_squares)
    own = Fit.of(fit.family, completed, matrix)
    own = replace(own, covariance=dependence_of(frame).covariance(own, robust=True), is_searched=fit.is_searched)
    # Averages are over the rows as they were filled without the target, which stay within the values that occur.
    return replace(pooled(own, later) if later else own, data=data)


def _group_means(frame: Frame) -> dict[str, Variable]:
    """With its group's mean beside it, a variable's own term is its link within the groups (Mundlak 1978)."""
    groups = frame.clusters
    if groups is None or groups.column in frame.variables:
        return {}
    sizes, means = np.bincount(groups.codes, frame.weights), {}
    for variable in (frame.variables[name] for name in frame.within if name in frame.variables):
        values = (np.bincount(groups.codes, weighted(variable.values, frame.weights)) / sizes)[groups.codes]
        name = f"{variable.name} (mean)"
        means[name] = replace(variable, name=name, values=values, part="between", gaps=None)
    return means


def _term_for(mean: Variable, fit: Fit) -> Term:
    """A curve needs the same one in the groups' means, or it would still owe its shape to the gaps between groups."""
    own = next((term for term in fit.matrix.terms if term.variables == (mean.column,)), None)
    assert fit.frame.clusters
    if isinstance(own, Spline) and own.width * GROUPS_PER_COLUMN <= fit.frame.clusters.count:
        return replace(own, variable=mean.name, knots=own.knots.copy())
    return Number(mean.name)
