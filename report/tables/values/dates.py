"""Text to dates."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...core.data import ReadingNote
from ...core.errors import InputError, fold
from ...core.option_syntax import written_option
from ...core.terminal import TerminalMessages
from ..arrays import Cells, Floats, Integers, Mask, among, distinct, normalized, replace_where, sample, to_mask, trim
from ..cells.date_forms import DATES, ERAS, FORMS, MONTHS, QUARTER_FORMS
from ..cells.headings import heading_words
from ..cells.kinds import kind_of
from ..hints import ColumnHints
from ..notes import column_note

Dates: TypeAlias = NDArray[np.datetime64]
Fields: TypeAlias = dict[str, Floats]

message = TerminalMessages(__file__)

NOT_A_DATE = np.datetime64("NaT", "us")
DATE_HEADING = DATES.pattern("date_headings")
DAY_HEADING = DATES.pattern("date_headings", "day_headings")
UNIX_HEADING = DATES.pattern("unix_headings")
# From 1973 to 2100.
UNIX_SECONDS = (1e8, 4.1e9)
# As in POSIX, a two-digit year from here up is in the 1900s.
CENTURY_PIVOT = 69
# A panel's dates start again with each unit.
ORDERED_SHARE, MIN_STEPS = 0.9, 5
MAX_QUARTERS_AS_LEVELS = 12
ORDERS = {"dmy": ("last", "middle", "first"), "mdy": ("last", "first", "middle"), "ymd": ("first", "middle", "last")}


@dataclass
class ParsedDates:
    values: Dates
    notes: list[ReadingNote] = field(default_factory=list)


def zone_minutes(zone: str) -> int:
    offset = re.search(r"([-+])(\d\d?):?(\d\d)?$", zone)
    if offset is None:
        return 540 if zone == "jst" else 0
    return int(f"{offset[1]}1") * (int(offset[2]) * 60 + int(offset[3] or 0))


FIELD_READERS: dict[str, Callable[[str], float]] = {
    "era": ERAS.__getitem__,
    "year": lambda text: 1 if text == "元" else int(text),
    "month": lambda text: MONTHS.get(text) or int(text),
    "half": lambda text: 12 * (text in ("pm", "午後")),
    "half_first": lambda text: 12 * (text == "午後"),
    "zone": zone_minutes,
}


def parse_dates(cells: Cells, hints: ColumnHints, lines: Integers) -> ParsedDates:
    """NaT wherever a cell is no date."""
    try:
        return ParsedDates(to_dates(replace_where(cells, among(cells, [""]), None).cast(pa.timestamp("us"))))
    except pa.ArrowInvalid:
        pass  # Not plain ISO 8601 throughout.
    values, positions = distinct(cells)
    fields = read_fields(normalized(trim(values), "NFKC"))
    notes = []
    if (unordered := ~np.isnan(fields["first"])).any():
        order = choose_order(fields, hints, int(lines[np.argmax(unordered[positions])]))
        fields = in_order(fields, order)
        notes.append(column_note(f"dates_{order}", hints.name))
    if (~np.isnan(fields["era"])).any():
        notes.append(column_note("era_dates", hints.name))
    if (np.isnan(fields["era"]) & (fields["year"] < 100)).any():
        notes.append(column_note("short_years", hints.name))
    dates = assemble(fields)
    zones = fields["zone"]
    if len(np.unique(zones[~np.isnan(zones)])) > 1:
        dates = dates - np.nan_to_num(zones).astype("timedelta64[m]")
        notes.append(column_note("time_zones", hints.name))
    return ParsedDates(dates[positions], notes)


def to_dates(cells: Cells) -> Dates:
    return np.array(cells.to_numpy(zero_copy_only=False), "datetime64[us]")


def mostly_dates(words: list[str]) -> bool:
    return sum(kind_of(word) == "date" for word in words) * 2 > len(words)


def many_quarters(words: list[str]) -> bool:
    """Whether the words are mostly quarters such as 2024Q1, and too many to be a category's levels."""
    suspects = (unicodedata.normalize("NFKC", word) for word in filter(re.compile("[QqＱ期]").search, words))
    quarters = [word for word in suspects if any(re.match(form, word) for form in QUARTER_FORMS)]
    return len(set(quarters)) > MAX_QUARTERS_AS_LEVELS and len(quarters) * 2 > len(words)


