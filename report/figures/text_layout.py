"""How wide a label is, and where it breaks into lines."""

import functools
import importlib.util
import re
import unicodedata
from pathlib import Path

from PIL import ImageFont

from .theme import TEXT_SIZE

LEADING = 1.25
MAX_CHARACTERS = 100
EMOJI_START, EMOJI_WIDTH = 0x1F000, 1.3
UNITS_PER_EM = 2048
NONCHARACTER = "\uffff"

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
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
    return _balanced_lines(pieces, width, size)


def package_folder(name: str) -> Path:
    """Where a package is installed, found without importing it."""
    spec = importlib.util.find_spec(name)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent


def _balanced_lines(pieces: list[str], width: float, size: float) -> list[str]:
    """Narrows the lines for as long as that adds no line."""
    lines = _fill_lines(pieces, width, size)
    while width > size:
        width -= size
        narrower = _fill_lines(pieces, width, size)
        if len(narrower) != len(lines):
            break
        lines = narrower
    return lines


def _fill_lines(pieces: list[str], width: float, size: float) -> list[str]:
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
    units = _font().getlength(character)
    if units == _font().getlength(NONCHARACTER) or unicodedata.category(character) == "So":
        return 1.0
    return units / UNITS_PER_EM


@functools.cache
def _font() -> ImageFont.FreeTypeFont:
    """DejaVu Sans is wider than the system fonts that a browser shows, so what fits here fits there."""
    file = package_folder("matplotlib") / "mpl-data/fonts/ttf/DejaVuSans.ttf"
    return ImageFont.truetype(file, UNITS_PER_EM, layout_engine=ImageFont.Layout.BASIC)
