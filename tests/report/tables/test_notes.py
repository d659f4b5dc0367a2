import random
import re
import tomllib
from pathlib import Path

import pytest

from kaiki import tables
from kaiki.core.errors import InputError
from kaiki.core.messages import FIELD, ColumnWords, Translator
from kaiki.tables import advise_on, describe_note, drop_columns, retype, terminal_notes

CATALOG = tomllib.loads(Path(tables.__file__).with_name("wording.toml").read_text(encoding="utf-8"))


def test_both_languages_have_the_same_fields():
    for key, versions in CATALOG.items():
        # English needs the count for its plurals.
        ja, en = ({name for name, _ in FIELD.findall(versions[language])} - {"count"} for language in ("ja", "en"))
        assert ja == en, key


def test_one_decision_over_many_columns_is_one_note(read):
    note = read("a,b,c\n1,-,3\n-,5,6\n7,8,…\n").notes[-1]
    assert (
        describe_note(note, Translator("en"))
        == "In “a”, “b” and “c”, cells holding “-” and “…” were treated as missing."
    )
    assert (
        describe_note(note, Translator("ja")) == "「a」、「b」、「c」の列にある「-」、「…」は、欠損値として扱いました。"
    )


def test_many_lines_are_counted_and_not_all_listed(read):
    rows = "".join(f"{index}.5,1\n" if index % 20 else "broken,1\n" for index in range(1, 401))
    assert "20 lines, starting with 21, 41" in describe_note(read("a,b\n" + rows).notes[-1], Translator("en"))


REMARKS = (
    "部署,残業,評価\n"
    + "".join(f"{'営業' if n % 2 else 'NA'},{n}時間,{n % 5}\n" for n in range(20))
    + "営業,休職中,不明\n営業,－,3\n"
)


def published(data):
    return " ".join(f"{note} {describe_note(note, Translator('en'))}" for note in data.notes)


def test_remarks_are_quoted_in_the_terminal_alone(read):
    data = read(REMARKS)
    assert "休職中" in " ".join(terminal_notes(data))
    assert "休職中" not in published(data) + repr(data.columns)


def test_a_dropped_column_leaves_no_trace(read):
    data = read(REMARKS)
    for smaller in (drop_columns(data, ["残業"]), retype(data, data.frame.drop(columns="残業"), {})):
        assert list(smaller.frame) == list(smaller.columns) == ["部署", "評価"]
        told = published(smaller) + " ".join(terminal_notes(smaller))
        assert "評価" in told
        assert not re.search("残業|時間|－|休職中", told)


def test_notes_do_not_depend_on_the_order_of_the_rows(read):
    header, *lines = REMARKS.splitlines()
    shuffled = random.Random(1).sample(lines, len(lines))
    first, second = (
        [(note.code, {**note.details, "lines": None}) for note in read("\n".join([header, *rows])).decisions]
        for rows in (lines, shuffled)
    )
    assert first == second


def test_notes_on_people_quote_no_cell(read):
    text = "mail,age\n" + "".join(f"p{n}@example.com,{20 + n}\n" for n in range(9)) + "q@example.com,999\n"
    data = read(text)
    assert data.people and "999" not in published(data) and "bins in place of points" in published(data)
    assert drop_columns(data, ["mail"]).people and retype(data, data.frame[["age"]], {}).people
    shown = read(text, people=False)
    assert "999" in published(shown) and not retype(shown, shown.frame, {}).people
    assert read("a,b\n1,2\n3,5\n", people=True).people


def test_a_labelled_english_page_has_no_japanese(read):
    words = {
        "部署": ColumnWords("Team", "Team"),
        "残業": ColumnWords("Overtime", "Overtime", "h"),
        "評価": ColumnWords("Score", "Score"),
    }
    text = " ".join(describe_note(note, Translator("en", columns=words)) for note in read(REMARKS).notes)
    assert "In “Overtime”, the “h” beside the numbers" in text
    assert not re.search("[\u3000-\uffef]", text)


def test_advice_is_apart_from_the_sentences_for_the_page(read):
    for key, versions in CATALOG.items():
        assert key.endswith("_advice") or not re.search(r"--|`|post\.toml|\{option", "".join(versions.values())), key
    note = read("a,b\nx,1\nx,2\nTotal,3\n").notes[-1]
    assert advise_on(note, Translator("en")) == "keep_totals = true keeps them."


def test_the_terminal_follows_the_users_language(read, monkeypatch):
    monkeypatch.setenv("KAIKI_LANG", "ja")
    assert terminal_notes(read("a;b\n1;2\n3;5\n")) == [
        "セミコロン区切りのテキスト（文字コードはUTF-8）として読み込みました。"
    ]
    with pytest.raises(InputError, match=r"table\.csv を読み込めません。3行目は、値の数が見出しより多く"):
        read("a,b\n1,2\n3,4,5\n6,7\n")
