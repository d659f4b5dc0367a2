"""The charts and tables of a forecast."""

import numpy as np

from kaiki import Block, Cell, Details, Figure, Table
from kaiki.figures import MUTED, PALETTE, Axis, Chart, Key

from ..numerics.arrays import Floats, Integers
from ..plotting.ranges import padded
from ..roles.timeline import EPOCH
from ..writeup.figures.axes import date_axis, number_axis
from .averages import block_means
from .periods import DAY
from .wording import Wording

HORIZONS_DRAWN, MIN_DRAWN, MAX_DRAWN, MAX_POINTS = 4, 30, 330, 500
OPEN_ROWS, MAX_UNITS, ASSUMED_COLUMNS = 31, 2000, 3


def forecast_figure(words: Wording) -> Figure:
    t, forecast, series = words.translator.beside(__file__), words.forecast, words.series
    is_open = ~series.closures.covers(forecast.future)
    is_open |= ~is_open.any()

    def draw() -> Chart:
        past, observed = _observed(words, _first_drawn(words))
        coming, ranges = forecast.future.indexes[is_open], [each[is_open] for each in forecast.ranges]
        keys = [Key(t("observed"), MUTED, "-"), Key(t("forecast"), PALETTE[0], "-")]
        chart = _chart(words, np.append(past, coming), np.concatenate([observed, *ranges]), keys)
        chart.curve(np.column_stack([_places(words, past), observed]), MUTED, 1.1)
        # The forecast starts from the last value, so that even one period is a line.
        places = _places(words, np.append(past[-1], coming))
        predictions, low, high = (np.append(observed[-1], each) for each in ranges)
        chart.band(places, low, high, PALETTE[0])
        chart.curve(np.column_stack([places, predictions]), PALETTE[0], 1.8)
        return chart

    caption = t.paragraph(t("caption", **words.subject), t("closed_skipped") if series.closures.positions else "")
    return Figure(draw, caption, t("alt", **words.subject, **words.at(words.first)), t("hint"))


def history_figure(words: Wording) -> Figure | None:
    """The whole series with its level, where the forecast's own chart shows only the end."""
    t, history = words.translator.beside(__file__), words.forecast.history
    if not history or not _first_drawn(words):
        return None

    def draw() -> Chart:
        past, observed = _observed(words, 0)
        keys = [Key(t("observed"), MUTED, "-"), Key(t("level"), PALETTE[1], "-")]
        chart = _chart(words, past, np.append(observed, history.level), keys)
        chart.curve(np.column_stack([_places(words, past), observed]), MUTED, 0.8)
        chart.curve(np.column_stack([_places(words, past), history.level[past]]), PALETTE[1], 1.8)
        return chart

    block = _block(words)
    caption = t.paragraph(t("history", **words.subject), t("averaged", span=words.times.span(block)) * (block > 1))
    return Figure(draw, caption, t("history_alt", **words.subject), t("history_hint"))


def _first_drawn(words: Wording) -> int:
    series = words.series
    cycles = series.calendar.main_length * (1 if series.calendar.per_day > 1 else 3)
    count = max(HORIZONS_DRAWN * (words.forecast.future.indexes[-1] + 1 - series.length), cycles, MIN_DRAWN)
    count = min(count, MAX_DRAWN)
    return int(series.length - count) if series.length > 1.5 * count else 0


