import numpy as np
import pandas as pd
import pytest

from kaiki.core.errors import InputError
from kaiki.tables import read_like

FLATS = "区,面積（㎡）,家賃,日付,店コード,階,ペット可,備考\n" + "".join(
    f"{ward},{20 + row * 1.5},{6 + row / 2}万円,{13 + row}/01/2024,0{row % 3 + 1},{999 if row == 4 else row + 1},"
    f"{'1' if row % 3 else ''},メモ{row}\n"
    for row, ward in enumerate(["中野区", "Ota", "練馬区"] * 4)
)


@pytest.fixture
def like(read, tmp_path, values):
    def read_new(new, earlier=FLATS, saved_as="utf-8"):
        data = read(earlier)
        if isinstance(new, str):
            (tmp_path / "new.csv").write_bytes(new.encode(saved_as))
            new = tmp_path / "new.csv"
        return values(read_like(new, data))

    return read_new


def test_one_row_is_read_in_the_terms_of_the_earlier_table(like):
    assert like('面積,区,家賃,日付,店コード,階,ペット可,備考\n４５㎡,ＯＴＡ,"85,000円",02/03/2024,2,999,,新しい\n') == {
        "面積（㎡）": [45],
        "区": ["Ota"],
        "家賃": [8.5],
        "日付": [pd.Timestamp("2024-03-02")],
        "店コード": ["02"],
        "階": [None],
        "ペット可": [0],
        "備考": ["新しい"],
    }


def test_a_data_frame_reads_like_a_file(like):
    frame = pd.DataFrame({"店コード": [3.0, np.nan], "ペット可": [True, None], "区": ["港区", None], "other": [1, 2]})
    assert like(frame) == {"店コード": ["03", None], "ペット可": [1, 0], "区": ["港区", None], "other": ["1", "2"]}


def test_no_row_is_dropped_and_no_code_is_guessed(like):
    table = like("Title\n区,面積（㎡）\n中野区,20\n,\n\n練馬区,-999\n区,広い\n合計,9999\n※注,\n")
    assert table == {
        "区": ["中野区", None, "練馬区", "区", "合計", "※注"],
        "面積（㎡）": [20, None, -999, None, 9999, None],
    }


def test_a_blank_in_a_single_column_is_a_row(like):
    assert like("階\n3\n\n5\n\n") == {"階": [3, None, 5]}


def test_unseen_levels_follow_the_known_ones(read):
    new = read_like(pd.DataFrame({"区": ["Adachi", "練馬区"]}), read(FLATS))
    assert list(new.frame["区"].cat.categories) == ["Ota", "中野区", "練馬区", "Adachi"]


@pytest.mark.parametrize(
    ("earlier", "new", "numbers"),
    [
        ("v;w\n1.200,5;1\n3,5;2\n", "v;w\n1.200;1\n2,250;1\n", [1200, 2.25]),
        ("v;w\n1.5;1\n3.25;2\n", "v;w\n1.200;1\n2,250;1\n", [1.2, 2250]),
        ("v,w\n45:00,1\n1:30:00,2\n", "v,w\n30:00,1\n15分,1\n", [0.5, 0.25]),
        ("v,w\n12%,1\n8%,2\n", "v,w\n16%,1\n9,1\n<5%,1\n3kg,1\n", [16, 9, 5, None]),
        ("v,w\n0.12,1\n0.08,2\n", "v,w\n16%,1\n", [None]),
        ("v,w\n9000万円,1\n500万円,2\n", "v,w\n1億2000万円,1\n", [12000]),
    ],
)
def test_marks_and_units_are_those_of_the_earlier_table(like, earlier, new, numbers):
    assert like(new, earlier)["v"] == numbers


def test_headers_of_several_rows_and_of_none(like):
    header = ",home,,away,\nteam,wins,goals,wins,goals\n"
    earlier = header + "A,1,2,3,5\nB,2,3,4,9\n"
    assert like(header + "A,7,8,6,2\n", earlier)["away wins"] == [6]
    assert like("away wins,team\n6,A\n", earlier)["away wins"] == [6]
    assert like("3.5,7\n", "1.5,4\n2.5,9\n") == {"column_1": [3.5], "column_2": [7]}


@pytest.mark.parametrize(
    ("new", "reason"),
    [("a,b\n1,2\n", "none of the columns"), ("区,階\n", "no rows"), ("区,階\nA,1,2\n", "more values")],
)
def test_files_that_do_not_fit(like, new, reason):
    with pytest.raises(InputError, match=f"new.csv.*{reason}"):
        like(new)
