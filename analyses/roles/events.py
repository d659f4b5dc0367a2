"""The column that says whether a duration ended in its event, or was still running when last seen."""

from __future__ import annotations

from collections.abc import Sequence
from string import digits

import numpy as np
import pandas as pd
from msgspec import Struct

from kaiki import Data, InputError, TerminalMessages, match_name, written_option

from ..numerics.arrays import Floats, Integers, Mask
from ..numerics.columns import level_codes
from .headings import words
from .lexicon import any_of
from .watches import (
    DURATION,
    MIN_SAME_TIMES,
    MIN_TIMES,
    are_paired,
    entries,
    follows,
    is_duration,
    is_exit,
    timed_events,
)

message = TerminalMessages(__file__)

EVENT, CENSORING, STATUS, RUNNING, YES, NO = (
    any_of("targets", key) for key in ("events", "censorings", "statuses", "running", "yes", "no")
)
WATCHED, CENSORED_AT, WEAR = (any_of("targets", key) for key in ("watched", "censored_at", "wear"))
MAX_LEVELS, MAX_CODE, ROWS_PER_LEVEL = 10, 3, 10
# Watches are alike if the short ones have this share of the long ones' length.
EVEN_WATCH = 0.75
# Where no level reads as the event, the levels' mean times must lie within this many standard deviations.
MAX_SET_TIMES, MAX_SET_GAP = 12, 0.3
AT_THE_END, MIN_EVENT_TIMES = 0.8, 10
LONGEST_SHARE, MIN_LONGEST = 0.1, 5
# In standard errors, how much commoner among the longest times a code must be to overrule the convention.
EVIDENCE = 2.0


class Event(Struct, frozen=True):
    """The levels of a column that mean the event."""

    column: str
    levels: tuple[str, ...]
    competing: tuple[str, ...] = ()
    """Other ways of ending, which count as the end of watching."""

    def happened(self, data: Data) -> Mask:
        codes, levels = level_codes(data.frame[self.column])
        return np.asarray(np.append(np.isin(levels, self.levels), False)[codes])


def find_event(data: Data, target: str, names: Sequence[str]) -> Event | None:
    """The event of a target that is a duration, watched from its start."""
    # A time that is often below the entry is the length of the stretch, and not its end.
    if any((data.frame[target] < each).mean() < 0.5 for each in entries(data)):
        return None
    if is_duration(data, target):
        return _own_event(data, target, names)
    event = _own_event(data, target, [name for name in names if says_event(name)])
    return event if event and _ends_with_the_study(data, target, event) else None


def _ends_with_the_study(data: Data, target: str, event: Event) -> bool:
    """Under any heading, a time is known by the rows with no event, which were all watched until the same last day."""
    times, happened = data.frame[target], event.happened(data)
    is_last, is_running = (times == times.max()).to_numpy(), data.frame[event.column].notna().to_numpy() & ~happened
    is_spread = times.min() >= 0 and times[happened].nunique() >= MIN_EVENT_TIMES
    return bool(is_spread and is_last[is_running].mean() >= AT_THE_END and is_last[happened].mean() <= 1 - AT_THE_END)


def enters_late(data: Data, target: str) -> bool:
    """Whether the target is a censored time whose watching began, for some, only after it had started to run."""
    is_time = is_duration(data, target) or is_exit(data, target)
    is_late = is_time and any(each.max() > 0 and follows(data.frame[target], each) for each in entries(data))
    others = (name for name, column in data.columns.items() if name != target and not column.private)
    return is_late and _own_event(data, target, list(others)) is not None


def _own_event(data: Data, target: str, names: Sequence[str]) -> Event | None:
    """Of several, the one beside the target or named like it."""
    found = [event for name in names if (event := _headed_event(data, target, name))]
    if len(found) > 1:
        order, own = list(data.columns), set(words(target).split())
        alike = [each for each in found if own & set(words(each.column).split())]
        found = alike or [each for each in found if order.index(each.column) == order.index(target) + 1]
    return found[0] if len(found) == 1 else None


def find_duration(data: Data, target: str) -> str | None:
    """The duration whose event the target is."""
    names = (name for name in data.names("number") if name != target)
    return next((name for name in names if find_event(data, name, [target]) or _may_be_wear(data, name, target)), None)


def _may_be_wear(data: Data, name: str, target: str) -> bool:
    """Whether it is headed as the hours or the distance that a machine has run, though it may be something else."""
    return bool(WEAR.fullmatch(words(name)) and _headed_event(data, name, target))


def find_uneven_watch(data: Data, target: str) -> str | None:
    """The time for which the rows were watched for the target, if those with no event were watched unequally."""
    for name in (name for name in data.names("number") if name != target and not data.columns[name].private):
        is_paired = words(name).endswith("time") and are_paired(name, target)
        if (is_paired or ends_a_watch(target, name)) and (event := _headed_event(data, name, target)):
            shorter, longer = data.frame[name][~event.happened(data)].quantile([0.1, 0.9])
            return name if shorter < EVEN_WATCH * longer else None
    return None


def duration_meant(data: Data, target: str) -> str | None:
    """The duration to model in place of its event, whose plain chance would mostly tell who was watched longest."""
    time = None if data.columns[target].private else find_uneven_watch(data, target)
    event = find_event(data, time, [target]) if time else None
    if not (time and event) or enters_late(data, time):
        return None
    # An event cuts its time short. A plain "time" that is longer where it came may be a setting of the process.
    times, happened = data.frame[time], event.happened(data)
    return None if words(time) == "time" and times[happened].median() > times[~happened].median() else time


