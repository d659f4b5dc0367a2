"""How numbers are rounded and written."""

import pytest

from kaiki import Translator, format_number
from kaiki.analyses.writeup import amounts
from kaiki.core.messages import ColumnWords


@pytest.mark.parametrize(
    ("numbers", "shown"),
    [
        ((0.1012, 0.0613, 0.1411), ["0.10", "0.06", "0.14"]),
        ((12345.0, 10100.0, 14590.0), ["12,000", "10,000", "15,000"]),
        ((3.04, 0.4, 5.68), ["3.0", "0.4", "5.7"]),
        ((8166.3, 0.06, 16332.5), ["8,000", "0.06", "16,000"]),
    ],
)
def test_numbers_are_rounded_to_their_interval_but_never_onto_zero(numbers, shown):
    assert amounts.with_interval(*numbers) == shown


@pytest.mark.parametrize(
    ("value", "spec", "shown"),
    [(-1e-9, ".4f", "0.0000"), (1.000213, "ratio", "1.00021"), (59012.3, "ratio", "59,012"), (2e-5, "p", "<0.001")],
)
def test_number_formats(value, spec, shown):
    assert format_number(value, spec) == shown


@pytest.mark.parametrize(
    ("size", "unit", "said"),
    [
        (1e6, "円", "100万円"),
        (1e5, "千円", "1億円"),
        (1000, "千人", "100万人"),
        (10, "万円", "10万円"),
        (1, "百万円", "100万円"),
    ],
)
def test_a_step_is_said_in_japanese_powers(size, unit, said):
    assert amounts.step(size, "x", Translator("ja", columns={"x": ColumnWords("x", "x", unit)})) == said


def test_no_bound_is_rounded_onto_zero_or_onto_the_estimate():
    assert amounts.with_interval(1.33, -0.03, 2.7)[1] == "−0.03"
    assert len(set(amounts.with_interval(1.2345e-8, 1.2335e-8, 1.2355e-8))) == 3


def test_no_chance_is_rounded_to_all_or_nothing():
    assert amounts.percentages([0.001, 0.999], Translator("en")) == ["under 1%", "over 99%"]
    assert amounts.percentages([0.001, 0.54], Translator("ja")) == ["1%未満", "54%"]


@pytest.mark.parametrize(
    ("number", "unit", "japanese", "english"),
    [
        ("220,000", "円", "22万円", "¥220,000"),
        ("0.09", "万円", "900円", "¥900"),
        ("−1.30", "万円", "−1.30万円", "−¥13,000"),
        ("152,345", "円", "152,345円", "¥152,345"),
        ("3.8", "$1,000", "3,800ドル", "$3,800"),
        ("120", "千人", "12万人", "120,000 people"),
        ("1", "時間/月", "月1時間", "1 hour/month"),
        ("2.5", "l/100km", "2.5l/100km", "2.5 l/100km"),
    ],
)
def test_an_amount_is_said_as_each_language_says_it(number, unit, japanese, english):
    columns = {"x": ColumnWords("x", "x", unit)}
    said = [amounts.difference(number, "x", Translator(language, columns=columns)) for language in ("ja", "en")]
    assert said == [japanese, english]


@pytest.mark.parametrize(
    ("first", "last", "shown"),
    [("4.5万円", "6万円", "4.5万"), ("900円", "1.2万円", "900円"), ("1 day", "3 days", "1"), ("$1", "$3", "$1")],
)
def test_a_range_has_its_unit_once_unless_that_would_mislead(first, last, shown):
    assert amounts.span(first, last) == (shown, last)
