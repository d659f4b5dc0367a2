"""Linear regression by ordinary least squares, with its checks and cross-validation."""

from dataclasses import dataclass

from kaiki import Cell, Data, Details, Table, Text, Translator, internal

from .claims import Claim, Claimed, with_claims
from .models.responses.numbers import NumberMetrics
from .models.straight import LinearModel, fit_linear_model
from .options import ModelOptions
from .writeup import cautions
from .writeup.blocks import ModelBlocks, Parts
from .writeup.coefficient_tables import coefficient_tables
from .writeup.figures.coefficients import coefficient_figure
from .writeup.term_labels import coefficient_label, folded_if_long, four_decimals_if_enough
from .writeup.voice import Voice

BLOCKS = (
    "summary",
    "alert",
    "findings",
    "comparison_table",
    "performance",
    "predicted",
    "what_if",
    "cautions",
    "left_out",
    "approach",
    "coefficient_plot",
    "coefficients",
    "raw_and_standardized",
    "statistics",
    "checks",
    "diagnostics",
)
Options = ModelOptions


@dataclass(frozen=True, kw_only=True, eq=False)
class Result(LinearModel, Claimed):
    """A report has this model beside the one that speaks for the page, so its claims stay out of the results."""

    claims: list[Claim] = internal()


def compute(data: Data, options: Options) -> Result:
    return Result(**with_claims(fit_linear_model(data, options)))


def present(model: Result, t: Translator) -> ModelBlocks:
    voice = Voice(model, t)
    own: Parts = {
        "predicted": lambda: [voice.kind.predicted(held_out=False)],
        "approach": lambda: [Text(_approach(model, voice, t))],
        "coefficient_plot": lambda: [coefficient_figure(voice)],
        "coefficients": lambda: coefficient_tables(voice),
        "raw_and_standardized": lambda: [folded_if_long(_raw_and_standardized(model, voice, t), t)],
        "statistics": lambda: [Details(t("statistics"), [_statistics(model, t)])],
    }
    return ModelBlocks(voice, own, BLOCKS)


def _approach(model: Result, voice: Voice, t: Translator) -> str:
    target = t("logged_target", target=t.label(model.target)) if model.target_logged else t.label(model.target)
    share = voice.kind.scores.share(model.r_squared)
    explained = t("explained" if model.centred else "explained_from_zero", target=target, share=share)
    return t.paragraph(t("approach", rows=model.rows_used), cautions.dropped_rows(voice), explained)


def _raw_and_standardized(model: Result, voice: Voice, t: Translator) -> Table:
    terms = sorted(model.terms, key=lambda term: term.column is None)
    rows: list[list[Cell]] = [[coefficient_label(term, voice), term.estimate, term.standardized] for term in terms]
    formats = {1: four_decimals_if_enough(term.estimate for term in terms), 2: ".4f"}
    header = [t("term"), t("raw_data"), t("standardized_data")]
    return Table(
        t("raw_and_standardized"), header, [*rows, [t("r"), model.r, model.r]], formats, t("standardized_note")
    )


def _statistics(model: Result, t: Translator) -> Table:
    validation = model.cross_validation
    assert isinstance(validation, NumberMetrics)
    values = {
        "rows": model.rows_used,
        "r": model.r,
        "r_squared": model.r_squared,
        "adjusted_r_squared": model.adjusted_r_squared,
        "held_out_r_squared": validation.r_squared,
        "rmse": model.rmse,
        "held_out_rmse": validation.rmse,
        "residual_std_error": model.residual_std_error,
        "degrees_of_freedom": model.degrees_of_freedom,
        "f" if model.intervals == "classical" else "robust_f": model.f_statistic,
    }
    note = "" if model.f_p_value is None else t("f_note", p=model.f_p_value)
    return Table(t("statistics"), [t("statistic"), t("value")], [[t(key), x] for key, x in values.items()], note=note)
