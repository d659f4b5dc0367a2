"""The merged cells of an ods sheet, which calamine does not report."""

import zipfile
from pathlib import Path
from xml.parsers import expat

Merge = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of the first and the last cell, counted from 0."""

TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "


def ods_merges(path: Path, sheet: str) -> list[Merge]:
    merges: list[Merge] = []
    in_sheet, row, next_row, column = False, 0, 0, 0

    def visit(tag: str, attributes: dict[str, str]) -> None:
        nonlocal in_sheet, row, next_row, column

        def count(what: str) -> int:
            return int(attributes.get(f"{TABLE}number-{what}", 1))

        if tag == f"{TABLE}table":
            in_sheet, next_row = attributes.get(f"{TABLE}name") == sheet, 0
        elif tag == f"{TABLE}table-row":
            row, next_row, column = next_row, next_row + count("rows-repeated"), 0
        elif in_sheet and tag in (f"{TABLE}table-cell", f"{TABLE}covered-table-cell"):
            last = (row + count("rows-spanned") - 1, column + count("columns-spanned") - 1)
            if last != (row, column):
                merges.append(((row, column), last))
            column += count("columns-repeated")

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler = visit
    with zipfile.ZipFile(path) as archive, archive.open("content.xml") as content:
        parser.ParseFile(content)
    return merges
