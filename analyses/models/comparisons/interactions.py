"""An interaction, told as the difference that one variable makes at several values of the other."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from kaiki import internal

from ...numerics.arrays import Floats
from ...numerics.columns import MISSING_LEVEL, POOLED_LEVEL
from ...numerics.intervals import Estimate
from ...numerics.limits import LIMITS
from ..fits import Fit
from ..frame.variables import RARE_BELOW, Variable
from .association import ALPHA, Association
from .comparison import Comparer, Comparison
from .importance import interaction_importance
from .nearby import NEAR_ROWS, rows_near
from .steps import grid_for, quantiles
from .unadjusted import CLEAR_P_VALUE

MAX_GROUPS = 3
FEW_VALUES = 4
# An interaction has its whole importance if its subgroups differ by this share of the larger one.
FULL_CONTRAST = 0.6
LEVELS_TRIED, VALUES_TRIED = 4, 24
# The rows that count as having a number's value are this share of all.
NEAR_SHARE = 0.1
SURE, PAIRS_TRIED = 1e-4, 100


@dataclass(frozen=True)
class Subgroup:
    """The comparison where the moderator has one level or value."""

    at: str | float
    comparison: Comparison
    value: float = internal()


@dataclass(frozen=True)
class Interaction:
    """How much a comparison differs between subgroups."""

    column: str
    moderator: str
    importance: float
    subgroups: list[Subgroup]
    variables: tuple[str, str] = internal()
    extremes: tuple[Subgroup, Subgroup] = internal()
    """The two that differ most, in the moderator's order."""
    difference: Estimate = internal()
    """The difference in differences: the second's comparison less the first's."""
    p_value: float = internal()
    is_sure_in_ratios: bool = internal()
    """Whether a log link's ratios surely differ, as they can where the differences do not."""


def interactions_of(comparer: Comparer, associations: list[Association]) -> list[Interaction]:
    """One for each two sets that have a product, the most important first."""
    averager, leads = comparer.averager, {each.variable: each for each in associations}
    bent: dict[tuple[str, ...], set[str]] = {}
    widths: dict[tuple[str, ...], int] = {}
    for term in averager.matrix.terms:
        pair = tuple(sorted(term.variables))
        if len(pair) == 2 and set(pair) <= leads.keys() and pair[1] not in comparer.support.members(pair[0]):
            bent.setdefault(pair, set()).update(
                each.variables[0] for each in term.factors if each.is_curve and each.width > 2
            )
            widths[pair] = widths.get(pair, 0) + term.width

    def interaction_of(pair: tuple[str, ...]) -> Interaction | None:
        variables, curves = [averager.frame.variables[name] for name in pair], bent[pair]
        if any(each.is_constant or _stands_for_another(leads[each.name], pair) for each in variables):
            return None
        focal, moderator = sorted(variables, key=lambda each: _suits_as_moderator(each, leads[each.name]))
        if leads[focal.name].turns:
            return None
        subgroups = _subgroups(comparer, focal, moderator, leads[focal.name], moderator.name in curves)
        if len(subgroups) < 2:
            return None
        ordered = sorted(subgroups, key=lambda each: each.comparison.estimate)
        first, second = sorted([ordered[0], ordered[-1]], key=lambda each: each.value)
        one, other = first.comparison, second.comparison
        is_trend = all(each.is_trend or each.is_season for each in variables)
        difference = comparer.estimate(other.estimate - one.estimate, other.gradient - one.gradient, is_trend=is_trend)
        contrasts, levels = other.contrast - one.contrast, len(moderator.levels)
        p_value = comparer.evidence.p_value(contrasts, widths[pair], is_trend=is_trend)
        if levels > 2 and widths[pair] == levels - 1:
            # With one slope for each level, only a pair of them was picked, and Bonferroni's bound holds as well.
            p_value = min(p_value, comparer.evidence.p_value(contrasts, is_trend=is_trend) * math.comb(levels, 2))
        if p_value > SURE and (scheffe := _scheffe(difference, widths[pair])) < p_value:
            p_value = min(p_value, max(scheffe, _likelihood_ratio_p_value(comparer.fit, pair)))
        is_sure = p_value < CLEAR_P_VALUE and comparer.fit.family.link.name == "log"
        p_value = p_value if difference.low > 0 or difference.high < 0 else max(p_value, ALPHA)
        # Under a link, a large product can leave the differences that the page quotes nearly equal.
        contrast = abs(difference.value) / (max(abs(one.estimate), abs(other.estimate)) or 1)
        importance = interaction_importance(averager, *pair) * min(contrast / FULL_CONTRAST, 1.0)
        names = focal.name, moderator.name
        return Interaction(
            focal.column, moderator.column, importance, subgroups, names, (first, second), difference, p_value, is_sure
        )

    by_sets: dict[frozenset[str], Interaction] = {}
    for each in sorted(filter(None, averager.for_each(interaction_of, list(bent))), key=lambda each: -each.importance):
        by_sets.setdefault(frozenset(comparer.support.members(name)[0] for name in each.variables), each)
    return list(by_sets.values())


def _scheffe(difference: Estimate, width: int) -> float:
    return float(chdtrc(width, (difference.value / difference.error) ** 2)) if difference.error > 0 else 1.0


