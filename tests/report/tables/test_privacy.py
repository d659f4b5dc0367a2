import json

import numpy as np
import pandas as pd
import pytest

from kaiki.core.prefectures import PREFECTURES


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("氏名", ["青木", "赤井"] * 5, "name"),
        ("Full Name", ["Ada Quill", "Bo Finch"] * 5, "name"),
        ("v", ["青木 一郎", "赤井 花子"] * 5, "name"),
        ("v", ["Quill", "Finch", "Wren", "Lark"], "identifier"),
        ("v", ["C0012", "C0044"] * 5, "identifier"),
        ("住所", ["北町", "南町"] * 5, "identifier"),
        ("customerID", [501, 502] * 5, "personal_number"),
        ("会員番号", [501, 502] * 5, "personal_number"),
        *((name, [3864051, 5676433] * 5, "personal_number") for name in ("カルテNo", "診察券", "口座")),
        *((name, ["五十嵐", "あやか"] * 5, "name") for name in ("レジ担当", "ドライバー", "スタッフ")),
        *((name, ["Oluwaseun", "Xiadani"] * 9, "identifier") for name in ("Reporter", "Who is your tutor?")),
        ("氏名", ["山口", "宮崎"] * 5, "name"),
        ("Patient", ["P101", "P102"] * 30, "personal_number"),
        ("v", ["4111 1111 1111 1111", "5500 0000 0000 0004"] * 9, "personal_number"),
        ("v", ["12 Elm Street", "340 Oak Ave"] * 9, "address"),
        ("Street", ["12 Elm", "340 Oak"] * 9, "address"),
        ("v", [f"B{100 + index % 18}" for index in range(180)], "identifier"),
        ("Specimen", [20_240_001 + 7 * (index * 3 % 20) for index in range(20)], "identifier"),
        *((name, ["1984-12-15", "1960-04-23"] * 3, "birth_date") for name in ("D.O.B.", "Born", "生年月日")),
        ("BirthDate", [30_665, 22_029] * 3, "birth_date"),
        ("Card Last4", [4242, 5556] * 5, "personal_number"),
        ("LocationLatitude", [51.8998, 51.0244] * 5, "address"),
        ("患者イニシャル", ["H.K", "K.N"] * 5, "name"),
        ("v", ["001:山田", "002:鈴木"] * 5, "name"),
        ("v", ["チラシ", "看板", "検索", "田中花子さん"] * 5, "name"),
        ("v", ["現金", "みずほ 普通 7654321"] * 5, "personal_number"),
        ("受付№", [3864051, 5676433] * 5, "identifier"),
        ("No.", [1, 2, 4], "identifier"),
        ("Unnamed: 0", [0, 1, 2], "identifier"),
        ("v", list(range(1, 31)), "identifier"),
        ("v", [f"word{index % 61}" for index in range(200)], "identifier"),
        ("v", ["a@example.com", "b@example.com"] * 5, "email"),
        ("v", ["none", "later", "ask a@example.com"] * 5, "email"),
        ("v", ["090-1234-5678", "03-1234-5678"] * 5, "phone"),
        ("v", ["+819012345678", "+819012345679"] * 5, "phone"),
        ("tel", [9012345678, 9012345679] * 5, "phone"),
        ("comment", ["good", "bad"] * 5, "free_text"),
        ("v", ["とても良かったです。", "少し高いと思います。"] * 5, "free_text"),
    ],
)
def test_private_columns(read, name, cells, reason):
    data = read(pd.DataFrame({name: cells, "x": 2.5, "y": 1.5}).to_csv(index=False))
    assert data.columns[name].private == reason
    assert data.columns[name].type != "category"
    told = json.dumps([note.details for note in data.notes], ensure_ascii=False)
    assert not any(str(cell) in told for cell in cells if len(str(cell)) > 1)


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("hours", list(range(1, 11)), "number"),
        ("year", list(range(1980, 2025)), "number"),
        ("price", [index * 37 + 100 for index in range(50)], "number"),
        ("paid", [3, 5, 9], "number"),
        ("acid", [3, 5, 9], "number"),
        ("comments", [3, 5, 9], "number"),
        ("phone", [0, 1, 1], "number"),
        ("NO", [0.5, 1.5, 2], "number"),
        ("一酸化窒素NO", [3, 5, 9], "number"),
        ("新規口座", [3, 5, 9], "number"),
        ("保険証", ["国保", "社保"] * 3, "category"),
        ("latitude", [37.88, 37.86, 37.85], "number"),
        ("スタッフ", [3, 5, 9], "number"),
        ("student", ["Yes", "No"] * 3, "category"),
        ("product_name", ["Tea", "Cake"] * 3, "category"),
        ("region_code", [1, 2] * 3, "category"),
        ("v", ["Neither agree nor disagree", "Agree"] * 3, "category"),
        ("name", [each.japanese for each in PREFECTURES], "category"),
        ("housing", ["A151", "A152", "A153"] * 10, "category"),
        ("材質", ["SUS304", "SUS316", "SS400"] * 8, "category"),
        ("product_id", ["P101", "P102"] * 10, "category"),
        ("Street", ["Paved", "Gravel"] * 10, "category"),
        ("Phone", ["iPhone 15", "Pixel 8"] * 10, "category"),
        ("Customer", ["New", "Returning"] * 10, "category"),
        ("Hired", ["1984-12-15", "1990-04-23"] * 3, "date"),
    ],
)
def test_columns_that_may_be_shown(read, name, cells, kind):
    assert name in read(pd.DataFrame({name: cells, "y": 1.5}).to_csv(index=False)).names(kind)


