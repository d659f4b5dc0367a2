"""What a reader should be careful of, ranked so that the one that matters most can stand at the top of the page."""

from collections.abc import Iterator
from dataclasses import dataclass

from kaiki import Block, Cell, Details, Note, Table, Text, Verdict

from ..models.comparisons.unadjusted import Reversal
from ..models.findings import Finding
from ..models.validation import Errors
from . import performance
from .voice import Voice

SECTION = "cautions"
MANY_DROPPED, SOME_DROPPED = 0.1, 0.02
OVERFIT_GAP = 0.15
FEW_GROUPS = 30
FEW_COLUMNS = 3
DIFFERENCES_TOLD = 2


@dataclass(frozen=True)
class Caution:
    code: str
    urgency: int
    """As in `Check.urgency`."""
    title: str
    text: str
    remedy: str = ""
    warning: str = ""
    """A shorter and plainer text for the top of the page."""


def main_caution(voice: Voice) -> Caution:
    t = voice.t.beside(__file__)
    is_series = voice.model.covariance == "hac"
    key = "experiment" if voice.model.compared else "past" if is_series else "association"
    usual = Caution(
        key, 1, t("past_title" if key == "past" else "association_title"), t(key, target=t.label(voice.model.target))
    )
    return max([usual, *_all_cautions(voice)], key=lambda caution: caution.urgency)


def alert(voice: Voice) -> Note:
    caution = main_caution(voice)
    return Note(caution.warning or caution.text, caution.title, "caution", caution.remedy, link=SECTION)


def cautions(voice: Voice) -> list[Block]:
    t, checks = voice.t.beside(__file__), voice.model.checks
    found = sum(check.found for check in checks)
    # The section on prediction says this one in its place.
    listed = sorted((each for each in _all_cautions(voice) if each.code != "no_better"), key=lambda each: -each.urgency)
    notes = [Note(caution.text, caution.title, "caution", caution.remedy) for caution in listed]
    return [Text(t("some_found" if found else "none_found", checks=len(checks), found=found)), *notes]


def checks_table(voice: Voice) -> Block:
    """Folded away if every check passed."""
    t, model = voice.t.beside(__file__), voice.model
    rows: list[list[Cell]] = [
        [
            check.say(t, "assumption"),
            Verdict(not check.found, t("found" if check.found else "passed")),
            check.evidence(t, model.fitted),
        ]
        for check in model.verdicts
    ]
    table = Table(t("checks_caption"), [t("check"), t("verdict"), t("measure")], rows, note=t("checks_note"))
    return table if any(check.found for check in model.verdicts) else Details(t("all_passed", count=len(rows)), [table])


def dropped_rows(voice: Voice) -> str:
    finding = voice.model.finding("rows_dropped")
    return (
        voice.t.beside(__file__)("dropped", columns=voice.t.labels(finding.columns), **finding.details)
        if finding
        else ""
    )


def _all_cautions(voice: Voice) -> Iterator[Caution]:
    t, model = voice.t.beside(__file__), voice.model
    for check in model.verdicts:
        if check.found:
            urgency, text = check.urgency(model.fitted), check.explanation(t, model.fitted)
            warning = check.warning(t, model.fitted) if urgency else ""
            yield Caution(check.code, urgency, check.say(t, "title"), text, check.remedy(t, model.fitted), warning)
    if model.reversals:
        yield _reversals(voice)
    for finding in model.fitted.frame.findings:
        if finding.code in ABOUT_THE_DATA:
            yield ABOUT_THE_DATA[finding.code](voice, finding)
    yield from _about_the_fit(voice)


def _about_the_fit(voice: Voice) -> Iterator[Caution]:
    t, model = voice.t.beside(__file__), voice.model
    validation, groups = model.cross_validation, model.fitted.frame.clusters
    if model.fitted.fit.is_exact:
        yield Caution("exact", 9, t("exact_title"), t("exact", target=t.label(model.target)))
    elif not performance.is_useful(voice) and not model.compared:
        words = t.beside(performance.__file__)
        yield Caution("no_better", 5, words("no_better_title"), words("no_better"))
    elif isinstance(validation, Errors) and validation.split != "forward" and model.fitted.design.constant is not None:
        fitted, held_out = model.fitted.explained, max(validation.r_squared, 0)
        if fitted - held_out >= OVERFIT_GAP and not model.compared:
            text = t("overfit", fitted=performance.share(fitted, voice), held_out=held_out)
            yield Caution("overfit", 6, t("overfit_title"), text)
    if groups and groups.count < FEW_GROUPS:
        values = {"rows": model.rows_used, "count": groups.count, "column": t.label(groups.column)}
        yield Caution("few_groups", 3, t("few_groups_title"), t("few_groups", **values))


