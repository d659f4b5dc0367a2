"""How one number is spelled: its sign, its unit and the marks among its digits."""

import re
from dataclasses import dataclass
from functools import lru_cache

from .arrays import SPACES
from .units import CURRENCIES, narrow, tidy_unit

MINUS = "-−‐‑‒–—―－ー▲△"
GROUP_MARKS = " \xa0\u202f\u2009'’"
# CP932 has its yen sign where ASCII has the backslash.
CURRENCY = rf"{CURRENCIES}|[\\￥＄￡]"
NUMBER = re.compile(
    rf"(?P<before>\s*(?P<open>[(（])?\s*(?P<sign>[{MINUS}+＋])?\s*(?P<currency>{CURRENCY})?\s*"
    rf"(?P<inner_open>\()?(?P<inner_sign>[{MINUS}+])?)"
    rf"(?P<digits>(?:[0-9](?:[0-9.,{GROUP_MARKS}]*[0-9])?\.?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"(?P<trailing>[-−])?\s*(?P<inner_close>[)）])?\s*(?P<unit>[^-+0-9()（）.,:/\s][^0-9()（）,:]{{0,11}}?(?:(?<=m)[0-9])?)??"
    rf"\s*(?P<close>[)）])?"
)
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
