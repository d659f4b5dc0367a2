"""One table in which every number of every finding can be looked up."""

from kaiki import Block, Cell, Details, Table, Text

from ..models.comparisons.associations import Association
from ..models.comparisons.comparison import Comparison
from .findings import difference_sentence, subgroup_name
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
    own = [
        comparison
        for association in model.associations
        for comparison in dict.fromkeys([*association.comparisons, *_told(association)])
    ]
    if len(own) > MAX_ROWS:
        told = [each for association in model.associations for each in _told(association)]
        own = list(dict.fromkeys([*told, *(reversal.comparison for reversal in model.reversals)]))
    rows = [(_heading(voice, comparison), comparison) for comparison in own] + rows
    if not rows:
        return None
    table = _table(voice, t("caption", target=t.label(model.target)), rows)
    return table if len(rows) <= MAX_ROWS_UNFOLDED else Details(t("folded", count=len(rows)), [table])


def _told(association: Association) -> list[Comparison]:
    """The comparisons that its finding quotes."""
    return [association.lead, *(association.legs if association.is_clear else ())]


def adjusted_difference(voice: Voice) -> list[Block]:
    """For a report that compares groups: their difference, plain and with the other columns held alike."""
    t, model = voice.t.beside(__file__), voice.model
    association = next((each for each in model.associations if each.variable == model.compared), None)
    if association is None or len(model.predictors) == 1:
        return []
    others = t.labels(name for name in model.predictors if name != model.compared)
    text = t.paragraph(
        t("held_alike", columns=others), "" if association.rare else difference_sentence(voice, association.lead)
    )
    rows = [(_heading(voice, comparison), comparison) for comparison in association.comparisons]
    return [Text(text), _table(voice, t("adjusted_caption", target=t.label(model.target)), rows)]


def _heading(voice: Voice, comparison: Comparison) -> str:
    row = voice.change(comparison, "row")
    if comparison.class_ is None:
        return row
    return voice.t.beside(__file__)("for_class", row=row, name=voice.class_name(comparison.outcome))


def _table(voice: Voice, caption: str, rows: list[tuple[str, Comparison]]) -> Table:
    t, comparisons = voice.t.beside(__file__), [comparison for _, comparison in rows]
    fields = ["estimate", "ci_low", "ci_high", "before", "after", "ratio", "ratio_low", "ratio_high", "unadjusted"]
    fields = [name for name in fields if any(getattr(each, name) is not None for each in comparisons)]
    cells: list[list[Cell]] = [
        [heading, *(None if (value := getattr(each, name)) is None else value * voice.scale for name in fields)]
        for heading, each in rows
    ]
    unit = t.words(voice.model.target).unit
    units = t("in_points") if voice.target.classes else t("in_units", unit=unit) if unit else ""
    note = t.paragraph(t("note"), units, *(t(f"{name}_note") for name in ("ratio", "unadjusted") if name in fields))
    formats = {index: "ratio" for index, name in enumerate(fields, start=1) if name.startswith("ratio")}
    return Table(caption, [t("comparison"), *map(t, fields)], cells, formats, note)