def read_fields(values: Cells) -> Fields:
    """Each part of each date as a number, and NaN where the date has no such part."""
    count = len(values)
    fields: Fields = defaultdict(lambda: np.full(count, np.nan))
    rows = np.arange(count)
    usual = sample(values)
    for form in sorted(FORMS + QUARTER_FORMS, key=lambda form: -pc.match_substring_regex(usual, form).true_count):
        parts = pc.extract_regex(values, form)
        matched = to_mask(parts.is_valid())
        parts = parts.filter(matched)
        for name in parts.type.names:
            spellings, positions = distinct(parts.field(name))
            read = FIELD_READERS.get(name, float)
            numbers = np.array([read(text.lower()) if text else np.nan for text in spellings.to_pylist()], float)
            fields[name][rows[matched]] = numbers[positions]
        values, rows = values.filter(~matched), rows[~matched]
        if not len(rows):
            break
    return fields


def in_order(fields: Fields, order: str) -> Fields:
    ordered = fields.copy()
    for name, part in zip(("year", "month", "day"), ORDERS[order], strict=True):
        ordered[name] = np.where(np.isnan(fields[part]), fields[name], fields[part])
    return ordered


def choose_order(fields: Fields, hints: ColumnHints, line: int) -> str:
    """The one order in which the column makes sense. The option decides when several do."""
    if hints.is_settled and hints.date_order:
        return hints.date_order
    unordered = ~np.isnan(fields["first"])
    readings = {order: assemble(in_order(fields, order))[unordered] for order in ORDERS}
    valid = {order: ~np.isnat(dates) for order, dates in readings.items()}
    best = max(valid, key=lambda order: valid[order].sum())
    # A reading is ruled out only when the best one explains every date that it does, and more.
    rivals = [order for order in ORDERS if order != best and not explains_less(valid[order], valid[best])]
    rivals = [order for order in rivals if not np.array_equal(readings[order], readings[best], equal_nan=True)]
    if not rivals:
        return best
    if hints.date_order in (best, *rivals):
        return str(hints.date_order)
    choices = [written_option("date_order", order) for order in ORDERS if order in (best, *rivals)]
    raise InputError(message("unclear_date_order", column=hints.name, line=str(line), choices=" / ".join(choices)))


def explains_less(rival: Mask, best: Mask) -> bool:
    return bool(rival.sum() < best.sum() and not (rival & ~best).any())


