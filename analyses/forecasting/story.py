"""The top of a forecast's page: what comes next, and what the series has done so far."""

import numpy as np

from kaiki import Block, Items, Note, Text

from ..roles.unfinished import NOT_SUMMED
from ..writeup.forecast_scenario import is_dated
from ..writeup.traits import trait
from .assumptions import Assumption
from .averages import group_means
from .history import WEEKS_COMPARED, Change, History
from .periods import MONTHS
from .projection import WHOLE_DAYS
from .wording import Wording

# The highest and lowest periods are named if they differ by this share of the first range's width.
VARIES = 0.5
SAME = 0.0005
# A level that changed by so many times its noise has moved, trend or no trend.
MOVED = 2.5
# So has one whose first and last quarters lie its noise apart, and so many standard errors.
SHIFTED = 4
# With less of the variation between them, the units are much alike.
MIN_BETWEEN = 0.05
MAX_ASSUMED = 4
SEASONS = ("year", "week", "day")


def headline(words: Wording) -> Text:
    """Within a day that has a rush hour, the peak matters more than the next hour does."""
    t, history = words.translator.beside(__file__), words.forecast.history
    day = words.forecast.outlook.projector.usual_horizon
    if (
        history
        and history.clear("day")
        and words.forecast.horizon >= day
        and words.series.calendar.per_day in WHOLE_DAYS
    ):
        peak = int(words.forecast.ranges.prediction[:day].argmax())
        # The last hour may only be on the way up.
        if peak < day - 1:
            return Text(t("headline_peak", **words.subject, **words.at(peak)))
    return Text(t("headline", **words.subject, **words.at(words.first)))


def summary(words: Wording) -> Text:
    t, (predictions, low, high), first = words.translator.beside(__file__), words.forecast.ranges, words.first
    sentences: list[str] = [t("next", **words.subject, **words.at(first), term=t("range_term"))]
    places = np.flatnonzero(~words.series.closures.covers(words.forecast.future))
    named: list[int] = []
    if len(places) > 1:
        last, values = int(places[-1]), predictions[places]
        named = [int(places[each]) for each in (values.argmax(), values.argmin())]
        top, bottom = (words.at(place, again=True) for place in named)
        is_steady = (np.diff(values) >= 0).all() or (np.diff(values) <= 0).all()
        if is_steady or np.ptp(values) < VARIES * (high[first] - low[first]):
            named = [last]
            sentences.append(t("last", **words.at(last, again=True)))
        else:
            extremes = {
                "top": top["period"],
                "high": top["value"],
                "bottom": bottom["period"],
                "low": bottom["value"],
            }
            sentences.append(
                t("extremes", until=words.at(last, again=True)["period"], **extremes, **words.superlatives)
            )
    if (group := words.forecast.group) and (unit := words.forecast.unit) and words.series.lead is not None:
        sentences.append(t("unlike", group=t.label(group), unit=t.level(group, unit)))
    elif group and len(words.series.told) < len(words.series.units):
        counts = {"count": len(words.series.told), "total": len(words.series.units)}
        sentences.append(t("remaining", group=t.label(group), **counts))
    sentences += _assuming(words, named)
    if words.forecast.model.finding("unfinished_period"):
        sentences.append(t("unfinished", period=words.at(first)["period"]))
    return Text(t.paragraph(*sentences))


def _assuming(words: Wording, named: list[int]) -> list[str]:
    """What is assumed for the first period, and what else for the others that are `named`."""
    t, model = words.translator.beside(__file__), words.forecast.model
    made = words.forecast.outlook.projector.assumptions
    made = [each for each in made if not is_dated(each)]
    if not made:
        return []
    if words.forecast.group or any(each.variable.private for each in made):
        return [t("assuming", columns=t.labels(each.variable.column for each in made))]
    order = [each.variable for each in model.associations]
    made.sort(key=lambda each: [*order, each.variable.name].index(each.variable.name))
    key = "assuming_values" if len(made) <= MAX_ASSUMED else "assuming_some"
    period = words.at(words.first, again=True)["period"]
    sentences: list[str] = [t(key, period=period, parts=_conditions(words, made[:MAX_ASSUMED], words.first))]
    linked = {column for claim in model.clear_claims for column in claim.columns}
    switches = [each for each in made if each.variable.column in linked and not each.variable.can_bend]
    for place in sorted(set(named)):
        if changed := [each for each in switches if words.assumed(each, place) != words.assumed(each)]:
            period = words.at(place, again=True)["period"]
            sentences.append(t("assuming_instead", period=period, parts=_conditions(words, changed, place)))
    return sentences


def _conditions(words: Wording, made: list[Assumption], place: int) -> list[str]:
    t, voice, parts = words.voice.t.beside(__file__), words.voice, []
    for each in made:
        variable, value = each.variable, words.assumed(each, place)
        key = "assumed_level" if variable.levels or variable.is_switch else "assumed_number"
        column = voice.as_written(variable) if t.language == "en" else voice.name(variable)
        parts.append((t.language == "en" and trait(voice, variable, value)) or t(key, column=column, value=value))
    return parts


