"""Each comparison with its column as the only predictor, and those that the other columns overturn."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import Struct

from ...numerics.columns import MISSING_LEVEL, POOLED_LEVEL
from ...numerics.limits import LIMITS
from ...numerics.parallel import in_parallel
from ..checks.collinearity import VIF_LIMIT, variance_inflation
from ..dataset import Dataset
from ..dependence import dependence_of
from ..families import Family
from ..findings import Finding
from ..fits import Fit, Predictor
from ..fits.averages import COLUMNS_TOUCHED, Averager
from ..frame.variables import Variable
from ..terms import Spline, Term, main_effect
from .association import Association
from .comparison import Comparer, Comparison

CLEAR_P_VALUE = 0.005
# A comparison has vanished when it is unclear and under the first share of its unadjusted size, or under the second.
VANISHED, ALL_BUT_GONE = 0.35, 0.1
MAX_REVERSALS, MAX_SUSPECTS, MAX_TESTED = 3, 12, 6
# A column explains a reversal if adding it alone covers this share of the way.
EXPLAINS = 0.5
ALL_BUT_EXACT = 0.995


class Reversal(Struct, frozen=True):
    """A plain comparison that the other columns overturn, and the column that does most of that."""

    comparison: Comparison
    changes_sign: bool
    explained_by: str | None

    @property
    def finding(self) -> Finding:
        comparison = self.comparison
        details = {name: getattr(comparison, name) for name in ("level", "reference", "step", "estimate", "unadjusted")}
        details |= {"changes_sign": self.changes_sign, "explained_by": self.explained_by}
        return Finding("reversal", [comparison.column], details)


def with_unadjusted(fit: Fit, associations: list[Association]) -> list[Association]:
    """Give each comparison the value that it has with its column as the only predictor."""
    sample = plain_sample(fit)

    def filled(association: Association) -> Association:
        variable = fit.frame.variables[association.variable]
        comparisons = [association.lead, *association.comparisons]
        if variable.levels or (variable.is_two_valued and not variable.logged and variable.origin is None):
            values = _differences_of_means(fit.data, variable, comparisons)
        else:
            values = _steps_alone(fit, _observed(sample, variable.name), variable, comparisons)
        lead, *rest = (replace(each, unadjusted=value) for each, value in zip(comparisons, values, strict=True))
        return replace(association, lead=lead, comparisons=tuple(rest))

    return in_parallel(filled, associations, sample.frame.rows * COLUMNS_TOUCHED)


def plain_sample(fit: Fit) -> Dataset:
    """The rows that plain comparisons are made on."""
    return fit.data.sample(LIMITS.averaged_rows).with_frame(intercept=True, split=None, sets=())


def _observed(data: Dataset, name: str) -> Dataset:
    gaps = data.frame.variables[name].gaps
    return data if gaps is None else data.take(~gaps)


def main_term(fit: Fit, name: str) -> Term:
    """The variable's own term, which may be a curve."""
    return next(term for term in fit.matrix.terms if term.variables == (name,))


def _differences_of_means(data: Dataset, variable: Variable, comparisons: Sequence[Comparison]) -> list[float | None]:
    """With a term for each level and no other, every family predicts each level's own mean."""
    codes = variable.values if variable.levels else (variable.values == variable.bounds[1]).astype(np.intp)
    means = data.response.means_by(codes, data.frame.fit_weights)
    differences: list[float | None] = []
    for each in comparisons:
        before, after = (int(end[variable.name]) for end in each.ends(variable)) if variable.levels else (0, 1)
        differences.append(float(means[each.outcome, after] - means[each.outcome, before]))
    return differences


def _steps_alone(fit: Fit, data: Dataset, variable: Variable, comparisons: Sequence[Comparison]) -> list[float | None]:
    """None where most rows lie on stretches of a curve that run against its course, so that no step sums it up."""
    term = main_term(fit, variable.name)
    values = _refitted(fit, data, [term], comparisons)
    if not term.is_curve:
        return values
    straight = _refitted(fit, data, [main_effect(variable)], comparisons)
    return [value if (value or 0) * (line or 0) > 0 else None for value, line in zip(values, straight, strict=True)]


def _refitted(fit: Fit, data: Dataset, terms: list[Term], comparisons: Sequence[Comparison]) -> list[float | None]:
    """The estimates of comparisons that differ in their outcome alone, under a model with only these terms."""
    variable = data.frame.variables[comparisons[0].variable]
    if data.frame.rows <= 1 + sum(term.width for term in terms) or variable.is_constant:
        return [None] * len(comparisons)
    averager = Averager(Predictor.learn(fit.family, data, terms)).for_steps
    before, after = (averager.means_at(end) for end in comparisons[0].ends(averager.frame.variables[variable.name]))
    return [float(after[each.outcome] - before[each.outcome]) for each in comparisons]


