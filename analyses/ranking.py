"""The named rows that are highest and lowest in a number, and those furthest from what a model expects of them."""

from collections.abc import Mapping
from dataclasses import dataclass

import kaiki
from kaiki import Block, Blocks, Cell, Data, Details, Figure, Findings, NotApplicable, Source, Table, Text, Translator

from .explore.named_values import NamedValues, Row, Wording, has_story
from .explore.plain_link import PlainLink, plain_link_figure
from .plotting.bars import Bar, draw_bars, signed_bar
from .plotting.tile_map import by_prefecture, draw_tile_map
from .writeup.per_resident import explain_per_resident, with_resident_labels
from .writeup.voice import Voice

BLOCKS = ("headline", "summary", "map", "chart", "table", "links", "surprises")
FEWEST_ROWS, ROWS_NAMED, ROWS_DRAWN, SURPRISES_DRAWN, ROWS_LISTED = 4, 3, 8, 5, 200


class Options(kaiki.Options):
    target: str
    per: str | bool = True


@dataclass(frozen=True)
class Result:
    target: str
    name: str
    """The column of names."""
    rows_used: int
    highest: list[Row]
    lowest: list[Row]
    above: list[Row]
    """Those furthest above the model's expectation. Empty without a model that predicts."""
    below: list[Row]
    claims: list[PlainLink]
    """The column that goes with the target most closely, if the model has no story and that link is clear."""
    named: NamedValues = kaiki.internal()


def compute(data: Data, options: Options, sources: Mapping[str, Source] | None = None) -> Result:
    target = data.column(options.target)
    if not data.name_column or target.type != "number" or target.private:
        raise NotApplicable("no_names")
    named = NamedValues.of(data, target.name, options.per, [source.result for source in (sources or {}).values()])
    rows = named.rows
    if len(rows) < FEWEST_ROWS or rows[0].value == rows[-1].value:
        raise NotApplicable("no_names")
    count = min(ROWS_DRAWN, len(rows) // 2)
    surprises = sorted((row for row in rows if row.difference), key=lambda row: -(row.difference or 0))
    above = [row for row in surprises[:SURPRISES_DRAWN] if (row.difference or 0) > 0]
    below = [row for row in surprises[::-1][:SURPRISES_DRAWN] if (row.difference or 0) < 0]
    highest, lowest, claims = rows[:count], rows[::-1][:count], [named.link] if named.link else []
    return Result(target.name, data.name_column, len(rows), highest, lowest, above, below, claims, named)


def present(result: Result, t: Translator) -> Blocks:
    t = with_resident_labels(t, result.named.per_resident)
    say, rows = Wording(result.named, t), result.named.rows
    subject, title = result.named.words(t)
    top, bottom = (
        [t("named", name=say.name(row), value=say.amount(row.value)) for row in end[:ROWS_NAMED]]
        for end in (result.highest, result.lowest)
    )
    summary = t("summary", subject=subject, highest=top, lowest=bottom)
    first, last = ([say.name(row) for row in rows if row.value == end.value] for end in (rows[0], rows[-1]))
    blocks: Blocks = {
        "headline": Text(t("headline", subject=subject, highest=first, lowest=last, count=len(first))),
        "summary": Text(t.paragraph(summary, t("small_counts") if result.named.has_small_counts else "")),
        "chart": _chart(result, say, subject, title, summary),
    }
    if values := by_prefecture([row.name for row in rows], [row.value for row in rows]):

        def describe(low: float, high: float) -> str:
            return t("range", low=say.number(low), high=say.number(high))

        alt = t.paragraph(t("map_alt", subject=subject), summary)
        blocks["map"] = Figure(
            lambda: draw_tile_map(values, title, describe, t.language), t("map", subject=subject), alt
        )
    if len(rows) <= ROWS_LISTED:
        blocks["table"] = Details(t("all", count=len(rows)), [_table(say, title)])
    if not (result.named.model and has_story(result.named.model)):
        blocks["links"] = _links(say, subject, title)
        blocks |= {f"claims[{link.id}]": Findings([_link_sentence(link, subject, t)]) for link in result.claims}
    if result.above and result.below:
        blocks["surprises"] = _surprises(result, say, subject)
    return blocks


def _chart(result: Result, say: Wording, subject: str, title: str, alt: str) -> Figure:
    t, is_whole = say.t, result.rows_used <= 3 * ROWS_DRAWN
    rows = result.named.rows if is_whole else [*result.highest, None, *result.lowest[::-1]]
    bars = [
        Bar(t("ranked", rank=row.rank, name=say.name(row)), row.value, say.number(row.value)) if row else None
        for row in rows
    ]
    caption = t("chart" if is_whole else "chart_ends", subject=subject, count=ROWS_DRAWN)
    return Figure(lambda: draw_bars(bars, title), caption, alt)


def _table(say: Wording, title: str) -> Table:
    """Where names are translated, the table also has them as the file does."""
    t, rows = say.t, say.named.rows
    names = [t("both", name=say.name(row), own=row.name) if say.name(row) != row.name else row.name for row in rows]
    cells: list[list[Cell]] = [[name, row.rank, row.value] for name, row in zip(names, rows, strict=True)]
    return Table(title, [t.bare_label(say.named.name_column), t("rank"), t("value")], cells)


def _link_sentence(link: PlainLink, subject: str, t: Translator) -> str:
    return t("rises" if link.estimate > 0 else "falls", subject=subject, column=t.label(link.id), r=link.estimate)


def _links(say: Wording, subject: str, title: str) -> list[Block]:
    """What can be said of the other columns, where the model has no story."""
    t, model, link = say.t, say.named.model, say.named.link
    if not model:
        return [Text(t("no_model"))]
    t = Voice(model, t).t.beside(__file__)
    divided = explain_per_resident(t, say.named.per_resident)
    columns = dict.fromkeys(claim.columns[0] for claim in model.clear_claims)
    others = [t.label(column) for column in columns if not (link and column == link.id)]
    plain = t("also_plain" if link else "plain", subject=subject, columns=others) if others else ""
    caveat = t("not_a_cause") if columns else t("not_adjusted" if link else "no_link", subject=subject)
    if not link:
        return [Text(t.paragraph(plain, caveat, divided))]
    sentence, caption = _link_sentence(link, subject, t), t("link_caption", column=t.label(link.id), subject=subject)
    figure = plain_link_figure(link, model, title, caption, sentence, t)
    return [Text(t.paragraph(sentence, plain, caveat, divided)), figure]


def _surprises(result: Result, say: Wording, subject: str) -> list[Block]:
    t, above, below, link = say.t, result.above, result.below, say.named.link
    top, bottom = (
        t("against", name=say.name(row), value=say.amount(row.value), expected=say.amount(row.expected or 0))
        for row in (above[0], below[0])
    )
    if link:
        return [Text(t("off_the_line", above=top, below=bottom))]
    text, rows = t("surprises", above=top, below=bottom), [*above, *below[::-1]]
    bars = [signed_bar(say.name(row), row.difference or 0, say.signed(row.difference or 0)) for row in rows]
    caption = t("surprises_caption", subject=subject)
    return [Text(text), Figure(lambda: draw_bars(bars, t("surprises_axis")), caption, text)]
