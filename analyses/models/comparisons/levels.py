"""The comparisons between a category's levels."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from kaiki import count_people

from ...numerics.arrays import Integers, Mask
from ...numerics.columns import MISSING_LEVEL, POOLED_LEVEL
from ..frame.frame import Frame
from ..frame.variables import POOLED_SHARE, RARE_BELOW, Variable
from ..matrix.model_matrix import ModelMatrix
from .association import ALPHA, Association
from .comparison import Comparer, Comparison
from .steps import step_for

# With this much evidence, a comparison with the reference speaks for the category whatever other pairs show.
CONVINCING = 0.001
# An experiment often has only three or four plots in every level.
MIN_REPLICATES = 3


def of_levels(comparer: Comparer, variable: Variable, ties: list[list[tuple[str, str]]]) -> Association | None:
    """Compare each level with the reference, and test whether any two differ. `ties` are those of `tied_levels`."""
    levels, counts, members = variable.levels, variable.counts, comparer.support.taken_along(variable.name)
    is_tiny = (counts < RARE_BELOW) & (counts < POOLED_SHARE * counts.sum())
    is_tiny &= (counts < MIN_REPLICATES) | (counts.max() >= RARE_BELOW)
    reference = levels.index(variable.reference) if variable.reference else int(counts.argmax())
    # A level that is tied only to its own set can be compared, since the set moves with it.
    tied = {
        level
        for tie in ties
        if any(name not in members for name, _ in tie)
        for name, level in tie
        if name == variable.name
    }
    codes = [
        code for code, level in enumerate(levels) if level not in tied and (code == reference or not is_tiny[code])
    ]
    if len(codes) < 2 or reference not in codes:
        return None
    cases = independent_cases(comparer.fit.frame, variable.values, len(levels))
    is_design = not comparer.fit.frame.people and cases.max() < RARE_BELOW
    is_large = cases >= (MIN_REPLICATES if is_design else RARE_BELOW)
    named = [code for code in codes if is_large[code] and levels[code] not in (MISSING_LEVEL, POOLED_LEVEL)]
    pairs = Pairs(comparer, variable)
    comparisons = tuple(each for code in codes if code != reference for each in pairs.compare(reference, code))
    if len(named) < 2:
        lead = max(comparisons, key=lambda each: each.assured_size)
        return Association(column=lead.column, lead=lead, count=len(comparisons), rare=True, comparisons=comparisons)

    def against(base: int) -> Association:
        return _picked(
            comparer, [each for code in named if code != base for each in pairs.compare(base, code)], len(named)
        )

    association = against(reference if reference in named else max(named, key=lambda code: counts[code]))
    if len(named) > 2 and (variable.is_season or association.lead.spans_zero or association.p_value > CONVINCING):
        # A season has no natural reference, and a reference may lie between levels that differ.
        second = against(min(named, key=pairs.highest_plausible_mean))
        # The joint test is the same from either level, and rounding must not pick between them.
        is_surer = second.p_value < association.p_value * (1 - 1e-6)
        association = second if variable.is_season or is_surer or association.lead.spans_zero else association
    if comparer.fit.is_searched and len(named) > 2:
        association = replace(association, lead=_widest(pairs, association.lead, named))
    entangled = [each for each in comparisons if each.entangled_with and levels.index(str(each.level)) in named]
    if entangled and not association.stands_out:
        association = replace(association, lead=max(entangled, key=lambda each: counts[levels.index(str(each.level))]))
    return replace(association, comparisons=comparisons)


def _widest(pairs: "Pairs", lead: Comparison, codes: list[int]) -> Comparison:
    """A reference in the middle shows only half of a category's span, so its highest and lowest level speak for it."""
    levels = pairs.variable.levels
    base = levels.index(str(lead.reference))
    others = {code: pairs.compare(base, code)[lead.outcome] for code in codes if code != base}
    # A reader expects the gap between the ends of the list, unless one of them is too uncertain.
    heights = {base: 0.0} | {code: each.estimate for code, each in others.items() if each.has_interval}
    if not lead.spans_zero and len(heights) > 2:
        ends = sorted((pick(heights, key=heights.__getitem__) for pick in (min, max)), key=lambda code: code != base)
        if (outermost := pairs.compare(*ends)[lead.outcome]).assured_size >= lead.assured_size:
            return outermost
    above = [code for code, each in others.items() if each.ci_low > 0]
    below = [code for code, each in others.items() if each.ci_high < 0]
    if not above or not below:
        return lead
    low, high = (max(side, key=lambda code: others[code].assured_size) for side in (below, above))
    return max(lead, pairs.compare(low, high)[lead.outcome], key=lambda each: each.assured_size)