def reversals_of(comparer: Comparer, associations: list[Association]) -> list[Reversal]:
    """Find the clear plain comparisons that change sign, or else vanish, once the other columns are held fixed."""
    fit = comparer.fit
    # Beside columns that all but give the target, no other has anything left to explain.
    is_given = fit.is_exact or (fit.family.has_dispersion and fit.explained >= ALL_BUT_EXACT)
    if len(fit.matrix.main_spans) < 2 or is_given or fit.is_penalized:
        return []
    suspects, inflation = [], variance_inflation(fit.matrix)
    for association in associations:
        variable, members = fit.frame.variables[association.variable], comparer.support.members(association.variable)
        # A set is told by its leader, and a link within groups beside the one between them.
        is_told_elsewhere = members[0] != variable.name or variable.column in fit.frame.within
        is_unstable = len(members) == 1 and inflation.get(variable.name, 1) >= VIF_LIMIT
        # No step sums up a curve that turns, and one level among several that hold up is no reversal of the column.
        is_mixed = association.shape in ("turns", "waves", "partly") or (
            len(variable.levels) > 2 and association.stands_out
        )
        # A step is averaged where most rows lie, which can be a dip in a curve that rises.
        is_mixed |= any(leg.estimate * association.lead.estimate < 0 for leg in association.legs if association.shape)
        if not (association.rare or is_told_elsewhere or is_unstable or is_mixed):
            named = [each for each in association.comparisons if each.level not in (MISSING_LEVEL, POOLED_LEVEL)]
            largest = max(named, key=lambda each: _unadjusted_size(variable, each), default=None)
            if largest and _is_overturned(largest) and (_changes_sign(largest) or not _is_crowded(fit, variable)):
                suspects.append((_changes_sign(largest), _unadjusted_size(variable, largest), largest))
    suspects.sort(key=lambda suspect: suspect[:2], reverse=True)
    sample = plain_sample(fit)
    reversals: list[Reversal] = []
    for changes_sign, _, comparison in suspects[:MAX_TESTED]:
        if len(reversals) < MAX_REVERSALS and plain_comparison(fit, comparison)[1] < CLEAR_P_VALUE:
            members = comparer.support.members(comparison.variable)
            others = [each for each in associations if each.variable not in members and each.lead.part != "between"]
            reversals.append(Reversal(comparison, changes_sign, _explanation(fit, sample, comparison, others)))
    return reversals


def _is_crowded(fit: Fit, variable: Variable) -> bool:
    """Whether a line was fitted to a number with a long tail. It says little of most rows, which lie near one end."""
    spline = Spline.learn(variable) if variable.can_bend and not main_term(fit, variable.name).is_curve else None
    return bool(spline and spline.compression)


def _unadjusted_size(variable: Variable, comparison: Comparison) -> float:
    """Comparable between columns: the spread of predictions that it would give."""
    size = abs(comparison.unadjusted or 0)
    if variable.levels:
        share = variable.counts[variable.levels.index(str(comparison.level))] / variable.counts.sum()
        return size * float(np.sqrt(share * (1 - share)))
    return size * variable.deviation / (comparison.step or 1)


def _changes_sign(comparison: Comparison) -> bool:
    is_clear = comparison.p_value is not None and comparison.p_value < CLEAR_P_VALUE
    return is_clear and comparison.estimate * (comparison.unadjusted or 0) < 0


def _is_overturned(comparison: Comparison) -> bool:
    plain = comparison.unadjusted
    if not plain or not comparison.has_interval or comparison.ci_low <= plain <= comparison.ci_high:
        return False
    if _changes_sign(comparison):
        return True
    is_small = max(-comparison.ci_low, comparison.ci_high) < abs(plain)
    return is_small and abs(comparison.estimate / plain) < (VANISHED if comparison.spans_zero else ALL_BUT_GONE)


def plain_comparer(family: Family, sample: Dataset, name: str, term: Term | None = None) -> Comparer:
    """With this variable as the only predictor: as a straight line, unless its `term` is given."""
    data = _observed(sample, name)
    alone = Fit.of(family, data, data.matrix([term or main_effect(data.frame.variables[name])]))
    covariance = dependence_of(data.frame).covariance(alone, robust=True)
    return Comparer(replace(alone, covariance=covariance, is_searched=True))


def plain_comparison(fit: Fit, comparison: Comparison) -> tuple[Comparison, float]:
    """Repeat the comparison with its column as the only predictor. It comes with the p-value that a claim needs."""
    comparer = plain_comparer(fit.family, plain_sample(fit), comparison.variable)
    plain = comparer.repeat(comparison)
    return plain, comparer.p_value(plain)


def _explanation(fit: Fit, sample: Dataset, comparison: Comparison, ranked: list[Association]) -> str | None:
    """The column that, added alone, takes the comparison furthest towards its adjusted value."""
    assert comparison.unadjusted is not None
    others = sorted(ranked, key=lambda each: -each.importance)
    data, own, progress = sample.sample(LIMITS.suspect_rows), main_term(fit, comparison.variable), {}
    for other in others[:MAX_SUSPECTS]:
        (estimate,) = _refitted(fit, data, [own, main_term(fit, other.variable)], [comparison])
        if estimate is not None:
            progress[other.column] = (estimate - comparison.unadjusted) / (comparison.estimate - comparison.unadjusted)
    best = max(progress, key=lambda column: progress[column], default=None)
    return best if best and progress[best] >= EXPLAINS else None
