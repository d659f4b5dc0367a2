"""An interaction, told as the difference that one variable makes at several values of the other."""

from dataclasses import dataclass

import numpy as np

from kaiki import internal

from ...numerics.arrays import Floats
from ...numerics.columns import MISSING_LEVEL, POOLED_LEVEL
from ..frame.variables import RARE_BELOW, Variable
from .associations import Association
from .comparison import Comparer, Comparison
from .importance import interaction_importance
from .steps import grid_for, quantiles

MAX_GROUPS = 3
FEW_VALUES = 4
LEVELS_TRIED = 8


@dataclass(frozen=True)
class Subgroup:
    at: str | float
    """The moderator's level, or its value."""
    comparison: Comparison
    value: float = internal()


@dataclass(frozen=True)
class Interaction:
    column: str
    moderator: str
    importance: float
    subgroups: list[Subgroup]
    variables: tuple[str, str] = internal()


def interactions_of(comparer: Comparer, quick: Comparer, associations: list[Association]) -> list[Interaction]:
    """The most important first."""
    averager, leads = comparer.averager, {each.variable: each for each in associations}
    bent: dict[tuple[str, ...], set[str]] = {}
    for term in averager.matrix.terms:
        if len(term.variables) == 2 and set(term.variables) <= leads.keys():
            curves = {each.variables[0] for each in term.factors if each.is_curve and each.width > 2}
            bent.setdefault(tuple(sorted(term.variables)), set()).update(curves)

    def interaction_of(pair: tuple[str, ...]) -> Interaction | None:
        variables, curves = [averager.frame.variables[name] for name in pair], bent[pair]
        if any(variable.is_constant for variable in variables):
            return None
        focal, moderator = sorted(variables, key=lambda each: _suits_as_moderator(each, curves, leads[each.name]))
        subgroups = _subgroups(comparer, quick, focal, moderator, leads[focal.name], moderator.name in curves)
        importance = interaction_importance(averager, *pair)
        return Interaction(focal.column, moderator.column, importance, subgroups, (focal.name, moderator.name))

    return sorted(filter(None, averager.for_each(interaction_of, list(bent))), key=lambda each: -each.importance)


def _suits_as_moderator(variable: Variable, curves: set[str], association: Association) -> tuple[int, float]:
    """No one step sums up a curve that turns, so such a curve moderates. Otherwise groups do, the more the better."""
    if variable.name in curves and association.shape in ("turns", "waves"):
        return 2, 0
    count = len(variable.levels) or len(np.unique(variable.values))
    return (1, count) if variable.levels or count <= FEW_VALUES else (0, -association.importance)


def _subgroups(
    comparer: Comparer, quick: Comparer, focal: Variable, moderator: Variable, association: Association, bends: bool
) -> list[Subgroup]:
    """Of the focal variable's comparisons, the one that differs most, at the values where it does."""
    options, values = [association.lead], _moderator_values(moderator, bends)
    if focal.levels:
        options += [each for each in association.comparisons if each.outcome == association.lead.outcome]
        options = [each for each in options if _is_large(focal, each)][:LEVELS_TRIED] or options[:1]
    elif association.legs:
        options = [max(association.legs, key=lambda leg: abs(leg.estimate))]
    estimates = np.array([[quick.repeat(each, {moderator.name: x}).estimate for x in values] for each in options])
    best = int(np.ptp(estimates, axis=1).argmax())
    if len(values) > MAX_GROUPS:
        values = values[np.unique([estimates[best].argmin(), estimates[best].argmax()])]
    return [
        Subgroup(
            moderator.levels[int(value)] if moderator.levels else float(f"{moderator.in_units(value):.12g}"),
            comparer.repeat(options[best], {moderator.name: value}),
            float(value),
        )
        for value in values
    ]


def _is_large(variable: Variable, comparison: Comparison) -> bool:
    counts = [variable.counts[variable.levels.index(str(level))] for level in (comparison.level, comparison.reference)]
    return bool(min(counts) >= 4 * RARE_BELOW) and comparison.level not in (MISSING_LEVEL, POOLED_LEVEL)


def _moderator_values(moderator: Variable, bends: bool) -> Floats:
    if moderator.levels:
        named = [code for code, level in enumerate(moderator.levels) if level != POOLED_LEVEL]
        enough = min(4 * RARE_BELOW, np.sort(moderator.counts[named])[-min(2, len(named))])
        return np.array([code for code in named if moderator.counts[code] >= enough], dtype=np.float64)
    distinct = np.unique(moderator.observed)
    if len(distinct) <= FEW_VALUES:
        return distinct
    ends = np.unique(quantiles(moderator, [0.15, 0.85]))
    grid = grid_for(moderator)
    if len(ends) < 2:
        return grid[[0, -1]]
    if not bends:
        return ends
    low, high = quantiles(moderator, [0.05, 0.95])
    return np.asarray(grid[(grid >= low) & (grid <= high)])