class Pairs:
    """Compares two values of a variable over the rows in which both are plausible."""

    def __init__(self, comparer: Comparer, variable: Variable) -> None:
        self.comparer, self.variable = comparer, variable
        self.sampled = comparer.averager.frame.variables[variable.name]
        self.over_all_rows = cache(lambda value: comparer.at({variable.name: value}))
        self.compare = cache(self._compare)

    def highest_plausible_mean(self, code: int) -> float:
        """The upper end of the level's interval, which is least for the level that is most surely low."""
        average = self.over_all_rows(code)
        return self.comparer.covariance.estimate(average.means[0], average.gradient[0]).high

    def _compare(self, first: float, second: float) -> list[Comparison]:
        comparer, variable, values = self.comparer, self.variable, (first, second)
        rows = comparer.support.plausible(variable.name, *(self.sampled.values == value for value in values))
        other = comparer.support.entangled_with(self.sampled, first, second)
        rows = None if rows is None or other or rows.sum() < RARE_BELOW else rows
        ends = (
            self.over_all_rows(value) if rows is None else comparer.at({variable.name: value}, rows) for value in values
        )
        what: dict[str, Any]
        if variable.levels:
            what = {"kind": "level", "reference": variable.levels[int(first)], "level": variable.levels[int(second)]}
        else:
            what = {"kind": step_for(variable).kind, "step": step_for(variable).size}
        comparisons = comparer.compare(variable, *ends, rows=rows, **what)
        return [without_estimate(each, other.name) for each in comparisons] if other else comparisons


def without_estimate(comparison: Comparison, other: str) -> Comparison:
    """The comparison with its numbers taken out, because it cannot be told apart from the `other` variable."""
    comparison = replace(comparison, estimate=np.nan, ci_low=np.nan, ci_high=np.nan, before=np.nan, after=np.nan)
    return replace(comparison, p_value=None, ratio=None, ratio_low=None, ratio_high=None, entangled_with=other)


def _picked(comparer: Comparer, comparisons: list[Comparison], levels: int) -> Association:
    """Lead with the comparison furthest from zero, and test it by Bonferroni's rule and all of them jointly."""
    lead = max(comparisons, key=lambda each: (each.assured_size, not each.entangled_with))
    p_value, valid = comparer.p_value(lead), [each for each in comparisons if each.has_interval]
    if levels > 2 and valid:
        joint = comparer.evidence.p_value(np.array([each.contrast for each in valid if each.outcome == lead.outcome]))
        # Either test may pass, so each gets half of the chance of a false alarm.
        p_value = min(2 * min(p_value * levels * (levels - 1) / 2, joint), 1.0)
        p_value = max(p_value, ALPHA) if lead.spans_zero and not comparer.fit.is_exact else p_value
    by_chance = len(comparisons) > 1 and p_value >= ALPHA
    return Association(column=lead.column, lead=lead, count=len(comparisons), by_chance=by_chance, p_value=p_value)


def independent_cases(frame: Frame, codes: Integers, levels: int) -> Integers:
    """The number of cases in each level, or of the people that they come from."""
    return count_people(codes, levels, frame.persons, frame.weights)


def tied_levels(matrix: ModelMatrix) -> list[list[tuple[str, str]]]:
    """For each level that others determine, the variables and levels whose effects cannot be told from one another."""
    headings, factor, kept = matrix.all_headings, matrix.whole_factor, matrix.kept
    # A flag for gaps that repeats a level only stands for it.
    dropped = [index for index in matrix.dropped if headings[index].level is not None]
    if not dropped:
        return []
    involved: Mask = np.abs(np.linalg.lstsq(factor[:, kept], factor[:, dropped], rcond=None)[0].T) > 1e-6
    ties = (
        [headings[each] for each in (index, *kept[others])] for index, others in zip(dropped, involved, strict=True)
    )
    return [[(each.variables[0], str(each.level)) for each in tie if each.variables] for tie in ties]
