"""Numbers in sentences: rounded to what their interval supports, and in the user's units."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal

from kaiki import Translator, format_number

from .lexicon import CURRENCY_SIGNS, split_scale, translated_unit

PERCENT_SIGNS = ("%", "％")
COUNTED_WORDS = re.compile(r"^(year|month|week|day|hour|minute|second|point|mile|time|case|unit|item|floor|step)s\b")
# 20時間/月 is said as 月20時間.
PER_PERIOD = re.compile("([^/]+)/([週月年])")
JAPANESE_POWERS = {"兆": 10**12, "億": 10**8, "万": 10**4}
PLAIN_NUMBER = re.compile(r"([+−]?)([\d,]+(?:\.\d+)?)")
AMOUNT = re.compile(rf"{PLAIN_NUMBER.pattern}(?P<power>[兆億万]?)(?P<unit>(?!e[+-]?\d).*)")
STEP_DIGITS, SPOKEN_DIGITS = 6, 4
MAX_EXTRA_DECIMALS, MOST_DECIMALS = 4, 6
PLAIN_RANGE = (1e-6, 1e15)
# An error under this share of its figure is only that of the arithmetic.
ALL_BUT_EXACT = 1e-8


def rounded(value: float, decimals: int) -> str:
    if value and not PLAIN_RANGE[0] <= abs(value) < PLAIN_RANGE[1] and not -15 < decimals < 9:
        digits = min(max(decimals - _decimals_for(value, 1) + 1, 2), 15)
        return format_number(value, f".{digits}g").replace("-", "−", int(value < 0))
    return format_number(round(value, decimals), f",.{max(decimals, 0)}f").replace("-", "−")


def significant(value: float, digits: int = 2) -> str:
    return rounded(value, _decimals_for(value, digits))


def _decimals_for(value: float, digits: int) -> int:
    return digits - 1 - math.floor(math.log10(abs(value))) if value and math.isfinite(value) else 0


def with_interval(
    estimate: float, low: float, high: float, neutral: float = 0.0, *, is_rough: bool = False
) -> list[str]:
    """The three, to the first digit in which they are uncertain. None is rounded onto the neutral value."""
    usual, values = (
        _decimals_for(min(high - estimate, estimate - low) / (1 if is_rough else 2), 1),
        (estimate, low, high),
    )
    if 0 < high - low < ALL_BUT_EXACT * abs(estimate):
        usual = _decimals_for(estimate, SPOKEN_DIGITS)
    needed = [max(usual, _decimals_for(value - neutral, 1)) if value != neutral else usual for value in values]
    # A bound that all but touches the neutral value does not give its many digits to the others.
    shared = max(decimals for decimals in [usual, *needed[1:]] if decimals <= usual + 1)
    return [
        rounded(value, max(shared, min(decimals, usual + 2 * MAX_EXTRA_DECIMALS)))
        for value, decimals in zip(values, needed, strict=True)
    ]


def interval(low: str, high: str, t: Translator, *, of_gap: bool = False) -> str:
    """A 95% interval, whose name explains itself. `of_gap` is for a sentence that gives two values instead."""
    t = t.beside(__file__)
    return t("gap_interval" if of_gap else "interval", term=t("interval_term"), low=low, high=high)


def ratio(value: float) -> str:
    """Two significant digits, or as many as it takes to tell the ratio from 1."""
    if not 1e-6 < value < 1e9:
        return format_number(value, ".1e")
    return rounded(value, min(max(_decimals_for(value, 2), _decimals_for(value - 1, 1) if value < 2 else -9), 8))


def ratio_with_interval(estimate: float, low: float, high: float) -> list[str]:
    narrow = 0 < high < 3 * low
    return with_interval(estimate, low, high, neutral=1.0) if narrow else [ratio(x) for x in (estimate, low, high)]


def difference(number: str, column: str, t: Translator) -> str:
    """A difference in a column, with its unit. One between percentages is in points."""
    return in_unit(number, translated_unit(t.words(column).unit, t), t)


def in_unit(number: str, unit: str, t: Translator) -> str:
    t = t.beside(__file__)
    if t.language == "ja" and (rate := PER_PERIOD.fullmatch(unit)):
        return rate[2] + in_unit(number, rate[1], t)
    if unit in PERCENT_SIGNS:
        return t("point" if number == "1" else "points", number=number)
    number, unit = _as_spoken(number, unit, t)
    if unit in CURRENCY_SIGNS:
        digits = number.lstrip("+−")
        return f"{number.removesuffix(digits)}{unit}{digits}"
    if number.lstrip("+−") == "1":
        unit = "person" if unit == "people" else COUNTED_WORDS.sub(r"\1", unit)
    if not unit:
        return number
    # "3.8 1000s" would read as two numbers.
    return t("scaled_unit" if unit.lstrip("".join(CURRENCY_SIGNS))[:1].isdigit() else "unit", number=number, unit=unit)


def _as_spoken(number: str, unit: str, t: Translator) -> tuple[str, str]:
    """The number and unit as people say them: 22万円 for 220,000円, 900円 for 0.09万円, and $3,800 for 3.8 × $1,000."""
    if not (parts := PLAIN_NUMBER.fullmatch(number)):
        return number, unit
    (factor, plain_unit), value = split_scale(unit), Decimal(parts[2].replace(",", ""))
    is_round = t.language == "ja" and len(value.normalize().as_tuple().digits) <= SPOKEN_DIGITS
    powers = (each for each in JAPANESE_POWERS.items() if is_round and value * factor >= each[1])
    word, power = next(powers, ("", 1))
    if power == factor or (t.language == "ja" and not is_round):
        return number, unit
    return f"{parts[1]}{(value * factor / power).normalize():,f}{word}", plain_unit


def span(first: str, last: str) -> tuple[str, str]:
    """The ends of a range, given with their units. A unit that follows both numbers is written once."""
    start, end = AMOUNT.fullmatch(first), AMOUNT.fullmatch(last)
    # Without its unit, the 900 of 900円〜1.2万円 would be read as 900万.
    if not (start and end) or bool(start["power"]) != bool(end["power"]):
        return first, last
    return first.removesuffix(start["unit"]) if end["unit"].startswith(start["unit"]) else first, last


def step(size: float, column: str, t: Translator) -> str:
    """A step with no more digits than it needs. The gap in a two-valued column need not be round."""
    digits = next((count for count in range(1, STEP_DIGITS) if float(f"{size:.{count}g}") == size), STEP_DIGITS)
    return difference(significant(size, digits), column, t)


def quantity(number: str, column: str, t: Translator) -> str:
    """A value of a column, with its unit."""
    return f"{number}%" if t.words(column).unit in PERCENT_SIGNS else difference(number, column, t)


def apart(values: Sequence[float]) -> list[str]:
    """With the digits that show how they differ: two of their largest difference."""
    decimals = _decimals_for(max(values) - min(values) or max(map(abs, values)), 2)
    # Beside 330, a 6 must not become 10.
    return [rounded(value, decimals + (0 < abs(value) < 10.0**-decimals)) for value in values]


def like(value: float, spread: float) -> str:
    """A typical value, to the digits that matter beside the spread of all the values."""
    decimals = min(_decimals_for(spread or value, 2), max(_decimals_for(value, 3), _decimals_for(spread or value, 1)))
    return rounded(value, min(decimals, 0) if value % 1 == 0 else decimals)


def shared_format(widths: Sequence[float]) -> str:
    """One number of decimals for a table's column, which gives two digits of the narrowest of these intervals."""
    decimals = _decimals_for(min((width for width in widths if width > 0), default=math.inf), 2)
    return f",.{max(decimals, 0)}f" if any(width > 0 for width in widths) and decimals <= MOST_DECIMALS else ""


def signed(values: Sequence[float]) -> list[str]:
    """With their signs, to two digits of the largest, and with one more where they lie close together."""
    decimals = _decimals_for(max(map(abs, values)), 2)
    decimals += 0 < max(values) - min(values) < 10.0 ** (1 - decimals) / 2
    texts = [rounded(value, decimals) for value in values]
    return [f"+{text}" if round(value, decimals) > 0 else text for value, text in zip(values, texts, strict=True)]


def percentages(shares: Sequence[float], t: Translator) -> list[str]:
    """With the digits that tell them apart. None is rounded to all or nothing."""
    spread = max(shares) - min(shares) or min(max(shares), 1 - min(shares))
    decimals = min(max(_decimals_for(100 * spread, 2 if spread < 0.05 else 1), 0), MAX_EXTRA_DECIMALS - 1)
    t, least = t.beside(__file__), 10.0**-decimals
    return [
        t("under", number=rounded(least, decimals))
        if 100 * share < least / 2
        else t("over", number=rounded(100 - least, decimals))
        if 100 * share > 100 - least / 2
        else f"{rounded(100 * share, decimals)}%"
        for share in shares
    ]
