import gzip

import pytest

from kaiki.core.errors import InputError
from kaiki.tables import limits

SHOPS = "店舗,面積㎡,売上①\n東京,41.5,300\n大阪,58,410\n東京,20,95\n"
SHOP_VALUES = {"店舗": ["東京", "大阪", "東京"], "面積㎡": [41.5, 58, 20], "売上①": [300, 410, 95]}


def long_file(special: dict[int, str], rows: int = 30_000, separator: str = ",") -> str:
    """Long enough that most of it is parsed by Arrow, with `special` lines by their numbers."""
    lines = [special.get(line, f"{line % 97},{line % 13 + 1},a".replace(",", separator)) for line in range(2, rows + 2)]
    return "\n".join([separator.join("pqg"), *lines, ""])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
@pytest.mark.parametrize(("separator", "line_end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r"), ("|", "\r\r\n")])
def test_encodings_separators_and_line_ends(read, values, encoding, separator, line_end):
    assert values(read(SHOPS.replace(",", separator).replace("\n", line_end), encoding)) == SHOP_VALUES


def test_utf_8_dense_with_accents_is_not_taken_for_a_code_page(read, values):
    name = "Zoë Pâté-Façétö"
    assert values(read("g,x\n" + f"{name},1.5\n" * 20))["g"] == [name] * 20


@pytest.mark.parametrize(
    ("text", "saved_as"),
    [("Город,Цена\nМосква,3\nКазань,5\n", "cp1251"), ("도시,면적,가격\n서울,3,4\n부산,5,1\n", "cp949")],
)
def test_other_encodings_are_refused_until_they_are_named(read, text, saved_as):
    with pytest.raises(InputError, match="encoding = "):
        read(text, saved_as)
    assert next(iter(read(text, saved_as, encoding=saved_as).columns)) == text.partition(",")[0]


def test_euc_jp_is_no_western_code_page(read, values):
    assert values(read("品名,単価\nりんご,120\nみかん,80\nりんご,130\n", "euc-jp"))["品名"] == [
        "りんご",
        "みかん",
        "りんご",
    ]


def test_western_code_page(read, values, notes):
    data = read("Café;Durée (h)\nthé;1,5\ncrème brûlée;2\nthé;4\n", "cp1252")
    assert values(data) == {"Café": ["thé", "crème brûlée", "thé"], "Durée (h)": [1.5, 2, 4]}
    assert notes(data)["text_file"] == {"encoding": "CP1252", "separator": ";"}


@pytest.mark.parametrize(
    ("saved_as", "named"), [("cp932", "Shift_JIS"), ("euc_jis_2004", "euc-jp"), ("utf-16-le", "utf-16-le")]
)
def test_named_encoding(read, values, saved_as, named):
    assert values(read(SHOPS, saved_as, encoding=named)) == SHOP_VALUES


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("sep=;\na;b\n1;2\n3;5\n", {}),
        ("a, b\n1, 2\n3, 5", {}),
        ('"a", "b"\n"1", "2"\n"3", "5"\n', {}),
        ("a,b,\n1,2,\n3,5,\n,,\n", {}),
        ("a,b\n1,2,\n  \n3,5\n\n", {}),
        ("```csv\na,b\n1,2\n3,5\n```\n", {}),
        ("a:b\n1:2\n3:5\n", {"separator": ":"}),
        ("  a  b\n  1  2 \n 3   5\n", {"separator": " "}),
    ],
)
def test_ways_of_typing_one_table(read, values, text, options):
    assert values(read(text, **options)) == {"a": [1, 3], "b": [2, 5]}


@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_decimal_comma_among_words_is_no_separator(read, values, separator):
    text = "Ort;Ware;Art;Zahlung;Umsatz\n" + "Nord;Obst;Apfel;Bar;11,50\nSüd;Obst;Birne;Bar;3,25\n" * 5
    assert values(read(text.replace(";", separator)))["Umsatz"] == [11.5, 3.25] * 5


def test_commas_in_a_single_column_are_part_of_the_numbers(read, values):
    assert values(read("price\n1,200\n980\n12,450\n")) == {"price": [1200, 980, 12450]}


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_japanese_that_first_appears_late(read, encoding):
    data = read(long_file({29_000: "1,2,東京・大阪"}), encoding)
    assert list(data.frame["g"].cat.categories) == ["a", "東京・大阪"]


