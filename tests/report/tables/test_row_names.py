"""The column that names the rows of a table of things."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from kaiki import InputError, find_prefecture
from kaiki.core.errors import match_column
from kaiki.core.prefectures import PREFECTURES
from kaiki.posts.lookup import look_up
from kaiki.tables import english_names, retype

ROWS = 80
STEMS = ["".join(pair) for pair in product("朝夕春夏秋冬雪虹霧", "凪霞雲嵐雷霜露潮渚")][:ROWS]
SCHOOLS, SHOPS = ([f"{stem}{ending}" for stem in STEMS] for ending in ("小学校", "店"))
SURNAMES, GIVEN = "佐藤 鈴木 高橋 田中 伊藤 渡辺 山本 中村", "翔太 美咲 大輔 陽子 健太 直樹 裕子 拓也 恵子 和也"
PEOPLE = [f"{last} {first}" for last, first in product(SURNAMES.split(), GIVEN.split())]
ADDRESSES = [f"青葉市本町{number % 9 + 1}丁目{number}-2" for number in range(ROWS)]


def table(**columns):
    return pd.DataFrame({**columns, "広さ": np.random.default_rng(0).uniform(20, 90, ROWS).round(1)})


@pytest.mark.parametrize(
    ("heading", "names"), [("店舗名", SHOPS), ("避難所名", SCHOOLS), ("名称", SCHOOLS), ("商品名", STEMS)]
)
def test_things_name_their_rows_however_many_they_are(read, notes, heading, names):
    data = read(table(**{heading: names}))
    assert data.name_column == heading and data.frame[heading].tolist() == names
    assert "shown_names" in notes(data) and "private_identifier" not in notes(data)


@pytest.mark.parametrize(
    "columns",
    [
        {"名前": STEMS},
        {"顧客": SHOPS},
        {"店舗名": PEOPLE},
        {"店舗名": PEOPLE[:10] + SHOPS[10:]},
        {"店舗": [f"S{number:04}" for number in range(ROWS)]},
        {"会社名": SHOPS, "性別": ["男", "女"] * 40},
    ],
)
def test_people_codes_and_names_in_doubt_stay_withheld(read, columns):
    data = read(table(**columns))
    assert data.name_column is None and data.columns[next(iter(columns))].private


def test_a_column_that_the_author_typed_as_text_stays_withheld(read):
    assert read(table(店舗名=SHOPS), columns={"店舗名": {"type": "text"}}).columns["店舗名"].private


def test_the_option_settles_a_doubt_but_never_names_people(read):
    assert read(table(名前=STEMS), name="名前").name_column == "名前"
    for frame, name, options in [
        (table(氏名=PEOPLE), "氏名", {}),
        (table(氏名=PEOPLE), "氏名", {"people": False}),
        (table(店舗名=SHOPS), "店舗名", {"people": True}),
        (table(店舗名=SHOPS[:8] * 10), "店舗名", {}),
        (table(店舗名=SHOPS), "広さ", {}),
    ]:
        with pytest.raises(InputError, match="name"):
            read(frame, name=name, **options)


def test_premises_with_addresses_are_no_people(read):
    data = read(table(避難所名=SCHOOLS, 住所=ADDRESSES, 電話番号=[f"03-5550-{number:04}" for number in range(ROWS)]))
    assert not data.people and data.name_column == "避難所名" and data.columns["住所"].private


@pytest.mark.parametrize(
    "columns",
    [
        {"商品名": STEMS, "住所": ADDRESSES},
        {"店舗名": SHOPS[:8] * 10, "住所": ADDRESSES},
        {"店舗名": SHOPS, "自宅住所": ADDRESSES},
        {"店舗名": SHOPS, "住所": ADDRESSES, "氏名": PEOPLE},
        {"学校名": SCHOOLS, "住所": ADDRESSES, "年齢": range(ROWS)},
    ],
)
def test_addresses_that_may_be_someones_still_make_a_table_of_people(read, columns):
    assert read(table(**columns)).people


def test_names_survive_preparation_unless_it_brings_people(read):
    data = read(table(名前=STEMS), name="名前")
    assert retype(data, data.frame.head(70), {}).name_column == "名前"
    with_people = retype(data, data.frame.assign(性別=["男", "女"] * 40, 氏名=PEOPLE), {})
    assert with_people.name_column is None and with_people.columns["名前"].private


def test_prefectures_have_english_names():
    assert {find_prefecture(text).code for text in ("京都", "京都府", "26 京都府", "Kyoto-fu", "KYOTO")} == {26}
    assert len(PREFECTURES) == 47 and find_prefecture("京都市") is None
    assert english_names(["東京都", "北海道"]) == {"東京都": "Tokyo", "北海道": "Hokkaido"}
    assert english_names(["山口", "田中", "佐藤"]) == {}


def test_a_heading_that_was_spread_out_is_still_found():
    assert match_column("人　　口", ["人口（人）", "面積"]) == "人口（人）"
    assert look_up({"columns": [{"name": "人口", "mean": 3}]}, "data", ["columns", "人　　口", "mean"]) == 3
