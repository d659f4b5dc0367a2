"""How one number is spelled: its sign, its unit and the marks among its digits."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from ..arrays import SPACES
from .units import CURRENCIES, UNITS, is_unit, narrow, tidy_unit

MINUS = "-−‐‑‒–—―－ー▲△"
GROUP_MARKS = " \xa0\u202f\u2009'’"
# CP932 has its yen sign where ASCII has the backslash.
CURRENCY = rf"{CURRENCIES}|[\\￥＄￡]"
NUMBER = re.compile(
    rf"(?P<before>\s*(?:築|徒歩)?(?P<open>[(（])?\s*(?P<sign>[{MINUS}+＋])?\s*(?P<currency>{CURRENCY})?\s*"
    rf"(?P<inner_open>\()?(?P<inner_sign>[{MINUS}+])?)"
    rf"(?P<digits>(?:[0-9](?:[0-9.,{GROUP_MARKS}]*[0-9])?\.?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"(?P<trailing>[-−])?\s*(?P<inner_close>[)）])?\s*(?P<unit>[^-+0-9()（）.,:/\s][^0-9()（）,:]{{0,11}}?(?:(?<=m)[0-9])?)??"
    rf"\s*(?P<close>[)）])?"
)
LIMIT_WORD = re.compile(f"(?i){UNITS.pattern('after_upper_limit', 'after_lower_limit')}$")
# Statistics mark revised, provisional and estimated figures, and point to footnotes.
FLAGGED = re.compile(
    r"(?P<before>\s*(?:[rpｒｐ*※]\s*)?)(?P<number>.+?)(?P<after>(?:\s*[*＊†※]+| [bepru]{1,2}| \d\))?\s*)"
)
# A spreadsheet's accounting format shows zero as a dash beside the currency.
ACCOUNTING_ZERO = re.compile(rf"\s*(?:(?:{CURRENCY})\s*-|-\s*(?:{CURRENCY}))\s*")
EXPONENT = r"(?:[eE][-+]?\d+)?"
GROUPED = rf"\d{{1,3}}(?:[{GROUP_MARKS}]\d{{3}})+"
# Indian grouping, 12,34,567, is the second way to write commas.
WITH_POINT = re.compile(rf"(?:\d*|\d{{1,3}}(?:,\d{{3}})+|\d\d?(?:,\d\d)+,\d{{3}}|{GROUPED})(?:\.\d*)?{EXPONENT}")
WITH_COMMA = re.compile(rf"(?:\d*|\d{{1,3}}(?:\.\d{{3}})+|{GROUPED})(?:,\d+)?{EXPONENT}")


@dataclass(frozen=True)
class Spelling:
    before: int
    after: int
    """How many bytes come before and after the digits."""
    digits: str
    negative: bool
    unit: str
    decimal_marks: str
    """The decimal marks with which the digits make sense: ".", "," or both."""


@lru_cache(maxsize=4096)
def spelling_of(cell: str) -> Spelling | None:
    parts = NUMBER.fullmatch(cell.rstrip(SPACES)) if len(cell) < 400 else None
    if parts is None or (parts["currency"] and parts["unit"]):
        return None
    if parts["unit"] and LIMIT_WORD.search(narrow(parts["unit"])):
        return None
    if parts["trailing"] and parts["unit"] and not is_unit(parts["unit"]):
        return None  # 7590-VHVEG is a code.
    opened = bool(parts["open"]) + bool(parts["inner_open"])
    signs = [sign for sign in parts.group("sign", "inner_sign", "trailing") if sign]
    if opened != bool(parts["close"]) + bool(parts["inner_close"]) or opened + len(signs) > 1:
        return None
    digits = parts["digits"]
    marks = ("." if WITH_POINT.fullmatch(digits) else "") + ("," if WITH_COMMA.fullmatch(digits) else "")
    if not marks:
        return None
    return Spelling(
        before=len(parts["before"].encode()),
        after=len(cell[parts.end("digits") :].encode()),
        digits=digits,
        negative=bool(opened) or any(narrow(sign) != "+" for sign in signs),
        unit=tidy_unit(parts["currency"] or parts["unit"] or ""),
        decimal_marks=marks,
    )


def flagged_spelling(cell: str) -> Spelling | None:
    """The spelling of the number in a cell such as "r 103" or "5.6*"."""
    parts = FLAGGED.fullmatch(cell) if len(cell) < 40 else None
    if not parts or not (parts["before"] + parts["after"]).strip() or not (number := spelling_of(parts["number"])):
        return None
    before, after = (len(parts[side].encode()) for side in ("before", "after"))
    return replace(number, before=number.before + before, after=number.after + after)
