"""CSV and TSV to a grid of text.

Arrow parses the bulk of the file, every column as text, so that no type is fixed before all rows have been seen.
The two ends, where titles and footnotes make rows uneven, go through the csv module.
"""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from msgspec import Struct

from ...core.data import ReadingNote
from ...core.errors import InputError
from ...core.option_syntax import written_option
from ...core.reading_options import ReadOptions
from ...core.terminal import TerminalMessages
from ..arrays import Cells, Integers, chunks, has_character, texts
from ..grid import Grid, Row
from ..limits import MAX_COLUMNS, check_columns
from ..notes import lines_note
from .decoding import codec_name, decode, detect_encoding
from .preamble import read_preamble
from .r_tables import has_row_names, quotes_only_text
from .separators import NO_SEPARATOR

message = TerminalMessages(__file__)

HEAD_ROWS = 120
MOST_COMMENTS = 1000
HEAD_BYTES = 1 << 22
TAIL_BYTES = 1 << 14
LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
LINE_BREAK = r"\r\n?|\n"
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0e-\x19]")


class Part(Struct, frozen=True):
    """Consecutive rows, and how many fields each had."""

    columns: list[Cells]
    widths: Integers


def read_delimited(path: Path, options: ReadOptions) -> tuple[Grid, list[ReadingNote]]:
    content = path.read_bytes()
    encoding = options.encoding or detect_encoding(content)
    is_utf8 = codec_name(encoding) == "utf-8"
    content = content if is_utf8 else decode(content, encoding).encode()
    # Arrow reads UTF-8 from the disk in pieces, so that the file is not held beside its columns.
    file, last_quote = pa.OSFile(str(path)) if is_utf8 else in_memory(content), content.rfind(b'"')
    del content
    try:
        with file:
            grid, layout_notes = parse(file, options, last_quote)
    except (pa.ArrowInvalid, UnicodeDecodeError, csv.Error) as error:
        decode(path.read_bytes(), encoding)  # Names the line, when the cause is a byte that the encoding lacks.
        raise InputError(message("unclosed_quote")) from error
    if grid.separator == NO_SEPARATOR:
        notes = [ReadingNote("one_column_file", {"encoding": encoding})]
    else:
        notes = [ReadingNote("text_file", {"encoding": encoding, "separator": grid.separator})]
    if options.encoding is None and not encoding.startswith("UTF"):
        notes.append(ReadingNote("inferred_encoding"))
    return grid, notes + layout_notes + lines_note("multiline_rows", grid.lines[:-1][np.diff(grid.lines) > 1])


def in_memory(content: bytes) -> pa.NativeFile:
    return pa.BufferReader(pa.py_buffer(content))


def first_lines(file: pa.NativeFile, start: int) -> Iterator[str]:
    for line in LINE.finditer(file.read_at(min(HEAD_BYTES, file.size() - start), start)):
        if line.end() < HEAD_BYTES:
            yield line[0].decode()