def _likelihood_ratio_p_value(fit: Fit, pair: tuple[str, ...]) -> float:
    """For independent classes, allowing for the pairs that the search tried.

    Where nearly all of a subgroup are of one class, the log odds grow more slowly than their error, and Wald's test
    fails just where the evidence is strongest (Hauck and Donner 1977). A penalty on the larger model only makes this
    test more cautious.
    """
    is_plain = fit.covariance.kind == "classical" and not fit.family.has_dispersion
    if not (is_plain and fit.response.classes and fit.log_likelihood and fit.frame.rows <= LIMITS.screened_rows):
        return 1.0
    others = [term for term in fit.matrix.terms if tuple(sorted(term.variables)) != pair]
    without = Fit.of(fit.family, fit.data, fit.data.matrix(others))
    degrees = fit.parameters.size - without.parameters.size
    if without.is_penalized or not (without.converged and without.log_likelihood and degrees > 0):
        return 1.0
    return PAIRS_TRIED * float(chdtrc(degrees, max(2 * (fit.log_likelihood - without.log_likelihood), 0)))


def _stands_for_another(association: Association, pair: tuple[str, ...]) -> bool:
    """Whether none of its comparisons can be told from a third variable, so that its interactions cannot either."""
    return all(each.entangled_with not in (None, *pair) for each in association.comparisons)


def _suits_as_moderator(variable: Variable, association: Association) -> tuple[int, float]:
    """No one step sums up a curve that turns, so such a curve moderates. Otherwise groups do, the more the better."""
    if association.turns:
        return 2, 0
    count = len(variable.levels) or len(np.unique(variable.values))
    return (1, count) if variable.levels or count <= FEW_VALUES else (0, -association.importance)


def _subgroups(
    comparer: Comparer, focal: Variable, moderator: Variable, association: Association, bends: bool
) -> list[Subgroup]:
    """Of the focal variable's comparisons, the one that differs most, at the values where it does."""
    options = [association.lead]
    if focal.levels:
        options += [each for each in association.comparisons if each.outcome == association.lead.outcome]
        large = {(each.reference, each.level): each for each in options if _is_large(focal, each)}
        options = list(large.values())[:LEVELS_TRIED] or options[:1]
    values = _moderator_values(moderator, bends)
    tried = [[each for x in values if (each := _subgroup(comparer, option, moderator, x))] for option in options]
    best = max(tried, key=lambda subgroups: np.ptp([each.comparison.estimate for each in subgroups] or [0]))
    if len(best) <= MAX_GROUPS:
        return best
    # Those that are surely highest and surely lowest, and not the wildest.
    highest, lowest = (
        max(best, key=lambda each: each.comparison.ci_low),
        min(best, key=lambda each: each.comparison.ci_high),
    )
    return [each for each in best if each is highest or each is lowest]


def _subgroup(comparer: Comparer, comparison: Comparison, moderator: Variable, value: float) -> Subgroup | None:
    """None unless both ends of the comparison occur at this value. It is over the rows that could have the value."""
    focal, near = comparer.averager.frame.variables[comparison.variable], rows_near(moderator, value, NEAR_SHARE)
    held: tuple[str, ...] = ()
    if not focal.can_bend:
        held = (focal.name,)
        if min(np.count_nonzero(focal.values[near] == end[focal.name]) for end in comparison.ends(focal)) < RARE_BELOW:
            return None
    elif np.count_nonzero(focal.values[near] != np.median(focal.values[near])) < RARE_BELOW:
        return None
    rows = comparer.support.plausible(moderator.name, near, held=held)
    repeated = comparer.repeat(
        comparison, {moderator.name: value}, near if rows is not None and not rows.any() else rows
    )
    at = moderator.levels[int(value)] if moderator.levels else float(f"{moderator.in_units(value):.12g}")
    return Subgroup(at, repeated, float(value)) if repeated.has_interval else None


def _is_large(variable: Variable, comparison: Comparison) -> bool:
    counts = [variable.counts[variable.levels.index(str(level))] for level in (comparison.level, comparison.reference)]
    return bool(min(counts) >= NEAR_ROWS) and comparison.level not in (MISSING_LEVEL, POOLED_LEVEL)


def _moderator_values(moderator: Variable, bends: bool) -> Floats:
    if moderator.levels:
        named = [code for code, level in enumerate(moderator.levels) if level not in (MISSING_LEVEL, POOLED_LEVEL)]
        enough = max(
            RARE_BELOW, min(NEAR_ROWS, np.sort(moderator.counts[named])[-min(2, len(named)) :].min(initial=NEAR_ROWS))
        )
        commonest = sorted(
            (code for code in named if moderator.counts[code] >= enough), key=lambda code: -moderator.counts[code]
        )
        return np.sort(commonest[:VALUES_TRIED]).astype(np.float64)
    if moderator.is_two_valued:
        return np.array(moderator.bounds)
    distinct = np.unique_counts(moderator.observed)
    if len(distinct.values) <= FEW_VALUES:
        return np.asarray(distinct.values[distinct.counts >= RARE_BELOW])
    ends, grid = np.unique(quantiles(moderator, [0.15, 0.85])), grid_for(moderator)
    if len(ends) < 2:
        return grid[[0, -1]]
    if not bends:
        return ends
    low, high = quantiles(moderator, [0.05, 0.95])
    inner = grid[(grid >= low) & (grid <= high)]
    return np.asarray(inner[:: -(-len(inner) // VALUES_TRIED) or 1])
