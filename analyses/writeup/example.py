"""A worked example: the prediction for the typical case, which is where the what-if panel starts."""

from kaiki import Text, join

from ..forecasting.outlook import outlook_of
from ..models.frame.variables import Variable
from . import amounts, performance
from .cases import noun
from .changes import beside_name
from .scenario import Scenario
from .sides import QUOTED, YES_FORMS, naming
from .traits import qualifier, trait
from .voice import Voice

INPUTS_NAMED = 3


def worked_example(voice: Voice) -> Text | None:
    t, model = voice.t.beside(__file__), voice.model
    # A rate's prediction depends on its exposure, which a made-up case lacks.
    if outlook_of(model) or model.fit.frame.exposure is not None or not performance.is_useful(voice):
        return None
    scenario = model.remembered("scenario", lambda: Scenario(model))
    named = [each.variable for each in scenario.inputs[:INPUTS_NAMED]]
    if not named:
        return None
    values = [(variable, _label(voice, variable, float(scenario.typical[variable.name][0]))) for variable in named]
    case, count = (_in_english if t.language == "en" else _in_japanese)(voice, values)
    key = "all_typical" if not count else "otherwise_typical" if len(model.predictors) > count else "whole"
    chances = model.fit.predict(scenario.typical).values[:, 0]
    outcome = int(chances.argmax())
    words = {"case": t(key, case=case, cases=noun(voice)), **voice.subject(outcome)}
    if voice.target.is_share:
        return Text(t("chance", value=voice.predictions(chances[outcome])[0], **words))
    middle, *ends = voice.predictions(*scenario.predictions(scenario.typical)[:, 0])
    first, last = amounts.span(*ends)
    return Text(t("value", value=middle, low=first, high=last, **words))


def _label(voice: Voice, variable: Variable, value: float) -> str:
    if variable.levels:
        return voice.level(variable, variable.levels[int(value)])
    return voice.point(variable, float(f"{variable.in_units(value):.12g}"))


def _in_japanese(voice: Voice, values: list[tuple[Variable, str]]) -> tuple[str, int]:
    t, parts = voice.t.beside(__file__), []
    for variable, label in values:
        is_quoted = (variable.is_switch or variable.levels) and naming(voice, variable) in (QUOTED, *YES_FORMS)
        value = label if variable.levels else beside_name(voice, variable, label)
        parts.append(t("is_level" if is_quoted else "is", column=voice.mention(variable), value=value))
    return join(t("comma"), parts), len(parts)


def _in_english(voice: Voice, values: list[tuple[Variable, str]]) -> tuple[str, int]:
    """What follows the cases' noun, and how many values it tells. One with no natural phrase is left out."""
    traits = [phrase for each in values if (phrase := trait(voice, *each))]
    qualifiers = [phrase for each in values if (phrase := qualifier(voice, *each))]
    clauses = [each for each in qualifiers if each.startswith("who")]
    parts = [each for each in qualifiers if each not in clauses]
    if clauses:
        parts.append(" and ".join(clauses) + "," * bool(traits))
    if traits:
        parts.append(voice.t.beside(__file__)("having", traits=traits))
    return join(" ", parts), len(traits + qualifiers)