def later_columns(data: Data, target: str, event: Event, names: Sequence[str]) -> list[str]:
    """Those that are known only once the watching ends: other events, their times, and whatever tells the event."""
    happened, known = event.happened(data), data.frame[event.column].notna().to_numpy()

    def is_later(name: str) -> bool:
        series, heading = data.frame[name], words(name)
        if data.columns[name].type == "number" and DURATION.search(heading):
            return bool((series == data.frame[target]).mean() >= MIN_SAME_TIMES)
        codes, levels = pd.factorize(series[known], use_na_sentinel=False)
        if not 2 <= len(levels) <= known.sum() / ROWS_PER_LEVEL:
            return False
        events = np.bincount(codes, happened[known])
        is_event = len(levels) <= MIN_TIMES and (EVENT.fullmatch(heading) or CENSORING.fullmatch(heading))
        # As "censor2" is another way to end than "censor1".
        is_other_ending = heading.rstrip(digits) == words(event.column).rstrip(digits)
        return bool(is_event or is_other_ending or ((events == 0) | (events == np.bincount(codes))).all())

    timed = {name for pair in timed_events(data) for name in pair}
    return [name for name in names if name != event.column and (name in timed or is_later(name))]


def says_event(heading: str) -> bool:
    """Whether the heading is the event's own name."""
    return bool(EVENT.fullmatch(words(heading)))


def is_ending(heading: str) -> bool:
    """Whether the heading is that of a column which says how a time ended."""
    return any(kind.fullmatch(words(heading)) for kind in (EVENT, CENSORING, STATUS))


def ends_a_watch(event: str, time: str) -> bool:
    """Whether the headings are those of an event and of the time or age at which it, or the censoring, came."""
    return bool(CENSORED_AT.search(words(time)) or (is_ending(event) and WATCHED.fullmatch(words(time))))


def is_set_time(data: Data, name: str, target: str) -> bool:
    """Whether a plain "time" has a few values, as a loan's term has, and the target's event does not cut it short."""
    times = data.frame[name]
    if words(name) != "time" or times.nunique() > MAX_SET_TIMES:
        return False
    if event := _headed_event(data, name, target):
        return bool(times[event.happened(data)].mean() > times[~event.happened(data)].mean())
    means = times.groupby(data.frame[target], observed=True).mean()
    return bool(means.max() - means.min() < MAX_SET_GAP * times.std())


def named_event(data: Data, target: str, name: str, positive: Sequence[str]) -> Event:
    """The event in the column that the author names. `positive` may give its levels."""
    codes, levels = level_codes(data.frame[name])
    if data.frame[target].min() < 0:
        raise InputError(message("negative_duration", column=target))
    if not 0 < len(levels) <= MAX_LEVELS:
        raise InputError(message("not_event", column=name, limit=MAX_LEVELS))
    running = _running_level(data.frame[target].to_numpy(), codes, levels, words(name))
    if positive:
        chosen = tuple(match_name(level, levels, "level") for level in positive)
        others = [level for level in levels if level not in (*chosen, running)]
        return Event(name, chosen, tuple(others) if running and running not in chosen else ())
    if running is None:
        raise InputError(message("which_event", column=name, option=written_option("positive", [levels[-1]])))
    return _commonest_ending(name, codes, levels, running)


def _headed_event(data: Data, target: str, name: str) -> Event | None:
    if not (are_paired(target, name) or is_ending(name)):
        return None
    codes, levels = level_codes(data.frame[name])
    if not 2 <= len(levels) <= MAX_LEVELS:
        return None
    running = _running_level(data.frame[target].to_numpy(), codes, levels, words(name))
    return None if running is None else _commonest_ending(name, codes, levels, running)


def _commonest_ending(name: str, codes: Integers, levels: Sequence[str], running: str) -> Event:
    by_count = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")
    first, *others = (levels[code] for code in by_count if levels[code] != running)
    return Event(name, (first,), tuple(others))


def _running_level(times: Floats, codes: Integers, levels: Sequence[str], heading: str) -> str | None:
    """The level of the rows that have had no event, if the words or the codes tell."""
    if len(levels) < 2:
        return None
    is_coded = all(level.isdigit() and int(level) <= MAX_CODE for level in levels)
    if is_coded and ("0" not in levels or heading in ("cens", "censor")):
        # R's tables have 1 for no event and 2 for one, while surveys in Japanese have 1 for yes.
        usual = 0 if heading.isascii() != bool(CENSORING.fullmatch(heading)) else len(levels) - 1
        return levels[_outlasting(times, codes, usual)]
    no_event = YES if CENSORING.fullmatch(heading) else NO
    for kind in (RUNNING, no_event):
        matching = [level for level in levels if kind.fullmatch(words(level))]
        if len(matching) == 1:
            return matching[0]
    return None


def _outlasting(times: Floats, codes: Integers, usual: int) -> int:
    """The code that clearly holds the longest times, as rows that are still running do, or else the `usual` one."""
    known = (codes >= 0) & ~np.isnan(times)
    times, codes = times[known], codes[known]
    if len(times) <= MIN_LONGEST:
        return usual
    longest = codes[times >= np.sort(times)[-max(int(LONGEST_SHARE * len(times)), MIN_LONGEST)]]
    shares = np.bincount(codes) / len(codes)
    excess = np.bincount(longest, minlength=len(shares)) / len(longest) - shares
    scores = excess / np.sqrt(np.maximum(shares * (1 - shares), 1e-12) / len(longest))
    return int(scores.argmax()) if scores.max() >= EVIDENCE else usual
