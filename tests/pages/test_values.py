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
