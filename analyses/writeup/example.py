"""A worked example: the prediction for the typical case, which is where the what-if panel starts."""

from kaiki import Text

from ..forecasting.outlook import outlook_of
from ..models.frame.variables import Variable
from . import amounts, performance
from .changes import beside_name
from .lexicon.plurals import is_plural
from .scenario import Scenario
from .sides import QUOTED, naming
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
    parts = [_condition(voice, variable, float(scenario.typical[variable.name][0])) for variable in named]
    chances = model.fit.predict(scenario.typical).values[:, 0]
    outcome = int(chances.argmax())
    words: dict[str, object] = {"case": t("rest_typical", parts=parts) if len(model.predictors) > len(named) else parts}
    words |= voice.subject(outcome)
    if voice.target.is_share:
        return Text(t("chance", value=voice.predictions(chances[outcome])[0], **words))
    middle, *ends = voice.predictions(*scenario.predictions(scenario.typical)[:, 0])
    first, last = amounts.span(*ends)
    return Text(t("value", value=middle, low=first, high=last, **words))


def _condition(voice: Voice, variable: Variable, value: float) -> str:
    t, column = voice.t.beside(__file__), voice.mention(variable)
    if variable.levels:
        label = voice.level(variable, variable.levels[int(value)])
    else:
        label = beside_name(voice, variable, voice.point(variable, float(f"{variable.in_units(value):.12g}")))
    form = naming(voice, variable) if variable.is_switch or variable.levels else ""
    if form == "done":
        return t("is_done", column=column, value=label)
    is_quoted = form in (QUOTED, "had")
    return t("is_level" if is_quoted else "is", column=column, value=label, k=1 + is_plural(column))
