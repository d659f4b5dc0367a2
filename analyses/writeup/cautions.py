"""What a model's checks found, what to do about each, and what the model left out."""

from collections.abc import Iterable

from kaiki import Block, Cell, Items, Note, Table, Text, Translator, Verdict, shell_word

from ..models.findings import Finding
from ..models.linear_model import LinearModel
from ..models.logistic_model import LogisticModel
from . import amounts

AnyModel = LinearModel | LogisticModel
LEFT_OUT = (
    "rows_dropped",
    "rows_skipped",
    "subtotals",
    "identifier",
    "free_text",
    "date",
    "mostly_missing",
    "constant",
    "redundant",
)
OPTIONS_SUGGESTED = 3


def alert(model: AnyModel, t: Translator) -> list[Block]:
    """What a reader must know before any finding."""
    t = t.beside(__file__)
    return [_caution(model, finding, t) for finding in map(model.finding, ("total_rows", "leakage")) if finding]


def cautions(model: AnyModel, t: Translator) -> list[Block]:
    t = t.beside(__file__)
    found = [check for check in model.checks if check.found]
    notes: list[Block] = [_caution(model, check, t) for check in found if check.code != "leakage"]
    if isinstance(model, LinearModel) and model.exact:
        notes.insert(0, Note(t("exact", target=t.label(model.target)), t("exact_title"), "caution"))
    passed = len(model.checks) - len(found)
    key = "some_found" if found and passed else "all_found" if found else "none_found"
    leaks = t("leak_above") if model.finding("leakage") else ""
    return [Text(t.paragraph(t(key, checks=len(model.checks), found=len(found)), leaks)), *notes]


def remedy(model: AnyModel, t: Translator) -> str:
    """What to do about a model that predicts no better than its baseline."""
    has_fault = model.finding("influential") or model.finding("nonlinearity")
    return t.beside(__file__)(f"remedy_{'fault' if has_fault else 'fewer' if len(model.predictors) > 1 else 'other'}")


def left_out(model: AnyModel, t: Translator) -> list[Block]:
    t = t.beside(__file__)
    items = [_left_out(finding, t) for code in LEFT_OUT for finding in model.findings if finding.code == code]
    return [Text(t("left_out")), Items(items)] if items else []


def checks_table(model: AnyModel, t: Translator) -> Table:
    t = t.beside(__file__)
    rows: list[list[Cell]] = [
        [
            t(f"{check.code}_check"),
            Verdict(not check.found, t("found" if check.found else "passed")),
            _measure(check, t),
        ]
        for check in model.checks
    ]
    return Table(t("checks_caption"), [t("check"), t("verdict"), t("measure")], rows, note=t("checks_note"))


def _flags(flag: str, values: Iterable[object]) -> str:
    return " ".join(f"{flag} {shell_word(str(value))}" for value in values)


def _caution(model: AnyModel, check: Finding, t: Translator) -> Note:
    details = dict(check.details)
    if "levels" in details:
        details["levels"] = [t.level(model.target, level) for level in details["levels"]]
    if "ratio" in details:
        details["ratio"] = amounts.significant(details["ratio"])
    values = details | {"columns": t.labels(check.columns), "target": t.label(model.target)}
    next_key, option = _next_step(model, check)
    sentences = [t(key, **values) for key in _explanation(model, check)]
    return Note(t.paragraph(*sentences), t(f"{check.code}_title"), "caution", t(next_key, option=option, **values))


def _explanation(model: AnyModel, check: Finding) -> list[str]:
    match check.code:
        case "separation":
            assert isinstance(model, LogisticModel)
            jointly = "_jointly" if check.details.get("jointly") else ""
            return [f"separation_{check.details['kind']}{jointly}", "separation_effect", f"separation_{model.method}"]
        case "few_rows":
            return ["few_events" if "events" in check.details else "few_rows"]
        case "nonlinearity":
            return ["nonlinearity" if check.columns else "nonlinearity_overall"]
        case "autocorrelation":
            return ["autocorrelation" if check.details["correlation"] > 0 else "autocorrelation_negative"]
    return [check.code]


def _next_step(model: AnyModel, check: Finding) -> tuple[str, str]:
    """The key of the advice, and the option that carries it out."""
    log_target = _flags("--log", [name for name in model.loggable if name == model.target])
    match check.code:
        case "leakage":
            return "next_exclude_leak", _flags("--exclude", check.columns)
        case "total_rows" if check.details["count"] == len(check.details["rows"]):
            return "next_skip_totals", _flags("--skip-row", check.details["rows"])
        case "total_rows":
            return "next_filter_totals", ""
        case "collinearity":
            return "next_exclude_one", _flags("--exclude", check.columns[:1])
        case "separation" if len(model.predictors) > 1 and not any(effect.is_clear for effect in model.effects):
            return "next_fewer_columns", ""
        case "separation" if len(check.columns) < len(model.predictors):
            return "next_separation", _flags("--exclude", check.columns)
        case "separation":
            return "next_more_rows", ""
        case "few_rows" if len(model.predictors) > 1:
            return "next_fewer_columns", ""
        case "few_rows":
            return "next_more_rows", ""
        case "influential":
            return "next_skip_rows", _flags("--skip-row", check.details["rows"])
        case "nonlinearity":
            logs = _flags("--log", _straightening(model, check)[:OPTIONS_SUGGESTED])
            return ("next_log", logs) if logs else ("next_square", "")
        case "heteroscedasticity":
            return ("next_log", log_target) if log_target and check.details["grows"] else ("next_nothing_needed", "")
        case "non_normal":
            skewed = log_target and check.details["skewness"] > 0
            return ("next_log", log_target) if skewed else ("next_look_at_tails", "")
        case "autocorrelation" if check.columns[0] not in model.predictors:
            return "next_trend", _flags("-x", [*model.predictors, *check.columns])
        case "autocorrelation":
            return "next_lag", ""
    assert isinstance(model, LogisticModel)
    return "next_threshold" if len(model.classes) == 2 else "next_group", ""


def _straightening(model: AnyModel, check: Finding) -> list[str]:
    """A column's logarithm suits a curve that flattens out, and the target's suits one that bends upwards."""
    upwards = check.details["upwards"]
    rising = {term.column: term.estimate > 0 for term in model.terms}
    if flattening := [name for name in check.columns if name in model.loggable and upwards[name] != rising[name]]:
        return flattening
    bends_up = all(upwards.values()) if upwards else check.details["upwards_overall"]
    return [model.target] if bends_up and model.target in model.loggable else []


def _measure(check: Finding, t: Translator) -> str:
    details = check.details
    match check.code:
        case "leakage" if "r_squared" not in details:
            return t("columns_measure", count=len(check.columns))
        case "leakage" if details["of_ranks"]:
            return t("ranks_measure", **details)
        case "separation":
            return t(f"{details.get('kind', 'no')}_measure")
        case "influential":
            return t("influential_measure", count=details.get("count", 0))
        case "few_rows":
            return t("few_rows_measure", each=details.get("events", details.get("rows")) / details["terms"])
    return t(f"{check.code}_measure", **details)


def _left_out(finding: Finding, t: Translator) -> str:
    values = finding.details | {"columns": t.labels(finding.columns)}
    if finding.code == "rows_dropped":
        gaps = finding.details["missing"].items()
        values["gaps"] = [t("gap", column=t.label(name), count=count) for name, count in gaps]
    return t("redundant_terms" if "terms" in finding.details else finding.code, **values)
