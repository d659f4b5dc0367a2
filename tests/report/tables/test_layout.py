import pytest

from kaiki.core.errors import InputError

HEADER, BODY = "team,wins,goals\n", "A,3,10\nB,1,4\nA,2,7\n"
TABLE = {"team": ["A", "B", "A"], "wins": [3, 1, 2], "goals": [10, 4, 7]}


@pytest.mark.parametrize(
    "above",
    [
        "League table\n\n",
        "League table,,\n,,\n",
        "League table,,(単位：点)\n",
        "League, 2024\n",
        "# Exported: 2024-05-01\n# Source: League, Inc\n",
        "Source,League\nRows,3\n",
        "Source,League\nExported,2024-05-01\n\n",
        "T01,W0101,G0102\n",
        "Who,Results,\n",
    ],
)
def test_what_is_above_the_names_is_left_out(read, values, above):
    assert values(read(above + HEADER + BODY)) == TABLE


@pytest.mark.parametrize(
    "below",
    [
        "Total,6,21\n",
        "合　計,6,21\n平均,2,7\n",
        "Total,6,21\nAverage,2,7\nBy the office\n",
        "平均点,2,7\n最高点,3,10\n標準偏差,1,3\n",
        "最高点,3,10\n最低点,1,4\n",
        "合計点,6,21\n受験者数,3,3\n",
        "Class average,2,7\nHighest,3,10\n",
        "Gesamtergebnis,6,7\n",
        "※速報値\n",
        "\nSource: the league,,\n",
        ",,\n注,1 得点には延長戦を含む。,\n,2 中止の試合を除く。,\n",
        "\nCount,3\n",
    ],
)
def test_what_is_below_the_rows_is_left_out(read, values, below):
    assert values(read(HEADER + BODY + below)) == TABLE


@pytest.mark.parametrize("first", ["総数,6,21\n", "満点,10,50\n"])
def test_total_at_the_top(read, values, notes, first):
    data = read(HEADER + first + BODY)
    assert values(data) == TABLE
    assert notes(data)["total_rows"]["lines"] == [2]


def test_totals_that_repeat_or_lie_inside_are_kept_and_flagged(read, notes):
    data = read(HEADER + "A,3,10\n計,3,10\nA,1,4\nA,1,1\n計,2,5\n")
    assert len(data.frame) == 5
    assert notes(data)["inner_totals"]["lines"] == [3, 6]


@pytest.mark.parametrize(
    ("label", "rows"),
    [*((label, (1,)) for label in ("東北 計", "東北　集計", "営業部計", "North Total")), ("時計", ()), ("会計", ())],
)
def test_a_subtotal_is_known_by_its_ending(read, label, rows):
    assert read(HEADER + f"A,5,1\n{label},5,1\n" + BODY).total_rows == rows


@pytest.mark.parametrize("last", ["C,,", "Average,2,9", "B,absent,absent", "Note,1,1"])
def test_a_last_row_of_data_is_kept(read, last):
    assert len(read(HEADER + BODY + last + "\n").frame) == 4


def test_max_and_min_can_be_people(read):
    assert len(read(HEADER + "Max,2,5\nMin,4,6\n" + BODY).frame) == 5


@pytest.mark.parametrize("last", ["Average,2,7", ",6,21"])
def test_a_last_row_that_sums_up_the_others_is_left_out(read, values, notes, last):
    data = read(HEADER + BODY + last + "\n")
    assert values(data) == TABLE
    assert notes(data)["sum_rows"]["lines"] == [5]


@pytest.mark.parametrize("first", ["C,,", "A,absent,sick", "C,X,X", "C,-,-"])
def test_a_first_row_without_numbers_is_data(read, values, first):
    assert values(read(HEADER + first + "\n" + BODY))["wins"] == [None, 3, 1, 2]


@pytest.mark.parametrize(
    "header",
    [
        ",home,,away,\nteam,wins,goals,wins,goals\n",
        "team,home,,away,\n,wins,goals,wins,goals\n",
        ",2024,2024,2024,2024\nteam,home,home,away,away\n,,,,\n,wins,goals,wins,goals\n",
    ],
)
def test_header_of_several_rows(read, header):
    data = read(header + "A,1,2,3,5\nB,2,3,4,9\n")
    assert list(data.columns) == ["team", "home wins", "home goals", "away wins", "away goals"]
    assert data.frame["away goals"].tolist() == [5, 9]


@pytest.mark.parametrize("names", ["2015,2020", "2015年,2020年", "2024-01,2024-02", "1年,2年", "4月,5月"])
def test_periods_as_headings(read, names):
    assert list(read(f"Title\nteam,{names}\n{BODY}").columns) == ["team", *names.split(",")]


def test_units_row(read, values):
    data = read(HEADER + ",(games),回\n" + BODY)
    assert values(data) == TABLE
    assert [column.unit for column in data.columns.values()] == [None, "games", "回"]


def test_empty_and_repeated_names(read):
    assert list(read("a,a,,a_2, b ,\n1,2,3,4,9,\n5,6,7,9,1,\n").columns) == ["a", "a_3", "column_3", "a_2", "b"]


def test_no_header(read, values):
    assert values(read("1.5,4\n2.5,9\n")) == {"column_1": [1.5, 2.5], "column_2": [4, 9]}
    with pytest.raises(InputError, match="header_row = 0"):
        read("C,5,9\n" + BODY)
    assert len(read("C,5,9\n" + BODY, header_row=0).frame) == 4
    assert list(read("C,5,9\n" + BODY, header_row=1).columns) == ["C", "5", "9"]


def test_joined_files_and_comments(read, values):
    assert values(read(HEADER + "A,3,10\n# checked\n" + HEADER + "B,1,4\nA,2,7\n")) == TABLE


def test_a_second_table_must_be_chosen(read, values):
    text = HEADER + BODY + "\nclub,fans,seats\nX,100,200\nY,50,90\n"
    with pytest.raises(InputError, match=r"second table starts on line 6.*last_row = 4"):
        read(text)
    assert values(read(text, last_row=4)) == TABLE
    assert values(read(text, header_row=6))["fans"] == [100, 50]


def test_overrides(read):
    assert len(read(HEADER + BODY + "Total,6,21\n", keep_totals=True).frame) == 4
    assert len(read(HEADER + BODY + "※速報値\n", keep_footer=True).frame) == 4
    assert len(read(HEADER + ",kg,m\n" + BODY, units_row=False, header_rows=1).frame) == 4
    assert read(HEADER + ",laps,nets\n" + BODY, units_row=True).columns["wins"].unit == "laps"
    joined = read("Who,Results,\n" + HEADER + BODY, header_row=1, header_rows=2)
    assert list(joined.columns) == ["Who team", "Results wins", "Results goals"]
