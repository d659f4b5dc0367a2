"""The details of the sheets of an xls workbook, which xlrd reads."""

import io
from pathlib import Path

import xlrd

from .sheet_details import SheetDetails, check_span, format_of


def xls_details(path: Path) -> dict[str, SheetDetails]:
    try:
        book = xlrd.open_workbook(
            str(path), io.StringIO(), formatting_info=True, ragged_rows=True, ignore_workbook_corruption=True
        )
    except OSError:
        raise
    except Exception as error:  # On damaged bytes, xlrd fails with errors of every kind.
        raise ValueError(error) from error
    codes = {key: each.format_str or "" for key, each in book.format_map.items()}
    formats = [format_of(codes.get(style.format_key, "")) for style in book.xf_list]
    sheets = {}
    for sheet in book.sheets():
        details = sheets[sheet.name] = SheetDetails(
            hidden_rows=[range(row, row + 1) for row, about in sheet.rowinfo_map.items() if about.hidden],
            hidden_columns=[
                range(column, column + 1)
                for column, about in sheet.colinfo_map.items()
                if about.hidden or not about.width
            ],
        )
        last_row = last_column = filled = 0
        for row in range(sheet.nrows):
            for column, kind in enumerate(sheet.row_types(row)):
                if kind in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    continue
                last_row, last_column, filled = row, max(last_column, column), filled + 1
                is_number = kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE)
                if number_format := formats[sheet.cell_xf_index(row, column)]:
                    value = float(sheet.cell_value(row, column)) if is_number else None
                    details.show((row, column), value, number_format)
        check_span(sheet.name, (last_row, last_column), filled)
    return sheets