def alert(words: Wording) -> list[Block]:
    """Says so if a simple guess did as well."""
    t, validation = words.translator.beside(__file__), words.forecast.validation
    if validation.beats_baselines or not validation.error > 1e-9 * np.nanstd(words.series.values):
        return []
    best = min(validation.baselines, key=validation.baselines.__getitem__)
    text = t("no_better", guess=guess_name(words, best))
    return [Note(text, t("no_better_title"), "caution", link="forecast-accuracy")]


def guess_name(words: Wording, baseline: str) -> str:
    calendar = words.series.calendar
    cycle = "day" if calendar.main_length == calendar.per_day else "week" if calendar.per_day else "year"
    return words.translator.beside(__file__)(f"last_{cycle}" if baseline == "last_cycle" else baseline)


def findings(words: Wording) -> list[Block]:
    t, forecast = words.translator.beside(__file__), words.forecast
    items = [_level(words, forecast.history), *_seasons(words, forecast.history)] if forecast.history else []
    items += [t.paragraph(*(_change(words, each) for each in forecast.changes))] if forecast.changes else []
    if forecast.group and forecast.between_units and forecast.between_units >= MIN_BETWEEN:
        share = min(forecast.between_units, 0.99)
        key = "between_units" if share == forecast.between_units else "between_units_nearly_all"
        items.append(t(key, share=share, group=t.label(forecast.group), **words.voice.subject()))
    return [Items(items)] if items else []


def _level(words: Wording, history: History) -> str:
    t, level, name = words.translator.beside(__file__), history.level, words.times.rough_name
    values = {
        "start": name(0),
        "end": name(len(level) - 1),
        "from": words.amount(level[0]),
        "to": words.amount(level[-1]),
    }
    has_seasons = history.seasons.waves or history.clear("year")
    values["smoothed"] = t("seasons_aside" if has_seasons else "smoothed")
    if turn := history.clear("turn"):
        at = int((turn.estimate * level).argmax())
        return t("peaked" if turn.estimate > 0 else "dipped", when=name(at), extreme=words.amount(level[at]), **values)
    if trend := history.clear("trend"):
        return t("rose" if trend.estimate > 0 else "fell", **values)
    if abs(level[-1] - level[0]) > MOVED * history.noise or _has_shifted(history):
        return t("went_up" if level[-1] > level[0] else "went_down", **values)
    return t("no_trend", **values)


def _has_shifted(history: History) -> bool:
    """A single lasting step is no steady trend, but must not be told as wandering."""
    level, quarter = history.level, max(len(history.level) // 4, 1)
    shift = (level[-quarter:].mean() - level[:quarter].mean()) * np.sign(level[-1] - level[0])
    return bool(shift > history.noise * max(1, SHIFTED * np.sqrt(2 / quarter)))


def _seasons(words: Wording, history: History) -> list[str]:
    t = words.translator.beside(__file__)
    sentences: list[str] = []
    for claim in history.claims:
        if claim.id in SEASONS and claim.clear:
            low, high = (words.times.position(claim.id, position) for position in claim.extremes)
            key = "season_year_lately" if claim.id == "year" and claim.last_cycles else f"season_{claim.id}"
            values = {"low": low, "high": high, "gap": words.gap(claim.estimate), "years": claim.last_cycles}
            sentences.append(t(key, **values, **words.superlatives))
    was_tested = any(claim.id == "year" for claim in history.claims)
    if history.seasons.waves and not was_tested:
        months = group_means(words.series.calendar.moments.month.to_numpy() - 1, words.series.means)
        low, high = (words.times.month(int(each(months))) for each in (np.nanargmin, np.nanargmax))
        sentences.append(t("months_so_far", low=low, high=high, **words.superlatives))
    return sentences or [t("no_season")] * was_tested


def _change(words: Wording, change: Change) -> str:
    t, series = words.translator.beside(__file__), words.series
    if series.periods.unit in MONTHS and change.periods == 1:
        when = t("latest", period=words.times.name(series.length - 1), value=words.exact(change.now))
    else:
        span = words.times.span(change.periods)
        span = span if series.periods.unit in MONTHS else words.times.t("span_week", count=WEEKS_COMPARED)
        when = t("recent", span=span, value=words.amount(change.now))
    difference = change.now - change.before
    if abs(difference) <= SAME * abs(change.before):
        return t("same_as_last_year", when=when)
    is_ratio = words.forecast.outlook.scale.is_rooted and t.words(words.forecast.target).unit not in NOT_SUMMED
    size = (
        t.format(abs(difference) / change.before, ".1%") if is_ratio and change.before else words.gap(abs(difference))
    )
    return t("above_last_year" if difference > 0 else "below_last_year", when=when, size=size)
