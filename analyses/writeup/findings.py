"""The strongest associations of a model, as sentences."""

from collections.abc import Callable, Sequence

from kaiki import Findings, Translator

from ..models.effects import LOG_STEP, Effect
from ..models.linear_model import LinearModel
from ..models.logistic_model import LogisticModel, exponential
from ..models.model import Model
from . import amounts
from .class_labels import class_label

FEWEST, MOST = 3, 5
MANY = 5
MAX_PERCENT = 200


def linear_findings(model: LinearModel, t: Translator, about_the_fit: Sequence[str]) -> Findings:
    t = t.beside(__file__)
    notes = ["hc3"] if model.intervals == "hc3" else []
    return _findings(model, t, lambda effect: _linear(model, effect, t), about_the_fit, notes)


def logistic_findings(model: LogisticModel, t: Translator, about_the_fit: Sequence[str]) -> Findings:
    t = t.beside(__file__)
    notes = ["odds", *([] if model.method == "maximum_likelihood" else [model.method])]
    return _findings(model, t, lambda effect: _logistic(model, effect, t), about_the_fit, notes)


def _findings(
    model: Model, t: Translator, word: Callable[[Effect], str], about_the_fit: Sequence[str], notes: list[str]
) -> Findings:
    def item(effect: Effect) -> str:
        if effect.by_chance and not effect.spans_zero:
            return _in_context(model, t("by_chance", column=t.label(effect.column), count=effect.comparisons), t)
        picked = t("picked", count=effect.comparisons) if effect.is_clear and effect.comparisons >= MANY else ""
        return t.paragraph(word(effect), *_reservations(model, effect, t) or [picked])

    items = [item(effect) for effect in model.effects[:MOST]]
    items += about_the_fit[: max(FEWEST - len(items), 0)]
    if model.finding("autocorrelation"):
        notes.append("autocorrelation")
    if model.finding("few_rows"):
        notes.append("few_rows")
    order = ["order"] if len(model.effects) > 1 else []
    return Findings(items, t.paragraph(*(t(f"note_{name}") for name in [*order, "association", *notes])))


def _reservations(model: Model, effect: Effect, t: Translator) -> Sequence[str]:
    findings = filter(None, map(model.finding, ("leakage", "nonlinearity", "collinearity")))
    return [t(f"but_{finding.code}") for finding in findings if effect.column in finding.columns][:1]


def _in_context(model: Model, finding: str, t: Translator) -> str:
    return t("adjusted" if len(model.predictors) > 1 else "alone", finding=finding)


def _change(effect: Effect, t: Translator) -> str:
    column = effect.column
    return t(
        f"change_{effect.kind}",
        column=t.label(column),
        step=amounts.step(effect.step, column, t),
        days=effect.step,
        percent=LOG_STEP,
        level=t.level(column, effect.level or "1"),
        reference=t.level(column, effect.reference or "0"),
    )


def _linear(model: LinearModel, effect: Effect, t: Translator) -> str:
    words = {"target": t.label(model.target), "change": _change(effect, t)}
    assert effect.low is not None and effect.high is not None
    values = [effect.estimate, effect.low, effect.high]
    if model.target_logged:
        ratios = [exponential(value) for value in values]
        if 100 * (max(ratios) - 1) > MAX_PERCENT and effect.is_clear and not model.exact:
            times, low, high = amounts.ratio_with_interval(*ratios)
            return _in_context(model, t("times", times=times, low=low, high=high, **words), t)
        values = [100 * (value - 1) for value in ratios]

    def amount(number: str) -> str:
        return f"{number}%" if model.target_logged else amounts.difference(number, model.target, t)

    direction = "higher" if effect.estimate > 0 else "lower"
    if model.exact:
        size = amount(amounts.significant(abs(values[0]), 4))
        sentence = t(f"exactly_{direction}", amount=size, **words)
        return _in_context(model, sentence if effect.size > 1e-9 * model.effects[0].size else t("same", **words), t)
    if effect.is_clear:
        size, low, high = amounts.with_interval(abs(values[0]), *sorted(map(abs, values[1:])))
    else:
        size, low, high = amounts.with_interval(*values)
    high = amount(high) if model.target_logged or not effect.is_clear else high
    key = direction if effect.is_clear else "unclear"
    return _in_context(model, t(key, amount=amount(size), low=low, high=high, **words), t)


def _logistic(model: LogisticModel, effect: Effect, t: Translator) -> str:
    names = {"level": class_label(model, effect.class_index + 1, t), "reference": class_label(model, 0, t)}
    event = t("event" if len(model.classes) == 2 else "event_against", target=t.label(model.target), **names)
    words = {"event": event, "change": _change(effect, t)}
    if effect.low is None or effect.high is None:
        sentence = t("odds_without_interval", times=amounts.ratio(exponential(effect.estimate)), **words)
    else:
        times, low, high = amounts.ratio_with_interval(*map(exponential, (effect.estimate, effect.low, effect.high)))
        sentence = t("odds" if effect.is_clear else "odds_unclear", times=times, low=low, high=high, **words)
    sentences = [_in_context(model, sentence, t)]
    if effect.is_clear and effect.probability_change is not None:
        points = 100 * abs(effect.probability_change)
        direction = "tiny" if points < 0.01 else "higher" if effect.probability_change > 0 else "lower"
        size = amounts.significant(points, 2 if points >= 1 else 1)
        sentences.append(t(f"probability_{direction}", points=size, level=names["level"]))
    return t.paragraph(*sentences)
