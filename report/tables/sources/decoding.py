"""Bytes to UTF-8, the only encoding that the later steps see."""

import codecs
import math
import re

import charset_normalizer

from ...core.errors import InputError
from ...core.option_syntax import written_option
from ...core.terminal import TerminalMessages

message = TerminalMessages(__file__)

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp932": "CP932", "euc_jis_2004": "EUC-JP", "cp1252": "CP1252"}
# Chinese and Korean text decodes as odd EUC-JP, and is known by scoring better as one of these.
LOOKALIKES = ["gb18030", "cp949"]
# Past these of the library's scores, outright or beyond a lookalike's, the text is in some other encoding.
MOST_CHAOS, MOST_EXTRA_CHAOS = 1, 0.1
LINE_BREAK = re.compile(r"\r\n?|\n")
FOREIGN_WORD = re.compile(r'[^\0- ,;"]{0,20}[^\0-\x7f][^\0- ,;"]{0,20}')


def detect_encoding(content: bytes) -> str:
    matches = charset_normalizer.from_bytes(content, cp_isolation=[*ENCODINGS, *LOOKALIKES], threshold=10, steps=1)
    # The library can rank a code page higher, but bytes are hardly ever sound UTF-8 by chance.
    if any("utf_8" in match.could_be_from_charset for match in matches):
        return "UTF-8"
    rival = min((match.chaos for match in matches if match.encoding in LOOKALIKES), default=MOST_CHAOS)
    limits = {"utf_16": math.inf, "cp932": MOST_CHAOS, "cp1252": MOST_CHAOS, "euc_jis_2004": rival + MOST_EXTRA_CHAOS}
    plausible = [match for match in matches if match.chaos < limits.get(match.encoding, 0)]
    if not plausible:
        raise InputError(message("unknown_encoding", option=written_option("encoding", "euc-jp")))
    best, *others = plausible
    if others and "utf_16" not in (best.encoding, others[0].encoding) and are_tied(best, others[0]):
        raise InputError(
            describe_tie(content, [page for page in ENCODINGS if page in (best.encoding, others[0].encoding)])
        )
    return ENCODINGS[best.encoding]


def are_tied(best: charset_normalizer.CharsetMatch, second: charset_normalizer.CharsetMatch) -> bool:
    """The library's scores are equal, or they point one way while the presence of kanji points the other."""
    if best.encoding == "cp932" and not best.multi_byte_usage:
        return True
    return best.chaos >= second.chaos and (best.coherence == second.coherence or second.multi_byte_usage > 0)


def describe_tie(content: bytes, pages: list[str]) -> str:
    """Shows the first word that the two code pages read differently."""
    line = next(line for line in content.splitlines() if not line.isascii())
    readings = {}
    for place, page in zip(("first", "second"), pages, strict=True):
        readings[place] = FOREIGN_WORD.findall(line.decode(page, "replace"))[0]
        readings[f"{place}_name"] = ENCODINGS[page]
        readings[f"use_{place}"] = written_option("encoding", ENCODINGS[page].lower())
    return message("encodings_tie", line=str(len(content[: content.index(line) + 1].splitlines())), **readings)


def codec_name(encoding: str) -> str:
    try:
        "".encode(encoding)
        name = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise InputError(message("no_such_encoding", encoding=encoding)) from None
    # What people call Shift JIS and EUC-JP are later forms, which add characters such as ① and ㎡.
    return {"shift_jis": "cp932", "euc_jp": "euc_jis_2004", "utf-8-sig": "utf-8"}.get(name, name)


def decode(content: bytes, encoding: str) -> str:
    codec = codec_name(encoding)
    try:
        return content.decode(codec)
    except UnicodeError as error:
        before = content[: getattr(error, "start", 0)].decode(codec, "replace")
        line = str(len(LINE_BREAK.findall(before)) + 1)
        other = written_option("encoding", "cp932" if codec == "utf-8" else "utf-8")
        raise InputError(message("wrong_encoding", line=line, encoding=encoding, option=other)) from None
