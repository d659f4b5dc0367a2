"""What a sheet holds beyond its values: hidden cells, number formats, formulas and empty space."""

import re
import zipfile

import openpyxl
import pytest
import xlwt

from kaiki.core.errors import InputError
from kaiki.tables import terminal_notes

ROWS = [["x", "illness", "y"], *([row * 3 % 7, "asthma", row * 2.5] for row in range(1, 7))]


@pytest.fixture
def sheet():
    sheet = openpyxl.Workbook().active
    for row in ROWS:
        sheet.append(row)
    return sheet


@pytest.fixture
def save(tmp_path):
    def write(sheet, edit=None):
        """`edit` changes the sheet's XML, to make it as another program writes it."""
        sheet.parent.save(tmp_path / "saved.xlsx")
        with zipfile.ZipFile(tmp_path / "saved.xlsx") as saved, zipfile.ZipFile(tmp_path / "book.xlsx", "w") as book:
            for name in saved.namelist():
                content = saved.read(name).decode()
                book.writestr(name, edit(content) if edit and name.endswith("sheet1.xml") else content)
        return tmp_path / "book.xlsx"

    return write


def with_prefixes(xml):
    return re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x=")


def without_addresses(xml):
    return re.sub(r' r="\w+"', "", xml)


def write_ods(path, columns, rows, styles=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style", "datastyle")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:automatic-styles>{styles}</office:automatic-styles>"
            f'<office:body><office:spreadsheet><table:table table:name="A">'
            f"{columns}{''.join(rows)}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


def ods_row(cells, attributes=""):
    def cell_xml(cell):
        if isinstance(cell, str):
            return f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>'
        kind, field, value = cell if isinstance(cell, tuple) else ("float", "value", cell)
        return f'<table:table-cell office:value-type="{kind}" office:{field}="{value}"/>'

    return f"<table:table-row {attributes}>{''.join(map(cell_xml, cells))}</table:table-row>"


@pytest.mark.parametrize("edit", [None, with_prefixes, without_addresses])
def test_what_is_hidden_is_named_in_the_terminal_alone(read, values, notes, sheet, save, edit):
    sheet.column_dimensions["B"].hidden = True
    sheet.row_dimensions[3].hidden = sheet.row_dimensions[7].hidden = True
    sheet.parent.create_sheet("Layoffs").sheet_state = "hidden"
    data = read(save(sheet, edit))
    assert values(data) == {"x": [3, 2, 5, 1], "y": [2.5, 7.5, 10, 12.5]}
    assert notes(data)["hidden_rows"] == {"count": 2} and data.has_hidden_cells
    assert not re.search("illness|Layoffs", repr(data.notes))
    assert re.search("Layoffs.*illness", " ".join(terminal_notes(data)))
    whole = read(save(sheet, edit), keep_hidden=True)
    assert (whole.frame.shape, whole.has_hidden_cells) == ((6, 3), False)


def test_hidden_addresses_still_show_that_the_rows_are_people(read, sheet, save):
    for row in range(2, 8):
        sheet.cell(row, 2, f"p{row}@example.com")
    sheet.column_dimensions["B"].hidden = True
    assert read(save(sheet)).people


def test_hidden_cells_and_formats_in_xls(read, values, tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("A")
    formats = [xlwt.easyxf(num_format_str=code) for code in ("0.0%", "General", "h:mm")]
    for line, row in enumerate([["rate", "illness", "v"], [0.16, "a", 1.5], [0.5, "b", 9], [0.075, "c", 0.25]]):
        for index, cell in enumerate(row):
            sheet.write(line, index, cell, formats[index])
    sheet.col(1).hidden = sheet.row(2).hidden = True
    book.save(tmp_path / "book.xls")
    assert values(read(tmp_path / "book.xls")) == {"rate": [16, 7.5], "v": [36, 6]}


def test_hidden_cells_and_formats_in_ods(read, values, tmp_path):
    columns = '<table:table-column/><table:table-column table:visibility="collapse"/><table:table-column/>'
    rows = [
        ods_row(["rate", "illness", "v"]),
        ods_row([("percentage", "value", 0.16), "a", ("time", "time-value", "PT36H00M00S")]),
        ods_row([5, "b", 9], 'table:visibility="filter" table:number-rows-repeated="2"'),
        ods_row([("percentage", "value", 0.075), "c", ("time", "time-value", "-PT01H30M00S")]),
    ]
    assert values(read(write_ods(tmp_path / "book.ods", columns, rows))) == {"rate": [16, 7.5], "v": [36, -1.5]}


@pytest.mark.parametrize(
    ("code", "stored", "numbers", "unit"),
    [
        ("0%", [0.16, 0.07, "35%", 1.2], [16, 7, 35, 120], "%"),
        ("0.000%;[Red]-0.000%", [0.01234, -0.02, 0.03456, 0], [1.234, -2, 3.456, 0], "%"),
        ('0"%"', [16, 7, 35, 120], [16, 7, 35, 120], None),
        ("#,##0,;[Red]-#,##0,", [1_234, -2_000_000, 35_500, 0], [1.234, -2000, 35.5, 0], None),
        ('0.0,,"百万円"', [1e6, 2.5e6, 3e7, 4e5], [1, 2.5, 30, 0.4], "百万円"),
        ("0\\.0,", [85_000, 120_000, 64_000, 7_000], [8.5, 12, 6.4, 0.7], None),
        ('0,"K"', [1000, 2500, 3000, 400], [1000, 2500, 3000, 400], None),
        ("00000", [1100, 13101, 1100, 13101], ["01100", "13101", "01100", "13101"], None),
        ("[h]:mm", [0.25, 1.5, -0.0625, "2:30"], [6, 36, -1.5, 2.5], "h"),
        ("h:mm", [0.25, 1.5, 0.5, 2], [6, 36, 12, 48], "h"),
        ("mm:ss.00", [seconds / 86_400 for seconds in (10.04, 9.58, 61.5, 12)], [10.04, 9.58, 61.5, 12], "s"),
    ],
)
def test_number_formats(read, values, save, code, stored, numbers, unit):
    sheet = openpyxl.Workbook().active
    sheet.append(["w", "v"])
    for row, value in enumerate(stored, 2):
        sheet.cell(row, 1, row * 7 % 5)
        sheet.cell(row, 2, value).number_format = code
    data = read(save(sheet))
    assert (values(data)["v"], data.columns["v"].unit) == (numbers, unit)


@pytest.mark.parametrize("error", ["#DIV/0!", "#SPILL!", "#GETTING_DATA", "#BLOCKED!", "#FIELD!", "#BUSY!", "#NEW!"])
def test_every_error_value_is_missing(read, values, sheet, save, error):
    sheet["B3"] = sheet["C3"] = "#N/A"
    table = values(read(save(sheet, lambda xml: xml.replace("#N/A", error))))
    assert (table["illness"][:3], table["y"][:3]) == (["asthma", None, "asthma"], [2.5, None, 7.5])


@pytest.mark.parametrize("saved_value", ["<v/>", "", "<v>0</v>"])
def test_formulas_without_results_are_refused(read, sheet, save, saved_value):
    sheet["C4"] = "=A4*2"
    with pytest.raises(InputError, match="formula in C4 has no saved value"):
        read(save(sheet, lambda xml: re.sub(r"<v ?/>|<v></v>", saved_value, xml)))


def test_saved_formulas_and_an_unsaved_total_do_no_harm(read, values, sheet, save):
    sheet["C4"] = "=A4*2"
    sheet.append([None, "Total", "=SUM(C2:C7)"])
    path = save(sheet, lambda xml: re.sub(r"<v ?/>|<v></v>", "<v>4</v>", xml, count=1))
    assert values(read(path))["y"] == [2.5, 5, 4, 10, 12.5, 15]


@pytest.mark.parametrize(("cell", "value"), [("XFD1048576", "x"), ("Z1000000", 5), ("C1048576", 5), ("XFD3", "x")])
def test_a_stray_cell_far_away(read, values, notes, sheet, save, cell, value):
    sheet.merge_cells("B2:B3")
    sheet.row_dimensions[4].hidden = True
    expected = values(read(save(sheet)))
    sheet[cell] = value
    data = read(save(sheet))
    assert values(data) == expected
    assert cell == "XFD3" or notes(data)["footer_rows"]["lines"] == [sheet[cell].row]


def test_a_stray_cell_far_away_in_ods_is_refused_for_what_it_is(read, tmp_path):
    gap = '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/></table:table-row>'
    path = write_ods(tmp_path / "book.ods", "", [*map(ods_row, ROWS), gap, ods_row(["x"])])
    with pytest.raises(InputError, match="as far as C1000008"):
        read(path)


def test_values_that_a_format_hides(read, values, sheet, save):
    sheet["B2"].number_format = sheet["C3"].number_format = ";;;"
    data = read(save(sheet))
    assert (values(data)["illness"][0], values(data)["y"][:2], data.has_hidden_cells) == (None, [2.5, None], True)
    assert values(read(save(sheet), keep_hidden=True))["y"][:2] == [2.5, 5]


def test_number_styles_in_ods(read, values, tmp_path):
    parts = [
        '<datastyle:number datastyle:min-integer-digits="1" datastyle:display-factor="1000"/>',
        '<datastyle:number datastyle:min-integer-digits="5"/>',
        "<datastyle:minutes/><datastyle:text>:</datastyle:text><datastyle:seconds/>",
        "<datastyle:text/>" + '<style:map style:condition="value()&gt;0" style:apply-style-name="N3"/>' * 3,
    ]
    styles = "".join(
        f'<datastyle:number-style style:name="N{index}">{part}</datastyle:number-style>'
        f'<style:style style:name="c{index}" style:family="table-cell" style:data-style-name="N{index}"/>'
        for index, part in enumerate(parts)
    )
    columns = "".join(f'<table:table-column table:default-cell-style-name="c{index}"/>' for index in range(4))
    header = ods_row(list("abcd")).replace("<table:table-cell ", '<table:table-cell table:style-name="Default" ')
    rows = [ods_row([2500 * n, 1100 + n, ("time", "time-value", f"PT00H{n * 6}M00S"), 7]) for n in (1, 2)]
    assert values(read(write_ods(tmp_path / "book.ods", columns, [header, *rows], styles))) == {
        "a": [2.5, 5],
        "b": ["01101", "01102"],
        "c": [0.1, 0.2],
        "d": [None, None],
    }
