"""A worked example: the prediction for the typical case, which is where the what-if panel starts."""

import numpy as np

from kaiki import Text

from ..models.comparisons.nearby import NEAR_ROWS
from ..models.frame.variables import Variable
from ..models.prediction import predict_cases
from . import lexicon, performance
from .cases import are_named, are_people, noun
from .changes import beside_name
from .lexicon.plurals import is_plural, singular
from .scenario import Scenario
from .sides import QUOTED, YES_FORMS, common_names, naming
from .traits import qualifier, with_articles
from .voice import Voice

FEWEST_NAMED, MOST_NAMED = 3, 4
# A case that takes more values than this to describe is one that no reader can picture.
MOST_LISTED = 8
# As shares of the spread of the model's scores.
NOTICEABLE, UNLIKE = 0.1, 0.6
VALUES_TRIED = 100
# The range that is quoted may be so many times that of the rows most like the case, or the target's deviation.
WIDEST = 2.5
WIDENED = 1.25
TRAILING = ("listed as ", "marked ", "not marked ", "where ")
Values = list[tuple[Variable, str]]


def worked_example(voice: Voice) -> Text | None:
    t, model = voice.t.beside(__file__), voice.model
    if voice.outlook or model.fit.is_exact or not voice.kind.has_example or not performance.is_useful(voice):
        return None
    scenario = model.remembered("scenario", lambda: Scenario(model))
    if not scenario.is_usable:
        return None
    linked = {column for claim in model.clear_claims for column in claim.columns}
    inputs = [each.variable for each in scenario.inputs]
    first = [each.name for each in inputs if each.column in linked][:MOST_NAMED]
    first = first or [each.name for each in inputs[:FEWEST_NAMED]]
    # The members of a set matter together, so a small set is named whole.
    sets = [members for members in map(model.comparer.support.members, first) if len(members) <= FEWEST_NAMED]
    telling = model.remembered("telling", lambda: _telling(scenario))
    named = [each for each in inputs if each.name in telling.union(first, *sets)]
    if len(named) > MOST_LISTED:
        return None
    if not model.remembered("is realistic", lambda: _is_like_real_rows(scenario, [each.name for each in named])):
        return None
    values = [(variable, _label(voice, variable, float(scenario.typical[variable.name][0]))) for variable in named]
    case = (_as_portrait if are_named(voice) else _as_settings)(voice, values)
    key = "otherwise_typical" if len(model.predictors) > len(named) else "whole"
    key = "otherwise_open" if model.remembered("is left open", lambda: _is_left_open(scenario)) else key
    return Text(t(key, case=case, prediction=voice.kind.example(scenario)))


def _is_left_open(scenario: Scenario) -> bool:
    """Whether the inputs that are not set widen the range, which would then seem to belie the model's typical miss."""
    if not (response := scenario.model.fit.response).is_number:
        return False
    _, low, high = scenario.predictions(scenario.typical)[:, 0]
    *_, least, most = predict_cases(scenario.model, scenario.typical)
    return bool(high - low > WIDENED * response.base * (most[0] - least[0]))


def _telling(scenario: Scenario) -> set[str]:
    """The inputs whose typical value, such as the commonest department, predicts otherwise than the average one."""
    fit, names = scenario.model.fit, [each.variable.name for each in scenario.inputs]
    cases = {name: np.tile(value, (len(names), VALUES_TRIED)) for name, value in scenario.typical.items()}
    places = np.round((np.arange(VALUES_TRIED) + 0.5) / VALUES_TRIED * (scenario.sample.rows - 1)).astype(int)
    for index, name in enumerate(names):
        cases[name][index] = np.sort(scenario.sample.cases[name])[places]
    varied = fit.linear_predictor_of({name: values.ravel() for name, values in cases.items()})
    changes = varied.reshape(-1, len(names), VALUES_TRIED).mean(axis=2) - fit.linear_predictor_of(scenario.typical)
    noticeable = NOTICEABLE * scenario.model.comparer.averager.linear_predictor.std(axis=1, keepdims=True)
    return {name for name, is_telling in zip(names, (abs(changes) > noticeable).any(axis=0), strict=True) if is_telling}