def assemble(fields: Fields) -> Dates:
    year = fields["year"]
    century = np.where(year >= 100, 0, np.where(year >= CENTURY_PIVOT, 1900, 2000))
    year = year + np.where(np.isnan(fields["era"]), century, fields["era"])
    month, day, quarter = (np.nan_to_num(fields[name], nan=1) for name in ("month", "day", "quarter"))
    month += 3 * (quarter - 1)
    hour, minute, second = (np.nan_to_num(fields[name]) for name in ("hour", "minute", "second"))
    half = np.fmax(fields["half"], fields["half_first"])
    hour = np.where(np.isnan(half), hour, hour % 12 + half)
    months = ((np.nan_to_num(year) - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    valid = (year >= 1000) & (year < 3000) | (year == 9999)
    valid &= (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    valid &= (hour <= 24) & (minute < 60) & (second < 61)
    time = np.round((hour * 3600 + minute * 60 + second) * 1e6).astype("timedelta64[us]")
    return np.where(valid, days + time, NOT_A_DATE)


def dates_from_numbers(numbers: Floats, hints: ColumnHints) -> ParsedDates | None:
    """20240131, a spreadsheet's count of days or Unix time, where the heading or the author says that it is a date."""
    declared = hints.type == "date"
    if (declared or re.search(UNIX_HEADING, heading_words(hints.name))) and (unix := unix_times(numbers, hints)):
        return unix
    is_monthly = re.search(DATES.pattern("month_headings"), fold(hints.name))
    if not declared and not is_monthly and not re.search(DAY_HEADING, fold(hints.name)):
        return None
    present = numbers[~np.isnan(numbers)]
    if not len(present):
        return None
    low, high, is_dated = present.min(), present.max(), re.search(DATE_HEADING, fold(hints.name))
    if low >= 10_000 and high < 80_000 and (declared or is_dated):
        elapsed = np.round(np.nan_to_num(numbers) * 86400).astype("timedelta64[s]")
        dates = np.where(np.isnan(numbers), NOT_A_DATE, np.datetime64("1899-12-30", "us") + elapsed)
        return ParsedDates(dates, [column_note("serial_dates", hints.name)])
    days = {"year": numbers // 10000, "month": numbers // 100 % 100, "day": numbers % 100}
    months = {"year": numbers // 100, "month": numbers % 100}
    if (present % 1).any():
        return None
    if low >= 1000_01_01 and high < 3000_01_01:
        return _from_digits(days, hints)
    has_six_digits = (declared or is_dated) and low >= 10_01_01 and high < 100_00_00
    # A few new rows cannot show their order, and take that of the table which the model learned from.
    if has_six_digits and hints.is_settled and hints.date_order == "ymd" and (found := _from_digits(days, hints)):
        return found
    if (declared or is_monthly) and low >= 1000_01 and high < 3000_01 and (found := _from_digits(months, hints)):
        return found
    if has_six_digits:
        as_months = _from_digits(months, hints) if low >= 1800_01 and high < 2100_01 else None
        as_days = _from_digits(days, hints) if _years_come_first(present) else None
        # 200101, 200201 and so on may be the years' Januaries or the months of 2020.
        return None if as_months and as_days and not np.ptp(present % 100) else as_months or as_days
    return _from_digits({"year": numbers}, hints) if declared and low >= 1000 and high < 3000 else None


def _from_digits(parts: Fields, hints: ColumnHints) -> ParsedDates | None:
    """None unless every number is a date."""
    years = parts["year"]
    dates = assemble(defaultdict(lambda: np.full(len(years), np.nan), parts))
    codes = ["dates_ymd", "short_years"] if np.nanmax(years) < 100 else ["digit_dates"]
    is_valid = np.array_equal(np.isnat(dates), np.isnan(years))
    return ParsedDates(dates, [column_note(code, hints.name) for code in codes]) if is_valid else None


def _years_come_first(numbers: Floats) -> bool:
    """Whether 240131 is 31 January 2024, and not 24 January 2031. Failing a year past 31, the rows' order tells."""
    years, steps = numbers // 10000, np.diff(numbers)
    steps = steps[steps != 0]
    if years.max() > 31 or len(steps) < MIN_STEPS:
        return bool(years.max() > 31)
    # Days that came first would change from each date to the next.
    is_gradual = 2 * np.count_nonzero(np.diff(years)) < len(steps)
    return bool(is_gradual and max((steps > 0).mean(), (steps < 0).mean()) >= ORDERED_SHARE)


def unix_times(numbers: Floats, hints: ColumnHints) -> ParsedDates | None:
    # "Time (ms)" may be how long something took.
    if hints.unit and hints.type != "date" and heading_words(hints.name) == "time":
        return None
    for per_second in (1, 1000):
        if (
            UNIX_SECONDS[0] <= np.fmin.reduce(numbers) / per_second
            and np.fmax.reduce(numbers) / per_second < UNIX_SECONDS[1]
        ):
            elapsed = np.round(np.nan_to_num(numbers) * (1e6 / per_second)).astype("timedelta64[us]")
            dates = np.where(np.isnan(numbers), NOT_A_DATE, np.datetime64("1970-01-01", "us") + elapsed)
            return ParsedDates(dates, [column_note("unix_times", hints.name)])
    return None
