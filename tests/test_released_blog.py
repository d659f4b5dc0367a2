"""A blog that version 0.1.0 made still builds, with the numbers that it had. released/results holds that build's."""

import json
import shutil

import pytest
from samples import ROOT, visible_text

from kaiki.site.blog import build_blog

RELEASED = ROOT / "tests" / "released"
KEPT = {
    "ols": ["target", "rows_used", "r_squared", "references", "terms", "cross_validation"],
    "logistic": ["target", "rows_used", "positive", "method", "log_likelihood", "terms", "cross_validation"],
    "describe": ["rows", "numbers", "categories"],
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build_blog(shutil.copytree(RELEASED / "blog", tmp_path_factory.mktemp("released") / "blog"))


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    children = value.items() if isinstance(value, dict) else enumerate(value)
    return {place: leaf for key, child in children for place, leaf in leaves(child, f"{path}.{key}").items()}


def kept_values(results):
    analyses = results["analyses"]
    kept = {name: {field: analyses[name][field] for field in KEPT[name]} for name in KEPT if name in analyses}
    return leaves({"columns": results["data"]["columns"], "sha256": results["data"]["sha256"], **kept})


@pytest.mark.parametrize("slug", ["rent", "exam"])
def test_the_results_have_the_same_numbers(site, slug):
    then = kept_values(json.loads((RELEASED / "results" / f"{slug}.json").read_bytes()))
    now = kept_values(json.loads(site[f"results/{slug}.json"]))
    expected = {path: pytest.approx(leaf) if isinstance(leaf, float) else leaf for path, leaf in then.items()}
    assert {path: now.get(path) for path in then} == expected


def test_the_authors_sentences_say_the_same(site):
    rent, exam = (visible_text(site[f"en/{slug}/index.html"]) for slug in ("rent", "exam"))
    assert "Of 48 flats, R² is 0.875, a minute's walk is worth −0.100, and the mean rent is 9.02." in rent
    assert "The event is pass, and an hour adds 0.524 to its log odds (p = <0.001)." in exam