def _reversals(voice: Voice) -> Caution:
    t, model = voice.t.beside(__file__), voice.model
    first = max(model.reversals, key=lambda reversal: reversal.comparison.column == model.compared)
    is_central = first.comparison.column == model.compared or len(model.predictors) <= FEW_COLUMNS
    is_leading = any(each.variable == first.comparison.variable for each in model.associations[:FEW_COLUMNS])
    column = voice.name(voice.variable(first.comparison.variable))
    return Caution(
        "reversal",
        7 if is_central else 4 if first.changes_sign and is_leading else 0,
        t("reversal_title", column=column),
        t.paragraph(*(_reversal(voice, reversal) for reversal in model.reversals)),
        warning=_reversal(voice, first),
    )


def _reversal(voice: Voice, reversal: Reversal) -> str:
    t, comparison = voice.t.beside(__file__), reversal.comparison
    assert comparison.unadjusted
    plain = t(
        "plainly_higher" if comparison.unadjusted > 0 else "plainly_lower",
        subject=voice.subject(comparison.outcome),
        change=voice.change(comparison),
        amount=voice.signed(abs(comparison.unadjusted))[1:],
    )
    key = "flips" if reversal.changes_sign else "vanishes"
    why = t("explained_by", column=t.label(reversal.explained_by)) if reversal.explained_by else ""
    return t.paragraph(plain, t(key, amount=voice.signed(comparison.estimate)), why)


def _total_rows(voice: Voice, finding: Finding) -> Caution:
    t, rows = voice.t.beside(__file__), finding.details["rows"]
    is_listed = finding.details["count"] == len(rows)
    remedy = t("skip_totals", option=t.option("skip_rows", rows)) if is_listed else t("delete_totals")
    return Caution(finding.code, 10, t("total_rows_title"), t("total_rows", **finding.details), remedy)


def _rows_dropped(voice: Voice, finding: Finding) -> Caution:
    t, details = voice.t.beside(__file__), finding.details
    share = details["count"] / details["of"]
    text = t.paragraph(dropped_rows(voice), t("dropped_may_differ"))
    can_fill = not voice.model.fitted.adapts and finding.columns != [voice.model.target]
    urgency = 6 if share >= MANY_DROPPED else 2 if share >= SOME_DROPPED else 0
    return Caution(finding.code, urgency, t("dropped_title"), text, t("fill") if can_fill else "")


def _filled(voice: Voice, finding: Finding) -> Caution:
    t, details = voice.t.beside(__file__), finding.details
    gaps = [t("gap", column=t.label(name), count=count) for name, count in details["missing"].items()]
    sentences = [t("filled", gaps=gaps, count=details["count"], of=details["of"])]
    sentences += [t("filled_numbers")] * (len(details["as_level"]) < len(gaps))
    sentences += [t("filled_levels")] * bool(details["as_level"])
    differences = []
    for each in details["differing"][:DIFFERENCES_TOLD]:
        with_gap, without = voice.predictions(each["with_gap"], each["without"])
        words = {"column": t.label(each["column"]), "with_gap": with_gap, "without": without}
        differences.append(t("gaps_differ", subject=voice.subject(each["event"] or 0), **words))
    column, count = next(iter(details["missing"].items()))
    key = "filled_level" if column in details["as_level"] else "filled_number"
    warning = t.paragraph(t(key, column=t.label(column), count=count, of=details["of"]), *differences[:1])
    numbers = [count for name, count in details["missing"].items() if name not in details["as_level"]]
    urgency = 3 if max(numbers, default=0) >= MANY_DROPPED * details["of"] else 0
    remedy = t("drop_instead", option=t.option("fill_gaps", False))
    return Caution(finding.code, urgency, t("filled_title"), t.paragraph(*sentences, *differences), remedy, warning)


def _censored(voice: Voice, finding: Finding) -> Caution:
    t, count = voice.t.beside(__file__), finding.details["count"]
    text = t("censored", target=t.label(voice.model.target), count=count)
    return Caution(finding.code, 5 if count >= SOME_DROPPED * voice.model.rows_used else 0, t("censored_title"), text)


def _rare_levels(voice: Voice, finding: Finding) -> Caution:
    t, details = voice.t.beside(__file__), finding.details
    sentences = [t("rare_levels", columns=t.labels(finding.columns))]
    for name in finding.columns:
        variable, into = voice.variable(name), details["pooled_into"].get(name)
        levels = [t("quoted", level=voice.level(variable, level)) for level in details["levels"].get(name, ())]
        if into:
            words = {"column": t.label(name), "into": voice.level(variable, into), "levels": levels}
            sentences.append(t("pooled" if levels else "pooled_unnamed", **words))
        elif levels:
            sentences.append(t("rare_kept", column=t.label(name), levels=levels))
    is_pooled = details["pooled_into"] and not voice.model.fitted.frame.people
    remedy = t("keep_levels", option=t.option("pool_levels", False)) if is_pooled else ""
    return Caution(finding.code, 0, t("rare_levels_title"), t.paragraph(*sentences), remedy)


ABOUT_THE_DATA = {
    "total_rows": _total_rows,
    "rows_dropped": _rows_dropped,
    "filled": _filled,
    "censored": _censored,
    "rare_levels": _rare_levels,
}
