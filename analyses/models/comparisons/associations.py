"""Each variable's association with the target."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..frame.variables import RARE_BELOW, Variable
from .association import ALPHA, Association
from .comparison import Comparer
from .importance import importance_of
from .levels import Pairs, independent_cases, of_levels, tied_levels, without_estimate
from .profiles import profile_along
from .shapes import shape_of
from .steps import TIME_STEPS, Step, quantiles, step_for

# Nobody can picture a larger factor on the odds or on a mean.
MAX_FACTOR = 50
HARMLESS_VIF = 4


def associations_of(
    comparer: Comparer, inflation: Mapping[str, float], steps: Mapping[str, float]
) -> list[Association]:
    """Those that stand out come first, and then they rank by importance.

    That is discounted for a variable that moves alone, and whose VIF is in `inflation`.
    `steps` are those that the author chose.
    """
    matrix, frame, ties = comparer.fit.matrix, comparer.fit.frame, tied_levels(comparer.fit.matrix)

    def association_of(name: str) -> Association | None:
        variable = frame.variables[name]
        is_unit = frame.clusters is not None and frame.clusters.column == name
        # A unit's mean time, or its share of a level, only keeps the link within the units clean.
        is_mean = variable.part == "between" and (variable.is_trend or frame.variables[variable.column].levels)
        is_control = variable.part == "gap" or is_mean
        if is_control or (variable.levels and variable.private) or is_unit:
            return None
        if variable.levels:
            association = of_levels(comparer, variable, ties)
        elif variable.is_two_valued and not variable.logged and variable.origin is None:
            association = _of_two_values(comparer, variable, ties)
        else:
            association = _of_number(comparer, variable, steps.get(variable.column))
        # Columns that nearly repeat each other get large parts that cancel.
        is_alone = not comparer.support.followers(name)
        discount = min(1.0, float(np.sqrt(HARMLESS_VIF / inflation.get(name, 1)))) if is_alone else 1.0
        return association and replace(association, importance=discount * importance_of(comparer, association))

    associations = filter(None, comparer.averager.for_each(association_of, list(matrix.main_spans)))
    return sorted(associations, key=lambda each: (not each.stands_out, -each.importance, each.variable))


def _of_two_values(comparer: Comparer, variable: Variable, ties: list[list[tuple[str, str]]]) -> Association:
    comparisons = Pairs(comparer, variable).compare(*variable.bounds)
    members = comparer.support.taken_along(variable.name)
    # Where a category's levels fix the value, the number only stands for some of them.
    tied = [name for tie in ties if variable.name in dict(tie) for name, _ in tie if name not in members]
    if tied and comparer.fit.is_searched:
        comparisons = [without_estimate(each, tied[0]) for each in comparisons]
    lead, is_high = max(comparisons, key=lambda each: each.assured_size), variable.values == variable.bounds[1]
    rare = bool(independent_cases(comparer.fit.frame, is_high.astype(int), 2).min() < RARE_BELOW)
    p_value = 1.0 if rare else comparer.p_value(lead)
    return Association(
        column=lead.column,
        lead=lead,
        count=len(comparisons),
        rare=rare,
        p_value=p_value,
        comparisons=tuple(comparisons),
    )


def _of_number(comparer: Comparer, variable: Variable, asked_step: float | None) -> Association:
    averager, sampled = comparer.averager, comparer.averager.frame.variables[variable.name]
    members = comparer.support.members(variable.name)
    width = max(
        (term.width for term in averager.matrix.terms if term.is_curve and term.variables[0] in members), default=1
    )
    step = _step(comparer, variable, width > 1, asked_step)
    ends = (averager.for_steps.at(comparer.support.move(end)) for end in step.ends(sampled))
    comparisons = comparer.compare(variable, *ends, kind=step.kind, step=step.size)
    lead = max(comparisons, key=lambda each: each.assured_size)
    association = Association(column=lead.column, lead=lead, count=len(comparisons), comparisons=tuple(comparisons))
    if sampled.is_constant or not np.ptp(quantiles(sampled, [0, 1])):
        return replace(association, rare=True)
    # The others in a set are told with its leader, and need no shape of their own.
    if members[0] != variable.name or not variable.can_bend or (width == 1 and not comparer.fit.response.is_share):
        p_value = comparer.p_value(lead)
        return replace(association, p_value=p_value, by_chance=len(comparisons) > 1 and p_value >= ALPHA)
    profile = profile_along(comparer, sampled)
    if width > 1:
        shape, legs = shape_of(profile)
        # Scheffé's bound and Bonferroni's both hold, and the second is the milder for a curve with many knots.
        pairs = math.comb(len(profile.values), 2)
        p_value = min(min(comparer.p_value(leg, picked_from=width), pairs * comparer.p_value(leg)) for leg in legs)
        return replace(association, shape=shape, legs=tuple(legs), profile=profile, p_value=p_value)
    low, high = (int(np.abs(profile.values - end).argmin()) for end in quantiles(sampled, [0.1, 0.9]))
    legs = profile.between(*((low, high) if low < high else (0, -1)))
    leg = max(legs, key=lambda each: each.assured_size)
    return replace(association, legs=(leg,), profile=profile, p_value=comparer.p_value(leg))


def _step(comparer: Comparer, variable: Variable, is_curved: bool, asked: float | None) -> Step:
    """The round step, or a tenth of it if it would take a curve off the data or multiply a prediction too much."""
    averager = comparer.averager
    sampled = averager.frame.variables[variable.name]
    step = step_for(sampled if sampled.can_bend and variable.origin is None else variable)
    if asked and (step.kind != "days" or asked in TIME_STEPS):
        return replace(step, size=asked)
    if step.kind != "step" or (step.size == 1 and variable.is_whole):
        return step
    low, high = variable.bounds
    if is_curved:
        is_too_large = ((sampled.values < low + step.size / 2) | (sampled.values > high - step.size / 2)).mean() > 0.4
    elif averager.family.is_least_squares:
        # A logged target's steps are reported as they are, in the logarithm.
        is_too_large = False
    else:
        before, after = (comparer.at(end).columns for end in step.ends(sampled))
        is_too_large = np.abs(averager.coefficients @ (after - before)).max() > np.log(MAX_FACTOR)
    return Step("step", float(f"{step.size / 10:.0e}")) if is_too_large else step
