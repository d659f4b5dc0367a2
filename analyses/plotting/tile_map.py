"""Japan as 47 equal tiles, shaded by a value."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from kaiki import find_prefecture
from kaiki.figures import GRID, MUTED, SMALL_SIZE, WIDTH, Box, Sheet, line_height, wrap

# Each line is a row of tiles, and a dot is the sea. An English name breaks at its hyphen.
LAYOUT = """
. . . . . . . . . . . Hok-kaido
. . . . . . . . . . Ao-mori
. . . . . . . . . . Akita Iwate
. . . . . . . . . . Yama-gata Mi-yagi
. . . . . . . Ishi-kawa To-yama Nii-gata Fuku-shima
. . . Shi-mane Tot-tori Hyo-go Kyoto Fukui Na-gano Gun-ma To-chigi Iba-raki
Saga Fuku-oka Yama-guchi Hiro-shima Oka-yama Osaka Shiga Gifu Yama-nashi Sai-tama Tokyo Chiba
Naga-saki Oita . . . Nara Mie Aichi Shizu-oka Kana-gawa
Kuma-moto Miya-zaki . Ehime Ka-gawa . Waka-yama
. Kago-shima . Kochi Toku-shima
Oki-nawa
"""
TILES = {
    name: (across, down)
    for down, line in enumerate(LAYOUT.strip().splitlines())
    for across, name in enumerate(line.split())
    if name != "."
}
FEWEST_PREFECTURES = 35
# Up to the last of these opacities, the page's text can be read on this blue in both colour schemes.
BLUE, SHADES = "#0b7bd0", (0.08, 0.24, 0.42, 0.6, 0.78)
EDGE, SEAM, NAME_SIZE, KEY = 2, 0.7, 8, 11
SIDE = (WIDTH - 2 * EDGE) / 12


def by_prefecture(names: Sequence[str], values: Sequence[float]) -> dict[int, float]:
    """Each prefecture's value by its code. Empty unless most of the 47 are there, once each."""
    found = [(each.code, value) for name, value in zip(names, values, strict=True) if (each := find_prefecture(name))]
    return dict(found) if len(found) == len(dict(found)) >= FEWEST_PREFECTURES else {}


def draw_tile_map(
    values: Mapping[int, float], title: str, describe: Callable[[float, float], str], language: str
) -> Sheet:
    """Each shade has a fifth of the prefectures. `describe` words the range of one, for the legend."""
    sheet = Sheet(WIDTH, 2 * EDGE + SIDE * (1 + max(down for _, down in TILES.values())))
    breaks = np.quantile(list(values.values()), np.arange(1, len(SHADES)) / len(SHADES))
    shades = {code: int(np.searchsorted(breaks, value)) for code, value in values.items()}
    for name, (across, down) in TILES.items():
        prefecture, x, y = find_prefecture(name.replace("-", "")), EDGE + across * SIDE, EDGE + down * SIDE
        assert prefecture
        shade, tile = shades.get(prefecture.code), Box(x + SEAM, y + SEAM, x + SIDE - SEAM, y + SIDE - SEAM).corners
        if shade is None:
            sheet.lines([[*tile, tile[0]]], GRID, 0.8)
        else:
            sheet.fill([tile], BLUE, SHADES[shade])
        lines = [prefecture.japanese] if language == "ja" else name.replace("-", "- ").split()
        sheet.text(x + SIDE / 2, y + SIDE / 2, lines, size=NAME_SIZE)

    heading = wrap(title, 9 * SIDE)
    sheet.text(EDGE, EDGE + len(heading) * line_height() / 2, heading, align="left")
    y = EDGE + len(heading) * line_height() + KEY / 2
    for shade in sorted(set(shades.values()), reverse=True):
        own = [values[code] for code in shades if shades[code] == shade]
        sheet.fill([Box(EDGE, y, EDGE + KEY, y + KEY).corners], BLUE, SHADES[shade])
        sheet.text(
            EDGE + 1.5 * KEY, y + KEY / 2, [describe(min(own), max(own))], size=SMALL_SIZE, colour=MUTED, align="left"
        )
        y += KEY + 2
    return sheet
