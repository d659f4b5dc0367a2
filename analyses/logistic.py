"""Logistic regression for two or more classes, with its checks and cross-validation."""

from collections.abc import Sequence
from typing import Literal

from kaiki import Block, Blocks, Cell, Data, Details, Note, Table, Text, Translator

from .models.logistic_model import LogisticModel, fit_logistic_model
from .models.options import ClassOptions
from .models.scores import Scores
from .writeup import cautions
from .writeup.class_labels import class_label
from .writeup.findings import logistic_findings
from .writeup.term_labels import folded_if_long, how_to_read, term_label

BLOCKS = (
    "summary",
    "alert",
    "findings",
    "performance",
    "confusion",
    "holdout",
    "boundary",
    "threshold",
    "what_if",
    "cautions",
    "left_out",
    "approach",
    "coefficient_plot",
    "coefficients",
    "statistics",
    "checks",
    "diagnostics",
)


class Options(ClassOptions):
    penalty: Literal["none", "ridge"] = "none"


def compute(data: Data, options: Options) -> LogisticModel:
    return fit_logistic_model(data, options, ridge=options.penalty == "ridge")


def present(model: LogisticModel, t: Translator) -> Blocks:
    from .writeup import explainers, plots

    validation = model.cross_validation
    blocks: dict[str, Sequence[Block | None]] = {
        "summary": [Text(_summary(model, t))],
        "alert": cautions.alert(model, t),
        "findings": [logistic_findings(model, t, [_accuracy(validation, t), _ranking(model, t)])],
        "performance": _performance(model, t),
        "confusion": [_confusion(model, validation, "confusion", t)],
        "holdout": [_confusion(model, model.holdout, "holdout", t)] if model.holdout else [],
        "boundary": [plots.boundary_figure(model, t)],
        "threshold": [explainers.threshold_figure(model, t)],
        "what_if": [explainers.what_if_figure(model, t)],
        "cautions": cautions.cautions(model, t),
        "left_out": cautions.left_out(model, t),
        "approach": [Text(_approach(model, t))],
        "coefficient_plot": [plots.coefficient_figure(model, t)],
        "coefficients": [folded_if_long(_coefficients(model, index, t), t) for index in range(1, len(model.classes))],
        "statistics": [Details(t("statistics"), [_statistics(model, t)])],
        "checks": [cautions.checks_table(model, t)],
        "diagnostics": [plots.calibration_figure(model, t)],
    }
    return {name: [block for block in shown if block] for name, shown in blocks.items()}


def _summary(model: LogisticModel, t: Translator) -> str:
    target, binary = t.label(model.target), len(model.classes) == 2
    what = t(
        "summary_binary" if binary else "summary_several",
        rows=model.rows_used,
        target=target,
        event=class_label(model, 1, t),
        other=class_label(model, 0, t),
        events=model.class_counts[1],
        classes=len(model.classes),
    )
    scores = model.cross_validation
    predicts = scores.beats_baseline or scores.better_probabilities
    clear = [effect.column for effect in model.effects if effect.is_clear and predicts]
    strongest = t("summary_strongest", column=t.label(clear[0])) if clear and len(model.predictors) > 1 else ""
    return t.paragraph(what, _accuracy(scores, t), strongest)


def _short_of_one(value: float) -> float:
    """Only a perfect score may be rounded to one."""
    return value if value == 1 else min(value, 0.999)


def _accuracy(scores: Scores, t: Translator) -> str:
    shares = scores.accuracy, scores.baseline_accuracy
    # A whole percentage would hide a small difference, or pass for all.
    spec = ".1%" if abs(shares[0] - shares[1]) < 0.02 or any(0.99 < share < 1 for share in shares) else ".0%"
    accuracy, baseline = (t.format(_short_of_one(share), spec) for share in shares)
    key = "accuracy" if scores.beats_baseline else "accuracy_by_luck" if shares[0] > shares[1] else "accuracy_no_better"
    return t(key, accuracy=accuracy, baseline=baseline)


def _ranking(model: LogisticModel, t: Translator) -> str:
    key = "auc" if len(model.classes) == 2 else "auc_several"
    auc = model.cross_validation.auc
    assert auc is not None  # Cross-validation predicts every row, and so every class.
    return t(key, auc=t.format(_short_of_one(auc), ".3f" if 0.99 < auc < 1 else ".2f"), event=class_label(model, 1, t))


def _performance(model: LogisticModel, t: Translator) -> list[Block]:
    scores = model.cross_validation
    text = Text(t.paragraph(t("validation", folds=model.folds), _accuracy(scores, t), _ranking(model, t)))
    if scores.beats_baseline:
        return [text]
    if scores.better_probabilities:
        return [text, Note(t("only_probabilities"), t("no_better_title"), "caution")]
    return [text, Note(t("no_better"), t("no_better_title"), "caution", cautions.remedy(model, t))]


def _approach(model: LogisticModel, t: Translator) -> str:
    method = t("ridge_raw" if model.method == "ridge" and not model.standardize else model.method, c=model.c)
    split = t("trained_on", rows=model.rows_fitted, of=model.rows_used) if model.holdout else ""
    several = t("against_reference", reference=class_label(model, 0, t)) if len(model.classes) > 2 else ""
    return t.paragraph(method, split, several)


def _confusion(model: LogisticModel, scores: Scores, key: str, t: Translator) -> Table:
    names = [class_label(model, index, t) for index in range(len(model.classes))]
    rows: list[list[Cell]] = [[name, *counts] for name, counts in zip(names, scores.confusion, strict=True)]
    header = [t("actual"), *(t("predicted_as", level=name) for name in names)]
    rule = t("rule_binary", event=names[1]) if len(names) == 2 else t("rule_several")
    note = t.paragraph(t("correct", correct=scores.correct, rows=scores.rows, accuracy=scores.accuracy), rule)
    return Table(t(key), header, rows, note=note)


def _coefficients(model: LogisticModel, index: int, t: Translator) -> Table:
    size = len(model.terms) // (len(model.classes) - 1)
    fields = {
        "estimate": "",
        "std_error": "",
        "odds_ratio": "ratio",
        "odds_ratio_low": "ratio",
        "odds_ratio_high": "ratio",
        "p_value": "p",
        "vif": ",.1f",
    }
    if model.method == "ridge":
        fields = {name: fields[name] for name in ("estimate", "odds_ratio", "vif")}
    rows: list[list[Cell]] = [
        [term_label(term.column, term.level, term.logged, t)]
        + [None if term.column is None and name.startswith("odds") else getattr(term, name) for name in fields]
        for term in model.terms[(index - 1) * size : index * size]
    ]
    names = {"event": class_label(model, index, t), "reference": class_label(model, 0, t)}
    caption = t("coefficients_ridge" if model.method == "ridge" else "coefficients", **names)
    note = t.paragraph(t("coefficients_note"), how_to_read(model, t)) if index == len(model.classes) - 1 else ""
    return Table(caption, [t("term"), *map(t, fields)], rows, dict(enumerate(fields.values(), start=1)), note)


def _statistics(model: LogisticModel, t: Translator) -> Table:
    scores = model.cross_validation
    values = {
        "rows": model.rows_fitted,
        "log_likelihood": model.log_likelihood,
        "pseudo_r_squared": model.pseudo_r_squared,
        "held_out_accuracy": scores.accuracy,
        "held_out_auc": scores.auc,
        "held_out_log_loss": scores.log_loss,
        "baseline_log_loss": scores.baseline_log_loss,
    }
    return Table(t("statistics"), [t("statistic"), t("value")], [[t(key), value] for key, value in values.items()])
