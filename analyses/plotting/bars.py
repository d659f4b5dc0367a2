"""A bar from zero for each of some names, with its value written beside it."""

from collections.abc import Sequence
from typing import NamedTuple

from kaiki.figures import MUTED, PALETTE, SMALL_SIZE, SMALL_WIDTH, WIDTH, Box, Sheet, line_height, text_width, wrap

EDGE, GAP, BAR_HEIGHT, ROW_GAP = 2, 4, 8, 2.5
NAME_SHARE = 0.42


class Bar(NamedTuple):
    name: str
    value: float
    text: str
    colour: str = PALETTE[0]


def draw_bars(bars: Sequence[Bar | None], title: str, *, small: bool = False) -> Sheet:
    """None stands for the bars that were left out. A `small` figure fits beside a finding."""
    width, shown = SMALL_WIDTH if small else WIDTH, [bar for bar in bars if bar]
    heading = wrap(title, width - 2 * EDGE)
    names = [wrap(bar.name, NAME_SHARE * width, SMALL_SIZE) if bar else ["⋮"] for bar in bars]
    heights = [len(name) * line_height(SMALL_SIZE) + ROW_GAP for name in names]
    top = y = EDGE + len(heading) * line_height() + GAP
    sheet = Sheet(width, top + sum(heights) + EDGE)
    sheet.text(EDGE, (EDGE + top - GAP) / 2, heading, align="left")

    names_end = EDGE + max(text_width(line, SMALL_SIZE) for name in names for line in name)
    low, high = min(0, *(bar.value for bar in shown)), max(0, *(bar.value for bar in shown))
    room = max(text_width(bar.text, SMALL_SIZE) for bar in shown) + GAP
    left, right = names_end + GAP + room * (low < 0), width - EDGE - room * (high > 0 or low == 0)
    scale = (right - left) / (high - low or 1)
    zero, boxes = left - low * scale, dict[str, list[Box]]()
    for bar, name, height in zip(bars, names, heights, strict=True):
        middle, y = y + height / 2, y + height
        sheet.text(names_end, middle, name, size=SMALL_SIZE, align="right")
        if bar:
            end, is_negative = zero + bar.value * scale, bar.value < 0
            boxes.setdefault(bar.colour, []).append(Box(zero, middle - BAR_HEIGHT / 2, end, middle + BAR_HEIGHT / 2))
            x = end - GAP if is_negative else end + GAP
            sheet.text(x, middle, [bar.text], size=SMALL_SIZE, colour=MUTED, align="right" if is_negative else "left")
    for colour, own in boxes.items():
        sheet.fill([box.corners for box in own], colour)
    sheet.lines([[(zero, top), (zero, y)]], MUTED, 0.6)
    return sheet


def signed_bar(name: str, value: float, text: str) -> Bar:
    return Bar(name, value, text, PALETTE[1 if value < 0 else 0])
