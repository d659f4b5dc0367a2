"""What a forecast rests on: its trials, its assumptions, its limits and its method."""

import numpy as np

from kaiki import Advice, Block, Items, Table, Text

from .assumptions import Assumption
from .autoregression import Autoregression
from .story import guess_name
from .waves import YEARS_FOR_DETAIL
from .wording import Wording

FEW_ORIGINS = 5
PATTERNS = {"weekend_hours": "week", "week_hours": "week", "holiday_hours": "holiday"}


def accuracy(words: Wording) -> list[Block]:
    t, validation = words.translator.beside(__file__), words.forecast.validation
    best = min(validation.baselines, key=validation.baselines.__getitem__)
    span = words.times.span(validation.horizon, of_open=True)
    error = words.gap(_tidy(words, validation.error))
    sentences = [t("trials", count=validation.origins, span=span, error=error)]
    values = {"guess": guess_name(words, best), "error": words.gap(_tidy(words, validation.baselines[best]))}
    if validation.beats_baselines:
        key = "better_by_a_little" if values["error"] == error else "better"
        sentences.append(t(key, share=1 - validation.error / validation.baselines[best], **values))
    else:
        sentences.append(t("no_better", **values))
    sentences += [t("few_trials")] * (validation.origins < FEW_ORIGINS)
    sentences += [t("flattering")] * bool(words.forecast.assumptions)
    names = [t("this"), *(guess_name(words, name) for name in validation.baselines)]
    errors = [_tidy(words, each) for each in (validation.error, *validation.baselines.values())]
    rows = [(name[0].upper() + name[1:], error) for name, error in zip(names, errors, strict=True)]
    table = Table(t("contest"), [t("method"), t("error")], rows, f",.{max(words.decimals + (min(errors) < 100), 0)}f")
    return [Text(t.paragraph(*sentences)), table]


def _tidy(words: Wording, error: float) -> float:
    """Without the rounding error that a perfect forecast leaves."""
    return error if error > 1e-9 * np.nanmax(np.abs(words.series.values)) else 0.0


def assumptions(words: Wording) -> list[Block]:
    t, made = words.translator.beside(__file__), words.forecast.outlook.projector.assumptions
    if not made:
        return []
    group = words.forecast.group
    opening = t.paragraph(t("assumed"), t("assumed_by_unit", group=t.label(group)) if group else "")
    return [Text(opening), Items([_assumption(words, each) for each in made]), Advice(t("give_values"))]


def _assumption(words: Wording, assumption: Assumption) -> str:
    t, variable, calendar = words.translator.beside(__file__), assumption.variable, words.series.calendar
    rule: str = assumption.rule
    if rule == "cycle":
        rule = "day" if calendar.main_length == calendar.per_day else "week" if calendar.per_day else "year"
    usual = t("mean" if variable.can_bend else "commonest")
    sentence = t(f"rule_{rule}", column=words.voice.name(variable), usual=usual)
    if words.forecast.group or variable.private:
        return sentence
    return t.paragraph(
        sentence, t("first_value", period=words.at(words.first)["period"], value=words.assumed(assumption))
    )


def cautions(words: Wording) -> list[Block]:
    t, series, calendar = words.translator.beside(__file__), words.series, words.series.calendar
    items = [t("unforeseen")]
    seasons = words.forecast.outlook.projector.latest.forecaster.seasons
    if calendar.per_year and series.length < YEARS_FOR_DETAIL * calendar.per_year:
        if seasons.waves or "year" in seasons.effects:
            items.append(t("one_year_repeated"))
        elif series.periods.days >= 1:
            items.append(t("no_year"))
    if closed := list(dict.fromkeys(_closure(words, *each) for each in series.closures.positions.items())):
        items.append(t("closed_zero" if series.closures.as_zero else "closed_absent", times=closed))
    items += [t("days_off", count=series.days_off)] if series.days_off else []
    items += [t("missing", span=words.times.span(series.missing))] if series.missing else []
    items += [t("cut", period=words.times.name(0))] if series.is_cut else []
    return [Items(items)]


def _closure(words: Wording, cycle: str, positions: list[int]) -> str:
    t, step = words.translator.beside(__file__), int(words.series.periods.step)
    if cycle not in ("year", "week"):
        return t("closed_day" if cycle == "minute" else f"closed_{cycle}")
    return t.format([words.times.position(cycle, each * (step if cycle == "year" else 1)) for each in positions])


def method(words: Wording) -> list[Block]:
    t, projector = words.translator.beside(__file__), words.forecast.outlook.projector
    seasons = projector.latest.forecaster.seasons
    used = dict.fromkeys(
        [*(["year"] if seasons.waves else []), *(PATTERNS.get(each, each) for each in seasons.effects)]
    )
    sentences = [t("adjusted")] * bool(projector.assumptions)
    sentences += [t("corrected")] * (projector.adjustment.correction is not None)
    sentences += [t("seasons", patterns=[t(f"pattern_{each}") for each in used])] if used else []
    is_swinging = isinstance(projector.latest.forecaster.slow, Autoregression)
    sentences += [t("autoregression" if is_swinging else "smoothing"), t("ranges")]
    if group := words.forecast.group:
        sentences.append(
            t("own_forecasts" if projector.panel.has_own_forecasts else "own_levels", group=t.label(group))
        )
    blocks: list[Block] = [Text(t.paragraph(*sentences))]
    longer = 2 * words.forecast.horizon
    return blocks + [Advice(t("horizon", option=t.option("horizon", longer)))] * (
        words.forecast.horizon == projector.usual_horizon
    )
