"""Recognizes a column that gives each row the name of a place, an organization or a product."""

import re
from typing import Any

import pandas as pd

from ...core.data import Column
from ...core.errors import fold
from ..cells.headings import heading_words
from ..lexicon import load_lexicon
from . import headings
from .names import NameEvidence
from .places import are_places
from .text import CODE, OTHER_IDENTIFIER

WORDS = load_lexicon("things")
FEWEST_NAMES, MOST_NAMES = 5, 5000
# Some towns share a name.
DISTINCT_SHARE = 0.9
# Among many things, a few are named after someone.
MOST_FULL_NAMES = 0.05


def _headed(*kinds: str) -> headings.Pattern:
    english, japanese = (WORDS.pattern(*(f"{kind}_{language}" for kind in kinds)) for language in ("en", "ja"))
    return headings.Pattern(rf"^(?:name of )?{english}(?: name)?$", rf"{japanese}(?:の?名称?)?$")


PREMISES, THING = _headed("premises"), _headed("premises", "places", "others")
BARE = headings.Pattern(f"^{WORDS.pattern('bare_headings')}$")
ENDING = re.compile(f"{WORDS.pattern('endings')}$")
NO_NAME = re.compile(rf"{CODE}|{OTHER_IDENTIFIER}|^[\W\d]*$|^.$")


def own_names(column: Column, values: "pd.Series[Any]") -> list[str]:
    """The folded values, if they are words and nearly every row has its own."""
    if column.type not in ("category", "text") or not FEWEST_NAMES <= len(values) <= MOST_NAMES:
        return []
    if column.type == "category" and len(values.cat.categories) < DISTINCT_SHARE * len(values):
        return []
    names = [fold(value) for value in values.dropna().unique()]
    return names if len(names) >= DISTINCT_SHARE * len(values) else []


def names_things(column: Column, values: "pd.Series[Any]", kind: headings.Pattern = THING) -> bool:
    """The heading or the values must say so, and nothing may suggest people."""
    if column.private not in (None, "identifier") or not (names := own_names(column, values)):
        return False
    heading = heading_words(column.name)
    if kind is THING and not column.private and are_places(names):
        return True
    is_said = kind.matches(heading) or (BARE.matches(heading) and _share(ENDING, names) >= 0.7)
    if not is_said or _share(NO_NAME, names) > 0.5:
        return False
    evidence = NameEvidence(names)
    return not evidence.is_likely and evidence.full <= MOST_FULL_NAMES * evidence.total


def may_be_people(column: Column, values: "pd.Series[Any]") -> bool:
    """Whether the values are too personal to be shown even though the author asks for them."""
    if column.private not in (None, "identifier", "free_text"):
        return True
    return headings.ROLE.matches(heading_words(column.name)) or NameEvidence(own_names(column, values)).is_likely


def _share(pattern: re.Pattern[str], names: list[str]) -> float:
    return sum(pattern.search(name) is not None for name in names) / len(names)
