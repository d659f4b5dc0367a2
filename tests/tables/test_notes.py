import tomllib
from pathlib import Path

from kaiki import tables
from kaiki.core.messages import FIELD, Translator
from kaiki.tables import describe_note


def test_both_languages_have_the_same_fields():
    catalog = tomllib.loads(Path(tables.__file__).with_name("wording.toml").read_text(encoding="utf-8"))
    for key, versions in catalog.items():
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
