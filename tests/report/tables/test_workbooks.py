import datetime
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlwt

from kaiki.core.errors import InputError
from kaiki.tables import limits


@pytest.fixture
def workbook(tmp_path):
    def write(sheets, merges=(), name="book.xlsx"):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        for merge in merges:
            sheet.merge_cells(merge)
        book.save(tmp_path / name)
        return tmp_path / name

    return write


def test_kinds_of_cells(read, workbook, values):
    rows = [
        ["day", "shop", "open", "ratio", "price"],
        [datetime.date(2024, 1, 31), "007", True, 1.234, "2,5"],
        [datetime.datetime(2024, 2, 1, 9, 30), "010", False, 0.1 + 0.7, "#N/A"],
        [None, "007", True, 2, "3,5"],
    ]
    assert values(read(workbook({"Data": rows}))) == {
        "day": [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-01 09:30"), None],
        "shop": ["007", "010", "007"],
        "open": ["true", "false", "true"],
        "ratio": [1.234, 0.1 + 0.7, 2],
        "price": [2.5, None, 3.5],
    }


def test_merged_title_headings_and_labels(read, workbook, values):
    rows = [
        [],
        [None, "Sales by branch"],
        [None, "branch", "spring", None, "autumn", None],
        [None, None, "tea", "cake", "tea", "cake"],
        [None, "East", 1, 2, 3, 5],
        [None, None, 5, 6, 7, 9],
        [None, "West", 9, 8, 7, 1],
    ]
    path = workbook({"Data": rows}, ["B2:F2", "B3:B4", "C3:D3", "E3:F3", "B5:B6"])
    table = values(read(path))
    assert list(table) == ["branch", "spring tea", "spring cake", "autumn tea", "autumn cake"]
    assert table["branch"] == ["East", "East", "West"]
    assert values(read(path, fill_merged=False))["branch"] == ["East", None, "West"]
    assert values(read(path, header_row=3)) == table


def test_the_first_sheet_with_a_table_is_read(read, workbook, values, notes):
    cover = [["About"], ["Author", "The office"], ["Date", datetime.date(2024, 1, 1)], ["Version", 2]]
    path = workbook({"Empty": [], "Cover": cover, "A": [["x", "y"], [1, 2], [3, 5]], "B": [["z"], [7], [8]]})
    data = read(path)
    assert values(data) == {"x": [1, 3], "y": [2, 5]}
    assert notes(data)["other_sheets"]["sheets"] == ["Empty", "Cover", "B"]
    assert values(read(path, sheet="b")) == {"z": [7, 8]}
    with pytest.raises(InputError, match=r'no sheet "Covr"\. Did you mean "Cover"'):
        read(path, sheet="Covr")
    with pytest.raises(InputError, match="no table"):
        read(path, sheet="Empty")


def test_the_contents_decide_the_format(read, workbook, values):
    assert values(read(workbook({"A": [["x"], [1], [3]]}, name="book.csv"))) == {"x": [1, 3]}


def test_xls_with_a_merged_title_and_dates(read, tmp_path, values):
    book = xlwt.Workbook()
    sheet = book.add_sheet("売上")
    sheet.write_merge(0, 0, 0, 2, "月次の売上")
    rows = [["日付", "区分", "売上"], *([datetime.date(2024, 1, day), "店頭", day * 1.5] for day in (9, 10, 31))]
    for line, row in enumerate(rows, 1):
        for index, cell in enumerate(row):
            sheet.write(line, index, cell, xlwt.easyxf(num_format_str="General" if index else "yyyy/m/d"))
    book.save(tmp_path / "book.xls")
    assert values(read(tmp_path / "book.xls")) == {
        "日付": [pd.Timestamp(2024, 1, day) for day in (9, 10, 31)],
        "区分": ["店頭"] * 3,
        "売上": [13.5, 15, 46.5],
    }


def test_ods_with_a_merged_label(read, tmp_path, values):
    def word(text, span=""):
        return f'<table:table-cell office:value-type="string" {span}><text:p>{text}</text:p></table:table-cell>'

    def number(value):
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    rows = [
        word("branch") + word("sales"),
        word("East", 'table:number-rows-spanned="2"') + number(5),
        "<table:covered-table-cell/>" + number(7.5),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="A">'
            f"{table}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    assert values(read(tmp_path / "book.ods")) == {"branch": ["East", "East"], "sales": [5, 7.5]}


def test_damaged_and_protected_workbooks(read, workbook):
    content = workbook({"A": [["x"], [1]]}).read_bytes()
    with pytest.raises(InputError, match="cut off"):
        read(content[: len(content) // 2])
    with pytest.raises(InputError, match="password"):
        read(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(1016) + "EncryptedPackage".encode("utf-16-le"))


def test_the_limit_applies_to_the_unpacked_size(read, workbook, monkeypatch):
    path = workbook({"A": [["x"], [1]]})
    monkeypatch.setattr(limits, "MAX_BYTES", path.stat().st_size)
    with pytest.raises(InputError, match="Unpacked"):
        read(path)
