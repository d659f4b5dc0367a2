"""The claims that a model suggests, before any is judged: one for each set of columns and for each interaction."""

from collections.abc import Iterator

import numpy as np

from ..models.comparisons.association import Association
from ..models.comparisons.comparison import Comparer, Comparison
from ..models.comparisons.interactions import Interaction
from ..models.comparisons.levels import CONVINCING
from ..models.comparisons.unadjusted import plain_comparison
from ..models.model import Model
from .claim import Claim, Kind


def candidates(model: Model) -> Iterator[Claim]:
    """A report that compares groups claims only their difference, and what it depends on."""
    support = model.comparer.support
    by_set: dict[str, list[Association]] = {}
    for association in model.associations:
        members = support.members(association.variable)
        if not association.rare and model.compared in (None, association.variable):
            by_set.setdefault(members[0], []).append(association)
    for leader, associations in by_set.items():
        members = support.members(leader)
        yield _of_set(model, sorted(associations, key=lambda each: members.index(each.variable)))
    yield from (_of_interaction(each) for each in model.moderations if model.compared in (None, *each.variables))


def _of_set(model: Model, associations: list[Association]) -> Claim:
    fit, association = model.comparer.fit, associations[0]
    variables, p_value = fit.frame.variables, association.p_value
    if variables[association.variable].levels and len(associations) > 1:
        # Fine levels can differ within coarse ones that do not, so each category has its own test.
        p_value = min(min(each.p_value for each in associations) * len(associations), 1.0)
        association = next(each for each in associations if each.p_value <= max(p_value, CONVINCING))
    comparison = max(association.legs, key=lambda leg: leg.assured_size, default=association.lead)
    comparison = (
        association.lead
        if association.shape == "straight" and not fit.response.is_share and not association.lead.spans_zero
        else comparison
    )
    names = [association.variable, *model.comparer.support.members(association.variable)]
    columns, kind = list(dict.fromkeys(variables[name].column for name in names)), _kind(association)
    if kind == "between" and fit.frame.groups:
        columns.append(fit.frame.groups.column)
    if other := comparison.entangled_with:
        columns.append(variables[other].column)
        together = _test_together(model.comparer, comparison, other)
        comparison, p_value = plain_comparison(fit, comparison)
        p_value = min(max(p_value, together) * association.count, 1.0)
    return Claim(
        id=association.variable,
        kind=kind,
        columns=columns,
        estimate=comparison.estimate,
        ci_low=comparison.ci_low,
        ci_high=comparison.ci_high,
        p_value=p_value,
        importance=association.importance,
        comparison=comparison,
        source=association,
    )


def _test_together(comparer: Comparer, comparison: Comparison, other: str) -> float:
    """Test the part of a plain difference that two entangled variables account for, with the rest held alike."""
    averager, names = comparer.averager, {comparison.variable, *comparer.support.members(other)}
    variable, contrast = averager.frame.variables[comparison.variable], np.zeros(averager.matrix.size)
    first, second = (variable.values == end[variable.name] for end in comparison.ends(variable))
    for term, span in zip(averager.matrix.terms, averager.matrix.spans, strict=True):
        if not names.isdisjoint(term.variables):
            contrast[span] = averager.block[span, second].mean(axis=1) - averager.block[span, first].mean(axis=1)
    return comparer.evidence.p_value(contrast)


def _kind(association: Association) -> Kind:
    return (
        "entangled" if association.lead.entangled_with else "between" if association.lead.part == "between" else "link"
    )


def _of_interaction(interaction: Interaction) -> Claim:
    return Claim(
        id=":".join(interaction.variables),
        kind="interaction",
        columns=[interaction.column, interaction.moderator],
        estimate=interaction.difference.value,
        ci_low=interaction.difference.low,
        ci_high=interaction.difference.high,
        p_value=interaction.p_value,
        importance=interaction.importance,
        comparison=interaction.extremes[0].comparison,
        source=interaction,
    )
