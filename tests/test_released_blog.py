"""Blogs that released versions made still build, with the numbers that they had.

Beside each blog, results/ holds the values that its own version's build gave.
"""

import json
import re
import shutil
from functools import cache

import pytest
from samples import ROOT, visible_text

from kaiki.site.blog import build_blog

RELEASED = ROOT / "tests" / "released"
FOLDERS = {"0.1.0": RELEASED, "0.2.1": RELEASED / "0.2.1"}
POSTS = [(version, path.stem) for version, folder in FOLDERS.items() for path in sorted(folder.glob("results/*.json"))]
KEPT = {
    "ols": ["target", "rows_used", "r_squared", "references", "terms"],
    "logistic": ["target", "rows_used", "positive", "method", "log_likelihood", "terms"],
    "describe": ["rows", "numbers", "categories"],
    "by_group": ["target", "by", "reference", "groups", "differences"],
}
# What the documentation of 0.2.1 names in the results of `model`, whose numbers may improve from version to version.
MODEL_FIELDS = {
    "": "target rows_used predictors findings checks cross_validation family covariance group time weights "
    "comparisons terms curves interactions added straight_line r_squared positive",
    "findings": "code columns details",
    "checks": "code found",
    "comparisons": "column level reference step estimate ci_low ci_high before after ratio class unadjusted",
    "terms": "term estimate std_error interval_std_error p_value ci_low ci_high standardized",
    "added": "kind variables gain forced",
}
NUMBER = r"−?\d+\.\d+"


@pytest.fixture(scope="module")
def site_of(tmp_path_factory):
    @cache
    def build(version):
        return build_blog(shutil.copytree(FOLDERS[version] / "blog", tmp_path_factory.mktemp("released") / "blog"))

    return build


def results_then(version, slug):
    return json.loads((FOLDERS[version] / "results" / f"{slug}.json").read_bytes())


def results_now(site, slug):
    return json.loads(site[f"results/{slug}.json"])


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    children = value.items() if isinstance(value, dict) else enumerate(value)
    return {place: leaf for key, child in children for place, leaf in leaves(child, f"{path}.{key}").items()}


def kept_values(results):
    analyses = results["analyses"]
    kept = {name: {field: analyses[name][field] for field in KEPT[name]} for name in KEPT if name in analyses}
    return leaves({"columns": results["data"]["columns"], "sha256": results["data"]["sha256"], **kept})


@pytest.mark.parametrize(("version", "slug"), POSTS)
def test_every_page_is_built_with_its_placeholders_filled(site_of, version, slug):
    for source in (FOLDERS[version] / "blog" / "posts" / slug).glob("*.md"):
        page = site_of(version)[f"{source.stem}/{slug}/index.html"].decode()
        assert "{{" not in visible_text(page)
        assert 'id="data"' in page and 'id="model"' in page and "<svg" in page


@pytest.mark.parametrize(("version", "slug"), POSTS)
def test_the_results_have_the_same_numbers(site_of, version, slug):
    then, now = kept_values(results_then(version, slug)), kept_values(results_now(site_of(version), slug))
    expected = {path: pytest.approx(leaf) if isinstance(leaf, float) else leaf for path, leaf in then.items()}
    assert {path: now.get(path) for path in then} == expected


@pytest.mark.parametrize(("version", "slug"), POSTS)
def test_the_held_out_scores_have_the_same_fields(site_of, version, slug):
    """Their numbers depend on how the rows are dealt into folds."""
    then, now = results_then(version, slug)["analyses"], results_now(site_of(version), slug)["analyses"]
    models = then.keys() & {"ols", "logistic", "model"}
    assert models
    for name in models:
        assert then[name]["cross_validation"].keys() <= now[name]["cross_validation"].keys()


def test_the_model_has_every_field_that_was_documented(site_of):
    slugs = [slug for version, slug in POSTS if version == "0.2.1"]
    models = [results_now(site_of("0.2.1"), slug)["analyses"]["model"] for slug in slugs]
    for place, fields in MODEL_FIELDS.items():
        records = [record for model in models for record in model[place]] if place else models
        assert records, place
        assert not {field for field in fields.split() for record in records if field not in record}, place


@pytest.mark.parametrize(
    ("version", "slug", "sentence"),
    [
        ("0.1.0", "rent", "Of 48 flats, R² is 0.875, a minute's walk is worth −0.100, and the mean rent is 9.02."),
        ("0.1.0", "exam", "The event is pass, and an hour adds 0.524 to its log odds (p = <0.001)."),
        ("0.2.1", "flats", "Of 120 flats, 110 are complete. R² is 0.910, a square metre is worth 0.130, and"),
        ("0.2.1", "flats", "the mean rent in Nakano is 9.83."),
        ("0.2.1", "seeds", "67% sprouted, against 34%, a gap of 0.329. The odds ratio is 7.88 (p = <0.001)."),
        ("0.2.1", "parcels", "The 12 rows stand for 550 parcels, and the road adds 1.686 to the log odds."),
        ("0.2.1", "sales", "Over 48 months, sales averaged 318.8, and a rainy day is worth −3.78."),
    ],
)
def test_the_authors_sentences_say_the_same(site_of, version, slug, sentence):
    assert sentence in visible_text(site_of(version)[f"en/{slug}/index.html"])


@pytest.mark.parametrize(
    ("page", "pattern"),
    [
        ("en/flats", f"The second ward compared is 練馬区, against 中野区. It differs by {NUMBER}"),
        ("en/flats", f"the area is {NUMBER}, the constant is {NUMBER}, and the held-out error is {NUMBER}"),
        ("ja/flats", f"練馬区と中野区の差は{NUMBER}万円です。"),
        ("en/seeds", f"Adjusted, the gap is {NUMBER}, from {NUMBER} to {NUMBER}, and the AUC is {NUMBER}"),
        ("en/parcels", f"By air, the chance changes by {NUMBER}"),
        ("en/sales", rf"With the trend, it is worth {NUMBER}, and \d+ more days change sales by {NUMBER}"),
    ],
)
def test_the_authors_sentences_about_the_model_name_the_same_things(site_of, page, pattern):
    assert re.search(pattern, visible_text(site_of("0.2.1")[f"{page}/index.html"]))
