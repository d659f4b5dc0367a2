"""Files as survey tools, e-Stat, R, scripts and typists write them."""

import pytest

from kaiki.core.errors import InputError

PLANTS = {"height": [31.9, 29.5, 32.3, 30.2], "site": ["sun", "shade", "sun", "shade"]}
ROWS = list(zip(*PLANTS.values(), strict=True))


def rows(form, names=("1", "2", "5", "9")):
    return "".join(form.format(*row, name=name) + "\n" for row, name in zip(ROWS, names, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "height site\n" + rows("{} {}"),
        "  height   site\n" + rows("{:8}   {:6}"),
        "height\tsite\n" + rows("{}   {}"),
        "# height site\n" + rows("{} {}"),
        "Seedlings of plot 7, measured in May\n\nheight site\n" + rows("{} {}"),
        '# plot 7, north\n# "cm\n\n# height site\n' + rows("{} {}"),
        "# made by a script, version 2\n# units: cm, none\nheight,site\n" + rows("{},{}"),
        "#made by a script,version 2\n##\nheight;site\n" + rows("{};{}"),
        "# a comment, with commas, and more\n" * 200 + "height,site\n" + rows("{},{}"),
        "height,site\n-,-\n" + rows("{},{}"),
        "height,site\nー,ー\n" + rows("{},{}") + "-----,-----\n",
        "height site\n------ ----\n" + rows("{} {}"),
        "height,site\n-----------\n" + rows("{},{}"),
    ],
)
def test_spaces_comments_and_rules(read, values, text):
    assert values(read(text)) == PLANTS


@pytest.mark.parametrize(
    "text",
    [
        '"height" "site"\n' + rows('"{name}" {} "{}"'),
        "height site\n" + rows("{name} {} {}"),
        "height,site\n" + rows("{name},{},{}"),
        "height\tsite\n" + rows("{name}\t{}\t{}", names=("Old oak", "Elm", "Ash", "Yew")),
    ],
)
def test_row_names_have_no_heading(read, values, text):
    table = values(read(text))
    assert list(table) == ["column_1", "height", "site"]
    assert {name: table[name] for name in PLANTS} == PLANTS


@pytest.mark.parametrize(
    "text",
    [
        "shop,sales\nA,1,200\nB,2,350\nC,1,800\n",
        "plot,weight\n1,2,5\n2,3,25\n3,1,5\n",
        "buyer,age\nSmith, Jo,30\nLee, Al,41\nKim, Su,25\n",
        "name,age\nTom,30,M\nAnn,41,F\nSue,25,F\n",
    ],
)
def test_other_extra_values_are_no_row_names(read, text):
    with pytest.raises(InputError, match="more values than headings"):
        read(text)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("full name\nJo Smith\nAl Lee\nSu Kim\n", ["full name"]),
        ("weight\n12 kg\n15 kg\n9 kg\n", ["weight"]),
        ("start time\n2024-01-05 10:00\n2024-01-06 11:30\n", ["start time"]),
        ("item name\tstock\nItem 1\t5\nItem 2\t7\nItem 3\t2\n", ["item name", "stock"]),
        ("site\tplace\nA\t35.6 139.7\nB\t34.7 135.5\nC\t43.1 141.3\n", ["site", "place"]),
        ("#,team,wins\n1,A,5\n2,B,7\n", ["#", "team", "wins"]),
        ("# of wins,team\n5,A\n7,B\n", ["# of wins", "team"]),
        ('18.0  8   307.0\t"buick skylark"\n15.5  4   350.0\t"ford torino"\n', [f"column_{n}" for n in "1234"]),
    ],
)
def test_what_spaces_and_hashes_mean(read, text, names):
    assert list(read(text).columns) == names


def test_lines_are_counted_past_comments(read, notes):
    text = "# one, two\n# three\nx,y\n1,2\n3,oops\n5,6\n"
    found = notes(read(text))
    assert (found["title_rows"]["lines"], found["stray_cells"]["lines"]) == ([1, 2], [5])
    assert list(read(text, header_row=3).columns) == ["x", "y"]


def test_a_table_of_words_without_a_header(read, values):
    lines = ["red,round,yes", "blue,flat,yes", "red,flat,no", "red,round,yes", "blue,round,no", "blue,flat,no"] * 2
    assert values(read("\n".join(lines)))["column_1"] == [line.split(",")[0] for line in lines]
    assert list(read("\n".join(["colour,shape,ripe", *lines] * 2)).columns) == ["colour", "shape", "ripe"]


def test_an_e_stat_cross_table(read, values):
    text = (
        '"統計名：","住民調査"\n\n"***","数字が得られないもの"\n\n'
        ",,/表章項目 コード,01,01,01,01\n,,/表章項目 補助コード,,,,\n"
        ",,/表章項目,人口【人】,人口【人】,人口【人】,人口【人】\n"
        ",,/男女 コード,1,1,2,2\n,,/男女 補助コード,,,,\n,,/男女,男,男,女,女\n"
        ",,/年 コード,2015000,2020000,2015000,2020000\n,,/年 補助コード,,,,\n"
        "地域 コード,地域,/年,2015年,2020年,2015年,2020年\n"
        '00000,全国,,"9,000",90,95,99\n01000,北海道,,"5,300",52,***,58\n02000,青森県,,"1,300",12,13,11\n'
    )
    data = read(text, "cp932")
    assert list(data.columns) == ["地域 コード", "地域", "男 2015年", "男 2020年", "女 2015年", "女 2020年"]
    assert (values(data)["男 2015年"], values(data)["女 2015年"]) == ([5300, 1300], [None, 13])
    assert data.columns["女 2020年"].unit == "人"


