"""What was assumed about the target and the columns that go with it, and the options that undo that."""

from kaiki import Advice, Block

from .per_resident import explain_per_resident
from .voice import Voice


def assumptions(voice: Voice) -> list[str]:
    t, measure = voice.t.beside(__file__), voice.measure
    sentences = [explain_per_resident(t, measure.per_resident), *voice.kind.assumptions()]
    sentences += [t("assumed_off_scale")] if measure.steps and measure.steps.off_scale else []
    if measure.uneven_watch and measure.uneven_watch not in voice.model.predictors:
        sentences.append(t("uneven_watch", column=t.label(measure.uneven_watch)))
    weights = measure.sampling_weights
    return sentences + ([t("assumed_weights", column=t.label(weights))] if weights else [])


def advice(voice: Voice) -> list[Block]:
    t, measure, target = voice.t.beside(__file__), voice.measure, voice.model.target
    sentences = voice.kind.advice()
    if measure.per_resident:
        sentences.append(t("not_per_resident", option=t.option("per_resident", False)))
    if name := measure.sampling_weights:
        sentences.append(t("not_weights", column=t.label(name), option=t.option("sampling_weights", False)))
    if name := measure.duration:
        sentences.append(
            t("other_question", target=t.label(target), column=t.label(name), option=t.option("target", name))
        )
    return [Advice(sentence) for sentence in sentences]
