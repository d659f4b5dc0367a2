"""Bytes to UTF-8, the only encoding that the later steps see."""

import codecs
import re

import charset_normalizer

from ...core.errors import InputError
from ...core.option_syntax import written_option
from ...core.terminal import TerminalMessages

message = TerminalMessages(__file__)

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp932": "CP932", "cp1252": "CP1252"}
LINE_BREAK = re.compile(r"\r\n?|\n")
FOREIGN_WORD = re.compile(r'[^\0- ,;"]{0,20}[^\0-\x7f][^\0- ,;"]{0,20}')


def detect_encoding(content: bytes) -> str:
    matches = charset_normalizer.from_bytes(content, cp_isolation=list(ENCODINGS), threshold=10, steps=1)
    if not matches:
        raise InputError(message("unknown_encoding", option=written_option("encoding", "euc-jp")))
    # The library can rank a code page higher, but bytes are hardly ever sound UTF-8 by chance.
    if any("utf_8" in match.could_be_from_charset for match in matches):
        return "UTF-8"
    best, *others = matches
    if others and "utf_16" not in (best.encoding, others[0].encoding) and are_tied(best, others[0]):
        raise InputError(describe_tie(content))
    return ENCODINGS[best.encoding]


def are_tied(best: charset_normalizer.CharsetMatch, second: charset_normalizer.CharsetMatch) -> bool:
    """The library's scores are equal, or they point one way while the presence of kanji points the other."""
    if best.encoding == "cp932" and not best.multi_byte_usage:
        return True
    return best.chaos >= second.chaos and (best.coherence == second.coherence or second.multi_byte_usage > 0)


def describe_tie(content: bytes) -> str:
    """Shows the first word that the two code pages read differently."""
    line = next(line for line in content.splitlines() if not line.isascii())
    japanese, western = (FOREIGN_WORD.findall(line.decode(page, "replace"))[0] for page in ("cp932", "cp1252"))
    return message(
        "encodings_tie",
        line=str(len(content[: content.index(line) + 1].splitlines())),
        japanese=japanese,
        western=western,
        use_japanese=written_option("encoding", "cp932"),
        use_western=written_option("encoding", "cp1252"),
    )


def codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)
        name = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise InputError(message("no_such_encoding", encoding=encoding)) from None
    # What people call Shift JIS is the Windows code page, which adds characters such as ① and ㎡.
    return {"shift_jis": "cp932", "utf-8-sig": "utf-8"}.get(name, name)


def decode(content: bytes, encoding: str) -> str:
    codec = codec_name(encoding)
    try:
        return content.decode(codec)
    except UnicodeError as error:
        before = content[: getattr(error, "start", 0)].decode(codec, "replace")
        line = str(len(LINE_BREAK.findall(before)) + 1)
        other = written_option("encoding", "cp932" if codec == "utf-8" else "utf-8")
        raise InputError(message("wrong_encoding", line=line, encoding=encoding, option=other)) from None
