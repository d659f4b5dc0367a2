"""Which analyses a generated report runs, and with which options."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from kaiki import Data, InputError, TerminalMessages, written_option

from ..options import FAMILIES, family_name

Values = Mapping[str, Any]
AddAnalysis = Callable[[str, dict[str, Any]], object]
"""Adds an analysis to the report, given its name and its table in post.toml."""
ResultsOf = Callable[[str], Values]
"""Runs an analysis that has been added, unless it has run already."""

MAX_HUES = 6
SUGGESTIVE = 0.05
EXPLORING = ("weights", "sampling_weights", "seed")
"""The options that need no target."""
# These work one textbook model through again. Any other analysis that is asked for follows `model`.
REPEATS = {"sklearn_comparison": "ols", "gradient_descent": "logistic"}
message = TerminalMessages(__file__)


def usual_analyses(given: Values) -> list[str]:
    """Those that most tables get, which can be imported before the table is read."""
    return [*(["model"] if "target" in given else ["clusters", "components"]), "describe", "pairplot", "heatmap"]


def choose_analyses(data: Data, given: Values, add: AddAnalysis, results_of: ResultsOf) -> str:
    """Add the report's analyses, and return the name of the one that leads the page.

    `given` holds the options that differ from their defaults.
    """
    if "target" not in given:
        return _explore(data, given, add, results_of)
    given = _as_meant(data, given)
    # The model comes first, so that a mistake in its options is found before any other work.
    name, options = "model", _model_options(data, given)
    add(name, options)
    target, model = options["target"], results_of(name)
    forecast = _add_forecast(model, given, add, results_of)
    straight, survey = _textbook(data, given, model), model.get("sampling_weights")
    if straight and not survey:
        add(straight, {"options_from": name})
    if comparison := model.get("compared_plainly", straight) and _comparison(data, given, model):
        add("by_group", {"options_from": name, **comparison, "sampling_weights": survey or False})
    is_plain = not (survey or model.get("weights") or model.get("classes"))
    is_ranked = data.name_column and data.columns[target].type == "number" and is_plain
    if is_ranked:
        add("ranking", {"target": target, "results_from": name})
    for each, table in _descriptions(data, target, model, straight).items():
        add(each, table)
    if comparison:
        return name if _outdoes_plain_means(model, results_of("by_group")) else "by_group"
    if is_ranked and not forecast and results_of("ranking").get("leads"):
        return "ranking"
    return "forecast" if forecast and not forecast["assumptions"] and not _is_mere_average(forecast) else name


def _outdoes_plain_means(model: Values, by_group: Values) -> bool:
    """Those would mislead where the groups move apart over time, or only a baseline or the pairing shows their gap."""
    claims = model.get("claims", ())
    if any(claim["clear"] and claim["kind"] == "interaction" for claim in claims[:1]) and model["group"]:
        return True
    return any(claim["clear"] or claim["p_value"] < SUGGESTIVE for claim in claims) and not _has_clear_claim(by_group)


def _as_meant(data: Data, given: Values) -> Values:
    """With no other option, a target that would answer the wrong question gives way to the one that it goes with.

    A cross-table's frequencies are its cases. An event whose rows were watched for unequal times ends a duration.
    """
    # `kaiki --help` loads this module, and must not load numpy.
    from ..roles import counted_dimension, duration_meant

    target = data.column(given["target"]).name
    if not set(given) <= {"target", "seed"}:
        return given
    if dimension := counted_dimension(data, target):
        return {**given, "target": dimension, "weights": target}
    if duration := duration_meant(data, target):
        return {**given, "target": duration, "event": target}
    return given


def _textbook(data: Data, given: Values, model: Values) -> str | None:
    """The straight-line analysis of the target. For a rate or a duration, it would answer another question."""
    family = family_name(data, data.column(given["target"]).name, given.get("model"), "positive" in given)
    return None if model.get("measured_as") else FAMILIES[family].textbook


def _descriptions(data: Data, target: str, model: Values, straight: str | None) -> dict[str, dict[str, Any]]:
    """The analyses that describe the table, with their options."""
    weights = {option: model[option] for option in ("weights", "sampling_weights") if model.get(option)}
    plotted = {"target": target, **weights, **_per_resident(model)}
    hue = {"hue": target} if straight == "logistic" and data.frame[target].nunique() <= MAX_HUES else {}
    return {"describe": weights, "pairplot": plotted | hue, "heatmap": plotted}


def _is_mere_average(forecast: Values) -> bool:
    """Whether the average so far did as well in the trials as the forecast and every other simple guess."""
    trials = forecast["validation"]
    return bool(trials["baselines"].get("mean", math.inf) <= min(trials["error"], *trials["baselines"].values()))


def _add_forecast(model: Values, given: Values, add: AddAnalysis, results_of: ResultsOf) -> Values | None:
    """The results of `forecast`, if the target is a number in a series."""
    if model.get("time") and not model["classes"]:
        add("forecast", {"options_from": "model"})
        if "not_applicable" not in (forecast := results_of("forecast")):
            return forecast
    if "horizon" in given and "not_applicable" not in model and not model["event"]:
        raise InputError(message("horizon_needs_series", option=written_option("horizon", given["horizon"])))
    return None


def choose_predictor(data: Data, given: Values) -> tuple[str, dict[str, Any]]:
    """The analysis that models the target and scores new rows, with its options.

    It seeks no treatment, because a prediction gains from the columns that a comparison must do without.
    """
    return "model", {"compare": False, **_model_options(data, given)}


def _comparison(data: Data, given: Values, model: Values) -> dict[str, Any]:
    """The options of `by_group`, if the author asks for a comparison or the table is an experiment."""
    if isinstance(asked := given.get("compare"), str):
        return {"by": data.column(asked).name}
    for role in model.get("roles", ()):
        if role["role"] == "treatment":
            reference = model["references"].get(role["column"])
            return {"by": role["column"], **({"reference": {role["column"]: reference}} if reference else {})}
    return {}


def _model_options(data: Data, given: Values) -> dict[str, Any]:
    if "target" not in given:
        raise InputError(message("needs_target", example=written_option("target", "COLUMN")))
    if "positive" in given and FAMILIES[given.get("model", "logistic")].response in ("number", "trials"):
        positive, model = (written_option(name, given[name]) for name in ("positive", "model"))
        raise InputError(message("positive_needs_classes", positive=positive, model=model))
    return {**given, "target": data.column(given["target"]).name}


def add_asked(asked: Iterable[str], chosen: Collection[str], add: AddAnalysis) -> None:
    """Add the analyses that the author asks for, unless the report has `chosen` them already."""
    for name in asked:
        if name not in chosen:
            sources = [source for source in (REPEATS.get(name), "model") if source in chosen]
            add(name, {"options_from": sources[0]} if sources else {})


def _explore(data: Data, given: Values, add: AddAnalysis, results_of: ResultsOf) -> str:
    """With no target, kinds of row lead the page if there are any, and otherwise columns that go together."""
    if modelling := [written_option(name, value) for name, value in given.items() if name not in EXPLORING]:
        example = written_option("target", "COLUMN")
        raise InputError(message("option_needs_target", option=modelling[0], example=example))
    weights = {"weights": data.column(given["weights"]).name} if given.get("weights") else {}
    add("describe", {**weights, "sampling_weights": given.get("sampling_weights", True), "suggest_targets": True})
    weights |= {"sampling_weights": survey} if (survey := results_of("describe").get("sampling_weights")) else {}
    searches, seed = ("clusters", "components"), {"seed": given["seed"]} if "seed" in given else {}
    for name in searches:
        add(name, weights | seed)
    for name in ("pairplot", "heatmap"):
        add(name, {**weights, **_per_resident(results_of("components"))})
    return next((name for name in searches if _has_clear_claim(results_of(name))), "describe")


def _has_clear_claim(results: Values) -> bool:
    return any(claim["clear"] for claim in results.get("claims", ()))


def _per_resident(results: Values) -> dict[str, Any]:
    """The option that makes a plot take counts for each resident, as an analysis with these results did."""
    return {"per": per["population"]} if (per := results.get("per_resident")) else {}
