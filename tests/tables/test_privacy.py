import json

import pandas as pd
import pytest

from kaiki.tables.privacy.places import PREFECTURES


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("氏名", ["青木", "赤井"] * 5, "identifier"),
        ("Full Name", ["Ada Quill", "Bo Finch"] * 5, "identifier"),
        ("v", ["青木 一郎", "赤井 花子"] * 5, "identifier"),
        ("v", ["Quill", "Finch", "Wren", "Lark"], "identifier"),
        ("v", ["C0012", "C0044"] * 5, "identifier"),
        ("住所", ["北町", "南町"] * 5, "identifier"),
        ("customerID", [501, 502] * 5, "identifier"),
        ("会員番号", [501, 502] * 5, "identifier"),
        *((name, [3864051, 5676433] * 5, "identifier") for name in ("カルテNo", "受付№", "診察券", "口座")),
        *((name, ["五十嵐", "あやか"] * 5, "identifier") for name in ("レジ担当", "ドライバー", "スタッフ")),
        *((name, ["Ada Quill", "Bo Finch"] * 5, "identifier") for name in ("Reporter", "Who is your tutor?")),
        ("Card Last4", [4242, 5556] * 5, "identifier"),
        ("LocationLatitude", [51.8998, 51.0244] * 5, "identifier"),
        ("患者イニシャル", ["H.K", "K.N"] * 5, "identifier"),
        ("v", ["001:山田", "002:鈴木"] * 5, "identifier"),
        ("v", ["チラシ", "看板", "検索", "田中花子さん"] * 5, "identifier"),
        ("v", ["現金", "みずほ 普通 7654321"] * 5, "identifier"),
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
        ("name", PREFECTURES.pattern[3:].split(")")[0].split("|"), "category"),
    ],
)
def test_columns_that_may_be_shown(read, name, cells, kind):
    assert name in read(pd.DataFrame({name: cells, "y": 1.5}).to_csv(index=False)).names(kind)


def test_the_authors_type_decides(read):
    kinds = {"id": "number", "name": "category", "group": "text"}
    data = read("id,name,group\n1,Ada,a\n2,Bo,a\n", columns={name: {"type": kind} for name, kind in kinds.items()})
    assert [column.private for column in data.columns.values()] == [None, None, "free_text"]


def test_skipped_rows_and_long_strays_are_not_quoted(read):
    data = read("Secret title\n\ng,x\na,1\na,ask secret@example.com\nb,3\nb,4\n※secret note\n")
    assert "secret" not in json.dumps([note.details for note in data.notes]).lower()
