"""The words that stand for a missing value."""

import re
from collections.abc import Collection

import numpy as np

from ...core.errors import fold
from ..arrays import Floats

ERRORS = r"#(?:n/a|div/\d!|value!|ref!|name\?|num!|null!|spill!|calc!|error!|#+)"
ALWAYS = rf"{ERRORS}|n/a|n\.a\.?|<na>|null|\\n"
MARKS = r"[-‐‑‒–—―−ー─]+|\.+|・+|\*+|/{2,}|\?"
IN_NUMBERS = re.compile(rf"|{ALWAYS}|{MARKS}|:|na|nan|nat|none|nil|x|×|[-+−]?(?:inf|infinity|∞)")
IN_TEXT = re.compile(rf"|{ALWAYS}")
# However often these occur among numbers, they are no step of the scale.
NO_ANSWER = (
    r"(?i)^\s*(?:不明|不詳|[無未]回答|未記入|未入力|未測定|欠[測損席]値?|非該当|該当なし|非公開|わからない"
    r"|unknown|missing|absent|refused|no answer|don['’]t know|not applicable|n\.?d\.?|k\. ?a\.)\s*$"
)
POSITIVE_GRADE = re.compile(r"\(?(?:\++|±|\+/?-|1\+)\)?")
ERROR_CODE = re.compile(r"-9{2,}(?:\.9+)?")
YES_AND_NO = {"yes", "no", "true", "false", "y", "n", "t", "f", "はい", "いいえ", "あり", "なし", "有", "無"}


def is_missing_number(cell: str) -> bool:
    return IN_NUMBERS.fullmatch(fold(cell)) is not None


def error_code(values: Floats) -> str | None:
    """-999 or the like, which loggers and surveys write for a missing value, if it lies far below all other values."""
    lowest = np.fmin.reduce(values)
    if not ERROR_CODE.fullmatch(code := f"{lowest:.15g}"):
        return None
    others = values[values > lowest]
    # A refund has its payment beside it.
    if not len(others) or (others == -lowest).any():
        return None
    # -99 could be a fall in percent, so it must be the only negative value.
    is_far = others.min() > lowest / 5 if lowest < -100 else others.min() >= 0
    return code if is_far or error_code(others) else None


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