@pytest.mark.parametrize(
    ("text", "saved_as", "both_ways"),
    [
        (long_file({29_000: "1,2,北海道"}), "cp932", 'line 29000 reads "北海道" .* "–kŠC“¹"'),
        ("shop,sales\n" + "A,£3\nB,£5\n" * 5, "cp1252", 'line 2 reads "｣3" .* "£3"'),
    ],
    ids=["late", "pounds"],
)
def test_where_the_code_pages_tie_the_message_shows_both(read, text, saved_as, both_ways):
    with pytest.raises(InputError, match=f'{both_ways}.*encoding = "cp932" or encoding = "cp1252"'):
        read(text, saved_as)
    assert len(read(text, saved_as, encoding=saved_as).frame) == text.count("\n") - 1


def test_late_surprises_change_the_whole_column(read, notes):
    data = read(long_file({**dict.fromkeys(range(20_000, 20_005), "007,2,a"), 25_000: "1,broken,a"}))
    assert data.columns["p"].type == "text"
    assert data.frame["p"][19_998] == "007"
    assert notes(data)["stray_cells"] == {"columns": ["q"], "count": 1, "lines": [25_000]}


def test_a_late_decimal_comma_settles_another_column(read):
    data = read(long_file({2: "1.200;1;a", 25_000: "5;2,5;a"}, separator=";"))
    assert (data.frame["p"][0], data.frame["q"][24_998]) == (1200, 2.5)


def test_lines_are_counted_past_blank_short_and_multiline_rows(read, notes):
    data = read(long_file({500: "", 600: "8,9", 700: '1,2,"x\ny"', 900: "1,oops,a"}))
    assert len(data.frame) == 29_999
    assert data.frame["q"][597] == 9
    found = {code: details.get("lines") for code, details in notes(data).items()}
    assert (found["blank_rows"], found["short_rows"], found["multiline_rows"]) == ([500], [600], [700])
    assert found["stray_cells"] == [901]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n", "no text"),
        (b",,\n,,\n", "no table"),
        (b"a,b\n", "no rows"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", "more values than headings on line 3"),
        (b"a,b,\n1,2,\n3,4,5\n6,7,\n", "more values than headings on line 3"),
        (b"a,b\n1,5,2,5\n3,5,4,25\n", "more values than headings on line 2"),
        (long_file({12_345: "1,2,a,4"}), "more values than headings on line 12345"),
        (b'a,b\n1,x\n2,"y\n3,z\n', "quotation mark on line 3"),
        (long_file({29_990: '1,2,"a'}), "quotation mark on line 29990"),
        (b"a,b,c\n1,2,3\n4,5,6\n7,8", "middle of line 4"),
        (bytes(range(32)) * 20, "binary"),
        (gzip.compress(b"a,b\n1,2\n", mtime=0), "compressed"),
        (b"<html><table><tr><td>1</td></tr></table></html>", "HTML"),
        (b"PK\x03\x04 and then nothing", "cut off"),
        (b"PAR1\x15\x04 and then nothing", "cut off"),
        (",".join(f"c{i}" for i in range(2001)) + "\n" + ",".join("1" * 2001), "2,001 columns"),
        (",".join("c" * 3000), "3,000 columns"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_bad_files_name_the_file_and_the_cause(read, tmp_path, content, message):
    with pytest.raises(InputError, match=message) as raised:
        read(content)
    assert "table.csv" in str(raised.value)
    assert str(tmp_path) not in str(raised.value)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "utf-8"}, "Line 1 is not valid utf-8.*encoding = "),
        ({"encoding": "klingon"}, "no encoding"),
        ({"separator": "::"}, "one character"),
        ({"header_row": 9}, "ends on line 4"),
        ({"header_row": -1}, "negative"),
        ({"sheet": "Data"}, "no sheets"),
    ],
)
def test_options_that_do_not_fit(read, options, message):
    with pytest.raises(InputError, match=message):
        read(SHOPS, "cp932", **options)


def test_missing_file_and_folder(read, tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv.*no such file"):
        read(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="folder"):
        read(tmp_path)


def test_size_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="limit"):
        read(SHOPS)
