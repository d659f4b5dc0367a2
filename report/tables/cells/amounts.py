"""The value of one typed cell, in any unit: 8.5万円, 1時間30分, <0.5 or 30分～60分.

This is too slow for whole columns. It serves for the few cells that differ from the rest, and for levels.
"""

import math
import re
from functools import cache

from msgspec import Struct

from .spelling import GROUP_MARKS, flagged_spelling, spelling_of
from .units import MULTIPLIER, MULTIPLIERS, UNITS, is_unit, narrow, unit_key

LONGEST_AMOUNT = 40
PART = r"[\d.,]+ ?[^\d\s.,:/-]+"
RANGE = rf"(.*?\d.*?) ?{UNITS.pattern('between_limits')} ?(\D{{0,3}}\d.*?) ?{UNITS.pattern('after_upper_limit')}?"
UPPER_LIMIT = rf"{UNITS.pattern('before_upper_limit')} ?(.*\d.*)|(.*\d.*?) ?{UNITS.pattern('after_upper_limit')}"
LOWER_LIMIT = rf"{UNITS.pattern('before_lower_limit')} ?(.*\d.*)|(.*\d.*?) ?{UNITS.pattern('after_lower_limit')}"


class Amount(Struct, frozen=True):
    number: float
    size: float
    """How many of the base unit one typed unit holds: 10,000 for 万円."""
    base: str
    """円 for 万円, "time" for 分, and empty for a number without a unit."""

    @property
    def magnitude(self) -> float:
        return self.number * self.size

    def in_unit(self, unit: str | None) -> float:
        """NaN where the units do not convert. A bare number is taken to be in `unit` already."""
        if not self.base and self.size == 1:
            return self.number
        if not unit:
            # Beside bare numbers, 50% or 3万円 may be on another scale.
            is_plain = self.size == 1 and self.base != "%" and is_unit(self.base.replace("9", "2"))
            return self.number if is_plain or self.base in UNITS.table("sizes") else math.nan
        size, base = size_and_base(unit)
        return self.number * (self.size / size) if self.base in ("", base) else math.nan


Limits = tuple[Amount | None, Amount | None]
"""The lower and the upper limit. One may be open."""


@cache
def size_and_base(unit: str) -> tuple[float, str]:
    unit = unit_key(unit)
    for base, sizes in UNITS.table("sizes").items():
        for pattern, size in sizes.items():
            if re.fullmatch(pattern, unit):
                return size, base
    base = re.sub(f"^{MULTIPLIER}+", "", unit)
    return math.prod(MULTIPLIERS[character] for character in unit.removesuffix(base)), base


def amount_of(cell: str, mark: str = ".") -> Amount | None:
    """`mark` is the decimal mark, for digits that make sense with either."""
    text = narrow(cell)
    spelling = spelling_of(text) or flagged_spelling(text)
    if spelling is None:
        return compound_amount(text, mark)
    if mark not in spelling.decimal_marks:
        mark = spelling.decimal_marks
    digits = re.sub(f"[{GROUP_MARKS}{',' if mark == '.' else '.'}]", "", spelling.digits).replace(",", ".")
    return Amount(0 - float(digits) if spelling.negative else float(digits), *size_and_base(spelling.unit))


def compound_amount(text: str, mark: str) -> Amount | None:
    """1億2,000万円, 1時間30分 or 1H30, in the unit of its last part."""
    text = re.sub(r"(?<=\d[hH])(\d\d)$", r"\1min", text)
    pieces = re.findall(PART, text) if len(text) <= LONGEST_AMOUNT else []
    if len(pieces) < 2 or re.sub(PART, "", text).strip():
        return None
    parts = [part for piece in pieces if (part := amount_of(piece, mark))]
    if len(parts) < len(pieces) or any(part.base not in ("", parts[-1].base) for part in parts):
        return None
    last = parts[-1]
    return Amount(sum(part.magnitude for part in parts) / last.size, last.size, last.base)


def limits_of(cell: str, mark: str = ".") -> Limits | None:
    """None for a cell that is no bound and no range."""
    text = narrow(cell)
    if len(text) > LONGEST_AMOUNT:
        return None
    if found := re.fullmatch(RANGE, text, re.IGNORECASE):
        low, high = amount_of(found[1], mark), amount_of(found[2], mark)
        # The unit of 300~500万円 is typed once, and 2024-01 is no range.
        if low and high and not re.match(r"0\d", found[2]):
            low = low if low.base or low.size > 1 else Amount(low.number, high.size, high.base)
            return (low, high) if low.magnitude < high.magnitude else None
    for pattern in (UPPER_LIMIT, LOWER_LIMIT):
        if (found := re.fullmatch(pattern, text, re.IGNORECASE)) and (limit := amount_of(found[1] or found[2], mark)):
            return (None, limit) if pattern == UPPER_LIMIT else (limit, None)
    return None


def bounded_value(cell: str, mark: str, unit: str | None) -> float:
    """A bound counts as its limit and a range as its midpoint. NaN for any other cell."""
    values = [limit.in_unit(unit) for limit in limits_of(cell, mark) or () if limit]
    return sum(values) / len(values) if values else math.nan
