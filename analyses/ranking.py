"""The named rows that are highest and lowest in a number, and those furthest from what a model expects of them."""

from collections.abc import Mapping
from dataclasses import dataclass

import kaiki
from kaiki import (
    Block,
    Blocks,
    Cell,
    Data,
    Details,
    Figure,
    Findings,
    NotApplicable,
    Source,
    Table,
    Text,
    Translator,
    join,
)

from .explore.named_values import NamedValues, Row, Wording
from .explore.plain_link import PlainLink, plain_link_figure
from .plotting.bars import Bar, draw_bars, signed_bar
from .plotting.tile_map import by_prefecture, draw_tile_map
from .writeup import amounts
from .writeup.cases import PREFECTURES, are_named
from .writeup.findings import with_direction
from .writeup.findings.portraits import described
from .writeup.lexicon.plurals import is_plural
from .writeup.per_resident import explain_per_resident, with_resident_labels
from .writeup.prose import Prose, capital
from .writeup.roles import relations
from .writeup.voice import Voice

BLOCKS = ("headline", "summary", "map", "chart", "table", "links", "surprises", "conclusion")
FEWEST_ROWS, ROWS_NAMED, ROWS_DRAWN, SURPRISES_DRAWN, ROWS_LISTED = 4, 3, 8, 5, 200
LINKS_TOLD = 2
PER_HEAD = (" resident", " residents", " per household", " per person", " per capita")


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
    leads: bool
    """Whether the model has nothing clear beyond plain comparisons."""
    claims: list[PlainLink]
    """The number with no gaps that goes with the target most closely, if the ranking leads and that link is clear."""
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
    return Result(target.name, data.name_column, len(rows), highest, lowest, above, below, named.leads, claims, named)


def present(result: Result, t: Translator) -> Blocks:
    t = with_resident_labels(t, result.named.per_resident)
    say, rows = Wording(result.named, t), result.named.rows
    subject, title = result.named.words(t)
    top, bottom = (_first_few(end, say, result.rows_used // 2) for end in (rows, rows[::-1]))
    places = by_prefecture([row.name for row in rows], [row.value for row in rows])
    words = {"subject": subject, "Subject": capital(subject, t), "n": 1 + is_plural(subject)}
    # A place has the most doctors, but not the most population density.
    form = "_counted" if is_plural(subject) and subject.endswith(PER_HEAD) else ""
    among = t("prefectures" if places and len(rows) == PREFECTURES else "named_rows", count=len(rows))
    summary = t(f"summary{form}", among=among, highest=top, lowest=bottom, **words)
    # Those that the page shows as equal share the title.
    first, last = (_tied_with(end, say) for end in (rows[0], rows[-1]))
    headline = t(f"headline{form}", highest=_names(first, say), lowest=_names(last, say), count=len(first), **words)
    divided = (
        explain_per_resident(Prose(t.language, columns=t.columns), result.named.per_resident) if result.leads else ""
    )
    blocks: Blocks = {
        "headline": Text(headline),
        "summary": Text(t.paragraph(summary, divided, t("small_counts") if result.named.has_small_counts else "")),
        "chart": _chart(result, say, subject, title, summary),
    }
    if places:

        def describe(low: float, high: float) -> str:
            return t("range", low=say.number(low), high=say.number(high))

        alt = t.paragraph(t("map_alt", subject=subject), summary)
        blocks["map"] = Figure(lambda: draw_tile_map(places, title, describe, t.language), t("map", **words), alt)
    if len(rows) <= ROWS_LISTED:
        blocks["table"] = Details(t("all", count=len(rows)), [_table(say, title)])
    if result.leads:
        blocks["conclusion"] = Text(_conclusion(say, headline, is_rate=bool(result.named.per_resident)))
        blocks["links"] = _links(say, subject, title)
        blocks |= {f"claims[{link.id}]": Findings([_link_sentence(say, link)]) for link in result.claims}
    if result.above and result.below:
        blocks["surprises"] = _surprises(result, say, subject)
    return blocks


def _tied_with(row: Row, say: Wording) -> list[Row]:
    """Those that the page shows as equal to it."""
    shown = say.number(row.value)
    return [each for each in say.named.rows if say.number(each.value) == shown]


def _names(tied: list[Row], say: Wording) -> list[str]:
    """Many are counted, since any few of them would be an arbitrary choice."""
    return [say.t("many_rows", count=len(tied))] if len(tied) > ROWS_NAMED else [say.name(row) for row in tied]


def _first_few(rows: list[Row], say: Wording, most: int) -> list[str]:
    """With their values, and with all that are tied with the last of them."""
    names, place = list[str](), 0
    while place < min(ROWS_NAMED, most):
        tied = _tied_with(rows[place], say)
        names += [say.t("named", name=name, value=say.amount(rows[place].value)) for name in _names(tied, say)]
        place += len(tied)
    return names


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


def _link_sentence(say: Wording, link: PlainLink) -> str:
    assert say.named.model
    voice = Voice(say.named.model, say.t)
    t, is_up = voice.t.beside(__file__), link.estimate > 0
    words = {"column": t.label(link.id), "r": link.estimate, **voice.subject()}
    cases = described(voice, voice.variable(link.id)) if are_named(voice) else ""
    if cases and (predicate := voice.kind.predicate(is_up)).startswith(("have ", "cost ")):
        return t("portrait", cases=cases, predicate=predicate, **words)
    return t("rises" if is_up else "falls", k=1 + is_plural(t.label(link.id)), **words)


def _links(say: Wording, subject: str, title: str) -> list[Block]:
    """What can be said of the other columns, where the model has no story."""
    t, model, link = say.t, say.named.model, say.named.link
    if not model:
        return [Text(t("no_model"))]
    voice = Voice(model, t)
    t, others = (
        voice.t.beside(__file__),
        [each for each in model.clear_claims if not (link and link.id in each.columns[:1])],
    )
    clauses = [t("clause", clause=with_direction(voice, each)) for each in others[:LINKS_TOLD]]
    plain = t("also_plain" if link else "plain", clauses=join(t("between"), clauses)) if clauses else ""
    caveat = t("not_a_cause") if model.clear_claims else t("not_adjusted" if link else "no_link", subject=subject)
    if not link:
        return [Text(t.paragraph(*relations(voice), plain, caveat))]
    sentence = _link_sentence(say, link)
    figure = plain_link_figure(
        link, model, title, t("link_caption", column=t.label(link.id), **voice.subject()), sentence, t
    )
    return [Text(t.paragraph(*relations(voice), sentence, plain, caveat)), figure]


def _conclusion(say: Wording, headline: str, *, is_rate: bool) -> str:
    t, (high, low) = say.t, (say.named.rows[end].value for end in (0, -1))
    spread = t("times", times=amounts.ratio(high / low)) if is_rate and low > 0 else ""
    return t.paragraph(t("in_short", headline=headline), spread, t("unexplained") if say.named.model else "")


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