@pytest.mark.parametrize("with_single_choice", [True, False])
def test_survey_monkeys_second_header_row(read, values, with_single_choice):
    lines = [("Respondent ID,How do you travel?,", "Happy?"), (",Bus,Train", "Response")]
    lines += [
        (f"{900 + row * 7},{ticks}", "Yes" if row % 2 else "No")
        for row, ticks in enumerate(["Bus,Train", "Bus,", ",Train", ","] * 2)
    ]
    table = values(read("\n".join(",".join(line[: 1 + with_single_choice]) for line in lines)))
    assert table["How do you travel? Bus"] == [1, 1, 0, 0] * 2
    assert table["How do you travel? Train"] == [1, 0, 1, 0] * 2
    assert not with_single_choice or table["Happy?"] == ["No", "Yes"] * 4


def test_a_row_that_ticks_every_option_is_no_repeated_header(read, values):
    assert values(read("Bus,Train\n" + "Bus,Train\nBus,\n,Train\n" * 3)) == {
        "Bus": [1, 1, 0] * 3,
        "Train": [1, 0, 1] * 3,
    }


SQUAD = "player,role,age,goals\n" + "".join(
    f"P{n},{'back' if n % 2 else 'wing'},{20 + n},{n * 5 % 7}\n" for n in range(8)
)


@pytest.mark.parametrize(
    "below",
    [
        "Checked,,,\n,by the coach,,\n,,in,May\n",
        ",,,provisional\n",
        ",ages as of,April,\n",
        "Figures,are from,the club,\n",
        ",,,\n,調査,,\n,,,暫定値\n",
    ],
)
def test_notes_scattered_below_the_table(read, values, below):
    assert values(read(SQUAD + below)) == values(read(SQUAD))


@pytest.mark.parametrize("last", ["P8,,,", "P8,keeper,,", "Zed,back,unknown,", "P8,,injured,", ",wing,,"])
def test_a_last_row_with_gaps_is_data(read, last):
    assert len(read(SQUAD + last + "\n").frame) == 9


@pytest.mark.parametrize(
    ("note", "header", "units"),
    [
        ("（単位：千円）", "年,東京,大阪", [None, "千円", "千円"]),
        ("売上の推移 単位:百万円", "年,売上,前年比", [None, "百万円", None]),
        ("（単位：千円）", "年,売上,従業員数", [None, "千円", None]),
        ("（単位：千円、％）", "年,売上,利益率", [None, "千円", "%"]),
        ("（単位：千円）", "年,売上,面積（㎡）", [None, "千円", "㎡"]),
        (",,（千円）", "年,東京,大阪", [None, "千円", "千円"]),
        ("Sales (in thousands)", "year,North,South", [None, "thousands", "thousands"]),
        ("（単位：千円）", "年,売上,Q1", [None, "千円", None]),
        ("（単位：ha）", "年,田,畑", [None, "ha", "ha"]),
        ("（単位：kW）", "年,発電所数,最大出力", [None, None, None]),
        ("（単位：千円、人）", "年,東京,大阪", [None, None, None]),
    ],
)
def test_a_unit_noted_above_the_header(read, note, header, units):
    data = read(f"{note}\n{header}\n2020,35,12\n2021,41,18\n2022,38,15\n")
    assert [column.unit for column in data.columns.values()] == units


def test_rows_of_codes_and_units_in_a_tall_header(read, values):
    header = ",,人口,人口,人口,人口\n,,A1,A2,A3,A4\n,,男,男,女,女\n,,1,1,2,2\n"
    header += ",,人,人,人,人\nコード,地域,若年,高齢,若年,高齢\n"
    data = read(header + "01,北海道,53,52,51,58\n02,青森県,13,12,15,11\n03,岩手県,12,14,10,17\n")
    assert list(data.columns) == ["コード", "地域", "男 若年", "男 高齢", "女 若年", "女 高齢"]
    assert (values(data)["女 高齢"], data.columns["女 高齢"].unit) == ([58, 11, 17], "人")


def test_comments_with_commas_among_the_rows(read, values):
    assert values(read("x,y\n1,2\n# paused, for lunch, twice\n4,5\n7,9\n")) == {"x": [1, 4, 7], "y": [2, 5, 9]}


def test_numbered_questions_above_numbered_answers_are_a_header(read):
    body = "".join(f"{'AB'[row % 2]},{row % 3 + 1},{row * 2 % 3 + 1},{row // 2 % 3 + 1}\n" for row in range(12))
    assert list(read("class,1,2,3\n" + body).columns) == ["class", "1", "2", "3"]
