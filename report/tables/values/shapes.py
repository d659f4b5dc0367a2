"""Reduces a column to its few shapes, such as "▲9,999円", so that Python looks at each shape and never at each cell."""

import numpy as np
import pyarrow as pa

from ..arrays import Cells, Integers, chunks, distinct, text_bytes

DIGITS_AS_NINES = bytes.maketrans(b"012345678", b"999999999")
# In UTF-8 a full-width digit, point or comma is EF BC and then its ASCII code plus this.
FULL_WIDTH_SHIFT = 0x60
WIDE_ENDINGS = [code + FULL_WIDTH_SHIFT for code in b"0123456789.,"]


def from_bytes(starts: Integers, content: object) -> Cells:
    return pa.StringArray.from_buffers(len(starts) - 1, pa.py_buffer(starts.astype(np.int32)), pa.py_buffer(content))


def narrow_digits(cells: Cells) -> Cells:
    """Full-width digits as ASCII. NFKC would be slower, and would also make digits of ① and ㎡."""
    return pa.chunked_array([narrow_chunk(chunk) for chunk in chunks(cells) if len(chunk)], pa.string())


def narrow_chunk(chunk: Cells) -> Cells:
    starts, content = text_bytes(chunk)
    wide = np.flatnonzero(content == 0xEF)
    wide = wide[(content[wide + 1] == 0xBC) & np.isin(content[wide + 2], WIDE_ENDINGS)]
    if not len(wide):
        return chunk
    narrowed, kept = content.copy(), np.ones(len(content), bool)
    narrowed[wide] = content[wide + 2] - FULL_WIDTH_SHIFT
    kept[wide + 1] = kept[wide + 2] = False
    return from_bytes(starts - 2 * np.searchsorted(wide, starts), narrowed[kept])


def shapes_of(cells: Cells) -> tuple[list[str], Integers]:
    """The distinct shapes, and the position of each cell's shape among them."""
    masked = []
    for chunk in filter(len, chunks(cells)):
        starts, content = text_bytes(chunk)
        masked.append(from_bytes(starts, content.tobytes().translate(DIGITS_AS_NINES)))
    shapes, positions = distinct(pa.chunked_array(masked, pa.string()))
    return shapes.to_pylist(), positions
