"""One table in which every number of every finding can be looked up."""

import math

from kaiki import Block, Cell, Details, Table, Text

from ..claims import Claim
from ..models.comparisons.comparison import Comparison
from ..models.comparisons.interactions import Interaction
from . import amounts
from .changes import change
from .findings import claim_sentences, subgroup_name
from .voice import Voice

MAX_ROWS_UNFOLDED = 16
MAX_ROWS = 600


def comparison_table(voice: Voice) -> Block | None:
    t, model = voice.t.beside(__file__), voice.model
    rows: list[tuple[str, Comparison]] = []
    for interaction in model.moderations:
        for each in interaction.subgroups:
            where = subgroup_name(voice, interaction, each)
            rows.append((t("within", row=_heading(voice, each.comparison), where=where), each.comparison))
    told = [each for claim in model.claims if claim.kind in ("link", "between") for each in _told(claim)]
    own = [each for association in model.associations for each in association.comparisons]
    own = [reversal.comparison for reversal in model.reversals] if len(own) > MAX_ROWS else own
    ranks = {association.variable: rank for rank, association in enumerate(model.associations)}
    in_order = sorted([*own, *told], key=lambda each: ranks[each.variable])
    rows = [*{_heading(voice, each): each for each in in_order}.items(), *rows]
    if not rows:
        return None
    table = _table(voice, t("caption", target=t.label(model.target)), rows)
    return table if len(rows) <= MAX_ROWS_UNFOLDED else Details(t("folded", count=len(rows)), [table])


def _told(claim: Claim) -> list[Comparison]:
    """The comparisons that its finding quotes."""
    return [claim.association.lead, *(claim.association.legs if claim.clear else ())]


def adjusted_difference(voice: Voice) -> list[Block]:
    """For a report that compares groups: their difference, plain and with the other columns held alike."""
    t, model = voice.t.beside(__file__), voice.model
    association = next((each for each in model.associations if each.variable == model.compared), None)
    if association is None or len(model.predictors) == 1:
        return []
    others = t.labels(name for name in model.predictors if name != model.compared)
    sentences: list[str] = [t("held_alike", columns=others)]
    for claim in model.claims:
        # Only its heading says that an interaction is clear.
        if claim.clear and isinstance(claim.source, Interaction):
            column, moderator = (voice.name(voice.variable(name)) for name in claim.source.variables)
            sentences.append(t("depends", column=column, moderator=moderator))
        sentences.append(claim_sentences(voice, claim))
    text = t.paragraph(*sentences)
    rows = [(_heading(voice, comparison), comparison) for comparison in association.comparisons]
    return [Text(text), _table(voice, t("adjusted_caption", target=t.label(model.target)), rows)]


def _heading(voice: Voice, comparison: Comparison) -> str:
    row = change(voice, comparison, "row")
    if comparison.class_ is None:
        return row
    return voice.t.beside(__file__)("for_class", row=row, name=voice.class_name(comparison.outcome))


def _table(voice: Voice, caption: str, rows: list[tuple[str, Comparison]]) -> Table:
    t, comparisons = voice.t.beside(__file__), [comparison for _, comparison in rows]
    fields = ["estimate", "ci_low", "ci_high", "before", "after", "ratio", "ratio_low", "ratio_high", "unadjusted"]
    fields = [name for name in fields if any(getattr(each, name) is not None for each in comparisons)]
    cells: list[list[Cell]] = [
        [
            heading,
            *(
                None
                if (value := getattr(each, name)) is None or math.isnan(value)
                else value * (1 if name.startswith("ratio") else voice.scale)
                for name in fields
            ),
        ]
        for heading, each in rows
    ]
    unit = t.words(voice.model.target).unit
    units = t("in_points") if voice.target.is_share else t("in_units", unit=unit) if unit else ""
    units = t.paragraph(t("measured", name=voice.kind.subject()) if voice.measure.family else "", units)
    notes = {"ratio": voice.kind.ratio_note, "unadjusted": "unadjusted_note"}
    lacking = [each for each in comparisons if not each.has_interval]
    gaps = [
        t(key)
        for key in dict.fromkeys("entangled_note" if each.entangled_with else "no_interval_note" for each in lacking)
    ]
    note = t.paragraph(t("note"), units, *(t(key) for name, key in notes.items() if name in fields), *gaps)
    spec = amounts.shared_format([voice.scale * (each.ci_high - each.ci_low) for each in comparisons])
    formats = {index: "ratio" if name.startswith("ratio") else spec for index, name in enumerate(fields, start=1)}
    return Table(caption, [t("comparison"), *map(t, fields)], cells, formats, note)
