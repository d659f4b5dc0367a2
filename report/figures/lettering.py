"""How wide a label is, and where it breaks into lines."""

import functools
import re
import unicodedata

from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import LoadFlags

from .look import FONTS, TEXT_SIZE

LEADING = 1.25
MAX_CHARACTERS = 100
EMOJI_START, EMOJI_WIDTH = 0x1F000, 1.3

UNPRINTABLE = re.compile("[\\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]+")
OPENING, CLOSING = "(（「『【［", ")）」』】］、。，．・：？！％ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ"
# A line may break after a word, or between two Japanese characters unless one is a mark that clings to the other.
UNBREAKABLE = re.compile(f"[{OPENING}]*(?:[^ _/(\u2e80-\uffef]+|.)[{CLOSING}_/:]* ?")


def line_height(size: float = TEXT_SIZE) -> float:
    return size * LEADING


def text_width(text: str, size: float = TEXT_SIZE) -> float:
    return size * sum(map(_advance, text))


def wrap(text: str, width: float, size: float = TEXT_SIZE) -> list[str]:
    """Lines of about equal length, none wider than `width`. Only a label as long as a paragraph loses its middle."""
    text = UNPRINTABLE.sub(" ", text).strip()
    if len(text) > MAX_CHARACTERS:
        text = f"{text[: MAX_CHARACTERS * 2 // 3]}…{text[-MAX_CHARACTERS // 4 :]}"
    if text_width(text, size) <= width:
        return [text]
    name_and_unit = [part.strip() for part in re.split("(?=[(（])", text, maxsplit=1)]
    if all(0 < text_width(part, size) <= width for part in name_and_unit):
        return name_and_unit
    words: list[str] = UNBREAKABLE.findall(text)
    pieces = [piece for word in words for piece in ([word] if text_width(word.strip(), size) <= width else word)]
    lines = _fill(pieces, width, size)
    while len(narrower := _fill(pieces, width := width - size, size)) == len(lines) and width > 0:
        lines = narrower
    return lines


def _fill(pieces: list[str], width: float, size: float) -> list[str]:
    lines = [""]
    for piece in pieces:
        if lines[-1] and text_width((lines[-1] + piece).strip(), size) > width:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines]


@functools.cache
def _advance(character: str) -> float:
    """In ems. What DejaVu Sans lacks is as wide as a Japanese character."""
    if ord(character) >= EMOJI_START:
        return EMOJI_WIDTH
    font = get_font(findfont(FontProperties(family=FONTS[0], style="normal", weight="normal")))
    if not font.get_char_index(ord(character)) or unicodedata.category(character) == "So":
        return 1.0
    font.set_size(100, 72)
    return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100
