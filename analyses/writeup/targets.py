"""The words for a target that is a rate, a share, an ordered scale or a duration, and what was assumed about it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from kaiki import Advice, Block, format_number

from ..models.comparisons.comparison import Comparison
from ..models.responses import Durations, Numbers, Ordered, Rates
from ..models.searched import SearchedModel
from ..roles.events import YES, says_event
from ..roles.measure import PLAIN, Measure
from ..roles.sizes import residents_in_unit
from . import amounts
from .per_resident import explain_per_resident, resident_label

if TYPE_CHECKING:
    from .voice import Voice

# A duration's unit, by a word of its heading.
UNITS = {"month": ("month", "月"), "day": ("day", "日"), "week": ("week", "週"), "year": ("year", "年")}
# An amount is told by its median too from this share of zeros, or this ratio of its mean to its median.
MANY_ZEROS, SKEWED = 0.3, 1.5


def measure_of(voice: Voice) -> Measure:
    return voice.model.measure if isinstance(voice.model, SearchedModel) else PLAIN


def subject(voice: Voice, key: str = "subject") -> str | None:
    """What is predicted, in a sentence or with the key "axis" on an axis. None where the column's name says it."""
    t, target, measure = voice.t.beside(__file__), voice.target, measure_of(voice)
    words: dict[str, object] = {"target": t.label(target.name)}
    if isinstance(target, Ordered):
        return t(f"{key}_ordered", event=voice.class_name(1), **words)
    if isinstance(target, Durations):
        return t(f"{key}_duration", event=event_name(voice), by=_by(voice, target.horizon))
    if not (exposure := measure.exposure) or exposure.stored_per:
        return t.axis(target.name) if exposure and key == "axis" else None
    words["column"] = t.label(exposure.column)
    if isinstance(target, Rates) and (residents := _residents(voice)):
        return resident_label(t, target.name, target.base * residents)
    if isinstance(target, Rates):
        return t(f"{key}_rate{'_one' * (target.base == 1)}", base=_spoken(voice, target.base, exposure.column), **words)
    return t(f"{key}_pair" if exposure.is_failures else f"{key}_share", **words)


def _residents(voice: Voice) -> float | None:
    """The residents in one unit of the exposure, if that is a population."""
    model, exposure = voice.model, measure_of(voice).exposure
    if isinstance(model, SearchedModel) and exposure and not exposure.stored_per:
        return residents_in_unit(model.table, exposure.column)
    return None


def event_name(voice: Voice) -> str:
    """The column's heading if that says it all, and otherwise the level too."""
    t, event = voice.t.beside(__file__), measure_of(voice).event
    assert event
    levels, column = [t.level(event.column, level) for level in event.levels], t.label(event.column)
    if says_event(event.column) and all(YES.fullmatch(level.casefold()) for level in event.levels):
        return t("event_heading", column=column)
    return t("event_level", column=column, levels=[t("quoted", level=level) for level in levels])


def time_name(voice: Voice, time: float) -> str:
    """A length of time with its unit, if the table gives one."""
    t, name, number = voice.t.beside(__file__), voice.target.name, format_number(time, ",.6g")
    if t.words(name).unit:
        return amounts.quantity(number, name, t)
    unit = _unit(name)
    return t(unit, number=number, n=2 - (time == 1)) if unit else number


def _unit(heading: str) -> str | None:
    return next((unit for unit, marks in UNITS.items() if any(mark in heading.casefold() for mark in marks)), None)


def _by(voice: Voice, time: float) -> str:
    t, name = voice.t.beside(__file__), voice.target.name
    key = "within" if t.words(name).unit or _unit(name) else "by_bare"
    return t(key, time=time_name(voice, time), target=t.label(name))


def _spoken(voice: Voice, base: int, column: str) -> str:
    """In Japanese, 100,000 is 10万. It follows the column's name, and must not run into Latin letters."""
    if voice.t.language != "ja":
        return f"{base:,}"
    return " " * voice.t.label(column)[-1].isascii() + (f"{base // 10_000}万" if base >= 10_000 else f"{base:,}")