def test_kinds_of_companion_are_a_category_and_their_names_are_not(read):
    kinds, names = ["ひとり", "夫婦・カップル", "家族", "友人"], ["ひとり", "家族", "鈴木", "田中"]
    assert not read_column(read, "同行者", kinds * 10).columns["同行者"].private
    assert read_column(read, "同行者", names * 10).columns["同行者"].private


def test_the_authors_type_decides(read):
    kinds = {"id": "number", "name": "category", "group": "text"}
    data = read("id,name,group\n1,Ada,a\n2,Bo,a\n", columns={name: {"type": kind} for name, kind in kinds.items()})
    assert [column.private for column in data.columns.values()] == [None, None, "free_text"]


def test_skipped_rows_and_long_strays_are_not_quoted(read):
    data = read("Secret title\n\ng,x\na,1\na,ask secret@example.com\nb,3\nb,4\n※secret note\n")
    assert "secret" not in json.dumps([note.details for note in data.notes]).lower()


def read_column(read, name, cells):
    return read(pd.DataFrame({name: cells, "y": 1.5}).to_csv(index=False))


@pytest.mark.parametrize(
    "names",
    [
        "Hannah Brooks|Priya Patel|Owen Fletcher|Wei Zhang",
        "BROOKS, HANNAH|FLETCHER, OWEN|NGUYEN, KIM",
        "H. Brooks|O. Fletcher|K. Curry",
        "Hannah B.|Owen F.|Lucy K.",
        "Hannah|Owen|Lucy|Mark|Raj",
        "Brooks|Fletcher|Nguyen|Brown",
        "hannah.brooks|owen.fletcher",
        "Dr. Okafor|Dr. Lindqvist",
        "Web|Phone book|Flyer|Hannah Brooks",
        "Kenji Satoh|Yumi Ohno|Naoko Itō",
        "Tanaka|Watanabe|Kondo",
        "髙橋美穂|小野寺健|長谷川さくら",
        "藤井　翔太|勅使河原　舞",
        "藤井|松本|長谷川|森",
        "由美子|健太|さゆり",
        "ﾌｼﾞｲ ｼｮｳﾀ|ﾀﾅｶ ﾕﾐ",
        "藤井（営業）|長谷川（経理）",
        "草彅さん|勅使河原さん",
    ],
)
@pytest.mark.parametrize("heading", ["Q7", "Team", "対応"])
def test_names_are_withheld_under_any_heading(read, heading, names):
    data = read_column(read, heading, names.split("|") * 20)
    assert data.columns[heading].private == "name"
    assert data.people
    assert data.frame[heading].nunique() == names.count("|") + 1


