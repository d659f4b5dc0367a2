"""Other measures of the target's kind, by heading and values together: its siblings, and its baselines."""

import re
from collections.abc import Sequence

import numpy as np

from kaiki import Data

from ..numerics.arrays import Floats, Mask
from . import headings
from .events import ends_a_watch, is_ending, is_set_time
from .lexicon import any_of
from .role import Baseline
from .sample import Sample, correlations
from .watches import ENTRY, are_paired, is_exit

BEFORE, AFTER, SUBJECT = (any_of("outcomes", key) for key in ("before", "after", "subjects"))
TAKINGS, CUSTOM = any_of("outcomes", "takings"), any_of("outcomes", "custom")
ESTIMATE, EARLIER = any_of("outcomes", "estimates"), any_of("outcomes", "earlier")
VARIANT = any_of("outcomes", "before", "after", "variants", "subjects")
TIME_TO = re.compile(
    "(?:time|days|weeks|months|years|age) (?:to|until|at|of) (.+?)(?: onset)?|(.+)(?:までの.+|時の?年齢)"
)
CLIPPED_ESTIMATE = re.compile("(?:adj|est|pred) ?([a-z]{3,})")
TIMED_FLAG = re.compile(r"(d|delta|e|ev|event|status|cens|censor) ?(\d|[a-z])")
MIN_CORRELATION, MIN_CUSTOM_CORRELATION, MIN_NAMESAKE_CORRELATION = 0.8, 0.7, 0.6
# In bytes: three letters, or one Chinese character. Stems such as x and Q say nothing.
MIN_STEM = 3
MAX_AFFIX = 4
# After a short stem, a smaller number is that of a question or a variable.
FIRST_SHORT_YEAR = 60


def find_siblings(sample: Sample, target: str, names: Sequence[str]) -> list[str]:
    """Measures that were taken along with the target, or later, and so cannot explain it."""
    numbers = [name for name in sample.numeric(names) if not is_before(name) and not _comes_first(name, target)]
    later = [name for name in numbers if is_after(target) and is_after(name)]
    # "Post" is also something that is published, so it needs a "pre" or a shared stem beside it.
    later = [name for name in later if any(map(is_before, names)) or _stem(name) == _stem(target)]
    exits = [name for name in numbers if is_ending(target) and is_exit(sample.data, name)]
    times = [name for name in numbers if _is_time_to(name, target) or ends_a_watch(target, name)]
    times = [name for name in times if not is_set_time(sample.data, name, target)]
    if watched := exits + times + [name for name in numbers if _is_cut_short(sample, name, target)]:
        # Other events that have a time of their own came during the same watch.
        others = [each for time in numbers for name in names if _is_time_to(time, name) for each in (time, name)]
        # A late entry only says when the watch began.
        starts = [name for name in numbers if ENTRY.fullmatch(headings.words(name)) and not _is_age_at_entry(name)]
        later = list(dict.fromkeys([*later, *watched, *others, *starts]))
    if target not in sample.numbers:
        return later
    later += _timed_flags(sample, target, names)
    needed = {name: MIN_CORRELATION for name in numbers if _is_variant(name, target) or _is_affixed(name, target)}
    needed |= {
        name: MIN_NAMESAKE_CORRELATION for name in numbers if _is_repeat(name, target) or _is_estimate(name, target)
    }
    if TAKINGS.fullmatch(headings.words(target)):
        needed |= {name: MIN_CUSTOM_CORRELATION for name in numbers if CUSTOM.fullmatch(headings.words(name))}
    alike = [name for name in needed if name not in later]
    closeness = correlations(sample.matrix(alike), sample.matrix([target]))[:, 0]
    return later + [name for name, r in zip(alike, closeness, strict=True) if r >= needed[name]]


def find_kin(sample: Sample, target: str, outcomes: Sequence[str], names: Sequence[str]) -> list[str]:
    """Close columns that share a word with the target and with another outcome, as the third of three mileages does."""
    own = {word for word in _all_words(target).split() if len(word.encode()) >= MIN_STEM and not word.isdigit()}
    shared = own & {word for name in outcomes for word in _all_words(name).split()}
    alike = [name for name in sample.numeric(names) if shared & set(_all_words(name).split())]
    alike = [name for name in alike if not _comes_first(name, target)]
    closeness = correlations(sample.matrix(alike), sample.matrix([target]))[:, 0]
    return [name for name, r in zip(alike, closeness, strict=True) if r >= MIN_CORRELATION]


def _timed_flags(sample: Sample, target: str, names: Sequence[str]) -> list[str]:
    """If the target is one of several events such as d1 and d2, the others and their times t1 and t2."""
    times = {headings.words(name).replace(" ", ""): name for name in sample.numeric(names)}
    kinds = {
        name: found
        for name in sample.numbers
        if (found := TIMED_FLAG.fullmatch(headings.words(name))) and len(np.unique(sample.numbers[name])) == 2
    }
    alike = {name: found[2] for name, found in kinds.items() if target in kinds and found[1] == kinds[target][1]}
    pairs = [(flag, times[key]) for flag, end in alike.items() for key in (f"t{end}", f"time{end}") if key in times]
    return [name for pair in pairs for name in pair if name != target]


def _is_repeat(name: str, target: str) -> bool:
    """Whether it is headed as the target taken again, as price2 is for price, and score 4m for score 2m."""
    if _numbers(target):
        return _is_variant(name, target) and _numbers(name) > _numbers(target)
    again = re.fullmatch(rf"{re.escape(headings.words(target))} ?[2-9]", headings.words(name))
    return again is not None and len(_stem(target).encode()) >= MIN_STEM


