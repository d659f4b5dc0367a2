"""Cautions about the table: totals, dropped rows, gaps, bounds and rare levels."""

from collections.abc import Iterator
from dataclasses import replace

from kaiki import Details, Items

from ...models.findings import Finding
from ...models.frame.variables import RARE_BELOW
from ..cases import counted, noun
from ..voice import Voice
from .caution import Caution

MANY_ROWS, SOME_ROWS = 0.1, 0.02
GAPS_NAMED, DIFFERENCES_TOLD, RARE_COLUMNS_TOLD = 5, 2, 3


def about_the_data(voice: Voice) -> Iterator[Caution]:
    for finding in voice.model.selection_findings:
        if finding.code in WRITERS:
            yield WRITERS[finding.code](voice, finding)


def dropped_rows(voice: Voice) -> str:
    t, finding = voice.t.beside(__file__), voice.model.finding("rows_dropped")
    if not finding:
        return ""
    # A row also drops out where its denominator or its weight is zero.
    sizes = {voice.measure.sampling_weights, voice.measure.exposure and voice.measure.exposure.column}
    key = "dropped" if sizes.isdisjoint(finding.columns) else "dropped_unusable"
    return t(key, columns=t.labels(finding.columns), **finding.details)


def _total_rows(voice: Voice, finding: Finding) -> Caution:
    t, rows = voice.t.beside(__file__), finding.details["rows"]
    is_listed = finding.details["count"] == len(rows)
    remedy = t("skip_totals", option=t.option("skip_rows", rows)) if is_listed else t("delete_totals")
    return Caution(finding.code, 10, t("total_rows_title"), t("total_rows", **finding.details), remedy)


def _rows_dropped(voice: Voice, finding: Finding) -> Caution:
    t, dropped = voice.t.beside(__file__), dropped_rows(voice)
    share = finding.details["count"] / finding.details["of"]
    lacks_predictors = finding.columns != [voice.model.target]
    can_fill = lacks_predictors and not voice.model.fit.is_searched
    urgency = 6 if share >= MANY_ROWS else 2 if share >= SOME_ROWS and lacks_predictors else 0
    text = t.paragraph(dropped, t("dropped_may_differ"))
    return Caution(finding.code, urgency, t("dropped_title"), text, t("fill") if can_fill else "", mention=dropped)


def _filled(voice: Voice, finding: Finding) -> Caution:
    t, details = voice.t.beside(__file__), finding.details
    missing, rows = details["missing"], details["of"]
    numbers = {name: count for name, count in missing.items() if name not in details["as_level"]}
    gaps = [t("gap", column=t.label(name), cases=counted(voice, count)) for name, count in missing.items()][:GAPS_NAMED]
    differences = _gaps_differ(voice, finding, list(missing))[:DIFFERENCES_TOLD]
    used = voice.model.comparer.fit.frame.size
    narrowed = t("known_only", cases=counted(voice, used)) if used < rows else ""
    text = t.paragraph(
        t("filled" if len(missing) == len(gaps) else "filled_many", gaps=gaps, count=len(missing)),
        t("filled_numbers") if numbers else "",
        t("filled_levels") if details["as_level"] else "",
        narrowed,
        *differences,
    )
    remedy = t("drop_instead", option=t.option("fill_gaps", False))
    if not numbers:
        text = t.paragraph(t("blank", gaps=gaps), narrowed, *differences) if len(missing) == len(gaps) else text
        return Caution(finding.code, 0, t("blank_title"), text, remedy)
    worst = max(numbers, key=lambda name: numbers[name])
    estimated = t("filled_number", column=t.label(worst), count=numbers[worst], of=rows)
    warning = t.paragraph(estimated, narrowed, *_gaps_differ(voice, finding, [worst]))
    urgency = 3 if numbers[worst] >= MANY_ROWS * rows else 0
    return Caution(finding.code, urgency, t("filled_title"), text, remedy, warning)


def _gaps_differ(voice: Voice, finding: Finding, columns: list[str]) -> list[str]:
    """A sentence for each of these columns whose rows with a gap differ in the target."""
    t, sentences = voice.t.beside(__file__), list[str]()
    for each in finding.details["differing"]:
        if each["column"] in columns:
            with_gap, without = voice.predictions(each["with_gap"], each["without"])
            words = {"column": t.label(each["column"]), "with_gap": with_gap, "without": without}
            sentences.append(t("gaps_differ", **words, **voice.subject(each["event"] or 0)))
    return sentences


def _copies(voice: Voice, finding: Finding) -> Caution:
    t = voice.t.beside(__file__)
    text = t("copies", **finding.details)
    remedy = t("keep_copies", option=t.option("group", False))
    return Caution(finding.code, 0, t("copies_title"), text, remedy, mention=text)


def _other_units(voice: Voice, finding: Finding) -> Caution:
    t, column = voice.t.beside(__file__), finding.columns[0]
    words = {"target": t.label(voice.model.target), "column": t.label(column), "count": finding.details["count"]}
    text = t("other_units", usual=t.level(column, finding.details["usual"]), **words)
    remedy = t("keep_units", option=t.option("exclude", [column]))
    return Caution(finding.code, 0, t("other_units_title"), text, remedy, mention=text)


def _censored(voice: Voice, finding: Finding) -> Caution:
    t, count = voice.t.beside(__file__), finding.details["count"]
    text = t("censored", target=t.label(voice.model.target), count=count)
    return Caution(finding.code, 5 if count >= SOME_ROWS * voice.model.rows_used else 0, t("censored_title"), text)


def _rare_levels(voice: Voice, finding: Finding) -> Caution:
    t = voice.t.beside(__file__)
    title, sentences = t("rare_levels_title"), [_rare_in(voice, finding, name) for name in finding.columns]
    is_pooled = finding.details["pooled_into"] and not voice.model.fit.frame.people
    remedy = t("keep_levels", option=t.option("pool_levels", False)) if is_pooled else ""
    if len(sentences) <= RARE_COLUMNS_TOLD:
        return Caution(finding.code, 0, title, t.paragraph(*sentences), remedy)
    folded = Details(t("rare_folded"), [Items(sentences)])
    return Caution(finding.code, 0, title, t("rare_in_many", count=len(sentences)), remedy, details=folded)


def _rare_in(voice: Voice, finding: Finding, name: str) -> str:
    t, variable = voice.t.beside(__file__), voice.variable(name)
    levels = [t("quoted", level=voice.level(variable, level)) for level in finding.details["levels"].get(name, ())]
    words = {"column": t.label(name), "levels": levels, "count": len(levels)}
    if into := finding.details["pooled_into"].get(name):
        host = voice.level(replace(variable, pooled_into=None), into)
        return t("pooled" if levels else "pooled_unnamed", into=host, **words)
    if not levels:
        return t("rare_unnamed", **words)
    five = counted(voice, RARE_BELOW) if t.language == "ja" else f"{RARE_BELOW} {noun(voice)}"
    return t("rare_kept", five=five, **words | {"column": t.label(name).removeprefix("the ")})


WRITERS = {
    "total_rows": _total_rows,
    "rows_dropped": _rows_dropped,
    "copies": _copies,
    "other_units": _other_units,
    "filled": _filled,
    "censored": _censored,
    "rare_levels": _rare_levels,
}
