"""The claims that a model suggests, before any is judged: one for each set of columns and for each interaction."""

from collections.abc import Iterator
from dataclasses import replace

from ..models.comparisons.association import Association
from ..models.comparisons.associations import associations_of
from ..models.comparisons.interactions import Interaction
from ..models.comparisons.levels import CONVINCING
from ..models.comparisons.unadjusted import plain_comparer, plain_comparison
from ..models.fits import Fit
from ..models.model import Model
from .claim import Claim, Kind


def candidates(model: Model) -> Iterator[Claim]:
    """A report that compares groups claims nothing about any other column."""
    support = model.comparer.support
    by_set: dict[str, list[Association]] = {}
    for association in model.associations:
        members = support.members(association.variable)
        if not association.rare and model.compared in (None, association.variable):
            by_set.setdefault(members[0], []).append(association)
    for leader, associations in by_set.items():
        members = support.members(leader)
        yield _of_set(model, sorted(associations, key=lambda each: members.index(each.variable)))
    yield from map(_of_interaction, () if model.compared else model.moderations)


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
        comparison, p_value = plain_comparison(fit, comparison)
        p_value = min(p_value * association.count, 1.0)
    return Claim(
        id=association.variable,
        kind=kind,
        columns=columns,
        estimate=comparison.estimate,
        ci_low=comparison.ci_low,
        ci_high=comparison.ci_high,
        p_value=p_value,
        importance=max(each.importance for each in associations)
        if variables[association.variable].levels
        else association.importance,
        comparison=comparison,
        source=association,
    )


def as_plain(claim: Claim, fit: Fit, *, is_serial: bool) -> Claim:
    """The same claim with the other columns ignored, or the claim as it is if that cannot be made."""
    if claim.kind != "link" or claim.columns[0] in fit.frame.within:
        return claim
    name = claim.association.variable
    # In a series, whatever drifts goes with everything else that does.
    if is_serial and not fit.frame.variables[name].is_trend:
        return claim
    comparer = plain_comparer(fit, name)
    found = associations_of(comparer, {}, {}) if comparer.fit.converged else []
    if not found or found[0].rare:
        return claim
    comparison = found[0].legs[0] if found[0].legs else found[0].lead
    return replace(
        claim,
        kind="plain",
        estimate=comparison.estimate,
        ci_low=comparison.ci_low,
        ci_high=comparison.ci_high,
        p_value=found[0].p_value,
        importance=found[0].importance,
        comparison=comparison,
        source=found[0],
    )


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
