"""The labels of rows that summarize other rows."""

import re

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
