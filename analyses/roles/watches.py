"""The columns that say when the watching of a row began and ended."""

from __future__ import annotations

import pandas as pd

from kaiki import Data

from .headings import words
from .lexicon import any_of

DURATION, ENTRY, EXIT, PAIRED = (any_of("targets", key) for key in ("durations", "entries", "exits", "paired"))
MIN_TIMES = 3
# As shares of the rows.
MIN_SAME_TIMES, MAX_TYPOS = 0.25, 0.02


def is_exit(data: Data, name: str) -> bool:
    """Whether it is the time or age at which the watching ended, as a plain "age" is beside an age at entry."""
    heading = words(name)
    starts = entries(data, "age" if heading == "age" else "") if heading == "age" or EXIT.fullmatch(heading) else []
    return any(data.columns[name].type == "number" and follows(data.frame[name], each) for each in starts)


def are_paired(time: str, event: str) -> bool:
    """Whether they are headed as "rfstime" and "rfsstat" are."""
    stem, heading = words(time).removesuffix("time"), words(event)
    return bool(stem and heading.startswith(stem) and PAIRED.fullmatch(heading.removeprefix(stem)))


def entries(data: Data, word: str = "") -> list[pd.Series[float]]:
    return [data.frame[name] for name in data.names("number") if ENTRY.fullmatch(words(name)) and word in words(name)]


def follows(times: pd.Series[float], entry: pd.Series[float]) -> bool:
    return bool((times > entry).mean() > 0.5 and (times < entry).mean() <= MAX_TYPOS)


def timed_events(data: Data) -> list[tuple[str, str]]:
    times = (name for name in data.names("number") if words(name).endswith("time"))
    return [(time, name) for time in times for name in data.columns if are_paired(time, name)]


def is_duration(data: Data, name: str) -> bool:
    """By its heading, or as one of several times that each have a status, and tie where the watching ended first."""
    times = data.frame[name]
    paired = {time for time, _ in timed_events(data)} if words(name).endswith("time") else set()
    ties = name in paired and any((data.frame[other] == times).mean() >= MIN_SAME_TIMES for other in paired - {name})
    is_headed = data.columns[name].type == "number" and (ties or DURATION.search(words(name)))
    return bool(is_headed and times.min() >= 0 and times.nunique() >= MIN_TIMES)
