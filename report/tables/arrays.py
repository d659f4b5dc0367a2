"""Small operations on Arrow columns that the other steps share."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Cells: TypeAlias = Any
"""An Arrow Array or ChunkedArray. In a column of text an empty cell is "", never null."""
Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]

# Exports leave NULs, byte-order marks and zero-width spaces around values as well as ordinary spaces.
SPACES = " \t\r\n\0\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff"
SAMPLE_SIZE = 300


def texts(values: Iterable[str]) -> Cells:
    return pa.array(list(values), pa.string())


def chunks(cells: Cells) -> list[Cells]:
    return list(cells.chunks) if isinstance(cells, pa.ChunkedArray) else [cells]


def is_text(cells: Cells) -> bool:
    return bool(pa.types.is_string(cells.type))


def trim(cells: Cells) -> Cells:
    return (
        cells if len(cells) > SAMPLE_SIZE and is_text(cells) and is_bare_ascii(cells) else pc.utf8_trim(cells, SPACES)
    )


def is_bare_ascii(cells: Cells) -> bool:
    """Whether no cell has a space or anything outside ASCII. The bytes show this far faster than the cells."""
    for chunk in filter(len, chunks(cells)):
        starts, content = text_bytes(chunk)
        used = content[starts[0] :]
        if used.min(initial=ord("0")) <= ord(" ") or used.max(initial=0) > 127:
            return False
    return True


def to_mask(flags: Cells) -> Mask:
    return np.asarray(flags.to_numpy(zero_copy_only=False), dtype=bool)


def matches(cells: Cells, pattern: str) -> Mask:
    return to_mask(pc.match_substring_regex(cells, pattern))


def among(cells: Cells, words: Iterable[str]) -> Mask:
    wanted = list(words)
    return to_mask(pc.equal(cells, wanted[0]) if len(wanted) == 1 else pc.is_in(cells, texts(wanted)))


def replace_where(cells: Cells, mask: Mask, text: str | None) -> Cells:
    if not np.asarray(mask).any():
        return cells
    # Given a single value and a slice of an array, the if_else of pyarrow 18 garbles the text.
    return pc.if_else(mask, pa.repeat(pa.scalar(text, cells.type), len(cells)), cells)


def normalized(cells: Cells, form: Literal["NFC", "NFKC"]) -> Cells:
    """The utf8_normalize of pyarrow 18 never composes, so Python does it for the cells that it may change."""
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    if pc.all(pc.string_is_ascii(cells)).as_py():
        return cells
    may_change = pc.not_equal(pc.utf8_normalize(cells, form), cells)
    may_change = pc.or_(may_change, pc.match_substring_regex(cells, r"[\pM\x{1100}-\x{11ff}]"))
    changed = texts(unicodedata.normalize(form, cell) for cell in cells.filter(may_change).to_pylist())
    return pc.replace_with_mask(cells, may_change, changed)


def is_blank(cells: Cells) -> Mask:
    return to_mask(pc.equal(trim(cells), "") if is_text(cells) else pc.is_null(cells, nan_is_null=True))


def take(cells: Cells, rows: Integers) -> Cells:
    """The cells at ascending positions. Arrow's own take would first copy every chunk into one."""
    parts, start = [], 0
    for chunk in chunks(cells):
        low, high = np.searchsorted(rows, [start, start + len(chunk)])
        if high > low:
            parts.append(chunk.take(rows[low:high] - start))
        start += len(chunk)
    return pa.concat_arrays(parts) if parts else pa.array([], cells.type)


def sample(cells: Cells) -> Cells:
    """Cells from all over the column, at uneven steps so that a repeating layout cannot hide values."""
    if len(cells) <= SAMPLE_SIZE:
        return cells
    return take(cells, _sampled_rows(len(cells)))


@lru_cache
def _sampled_rows(count: int) -> Integers:
    return np.unique((np.arange(SAMPLE_SIZE) * 0.6180339887 % 1 * count).astype(np.int64))


def text_bytes(chunk: Cells) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """Views of where each cell of one text chunk starts, and of the bytes that those offsets point into."""
    _, offsets, content = chunk.buffers()
    starts = np.frombuffer(offsets, np.int32, len(chunk) + 1, chunk.offset * 4)
    return starts, np.frombuffer(content or b"", np.uint8, int(starts[-1]))


def has_character(cells: Cells, characters: str) -> bool:
    """Whether any cell holds one of these ASCII characters. A scan of the bytes is far quicker than one of cells."""
    for chunk in filter(len, chunks(cells)):
        starts, content = text_bytes(chunk)
        if any((content[starts[0] :] == code).any() for code in characters.encode()):
            return True
    return False


def may_start_with_zero(cells: Cells) -> bool:
    """False where every cell of two or more bytes plainly starts with another digit, a letter or a sign."""
    for chunk in filter(len, chunks(cells)):
        starts, content = text_bytes(chunk)
        first = content[starts[:-1][np.diff(starts) > 1]]
        if ((first == ord("0")) | (first <= ord(" ")) | (first > 127)).any():
            return True
    return False


def distinct(cells: Cells) -> tuple[Cells, Integers]:
    """The distinct values, and the position of each cell's value among them."""
    encoded = chunks(cells.dictionary_encode())
    if not encoded:
        return texts([]), np.zeros(0, np.int32)
    return encoded[-1].dictionary, np.concatenate([chunk.indices.to_numpy() for chunk in encoded])


def to_floats(cells: Cells) -> Floats:
    """A new contiguous array, filled chunk by chunk so that the column is never held twice. Null becomes NaN."""
    values, start = np.empty(len(cells)), 0
    for chunk in chunks(cells):
        values[start : start + len(chunk)] = chunk.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        start += len(chunk)
    return values


def to_text(cells: Cells) -> Cells:
    """A missing value becomes an empty cell."""
    if is_text(cells):
        return cells
    text = cells.cast(pa.string())
    if pa.types.is_floating(cells.type) and has_character(text, "en"):
        # Arrow writes long whole numbers with an exponent, and NaN as a word.
        is_whole = pc.and_(pc.equal(pc.floor(cells), cells), pc.less(pc.abs(cells), 1e16))
        digits = pc.if_else(is_whole, cells, None).cast(pa.int64()).cast(pa.string())
        text = replace_where(pc.coalesce(digits, text), pc.is_nan(cells), None)
    return pc.fill_null(text, "")


def level_text(level: object) -> str:
    """1 and not 1.0, as the level would be typed."""
    return str(level).removesuffix(".0") if isinstance(level, float) else str(level)


def text_array(cells: Cells) -> Any:
    """Text as the installed pandas holds it. A null stays missing, which dtype="str" does not ensure."""
    return cells.to_pandas().array
