"""The labels of rows that summarize other rows."""

import re

import numpy as np

from ..arrays import Cells, Mask, matches
from ..cells.headings import heading_words
from ..lexicon import load_lexicon

TOTALS = load_lexicon("totals")
GAP = "[ \u3000]*"


def label_pattern(japanese: tuple[str, ...], western: tuple[str, ...]) -> str:
    """Matches a label with the spaces, brackets and leading code that tables put around it."""
    words = "|".join([*map(GAP.join, japanese), *western])
    return rf"(?i)^(?:0+_?{GAP})?[(（【\[<＜]?(?:{words})[)）】\]>＞]?{GAP}(?:[:：]|[(（].*[)）])?$"


CERTAIN_PATTERN = label_pattern(TOTALS.words("japanese_certain"), TOTALS.words("western_certain"))
TOTAL_PATTERN = label_pattern(TOTALS.words("japanese_certain", "japanese"), TOTALS.words("western_certain", "western"))
ANY_TOTAL_PATTERN = f"{TOTAL_PATTERN}|{TOTALS.pattern('subtotal_endings')}$"
FULL_MARKS = re.compile(TOTALS.pattern("full_marks"), re.IGNORECASE)
# "Average" alone may be a grade, so in a column of words it counts only next to a total.
AVERAGE = re.compile(TOTALS.pattern("averages"), re.IGNORECASE)
STATISTIC = re.compile(TOTALS.pattern("statistics"), re.IGNORECASE)
WORLD, COUNTRY_GROUP = (
    f"(?i)^{TOTALS.pattern(*keys)}(?: ?[(（].*[)）])?$" for keys in (["world"], ["world", "country_groups"])
)
COUNTRY_HEADING = re.compile(TOTALS.pattern("country_headings"))
MANY_COUNTRIES, MOST_COUNTRIES = 30, 1000


def country_groups(name: str, values: Cells) -> Mask:
    """Which of a column's distinct values are the world, its regions or its income groups, among countries."""
    none = np.zeros(len(values), bool)
    is_likely = len(values) >= MANY_COUNTRIES or COUNTRY_HEADING.search(heading_words(name))
    if not is_likely or len(values) > MOST_COUNTRIES or not (groups := matches(values, COUNTRY_GROUP)).any():
        return none
    countries = np.count_nonzero(~groups)
    # "World" and "Europe" are sections of a newspaper too.
    if COUNTRY_HEADING.search(heading_words(name)) and (world := matches(values, WORLD)).any():
        return groups if countries > 1 else world
    return groups if countries >= MANY_COUNTRIES and groups.sum() >= 3 else none
