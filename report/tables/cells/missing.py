"""The words that stand for a missing value."""

import re
from collections.abc import Collection

from ...core.errors import fold
from ..lexicon import load_lexicon

MISSING = load_lexicon("missing")
ALWAYS = f"{MISSING.pattern('errors', 'always')}|#{MISSING.pattern('error_names')}!"
MARKS = MISSING.pattern("marks")
IN_NUMBERS = re.compile(f"|{ALWAYS}|{MARKS}|{MISSING.pattern('among_numbers')}")
IN_TEXT = re.compile(f"|{ALWAYS}")
NO_ANSWER = MISSING.pattern("no_answer")
NOT_DETECTED = MISSING.pattern("not_detected")
POSITIVE_GRADE = re.compile(r"\(?(?:\++|±|\+/?-|1\+)\)?")
YES_AND_NO = set(load_lexicon("answers").words("yes", "no"))


def is_missing_number(cell: str) -> bool:
    return IN_NUMBERS.fullmatch(fold(cell)) is not None


def missing_levels(levels: Collection[str], file_gaps: Collection[str]) -> set[str]:
    """Those of a text column's values that mean "missing", which depends on the values beside them."""
    missing = {level for level in levels if IN_TEXT.fullmatch(fold(level)) or level in ("NaN", "nan", "NaT")}
    marks = {level for level in levels if re.fullmatch(MARKS, fold(level))}
    # Beside "+" or "1+", or as one of "*", "**" and "***", a mark is a grade.
    if not any(POSITIVE_GRADE.fullmatch(fold(level)) for level in levels):
        stars = {mark for mark in marks if "*" in fold(mark)}
        missing |= marks - stars if len(stars) > 1 else marks
    others = [level for level in levels if level not in missing and fold(level) != "na"]
    if "na" in file_gaps or not are_short_codes(others):
        missing |= {level for level in levels if level in ("NA", "ＮＡ")}
    if "none" in file_gaps:
        missing |= {level for level in levels if fold(level) == "none"}
    return missing


def are_short_codes(levels: list[str]) -> bool:
    """Whether NA would fit among these, as North America does among EU and AP."""
    codes = [level for level in levels if re.fullmatch(r"[A-Z]{2,5}", level) and fold(level) not in YES_AND_NO]
    return len(codes) * 2 > len(levels) and any(len(code) <= 3 or code in ("EMEA", "APAC") for code in codes)
