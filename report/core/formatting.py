"""Numbers and command-line words as text."""

import math
import re
import shlex
from numbers import Integral

MISSING = "–"
SIGNIFICANT_DIGITS = 4
PLAIN_RANGE = (1e-4, 1e15)
# What a POSIX shell or PowerShell would still expand, or take for the closing quote.
ACTIVE_IN_DOUBLE_QUOTES = re.compile(r"""["“”„`] | \$[^\s)/] | ![^\s=] | \\[\\$\n] | \\$""", re.VERBOSE)


def format_number(value: float | None, spec: str = "") -> str:
    """Format by a Python format spec, or to four significant digits. The result is never a negative zero.

    The spec "p" is for p-values, and "ratio" keeps the digits that tell a value from 1.
    """
    if value is None or math.isnan(value):
        return MISSING
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if spec == "p":
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    if spec == "ratio":
        near_one = 1e-12 < abs(value - 1) < 0.01
        spec = f".{1 - math.floor(math.log10(abs(value - 1)))}f" if near_one else ""
    text = format(value, spec) if spec else _format_freely(value)
    return text.replace("-", "", 1) if value <= 0 and not any(digit in text for digit in "123456789") else text


def _format_freely(value: float) -> str:
    size = abs(value)
    if isinstance(value, Integral) or size == 0:
        return f"{int(value):,}"
    if not PLAIN_RANGE[0] <= size < PLAIN_RANGE[1]:
        return f"{value:.{SIGNIFICANT_DIGITS - 1}g}"
    decimals = SIGNIFICANT_DIGITS - 1 - math.floor(math.log10(size))
    return f"{value:,.{decimals}f}".rstrip("0").rstrip(".") if decimals > 0 else f"{value:,.0f}"


def shell_word(text: str) -> str:
    """Quoted where it needs to be. Double quotes mean the same in POSIX shells, cmd.exe and PowerShell."""
    if re.fullmatch(r"[\w./-][\w./:=-]*", text):
        return text
    return shlex.quote(text) if ACTIVE_IN_DOUBLE_QUOTES.search(text) else f'"{text}"'