def _is_estimate(name: str, target: str) -> bool:
    """Whether it is headed as the target with a word such as "predicted", or clipped as adjdep is for depression."""
    heading, own = headings.words(name), headings.words(target)
    if (clipped := CLIPPED_ESTIMATE.fullmatch(heading)) and own.startswith(clipped[1]):
        return True
    return ESTIMATE.sub(" ", heading).split() == own.split() != heading.split()


def _is_affixed(name: str, target: str) -> bool:
    """Whether a few letters were glued to the target's heading, as in estperf. An l before it may stand for "log"."""
    own = headings.words(target)
    stems = "|".join(re.escape(stem) for stem in (own, own.removeprefix("l")) if len(stem) > MIN_STEM)
    glued = stems and re.fullmatch(rf"([a-z]{{1,{MAX_AFFIX}}})(?:{stems})", headings.words(name))
    return bool(glued and not EARLIER.fullmatch(glued[1]))


def find_baselines(target: str, names: Sequence[str]) -> list[str]:
    """Columns headed as earlier: a pre-test, or the first of "sales 2021" and "sales 2022" beside "sales 2023"."""
    numbered = sorted((name for name in names if _comes_first(name, target)), key=_numbers)
    return [name for name in names if is_before(name) or _is_age_at_entry(name) or name in numbered[:1]]


def _is_age_at_entry(name: str) -> bool:
    return "age" in headings.words(name) and ENTRY.fullmatch(headings.words(name)) is not None


def _comes_first(name: str, target: str) -> bool:
    is_dated = _numbers(name) == [0] or _numbers(name) >= [FIRST_SHORT_YEAR]
    is_same = _is_variant(name, target) or (is_dated and _stem(name) == _stem(target))
    return is_same and not is_after(name) and [] < _numbers(name) < _numbers(target)


def mean_change(
    data: Data, rows: Mask, target: str, baselines: Sequence[str], weights: Floats | None
) -> Baseline | None:
    """From the one baseline that is the target's own measure, in the same unit."""
    column = data.columns[target]
    own = [name for name in baselines if is_before(name) and _stem(name) == _stem(target)]
    own = [name for name in own if (data.columns[name].type, data.columns[name].unit) == ("number", column.unit)]
    own = [name for name in own if len(own) == 1 or _numbers(name) == _numbers(target)]
    if len(own) != 1 or column.type != "number" or is_before(target) or _variants(own[0]) != _variants(target):
        return None
    pairs = data.frame[[own[0], target]].to_numpy()[rows]
    both = ~np.isnan(pairs[:, 0])
    before, after = np.average(pairs[both], axis=0, weights=None if weights is None else weights[both])
    return Baseline(own[0], float(before), float(after))


def _is_time_to(name: str, target: str) -> bool:
    found = TIME_TO.fullmatch(headings.words(name))
    is_paired = headings.words(name).endswith("time") and are_paired(name, target)
    return is_paired or (found is not None and headings.words(target) in found.groups())


def _is_cut_short(sample: Sample, name: str, target: str) -> bool:
    """Whether it is named after a flag, and is mostly far smaller where that is set, as the days to an event are."""
    own, heading = headings.words(target), headings.words(name)
    if target not in sample.numbers or len(own.encode()) < MIN_STEM or own not in heading:
        return False
    times, flags = sample.numbers[name], sample.numbers[target]
    ended, running = (times[(flags == flag) & ~np.isnan(times)] for flag in (1, 0))
    if np.nanmax(flags) != 1 or not (len(ended) and len(running)) or np.nanmin(times) < 0:
        return False
    return bool(np.quantile(ended, 0.75) < np.quantile(running, 0.25))


def is_before(name: str) -> bool:
    return BEFORE.search(_all_words(name)) is not None


def is_after(name: str) -> bool:
    return AFTER.search(_all_words(name)) is not None


def _is_variant(name: str, target: str) -> bool:
    if all(re.fullmatch("[A-Z]{4,5}", each) for each in (name, target)) and name[:-1] == target[:-1]:
        return True
    if all(re.fullmatch(r"y ?\d+", headings.words(each)) for each in (name, target)):
        return True
    short, long = sorted((headings.words(name), headings.words(target)), key=len)
    # As "timef" is the women's time.
    if len(short) > MIN_STEM and long[:-1] == short and long[-1] in "fmw":
        return True
    # As "goutput" and "noutput" are gross and net.
    if len(short) > MIN_STEM + 1 and long[1:] == short[1:] and {long[0], short[0]} == {"g", "n"}:
        return True
    are_subjects = all(SUBJECT.search(_all_words(each)) for each in (name, target))
    return _stem(name) == _stem(target) and (are_subjects or len(_stem(name).encode()) >= MIN_STEM)


def _all_words(name: str) -> str:
    """With what stands in brackets, and with digits apart from letters."""
    return re.sub(r"(\d+)", r" \1 ", headings.words(re.sub(r"[()\[\]（）]", " ", name)))


def _stem(name: str) -> str:
    return re.sub(r"[\d ]", "", VARIANT.sub(" ", re.sub(r"\d+", " ", headings.words(name))))


def _variants(name: str) -> list[str]:
    return VARIANT.findall(AFTER.sub(" ", BEFORE.sub(" ", _all_words(name))))


def _numbers(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", _all_words(name))]
