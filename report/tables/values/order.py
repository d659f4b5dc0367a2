"""The order of a column's levels: natural where they have one, such as months or age bands, and otherwise sorted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from ...core.errors import fold
from ..cells.amounts import amount_of, limits_of
from ..cells.date_forms import DATES, MONTHS
from ..cells.missing import NO_ANSWER
from ..cells.units import narrow
from ..lexicon import load_lexicon

ANSWERS = load_lexicon("answers")
OFF_SCALE = f"{NO_ANSWER}|{ANSWERS.pattern('off_scale')}"
PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
NUMBERED = (
    r"\(?(\d{1,3})(?:[.:)、_=]| -| \(|st\b|nd\b|rd\b|th\b) ?(?:\D.*|(?<= ).*)?"
    rf"|{ANSWERS.pattern('rank_prefixes')}[ .]?(\d{{1,3}})\D*"
)
CIRCLED = re.compile("[①-⑳]")

Rank = tuple[float, ...]


def sorted_levels(levels: Iterable[str]) -> list[str]:
    plain = sorted(levels)
    return sorted(plain, key=float) if all(map(PLAIN_NUMBER.fullmatch, plain)) else plain


def natural_order(levels: Sequence[str]) -> list[str] | None:
    """None where the levels have no order. Answers such as "other" and "don't know" come last."""
    steps = [level for level in levels if not re.fullmatch(OFF_SCALE, fold(level))]
    if len(steps) < 2 or all(map(PLAIN_NUMBER.fullmatch, steps)):
        return None
    for ranks in rankings(steps):
        if len(ranks) == len(steps) and len(set(ranks.values())) > 1:
            return [*sorted(steps, key=ranks.__getitem__), *(level for level in levels if level not in ranks)]
    return None


def rankings(levels: list[str]) -> Iterator[dict[str, Rank]]:
    """The ranks under each kind of order, for those of the levels that it knows."""
    if any(character.isdigit() for character in levels[0]):
        yield band_ranks(levels)
    yield {level: (number,) for level in levels if (number := leading_number(level)) is not None}
    for scale in word_scales():
        if step_on(scale, levels[0]) is not None:
            yield {level: (step,) for level in levels if (step := step_on(scale, level)) is not None}
    # "None" or "Never" may open a set of bands.
    if len(bands := [level for level in levels if fold(level) not in ANSWERS.words("nothing")]) < len(levels):
        yield dict.fromkeys(set(levels) - set(bands), (-float("inf"),)) | band_ranks(bands)


def leading_number(level: str) -> int | None:
    """The 2 of "2. Middle", "②普通", "2nd" or "Stage 2"."""
    if CIRCLED.match(level):
        return int(narrow(level[0]))
    found = re.fullmatch(NUMBERED, fold(level))
    return int(found[1] or found[2]) if found else None


def band_ranks(levels: list[str]) -> dict[str, Rank]:
    """For levels such as 20代, 3月, "under 18" and 300～500万円, provided that their units agree."""
    ranks: dict[str, Rank] = {}
    bases, has_limits = set(), False
    for level in levels:
        text = re.sub(r"(?<=\d)[kK]\b", "千", re.sub("[前後]半$| old", "", narrow(level)))
        limits = limits_of(text)
        low, high = limits or (amount_of(text),) * 2
        if (first := low or high) is None:
            return {}
        # "Under 20" comes before 20, and 20 before "20-29" and "20 or more".
        ranks[level] = (first.magnitude, bool(low), high.magnitude if high else float("inf"))
        bases.add(first.base)
        has_limits |= limits is not None
    return ranks if has_limits or len(bases - {""}) <= 1 else {}


@cache
def word_scales() -> list[list[str]]:
    """Each scale as a regular expression for each of its steps."""
    parts = ANSWERS.table("parts")
    months = ["|".join(name for name in MONTHS if MONTHS[name] == number) for number in range(1, 13)]
    weekdays = [f"{day[:3]}(?:{day[3:]}|s|rs?)?" for day in DATES.words("weekdays")]
    japanese_weekdays = [f"{day}(?:曜日?)?" for day in DATES.words("japanese_weekdays")]
    answers = [[step.format(**parts) for step in scale] for scale in ANSWERS.table("scales").values()]
    return [months, weekdays, japanese_weekdays, *answers]


def step_on(scale: list[str], level: str) -> int | None:
    found = re.fullmatch("|".join(f"({step})" for step in scale), fold(level).rstrip(".。"))
    return found.lastindex if found else None
