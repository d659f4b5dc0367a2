"""Each variable's comparisons, the one that speaks for it, and its rank."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from kaiki import count_people, internal

from ...numerics.arrays import Integers, Mask
from ...numerics.columns import MISSING_LEVEL, POOLED_LEVEL
from ..fits.averages import Average, Averager
from ..frame.frame import Frame
from ..frame.variables import RARE_BELOW, Variable
from ..matrix.model_matrix import ModelMatrix
from ..selection.categories import POOLED_SHARE
from .comparison import Comparer, Comparison
from .importance import importance_of
from .profiles import Shape, shape_of
from .steps import Step, quantiles, step_for

# A variable with several comparisons has two tests to pass by, so each gets half of 5%.
HALF_ALPHA = 0.025
# Nobody can picture a larger factor on the odds or on a mean.
MAX_FACTOR = 50
HARMLESS_VIF = 4


@dataclass(frozen=True, kw_only=True)
class Association:
    """What the model says of one variable."""

    column: str
    importance: float
    lead: Comparison
    """The comparison that speaks for the column."""
    count: int = 1
    """How many it was picked from: one for each other level and each class."""
    by_chance: bool = False
    """Whether chance could give the best of that many."""
    rare: bool = False
    """Whether it rests on a level of under five rows or groups, and so is no finding."""
    shape: Shape | None = None
    legs: tuple[Comparison, ...] = ()
    """The rises and falls of a curve. For classes, a straight number has one, from a low value to a high one."""
    comparisons: tuple[Comparison, ...] = internal(())
    saturated: bool = internal(False)
    """Whether the probabilities are so near 0 and 1 that a small step says nothing, and the leg must decide."""

    @property
    def variable(self) -> str:
        return self.lead.variable

    @property
    def is_clear(self) -> bool:
        if self.shape:
            return self.shape != "flat"
        if self.saturated:
            return not self.legs[0].spans_zero
        return not (self.lead.spans_zero or self.by_chance or self.rare)


def associations_of(comparer: Comparer, quick: Comparer, inflation: Mapping[str, float]) -> list[Association]:
    """Clear ones first, and then by importance. That is discounted for the variables whose VIF is in `inflation`."""
    matrix, frame = comparer.averager.matrix, comparer.averager.fit.frame
    curved = {term.variables[0] for term in matrix.terms if term.is_curve}
    estimable = _estimable_columns(matrix)

    def association_of(name: str) -> Association | None:
        variable = frame.variables[name]
        if (
            variable.part == "gap"
            or (variable.levels and variable.private)
            or (frame.clusters and frame.clusters.column == name)
        ):
            return None
        if variable.levels:
            association = _of_levels(comparer, variable, estimable)
        else:
            association = _of_number(comparer, quick, variable, is_curved=name in curved)
        # Columns that nearly repeat each other get large parts that cancel.
        discount = min(1.0, float(np.sqrt(HARMLESS_VIF / inflation.get(name, 1))))
        return association and replace(association, importance=discount * importance_of(comparer, variable))

    associations = filter(None, comparer.averager.for_each(association_of, list(matrix.main_spans)))
    return sorted(associations, key=lambda each: (not each.is_clear, -each.importance, each.variable))


def _of_number(comparer: Comparer, quick: Comparer, variable: Variable, *, is_curved: bool) -> Association:
    averager, sampled = comparer.averager, comparer.averager.frame.variables[variable.name]
    step = _fitting_step(averager, variable, is_curved)
    ends = [averager.at(end) for end in step.ends(sampled if variable.can_bend or step.kind != "step" else variable)]
    comparisons = comparer.compare(variable, *ends, kind=step.kind, step=step.size)
    association = _picked(comparer, comparisons, ends[0], ends[1:])
    if variable.is_two_valued:
        is_high = variable.values == variable.bounds[1]
        return replace(association, rare=bool(_support(averager.fit.frame, is_high.astype(int), 2).min() < RARE_BELOW))
    if sampled.is_constant:
        return association
    if is_curved:
        shape, legs = shape_of(comparer, quick, sampled)
        return replace(association, shape=shape, legs=tuple(legs))
    low, high = quantiles(sampled, [0.1, 0.9])
    if averager.family.link.name == "logit" and low < high:
        legs = comparer.across(variable, low, high)
        leg = max(legs, key=lambda each: each.assured_size) if comparer.is_penalized else legs[association.lead.outcome]
        return replace(association, legs=(leg,), saturated=comparer.is_penalized)
    return association


def _fitting_step(averager: Averager, variable: Variable, is_curved: bool) -> Step:
    """The round step, or a tenth of it if it would take a curve off the data or multiply a prediction too much."""
    sampled = averager.frame.variables[variable.name]
    step = step_for(sampled if sampled.can_bend and variable.origin is None else variable)
    if step.kind != "step" or not variable.can_bend or (step.size == 1 and variable.is_whole):
        return step
    ends, (low, high) = step.ends(sampled), variable.bounds
    if is_curved:
        is_too_large = ((sampled.values < low + step.size / 2) | (sampled.values > high - step.size / 2)).mean() > 0.4
    else:
        before, after = (averager.linear_predictor_at(averager.encoded(end)) for end in ends)
        # A logged target's steps are reported as they are, in the logarithm.
        is_multiplicative = not averager.family.is_least_squares
        factor = np.abs((after - before).mean(axis=1)).max()
        is_too_large = is_multiplicative and factor > np.log(MAX_FACTOR)
    return Step("step", float(f"{step.size / 10:.0e}")) if is_too_large else step


def _of_levels(comparer: Comparer, variable: Variable, estimable: dict[str, bool]) -> Association | None:
    levels, counts = variable.levels, variable.counts
    is_tiny = (counts < RARE_BELOW) & (counts < POOLED_SHARE * counts.sum())
    reference = levels.index(variable.reference) if variable.reference else int(counts.argmax())
    codes = [
        code
        for code, level in enumerate(levels)
        if estimable.get(f"{variable.name}={level}", True) and (code == reference or not is_tiny[code])
    ]
    if len(codes) < 2 or reference not in codes:
        return None
    averages = {code: comparer.averager.at({variable.name: code}) for code in codes}
    is_large = _support(comparer.averager.fit.frame, variable.values, len(levels)) >= RARE_BELOW

    def against(base: int) -> Association:
        others = [code for code in codes if code != base]
        comparisons = [
            comparison
            for code in others
            for comparison in comparer.compare(
                variable, averages[base], averages[code], kind="level", level=levels[code], reference=levels[base]
            )
        ]
        solid = [code for code in others if is_large[code] and is_large[base]]
        named = [code for code in solid if levels[code] not in (MISSING_LEVEL, POOLED_LEVEL)] or solid or others
        eligible = [each for each in comparisons if each.level in {levels[code] for code in named}]
        picked = _picked(comparer, eligible, averages[base], [averages[code] for code in named])
        return replace(picked, rare=not solid, comparisons=tuple(comparisons))

    association = against(reference)
    if variable.is_season:
        # A season is told from its lowest level, as no level of it is a natural reference.
        other = min(codes, key=lambda code: averages[code].means[0])
    else:
        # Against a small reference every comparison is unclear, however much the other levels differ.
        other = (
            max(codes, key=lambda code: counts[code]) if association.lead.spans_zero or association.rare else reference
        )
    if other != reference and (second := against(other)).is_clear:
        return replace(second, comparisons=association.comparisons)
    return association


def _picked(comparer: Comparer, comparisons: list[Comparison], base: Average, others: list[Average]) -> Association:
    """The comparison furthest from zero, and whether the variable as a whole passes Bonferroni's or a joint test."""
    lead = max(comparisons, key=lambda comparison: comparison.assured_size)
    association = Association(
        column=lead.column, importance=0, lead=lead, count=len(comparisons), comparisons=tuple(comparisons)
    )
    p_values = [each.p_value for each in comparisons if each.p_value is not None]
    if len(p_values) < 2 or len(p_values) * min(p_values) < HALF_ALPHA:
        return association
    # The probabilities of all classes add up to one, so one of them says nothing new.
    free = slice(int(len(base.gradient) > 1), None)
    values = np.concatenate([(other.means - base.means)[free] for other in others])
    joint = comparer.covariance.joint_test(
        values, np.vstack([(each.gradient - base.gradient)[free] for each in others])
    )
    return replace(association, by_chance=joint is None or joint[1] >= HALF_ALPHA)


def _support(frame: Frame, codes: Integers, levels: int) -> Integers:
    """The number of independent cases in each level: its rows, or its groups."""
    return count_people(codes, levels, frame.clusters.codes if frame.clusters else frame.persons, frame.weights)


def _estimable_columns(matrix: ModelMatrix) -> dict[str, bool]:
    """For each level's column, whether the data can tell its effect from those of other main effects."""
    headings, factor, kept = matrix.all_headings, matrix.whole_factor, matrix.kept
    dropped = [index for index in matrix.dropped if len(headings[index].variables) == 1]
    if not dropped:
        return {}
    combinations = np.linalg.lstsq(factor[:, kept], factor[:, dropped], rcond=None)[0]
    is_tied: Mask = np.ones(len(headings), dtype=bool)
    # A flag for gaps that repeats a level only stands for it.
    of_levels = [headings[index].level is not None for index in dropped]
    is_tied[kept] = (np.abs(combinations[:, of_levels]) > 1e-6).any(axis=1)
    return {heading.name: not tied for heading, tied in zip(headings, is_tied, strict=True)}
