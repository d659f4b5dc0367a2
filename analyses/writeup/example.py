"""A worked example: the prediction for the typical case, which is where the what-if panel starts."""

from kaiki import Text, join

from ..forecasting.outlook import outlook_of
from ..models.frame.variables import Variable
from . import amounts, performance
from .cases import noun
from .changes import beside_name
from .lexicon.plurals import singular
from .scenario import Scenario
from .sides import QUOTED, YES_FORMS, naming
from .voice import Voice

# English lists them in brackets, where more fit.
INPUTS_NAMED = {"ja": 3, "en": 5}
CHOICES_NAMED = 4


def worked_example(voice: Voice) -> Text | None:
    t, model = voice.t.beside(__file__), voice.model
    # A rate's prediction depends on its exposure, which a made-up case lacks.
    if outlook_of(model) or model.fit.frame.exposure is not None or not performance.is_useful(voice):
        return None
    scenario = model.remembered("scenario", lambda: Scenario(model))
    named = [each.variable for each in scenario.inputs[: INPUTS_NAMED[t.language]]]
    if t.language == "en":
        # The commonest level of a category can move the prediction far from the average.
        named += [each.variable for each in scenario.inputs[len(named) :] if each.is_choice][:CHOICES_NAMED]
    if not named:
        return None
    parts = [_condition(voice, variable, float(scenario.typical[variable.name][0])) for variable in named]
    chances = model.fit.predict(scenario.typical).values[:, 0]
    outcome = int(chances.argmax())
    one = "person" if noun(voice) == "people" else singular(noun(voice))
    case = t(
        "otherwise_typical" if len(model.predictors) > len(named) else "whole", one=one, parts=join(t("comma"), parts)
    )
    words = {"case": case, **voice.subject(outcome)}
    if voice.target.is_share:
        return Text(t("chance", value=voice.predictions(chances[outcome])[0], **words))
    middle, *ends = voice.predictions(*scenario.predictions(scenario.typical)[:, 0])
    first, last = amounts.span(*ends)
    return Text(t("value", value=middle, low=first, high=last, **words))


def _condition(voice: Voice, variable: Variable, value: float) -> str:
    t, column = voice.t.beside(__file__), voice.mention(variable) if voice.t.language == "ja" else voice.name(variable)
    if variable.levels:
        label = voice.level(variable, variable.levels[int(value)])
    else:
        label = beside_name(voice, variable, voice.point(variable, float(f"{variable.in_units(value):.12g}")))
    is_quoted = (variable.is_switch or variable.levels) and naming(voice, variable) in (QUOTED, *YES_FORMS)
    return t("is_level" if is_quoted else "is", column=column, value=label)
