"""The colours and sizes that all figures share. Sizes are in points."""

INK, MUTED, GRID, PAPER, CAUTION = "#1f2933", "#5f6b7a", "#dfe3e8", "#ffffff", "#c2410c"
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#c878a8", "#e8a000", "#50b8f0", "#584088", "#687080")
CSS_NAMES = {INK: "ink", MUTED: "muted", GRID: "grid", PAPER: "paper", CAUTION: "caution"} | {
    colour: f"c{index}" for index, colour in enumerate(PALETTE)
}

WIDTH, HEIGHT = 330, 230
SMALL_WIDTH = 245
"""Of a figure that stands beside a finding."""
TEXT_SIZE, SMALL_SIZE = 10, 9
POINTS_PER_INCH = 72

FONT_STACK = "system-ui,'Hiragino Sans','Noto Sans JP','Noto Sans CJK JP','Yu Gothic UI',Meiryo,sans-serif"


def css_colour(colour: str) -> str:
    """Each colour above becomes a CSS variable, which the page changes in dark mode. Any other stays as it is."""
    return f"var(--fig-{CSS_NAMES[colour]},{colour})" if colour in CSS_NAMES else colour


def svg_root_attributes(width: float, height: float) -> dict[str, str]:
    return {
        "xmlns": "http://www.w3.org/2000/svg",
        "viewBox": f"0 0 {width:g} {height:g}",
        "style": f"fill:{css_colour(INK)};stroke-linejoin:round;font-family:{FONT_STACK};letter-spacing:0",
    }