def parse(file: pa.NativeFile, options: ReadOptions, last_quote: int) -> tuple[Grid, list[ReadingNote]]:
    """No value after the last quotation mark holds a line break, which saves looking for any."""
    start = len(codecs.BOM_UTF8) if file.read_at(min(3, file.size()), 0) == codecs.BOM_UTF8 else 0
    lines = list(islice(first_lines(file, start), MOST_COMMENTS + HEAD_ROWS))
    check_is_text("".join(lines))
    csv.field_size_limit(max(csv.field_size_limit(), HEAD_BYTES))
    separator, comments, above = read_preamble(lines, options)
    start += len(above.encode())
    skipped = len(re.findall(LINE_BREAK, above))
    lines = list(islice(first_lines(file, start), HEAD_ROWS))
    if separator == " " or has_spaces_before_quotes(lines, separator):
        content = without_padding(file.read_at(file.size() - start, start), separator)
        file, start, last_quote = in_memory(content), 0, content.rfind(b'"')

    head, head_bytes = read_head(file, start, separator)
    width = Counter(len(row) for row in head[len(head) // 2 :] if row).most_common(1) or [(1, 0)]
    is_from_r = quotes_only_text(lines)
    notes = lines_note("title_rows", comments)
    if has_row_names(head, separator, is_from_r):
        head[0].insert(0, "")
        notes.append(ReadingNote("row_names"))
    has_quotes = last_quote >= start + head_bytes
    whole = stack([part_of(head), *read_rest(file, start + head_bytes, separator, width[0][0], has_quotes)])
    ends_mid_line = file.read_at(1, file.size() - 1) not in b"\r\n"
    grid = Grid(
        whole.columns,
        number_lines(whole, skipped + 1, None if has_quotes else len(head)),
        whole.widths,
        separator,
        ends_mid_line,
    )
    grid.has_bare_na = is_from_r and b'"NA"' not in file.read_at(min(HEAD_BYTES, file.size()), 0)
    check_last_quote(grid, whole, file)
    return grid, notes


def check_is_text(head: str) -> None:
    if not head.strip():
        raise InputError(message("no_text"))
    if len(CONTROL_CHARACTERS.findall(head)) > max(2, len(head) / 20):
        raise InputError(message("binary", option=written_option("encoding", "utf-16-le")))
    if re.match(r'\s*(<[!?a-zA-Z][^,\n]*>|\[\s*[{\[]|\{\s*")', head):
        raise InputError(message("markup"))


def has_spaces_before_quotes(lines: list[str], separator: str) -> bool:
    """Whether the file is typed as `1, "a, b"`, where Arrow would take the quotation marks as text."""
    if not any(f'{separator} "' in line for line in lines):
        return False
    return any(re.match(r' +"', cell) for row in csv.reader(lines, delimiter=separator) for cell in row)


def without_padding(content: bytes, separator: str) -> bytes:
    if separator == " ":
        content = content.replace(b"\t", b" ")
        if not any(padding in content for padding in (b"  ", b"\n ", b"\r ", b" \n", b" \r")):
            return content.strip(b" ")
        return re.sub(rb'("[^"]*")|(?<![^\r\n]) +| +(?=[ \r\n]|\Z)', rb"\1", content)
    return re.sub(b"(" + re.escape(separator.encode()) + b') +(?=")', rb"\1", content)


def read_head(file: pa.NativeFile, start: int, separator: str) -> tuple[list[Row], int]:
    """The first rows, and how many bytes they take."""
    reader = csv.reader(first_lines(file, start), delimiter=separator)
    rows = [(row, reader.line_num) for row in islice(reader, HEAD_ROWS)]
    if len(rows) < HEAD_ROWS and file.size() - start >= HEAD_BYTES:
        del rows[-1:]  # It may go on past the bytes that were read.
    lines = islice(first_lines(file, start), rows[-1][1] if rows else 0)
    return [row for row, _ in rows], sum(len(line.encode()) for line in lines)


def read_rest(file: pa.NativeFile, start: int, separator: str, width: int, has_quotes: bool) -> Iterator[Part]:
    size = min(TAIL_BYTES, file.size() - start)
    last_lines = file.read_at(size, file.size() - size).splitlines(keepends=True)[1:]
    tail: list[bytes] = []
    for line in reversed(last_lines):
        if b'"' in line or line.count(separator.encode()) == width - 1:
            break
        tail.insert(0, line)
    stop = file.size() - sum(map(len, tail))
    if stop > start:
        yield read_bulk(file, start, stop, separator, width, has_quotes)
    yield part_of(list(csv.reader([line.decode() for line in tail], delimiter=separator)))


def read_bulk(file: pa.NativeFile, start: int, stop: int, separator: str, width: int, has_quotes: bool) -> Part:
    names = [str(index) for index in range(width)]
    uneven: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    def read(in_order: bool) -> pa.Table:
        # Large blocks make buffers that are big enough to go back to the system when a column is released.
        block_size = min(max((stop - start) // 32, 1 << 22), 1 << 24)
        return pyarrow.csv.read_csv(
            file.get_stream(start, stop - start),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=not in_order, block_size=block_size),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside if in_order else None,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )

    try:
        table = read(in_order=False)
    except pa.ArrowInvalid:
        # Arrow only knows the position of an uneven row when it reads on one thread.
        table = read(in_order=True)
    even = Part(table.columns, np.full(len(table), width, np.int16))
    if not uneven:
        return even
    both = stack([even, part_of([next(csv.reader([text], delimiter=separator)) for text in uneven.values()])])
    is_uneven = np.zeros(len(both.widths), bool)
    is_uneven[list(uneven)] = True
    order = np.argsort(np.argsort(is_uneven, kind="stable"))
    return Part([column.take(order) for column in both.columns], both.widths[order])


def part_of(rows: list[Row]) -> Part:
    width = max(map(len, rows), default=0)
    if width > MAX_COLUMNS + 1:  # One field may come from a trailing separator.
        check_columns(width)
    columns = [texts(column) for column in zip_longest(*rows, fillvalue="")]
    return Part(columns, np.array([len(row) for row in rows], np.int16))


def stack(parts: list[Part]) -> Part:
    pieces: list[list[Cells]] = [[] for _ in range(max(len(part.columns) for part in parts))]
    for part in parts:
        padding = [pa.repeat("", len(part.widths))] if len(part.columns) < len(pieces) else []
        for index, column in enumerate(pieces):
            column += chunks(part.columns[index]) if index < len(part.columns) else padding
    widths = np.concatenate([part.widths for part in parts])
    return Part([pa.chunked_array(column, pa.string()) for column in pieces], widths)


def number_lines(rows: Part, first: int, quoted_rows: int | None) -> Integers:
    """Only the first `quoted_rows` can hold a line break, if that is given."""
    lines = np.arange(first, first + len(rows.widths), dtype=np.int32)
    for column in rows.columns:
        if has_character(column[:quoted_rows], "\r\n"):
            lines[1:] += np.cumsum(pc.count_substring_regex(column, LINE_BREAK).to_numpy(), dtype=np.int32)[:-1]
    return lines


def check_last_quote(grid: Grid, rows: Part, file: pa.NativeFile) -> None:
    """Both parsers let an unclosed quotation mark swallow the rest of the file without a word."""
    filled = np.flatnonzero(rows.widths[-TAIL_BYTES:]) + max(0, len(grid) - TAIL_BYTES)
    if not len(filled):
        return
    last = int(filled[-1])
    cell = rows.columns[rows.widths[last] - 1][last].as_py()
    opened = b'"' + cell.replace('"', '""').encode()
    if (
        cell.strip('"')
        and len(opened) <= file.size()
        and file.read_at(len(opened), file.size() - len(opened)) == opened
    ):
        raise InputError(message("unclosed_quote_at", place=grid.place(last)))