def hazard_ratio(voice: Voice, comparison: Comparison) -> str:
    """For a duration, the sentence that follows a clear difference."""
    ratio, low, high = comparison.ratio, comparison.ratio_low, comparison.ratio_high
    if not (isinstance(voice.target, Durations) and ratio and low and high):
        return ""
    t, (size, least, most) = voice.t.beside(__file__), amounts.ratio_with_interval(ratio, low, high)
    return t("hazard_ratio", term=t("hazard_term"), ratio=size, low=least, high=most)


def assumptions(voice: Voice) -> list[str]:
    """The opening's sentences on what the target was taken to be."""
    t, measure, target = voice.t.beside(__file__), measure_of(voice), voice.target
    name, sentences = t.label(target.name), list[str]()
    if per := measure.per_resident:
        sentences.append(explain_per_resident(t, per, [target.name] if _residents(voice) else []))
    if (exposure := measure.exposure) and not (per and _residents(voice)):
        kind = (
            "stored"
            if exposure.stored_per
            else "pair"
            if exposure.is_failures
            else "share"
            if target.is_share
            else "rate"
        )
        sentences.append(t(f"assumed_{kind}", target=name, column=t.label(exposure.column)))
    if (event := measure.event) and isinstance(target, Durations):
        running = voice.model.rows_used - target.events
        sentences.append(t("assumed_duration", target=name, event=event_name(voice), count=running))
        if event.competing:
            sentences.append(t("assumed_competing", column=t.label(event.column)))
    if steps := measure.steps:
        is_ordered = isinstance(target, Ordered)
        sentences.append(
            t("assumed_ordered", target=name, event=voice.class_name(1))
            if is_ordered
            else t("assumed_numbered", target=name)
        )
        sentences += [t("assumed_off_scale")] * bool(steps.off_scale)
    if measure.sampling_weights:
        sentences.append(t("assumed_weights", column=t.label(measure.sampling_weights)))
    return sentences


def lopsided(voice: Voice) -> list[str]:
    """A mean says little of the usual case where most are zero, or a few are very large."""
    t, target, frame = voice.t.beside(__file__), voice.target, voice.model.fit.frame
    if (
        type(target) is not Numbers
        or target.logged
        or target.possible_range != (0, np.inf)
        or not voice.model.fit.is_searched
    ):
        return []
    y, weights = target.values, frame.fit_weights
    zeros, mean = (float(np.average(each, weights=weights)) for each in (y == 0, y))
    median = float(np.quantile(y, 0.5, weights=weights, method="inverted_cdf"))
    if zeros < MANY_ZEROS and mean < SKEWED * median:
        return []
    # Two digits, so that the median is nobody's own value.
    sizes = (amounts.quantity(amounts.significant(each), target.name, t) for each in (mean, median))
    words = dict(zip(("mean", "median"), sizes, strict=True), target=t.label(target.name))
    return [
        t("zeros", share=amounts.percentages([zeros], t)[0], **words) if zeros >= MANY_ZEROS else t("skewed", **words)
    ]


def advice(voice: Voice) -> list[Block]:
    """The options that undo each of those assumptions."""
    t, measure, target = voice.t.beside(__file__), measure_of(voice), voice.model.target
    sentences: list[str] = []
    if measure.exposure:
        sentences.append(t("not_exposure", column=t.label(measure.exposure.column), option=t.option("exposure", False)))
    if measure.per_resident:
        sentences.append(t("not_per_resident", option=t.option("per_resident", False)))
    if event := measure.event:
        other = t.option("event", event.column), t.option("positive", ["LEVEL"])
        sentences.append(t("not_event", option=t.option("event", False), column=other[0], level=other[1]))
        sentences.append(t("other_horizon", option=t.option("horizon", "N")))
    if measure.steps:
        sentences.append(t("not_scale", option=t.option("model", "logistic")))
    if name := measure.sampling_weights:
        sentences.append(t("not_weights", column=t.label(name), option=t.option("sampling_weights", False)))
    if name := measure.duration:
        sentences.append(
            t("other_question", target=t.label(target), column=t.label(name), option=t.option("target", name))
        )
    return [Advice(sentence) for sentence in sentences]
