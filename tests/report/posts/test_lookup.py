"""Results are reached by name, whatever else the table comes to hold."""

import pytest

from kaiki import InputError
from kaiki.posts.lookup import join_path, look_up, split_path


def comparison(column, level, estimate, **more):
    return {"column": column, "level": level, "estimate": estimate, "class": None, **more}


RESULTS = {
    "comparisons": [
        comparison("Solar.R", None, 1),
        comparison("区", "杉並区", 2),
        comparison("区", "練馬区", 3),
        comparison("pets", "yes", 4),
        comparison("floor", "1", 5),
        comparison("floor", "0", 6),
    ],
    "alone": [comparison("区", "杉並区", 2), comparison("区", "練馬区", 3)],
    "classes": [comparison("区", ward, n, **{"class": c}) for n, (ward, c) in enumerate(["ax", "ay", "bx", "by"])],
    "claims": [
        {"id": "b:c", "columns": ["b", "c"], "estimate": 7},
        {"id": "a", "columns": ["a", "b"], "estimate": 8},
    ],
}


def value_at(path):
    return look_up(RESULTS, "fit", split_path(path))


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("comparisons.Solar.R", 1),
        ('comparisons["区"]["練馬区"]', 3),
        ('comparisons["区"][1]', 3),
        ("comparisons[2]", 3),
        ("comparisons.pets", 4),
        ("comparisons.pets.yes", 4),
        ('comparisons.floor["1"]', 5),
        ("comparisons.floor[1]", 6),
        ('alone["区"]["練馬区"]', 3),
        ('classes["区"].b.x', 2),
        ('classes["区"].y.a', 1),
        ('claims["b:c"]', 7),
        ('claims["c:b"]', 7),
        ("claims.b", 8),
    ],
)
def test_an_item_is_found(path, expected):
    assert value_at(f"{path}.estimate") == expected


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ('comparisons["区"]["練馬"].estimate', 'Did you mean "練馬区"'),
        ('comparisons["区"]["0"].estimate', 'no value "0"'),
        ("comparisons.pets.no.estimate", 'no value "no"'),
        ('comparisons["区"]', "杉並区, 練馬区"),
    ],
)
def test_a_wrong_name_never_gives_another_item(path, words):
    with pytest.raises(InputError, match=words):
        value_at(path)


@pytest.mark.parametrize("name", ['5" pipe', "a\\", "it's [x].y", "12", "面積（㎡）"])
def test_any_name_can_be_written(name):
    assert split_path(join_path("fit", ["claims", name])) == ["fit", "claims", name]