def _is_like_real_rows(scenario: Scenario, named: list[str]) -> bool:
    """Values that are each typical need not occur together, so the rows most like the case must be predicted alike.

    A range that is quoted must also be like that of their own values.
    """
    sample, linear = scenario.sample, scenario.model.comparer.averager.linear_predictor
    distances = np.zeros(sample.rows)
    for variable in (sample.variables[name] for name in named):
        gaps = variable.values - scenario.typical[variable.name][0]
        distances += gaps != 0 if variable.levels else np.square(gaps / (variable.deviation or 1))
    rank = min(NEAR_ROWS, sample.rows // 5)
    rows, response = distances <= np.partition(distances, rank)[rank], scenario.model.comparer.averager.data.response
    if response.is_number:
        _, low, high = scenario.predictions(scenario.typical)[:, 0]
        y = response.in_units(response.values)
        if high - low > max(WIDEST * np.ptp(y[rows]), y.std()):
            return False
    theirs = linear[:, rows].mean(axis=1)
    own = scenario.model.fit.linear_predictor_of(scenario.typical)[:, 0]
    return bool((np.abs(own - theirs) <= UNLIKE * linear.std(axis=1)).all())


def _label(voice: Voice, variable: Variable, value: float) -> str:
    if variable.levels:
        return voice.level(variable, variable.levels[int(value)])
    return voice.model_point(variable, value)


def _as_settings(voice: Voice, values: Values) -> str:
    """Each column with its value, which suits any heading."""
    t, parts = voice.t.beside(__file__), []
    for variable, label in values:
        column = voice.mention(variable)
        is_quoted = (variable.is_switch or variable.levels) and naming(voice, variable) in (QUOTED, *YES_FORMS)
        if is_quoted and t.language == "en" and naming(voice, variable) in ("mark", "state"):
            column = voice.as_written(variable)
        value = label if variable.levels else beside_name(voice, variable, label).removeprefix(f"{column} ")
        parts.append(t("is_level" if is_quoted else "is", column=column, value=value, n=1 + is_plural(column)))
    return t("settings", parts=parts)


def _as_portrait(voice: Voice, values: Values) -> str:
    """Such as "employees in Sales with 3 years of service, who work remotely", or "a 2018 Ford with a 2 L engine"."""
    cases = noun(voice)
    if not are_people(voice):
        ranks = {variable.name: _before_car(voice, variable, label) for variable, label in values if cases == "cars"}
        words = sorted(filter(None, ranks.values()))
        words += [(0, singular(cases))] * (not words or words[-1][0] < 2)
        cases = with_articles("a " + " ".join(word for _, word in words))
        values = [(variable, label) for variable, label in values if not ranks.get(variable.name)]
    phrases = [qualifier(voice, *each) for each in values]
    having, doing, owning = (
        [each.removeprefix(word) for each in phrases if each.startswith(word)] for word in ("with ", "who ", "whose ")
    )
    places = [each for each in phrases if not each.startswith(("with ", "who ", "whose ", *TRAILING))]
    start = " ".join([cases, *places, *[f"with {voice.t.format(having)}"] * bool(having)])
    clauses = [each for each in phrases if each.startswith(TRAILING)]
    clauses += [f"who {voice.t.format(doing)}"] * bool(doing) + [f"whose {each}" for each in owning]
    rest = ", and ".join(clauses) if len(clauses) == 2 else voice.t.format(clauses)
    return f"{start}{',' * bool(having)} {rest}" if rest else start


def _before_car(voice: Voice, variable: Variable, label: str) -> tuple[int, str] | None:
    """A word of "a 2018 hybrid Ford sedan", and its place there."""
    common = common_names(voice, variable).get(label, "")
    if common.lower().removesuffix(" cars") in (label.lower(), f"{label.lower()}s"):
        word = label if common.startswith(label) else label.lower()
        return 4 if lexicon.says("body", label) else 2 + (voice.name(variable) == "model") if common.startswith(
            label
        ) else 1, word
    if common.endswith(" cars"):
        return 1, common.removesuffix(" cars")
    if voice.name(variable) == "age" and label.endswith(" years"):
        return 0, label.removesuffix(" years") + "-year-old"
    return (0, label) if voice.is_vintage(variable) else None
