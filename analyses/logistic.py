"""Logistic regression for two or more classes, with its checks and cross-validation."""

from dataclasses import dataclass
from typing import Literal

from kaiki import Data, Details, Table, Text, Translator, internal

from .claims import Claim, Claimed, with_claims
from .models.responses.class_metrics import ClassMetrics
from .models.straight import LogisticModel, fit_logistic_model
from .options import ClassOptions
from .writeup import cautions
from .writeup.blocks import ModelBlocks, Parts
from .writeup.coefficient_tables import coefficient_tables
from .writeup.figures.classes import boundary_figure
from .writeup.figures.coefficients import coefficient_figure
from .writeup.scores.accuracy import confusion
from .writeup.voice import Voice

BLOCKS = (
    "summary",
    "alert",
    "findings",
    "comparison_table",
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


@dataclass(frozen=True, kw_only=True, eq=False)
class Result(LogisticModel, Claimed):
    """A report has this model beside the one that speaks for the page, so its claims stay out of the results."""

    claims: list[Claim] = internal()


def compute(data: Data, options: Options) -> Result:
    return Result(**with_claims(fit_logistic_model(data, options, ridge=options.penalty == "ridge")))


def present(model: Result, t: Translator) -> ModelBlocks:
    voice = Voice(model, t)
    own: Parts = {
        "holdout": lambda: [confusion(voice, model.holdout, "holdout")],
        "boundary": lambda: [boundary_figure(voice)],
        "approach": lambda: [Text(_approach(model, voice, t))],
        "coefficient_plot": lambda: [coefficient_figure(voice)],
        "coefficients": lambda: coefficient_tables(voice),
        "statistics": lambda: [Details(t("statistics"), [_statistics(model, t)])],
    }
    return ModelBlocks(voice, own, BLOCKS)


def _approach(model: Result, voice: Voice, t: Translator) -> str:
    method = t("ridge_raw" if model.method == "ridge" and not model.standardize else model.method, c=model.c)
    split = t("trained_on", rows=model.rows_fitted, of=model.rows_used) if model.holdout else ""
    several = t("against_reference", reference=voice.class_name(0)) if len(model.classes) > 2 else ""
    return t.paragraph(t("approach", rows=model.rows_used), cautions.dropped_rows(voice), method, split, several)


def _statistics(model: Result, t: Translator) -> Table:
    scores = model.cross_validation
    assert isinstance(scores, ClassMetrics)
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
