"""Draw a correlation matrix."""

import itertools
from collections.abc import Sequence

from kaiki import format_number
from kaiki.figures import GRID, MUTED, SMALL_SIZE, WIDTH, Band, Box, Panels, Sheet, line_height, text_width, wrap

# These stay the same in dark mode. Up to this opacity, the page's text has a contrast of 4.5 on them in both modes.
NEGATIVE, POSITIVE, STRONGEST = "#0b7bd0", "#e04a10", 0.78
SHADES = 20
EDGE, GAP, SEAM = 2, 5, 0.5
MIN_CELL, MAX_CELL, MAX_CELL_HEIGHT = 29, 64, 34
NAME_WIDTH, SLANTED_WIDTH = 100, 90
BAR_WIDTH, BAR_HEIGHT = 123, 7
Cells = dict[int, list[Box]]


def draw_heatmap(
    rows: Sequence[Sequence[float | None]], names: Sequence[str], full_names: Sequence[str], scale_title: str
) -> Sheet:
    """`names` stand beside the grid, and `full_names` beside a cell that is shown large."""
    count = len(names)
    # Names that are too long to stand under their columns are numbered instead.
    numbered = max(text_width(name, SMALL_SIZE) for name in names) > SLANTED_WIDTH
    titles = [wrap(name, NAME_WIDTH, SMALL_SIZE) for name in names]
    number_width = text_width(str(count), SMALL_SIZE) + GAP if numbered else 0
    name_width = max(text_width(line, SMALL_SIZE) for title in titles for line in title)
    left = EDGE + name_width + GAP + number_width
    width = min(max((WIDTH - left - EDGE) // count, MIN_CELL), MAX_CELL)
    height = max(min(width - 4, MAX_CELL_HEIGHT), max(map(len, titles)) * line_height(SMALL_SIZE) + 3)
    # Names stay level if they fit a cell with no break but at a space.
    heads = [wrap(name, width - 3, SMALL_SIZE) for name in names]
    slanted = not numbered and any(" ".join(head) != title[0] for head, title in zip(heads, titles, strict=True))
    head_lines = 1 if numbered or slanted else max(map(len, heads))
    bottom = EDGE + count * height
    bar_top = bottom + GAP + head_lines * line_height(SMALL_SIZE) + (name_width * 0.71 if slanted else GAP)
    right = max(left + count * width, text_width(scale_title, SMALL_SIZE) + BAR_WIDTH + 3 * GAP)
    sheet = Sheet(right + EDGE, bar_top + BAR_HEIGHT + line_height(SMALL_SIZE) + 2 * EDGE)

    for index, title in enumerate(titles):
        x, y = left + (index + 0.5) * width, EDGE + (index + 0.5) * height
        sheet.text(left - GAP - number_width, y, title, size=SMALL_SIZE, align="right")
        if numbered:
            sheet.text(left - GAP, y, [str(index + 1)], size=SMALL_SIZE, colour=MUTED, align="right")
            sheet.text(x, bottom + GAP + 4, [str(index + 1)], size=SMALL_SIZE, colour=MUTED)
        elif slanted:
            sheet.text(x + 2, bottom + GAP + 1, title, size=SMALL_SIZE, align="right", angle=45)
        else:
            sheet.text(x, bottom + 3 + len(heads[index]) * line_height(SMALL_SIZE) / 2, heads[index], size=SMALL_SIZE)

    sheet.panels = Panels(
        columns=[Band(name, left + index * width, left + (index + 1) * width) for index, name in enumerate(full_names)],
        rows=[Band(name, EDGE + index * height, EDGE + (index + 1) * height) for index, name in enumerate(full_names)],
    )
    cells, diagonal = _draw_scale(sheet, scale_title, right, bar_top), []
    for row, column in itertools.product(range(count), repeat=2):
        r, x, y = rows[row][column], left + column * width, EDGE + row * height
        box = Box(x + SEAM, y + SEAM, x + width - SEAM, y + height - SEAM)
        label = "1" if row == column and r else format_number(r, ".2f").replace("-", "−")
        sheet.text(x + width / 2, y + height / 2, [label], size=SMALL_SIZE if width > MIN_CELL else 8.5)
        if row == column:
            diagonal.append(box.corners)
        elif r is not None:
            cells[round(r * SHADES)].append(box)
    sheet.fill(diagonal, GRID, 0.6)
    for shade, boxes in cells.items():
        sheet.fill([box.corners for box in boxes], POSITIVE if shade > 0 else NEGATIVE, STRONGEST * abs(shade) / SHADES)
    return sheet


def _draw_scale(sheet: Sheet, title: str, right: float, top: float) -> Cells:
    """Label the colour bar, and return its steps, which are filled along with the cells of the same shade."""
    left, step, bottom = right - BAR_WIDTH, BAR_WIDTH / (2 * SHADES + 1), top + BAR_HEIGHT
    sheet.text(left - GAP, top + BAR_HEIGHT / 2, [title], size=SMALL_SIZE, colour=MUTED, align="right")
    for x, label in ((left + GAP, "−1"), (left + BAR_WIDTH / 2, "0"), (right - GAP / 2, "1")):
        sheet.text(x, bottom + GAP + 2, [label], size=SMALL_SIZE, colour=MUTED)
    return {
        index - SHADES: [Box(left + index * step, top, left + (index + 1) * step, bottom)]
        for index in range(2 * SHADES + 1)
    }
