"""Bytes to UTF-8, the only encoding that the later steps see."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer

from ...core.errors import InputError

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp932": "CP932", "cp1252": "CP1252"}
ASCII_LINES = re.compile(rb"[\x01-\x7f]*[\r\n]")
# After D8, these bytes are half of an emoji in UTF-16.
CELL_END = re.compile(rb"(?<!\xd8)[,;\t\r\n]")
BLOCK_BYTES = 1 << 16
ADVICE = "Name its encoding with --encoding (encoding under [data] in post.toml), or save it as CSV UTF-8."


def blocks(path: Path, size: int = BLOCK_BYTES) -> Iterator[bytes]:
    """The file in pieces that end between characters in each of the encodings."""
    with path.open("rb") as file:
        while block := file.read(size):
            # No byte below "0" is the first part of a character, and UTF-16 needs an even length.
            while block[-1] >= ord("0") and len(block) < size + 4096 and (pair := file.read(2)):
                block += pair
            yield block


def detect_encoding(path: Path) -> str:
    # ASCII says nothing about the encoding, so the sample starts at the first line that holds anything else.
    block = next((block for block in blocks(path) if not block.isascii()), b"")
    sample = block[leading.end() :] if (leading := ASCII_LINES.match(block)) else block
    matches = charset_normalizer.from_bytes(
        # The library expects prose, and takes cells dense with £, ▲ or ℃ for garbage unless they are spaced out.
        CELL_END.sub(rb"\g<0>" + b" " * 10, sample),
        steps=1,
        cp_isolation=list(ENCODINGS),
        threshold=10,
        # English headings in a Japanese file are no sign of a Western code page.
        language_threshold=2,
        preemptive_behaviour=False,
    )
    if not matches:
        raise InputError(f"It is not text in UTF-8, UTF-16, CP932 or CP1252. If it is a table: {ADVICE}")
    # The library can rank a code page higher, but bytes are hardly ever sound UTF-8 by chance.
    return ENCODINGS[min(matches, key=lambda match: match.encoding != "utf_8").encoding]


def codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)
        name = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise InputError(f'There is no encoding "{encoding}". Try utf-8, utf-16, cp932 or cp1252.') from None
    # What people call Shift JIS is the Windows code page, which adds characters such as ① and ㎡.
    return {"shift_jis": "cp932", "utf-8-sig": "utf-8"}.get(name, name)


def transcode(path: Path, encoding: str) -> bytearray:
    decoder = codecs.getincrementaldecoder(codec_name(encoding))()
    content = bytearray()
    try:
        for block in blocks(path):
            content += decoder.decode(block).encode()
        content += decoder.decode(b"", final=True).encode()
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            content += error.object[: error.start].decode(error.encoding, "replace").encode()
        line = len(re.findall(rb"\r\n?|\n", content)) + 1
        raise InputError(f"Line {line} is not valid {encoding}, or the file is cut off there. {ADVICE}") from None
    return content