@pytest.mark.parametrize(
    "levels",
    [
        "Santa Clara|San Jose|Austin|Charlotte|Virginia Beach",
        "Georgia|Jordan|Chad|France",
        "Brown|Green|White|Olive Green|Rose Gold",
        "April|May|June",
        "Honda|Suzuki|Ford|Toyota",
        "Calvin Klein|Ralph Lauren|Nike",
        "Baker|Cook|Farmer|Nurse",
        "Smith & Sons|Walker Ltd|Johnson Inc",
        "中野|上野|渋谷|高田馬場|大塚",
        "清水店|山田店|池田店",
        "山田商事|田中工業|鈴木建設",
        "東|西|南|北",
        "北陸|東海|山陽|南関東",
        "良好|普通|不良",
        "標準仕様|特別仕様",
        "営業部長|経理課長",
        "のぞみ|ひかり|こだま",
    ],
)
def test_places_brands_and_ordinary_words_are_no_names(read, levels):
    data = read_column(read, "Q7", levels.split("|") * 20)
    assert data.names("category") == ["Q7"]
    assert not data.people


@pytest.mark.parametrize(
    ("heading", "levels", "private"),
    [
        ("County", "Jefferson|Franklin|Adams|Clark", None),
        ("支店", "清水|池田|山田", None),
        ("Store", "Hannah Brooks|Owen Fletcher", "name"),
    ],
)
def test_under_a_heading_of_places_only_full_names_count(read, heading, levels, private):
    assert read_column(read, heading, levels.split("|") * 20).columns[heading].private == private


def digits(count):
    return np.random.default_rng(count).integers(10 ** (count - 1), 10**count, 60)


@pytest.mark.parametrize(
    ("heading", "length"),
    [("Q7", 16), ("Tax File Number", 9), ("Signal", 10), ("NHI", 8), ("Member #", 5), ("Policy", 7), ("保険証", 8)],
)
def test_personal_numbers_are_withheld(read, heading, length):
    data = read_column(read, heading, digits(length))
    assert data.columns[heading].private == "personal_number"
    assert data.people
    assert data.frame[heading].astype("int64").tolist() == digits(length).tolist()


def test_mobile_numbers_that_lost_their_zero_are_withheld(read):
    prefixes = np.repeat([70, 80, 90], [6, 6, 48])
    assert read_column(read, "Q7", prefixes * 10**8 + digits(8)).people


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        *(
            (heading, digits(9))
            for heading in ("Turnover", "Bid", "total_assets", "時価総額", "売上高", "Q7 (yen)", "2024")
        ),
        ("Q7", np.random.default_rng(0).lognormal(20, 1.5, 60).round()),
        ("Q7", digits(7) * 1000),
        ("Q7", np.random.default_rng(0).normal(5e7, 5e6, 60).round()),
        *((heading, np.random.default_rng(0).normal(5e9, 6e8, 60).round()) for heading in ("Q7", "Pension")),
        ("Insurance", digits(4)),
        ("Credit card", np.random.default_rng(0).lognormal(11, 1.5, 60).round()),
        ("created", 1_700_000_000 + digits(6)),
    ],
)
def test_large_amounts_stay_numbers(read, heading, values):
    data = read_column(read, heading, values)
    assert data.columns[heading].private is None
    assert not data.people


@pytest.mark.parametrize(
    ("heading", "cells"),
    [("order_id", digits(9)), ("PID", digits(8) * 10), ("JAN", digits(13)), ("name", ["Fiat 128", "Volvo"])],
)
def test_identifiers_of_things_do_not_make_the_rows_people(read, heading, cells):
    data = read_column(read, heading, cells)
    assert data.columns[heading].private == "identifier"
    assert not data.people