def _block(words: Wording) -> int:
    """The periods behind each point. Whole days or weeks keep their cycles from looking like noise."""
    needed, per_day = -(-words.series.length // MAX_POINTS), words.series.calendar.per_day
    cycle = per_day if needed <= per_day else 7 * per_day
    whole = cycle if needed > 1 and 0 < MIN_DRAWN * cycle <= words.series.length else 1
    return whole * -(-needed // whole)


def _observed(words: Wording, first: int) -> tuple[Integers, Floats]:
    block = 1 if first else _block(words)
    means = block_means(words.series.means[first:], block)
    middles = words.series.length - block * np.arange(len(means), 0, -1) + block // 2
    return middles[np.isfinite(means)], means[np.isfinite(means)]


def _places(words: Wording, indexes: Integers) -> Floats:
    periods = words.series.periods
    if periods.unit == "number":
        return periods.places(indexes)
    return np.asarray(periods.moments(indexes).to_numpy().astype(np.int64) / DAY)


def _chart(words: Wording, indexes: Integers, heights: Floats, keys: list[Key]) -> Chart:
    t, periods = words.translator, words.series.periods
    first, last = _places(words, indexes[[0, -1]])
    title, limits = t.bare_label(periods.columns[0]), padded(first, last, 0.01)
    is_dated, language = periods.unit != "number", words.translator.language
    x = date_axis(title, EPOCH, limits, language) if is_dated else number_axis(title, limits, whole=True)
    return Chart(x, Axis(t.axis(words.forecast.target), padded(heights.min(), heights.max())), t.language, keys=keys)


def periods_table(words: Wording) -> Block:
    """A single series also shows the first few of its assumed values."""
    t, forecast, series = words.translator.beside(__file__), words.forecast, words.series
    future, is_closed = forecast.future, series.closures.covers(forecast.future)
    # A short name has no year, which a long table needs.
    short = (future.indexes[-1] - series.length) * series.periods.days < 300 or not series.calendar.per_day
    names = [words.times.name(index, short=short) for index in future.indexes.tolist()]
    columns: list[list[Cell]] = [
        [t("closed", period=each) if off else each for each, off in zip(names, is_closed, strict=True)]
    ]
    columns += [each.tolist() for each in forecast.ranges]
    header = [t.bare_label(forecast.time[0]) if len(forecast.time) == 1 else t("period"), *_headings(words)]
    shown = [each for each in forecast.outlook.projector.assumptions if not each.variable.private]
    for each in shown[:ASSUMED_COLUMNS] if not forecast.group else ():
        variable, values = each.variable, each.values(series.length, future)[0]
        header.append(t("assumed", column=words.voice.title(variable)))
        if variable.levels:
            columns.append([words.voice.level(variable, variable.levels[int(code)]) for code in values])
        elif variable.origin is not None:
            columns.append([words.voice.point(variable, value) for value in values])
        else:
            columns.append([float(f"{value:.12g}") for value in variable.in_units(values)])
    return _table(words, t("table", **words.subject), header, columns)


def units_table(words: Wording) -> Block | None:
    """Each unit's forecast for the first period, unless the units are people or have names that are withheld."""
    t, forecast, series = words.translator.beside(__file__), words.forecast, words.series
    units = np.flatnonzero(series.is_active)
    if not (forecast.group and forecast.outlook.names_units and len(units) <= MAX_UNITS):
        return None
    indexes = np.full(len(units), forecast.future.indexes[words.first])
    ranges = forecast.outlook.of_cases(indexes, units, {}, {})
    order = np.argsort(-ranges.prediction, kind="stable")
    columns: list[list[Cell]] = [[t.level(forecast.group, series.units[unit]) for unit in units[order]]]
    columns += [each[order].tolist() for each in ranges]
    values = words.voice.subject() | {"group": t.label(forecast.group), "period": words.at(words.first)["period"]}
    return _table(words, t("units", **values), [t.bare_label(forecast.group), *_headings(words)], columns)


def _headings(words: Wording) -> list[str]:
    t = words.translator.beside(__file__)
    return [t("forecast"), t("low"), t("high")]


def _table(words: Wording, caption: str, header: list[str], columns: list[list[Cell]]) -> Block:
    t, unit = words.translator.beside(__file__), words.translator.words(words.forecast.target).unit
    formats = dict.fromkeys((1, 2, 3), f",.{max(words.decimals, 0)}f")
    note = t.paragraph(t("range_note"), t("unit_note", unit=unit) if unit else "")
    table = Table(caption, header, list(zip(*columns, strict=True)), formats, note)
    return table if len(table.rows) <= OPEN_ROWS else Details(t("all_rows", count=len(table.rows)), [table])
