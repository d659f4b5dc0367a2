"""The average predictions along a column, from which both a claim's words and its plot come."""

import numpy as np

from ...claims import Claim
from ...models.comparisons.nearby import rows_near
from ...models.comparisons.profiles import Profile, profile_along, profile_at
from ...models.comparisons.steps import grid_for
from ...models.comparisons.support import occurs_among
from ...models.frame.variables import RARE_BELOW, Variable
from ...numerics.arrays import Floats
from ..voice import Voice

MOSTLY = 0.5


def profile_of(voice: Voice, claim: Claim) -> Profile:
    return voice.model.remembered(f"profile {claim.id}", lambda: _profile(voice, claim))


def _profile(voice: Voice, claim: Claim) -> Profile:
    """Levels are drawn over the rows of the claim's comparison, and only where those rows could have them."""
    comparer, association, rows = voice.model.comparer, claim.association, claim.comparison.rows
    variable = comparer.averager.frame.variables[association.variable]
    if association.profile or variable.can_bend:
        return association.profile or profile_along(comparer, variable)
    values = few_values(voice.variable(variable.name))
    if variable.levels:
        told = {claim.comparison.level, claim.comparison.reference}
        values = np.union1d(values, [variable.levels.index(str(level)) for level in told])
        compared = told | {
            level for each in association.comparisons if each.has_interval for level in (each.level, each.reference)
        }

        def is_supported(code: int) -> bool:
            own = comparer.support.plausible(variable.name, variable.values == code)
            return own is None or (own if rows is None else own[rows]).mean() >= MOSTLY

        levels = variable.levels
        values = np.array(
            [x for x in values if levels[int(x)] in told or (levels[int(x)] in compared and is_supported(int(x)))]
        )
    return profile_at(comparer, variable, values, rows=rows)


def few_values(variable: Variable) -> Floats:
    if variable.levels:
        return np.flatnonzero(variable.counts >= min(RARE_BELOW, variable.counts.max())).astype(np.float64)
    return np.array(variable.bounds)


def group_profiles(voice: Voice, along: Variable, groups: Variable, at: list[float]) -> dict[float, Profile]:
    """A profile for each group, as far as the group's own rows reach."""
    comparer = voice.model.comparer
    along, groups = (comparer.averager.frame.variables[each.name] for each in (along, groups))
    grid = grid_for(along) if along.can_bend else few_values(along)
    occurs = {value: occurs_among(along, rows_near(groups, value), grid) for value in at}
    if along.can_bend:
        grids = {value: grid[own] if own.sum() > 1 else grid for value, own in occurs.items()}
        return {value: profile_along(comparer, along, {groups.name: value}, own) for value, own in grids.items()}
    shared = np.logical_and.reduce(list(occurs.values()))
    return {
        value: profile_at(comparer, along, grid[shared] if shared.any() else grid, {groups.name: value}) for value in at
    }
