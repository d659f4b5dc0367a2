import pytest

from kaiki import InputError, Translator
from kaiki.core.messages import ColumnWords
from kaiki.render.values import format_value, label_value

T = Translator(
    "en",
    columns={
        "家賃": ColumnWords("Rent", "Rent", unit="¥10,000"),
        "駐車場": ColumnWords("Parking", "Parking", levels={"有": "with parking"}),
        "契約": ColumnWords("Signed", "Signed", levels={"有": "signed", "無": "not signed", "家賃": "rent only"}),
    },
)
RESULTS = {
    "target": "契約",
    "predictors": ["家賃", "駐車場"],
    "classes": [["無", "家賃"], ["有"]],
    "references": {"駐車場": "有"},
    "terms": [{"term": "a", "column": "駐車場", "level": "有", "class": "有"}],
    "columns": [{"name": "家賃", "unit": "万円", "mean": 8.25}],
}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("target", "Signed"),
        ("predictors", "Rent and Parking"),
        ("classes", "not signed and rent only and signed"),
        ("classes.1", "signed"),
        ("references.駐車場", "with parking"),
        ("terms.a.level", "with parking"),
        ("terms.a.class", "signed"),
        ("columns.家賃.unit", "¥10,000"),
        ("columns.家賃.mean", "8.25"),
    ],
)
def test_a_label_is_that_of_the_column_which_the_value_belongs_to(path, expected):
    assert label_value(RESULTS, "fit", path.split("."), T) == expected


@pytest.mark.parametrize("spec", ["999999999d", ".999999999f", "c", "zz", "a|b|c"])
def test_an_impossible_format_is_refused(spec):
    with pytest.raises(InputError, match="is not a format"):
        format_value(10**7, spec, T)


@pytest.mark.parametrize(
    ("value", "spec", "key", "expected"),
    [
        (-0.094, "abs.2f", "estimate", "0.09"),
        (-1234.5, "abs", "estimate", "1,234"),
        (-0.094, "sign higher|much lower", "estimate", "much lower"),
        (0.5, "sign 高く|安く", "duration", "高く"),
        (0.5, "sign higher|lower", "ratio", "lower"),
        (0, "sign more|less|as much", "estimate", "as much"),
        (None, "sign higher|lower", "estimate", "–"),
    ],
)
def test_a_size_and_a_word_for_the_sign(value, spec, key, expected):
    assert format_value(value, spec, T, key) == expected


@pytest.mark.parametrize(("value", "spec"), [("text", "abs"), (1, "sign up"), (1, "sign|x"), (1, "abs.999f")])
def test_a_sign_needs_a_number_and_two_words(value, spec):
    with pytest.raises(InputError, match="is not a format"):
        format_value(value, spec, T)
