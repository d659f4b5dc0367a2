"""Linear regression by ordinary least squares, with its checks and cross-validation."""

from collections.abc import Sequence

from kaiki import Block, Blocks, Cell, Data, Details, Note, Table, Text, Translator

from .models.linear_model import LinearModel, fit_linear_model
from .models.options import ModelOptions
from .writeup import amounts, cautions
from .writeup.findings import linear_findings
from .writeup.term_labels import folded_if_long, four_decimals_if_enough, how_to_read, term_label

BLOCKS = (
    "summary",
    "alert",
    "findings",
    "performance",
    "predicted",
    "what_if",
    "cautions",
    "left_out",
    "coefficient_plot",
    "coefficients",
    "raw_and_standardized",
    "statistics",
    "checks",
    "diagnostics",
)
Options = ModelOptions


def compute(data: Data, options: Options) -> LinearModel:
    return fit_linear_model(data, options)


def present(model: LinearModel, t: Translator) -> Blocks:
    from .writeup import explainers, plots

    diagnostics = (plots.residual_figure, plots.quantile_figure, plots.influence_figure, plots.lag_figure)
    blocks: dict[str, Sequence[Block | None]] = {
        "summary": [Text(_summary(model, t))],
        "alert": cautions.alert(model, t),
        "findings": [linear_findings(model, t, [_explained(model, t), _held_out(model, t)])],
        "performance": _performance(model, t),
        "predicted": [plots.predicted_figure(model, t)],
        "what_if": [explainers.what_if_figure(model, t)],
        "cautions": cautions.cautions(model, t),
        "left_out": cautions.left_out(model, t),
        "coefficient_plot": [plots.coefficient_figure(model, t)],
        "coefficients": [folded_if_long(_coefficients(model, t), t)],
        "raw_and_standardized": [_raw_and_standardized(model, t)],
        "statistics": [Details(t("statistics"), [_statistics(model, t)])],
        "checks": [cautions.checks_table(model, t)],
        "diagnostics": [figure(model, t) for figure in diagnostics],
    }
    return {name: [block for block in shown if block] for name, shown in blocks.items()}


def _target(model: LinearModel, t: Translator) -> str:
    return t("logged_target", target=t.label(model.target)) if model.target_logged else t.label(model.target)


def _summary(model: LinearModel, t: Translator) -> str:
    count = len(model.predictors)
    what = t(
        "summary_named" if count <= 3 else "summary_counted",
        rows=model.rows_used,
        target=t.label(model.target),
        columns=t.labels(model.predictors),
        count=count,
    )
    validation = model.cross_validation
    if not validation.beats_baseline:
        return t.paragraph(
            what, t("summary_luck" if validation.rmse < validation.baseline_rmse else "summary_no_better")
        )
    clear = [effect.column for effect in model.effects if effect.is_clear]
    strongest = t("summary_strongest", column=t.label(clear[0])) if clear and count > 1 else ""
    return t.paragraph(what, _explained(model, t), strongest)


def _percent(share: float, model: LinearModel, t: Translator) -> str:
    """Only an exact fit may be called 100%."""
    return t.format(share, ".0%") if share < 0.99 or model.exact else t.format(min(share, 0.999), ".1%")


def _explained(model: LinearModel, t: Translator) -> str:
    if model.r_squared < 0.005:
        return t("explained_none", target=_target(model, t))
    text = _percent(model.r_squared, model, t)
    return t("explained" if model.centred else "explained_from_zero", target=_target(model, t), share=text)


def _held_out(model: LinearModel, t: Translator) -> str:
    validation = model.cross_validation
    errors = (validation.rmse, validation.baseline_rmse)
    digits = 2 if validation.rmse < 0.8 * validation.baseline_rmse else 3
    error, baseline = (amounts.significant(0.0 if model.exact and not i else x, digits) for i, x in enumerate(errors))
    if model.target_logged:
        return t("held_out_logged", error=error, baseline=baseline)
    error, baseline = (amounts.difference(number, model.target, t) for number in (error, baseline))
    return t("held_out", error=error, baseline=baseline)


def _performance(model: LinearModel, t: Translator) -> list[Block]:
    validation = model.cross_validation
    sentences = [t("validation", folds=validation.folds), _held_out(model, t)]
    if not validation.beats_baseline:
        warning = Note(t("no_better"), t("no_better_title"), "caution", cautions.remedy(model, t))
        luck = t("luck") if validation.rmse < validation.baseline_rmse else ""
        return [Text(t.paragraph(*sentences, luck)), warning]
    gain = _percent(1 - validation.rmse / validation.baseline_rmse, model, t)
    return [Text(t.paragraph(*sentences, t("gain", share=gain)))]


def _coefficients(model: LinearModel, t: Translator) -> Table:
    robust = model.intervals == "hc3"
    rows: list[list[Cell]] = [
        [
            term_label(term.column, term.level, term.logged, t),
            term.estimate,
            term.ci_low,
            term.ci_high,
            term.robust_std_error if robust else term.std_error,
            term.statistic,
            term.p_value,
            None if term.column is None else term.standardized,
            term.vif,
        ]
        for term in model.terms
    ]
    header = ["term", "estimate", "low", "high", "robust_error" if robust else "error", "t", "p", "standardized", "vif"]
    notes = t("coefficients_note"), t("robust_note") if robust else "", how_to_read(model, t)
    formats = {5: ".2f", 6: "p", 7: ".3f", 8: ",.1f"}
    caption = t("coefficients", target=_target(model, t) if model.target_logged else t.axis(model.target))
    return Table(caption, [t(key) for key in header], rows, formats, t.paragraph(*notes))


def _raw_and_standardized(model: LinearModel, t: Translator) -> Table:
    terms = sorted(model.terms, key=lambda term: term.column is None)
    rows: list[list[Cell]] = [
        [term_label(term.column, term.level, term.logged, t), term.estimate, term.standardized] for term in terms
    ]
    formats = {1: four_decimals_if_enough(term.estimate for term in terms), 2: ".4f"}
    header = [t("term"), t("raw_data"), t("standardized_data")]
    return Table(
        t("raw_and_standardized"), header, [*rows, [t("r"), model.r, model.r]], formats, t("standardized_note")
    )


def _statistics(model: LinearModel, t: Translator) -> Table:
    values = {
        "rows": model.rows_used,
        "r": model.r,
        "r_squared": model.r_squared,
        "adjusted_r_squared": model.adjusted_r_squared,
        "held_out_r_squared": model.cross_validation.r_squared,
        "rmse": model.rmse,
        "held_out_rmse": model.cross_validation.rmse,
        "residual_std_error": model.residual_std_error,
        "degrees_of_freedom": model.degrees_of_freedom,
        "robust_f" if model.intervals == "hc3" else "f": model.f_statistic,
    }
    note = "" if model.f_p_value is None else t("f_note", p=model.f_p_value)
    return Table(t("statistics"), [t("statistic"), t("value")], [[t(key), x] for key, x in values.items()], note=note)
