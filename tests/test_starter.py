"""The starter posts show the published figures for Boston and iris."""

import ast
import html
import json
import re
import runpy
import shutil

import matplotlib.pyplot as plt
import numpy as np
import pytest
from samples import STARTER, visible_text

BOSTON = {
    "CRIM": (-0.1080, -0.1010),
    "ZN": (0.0464, 0.1177),
    "INDUS": (0.0206, 0.0153),
    "CHAS": (2.6867, 0.0742),
    "NOX": (-17.7666, -0.2238),
    "RM": (3.8099, 0.2911),
    "AGE": (0.0007, 0.0021),
    "DIS": (-1.4756, -0.3378),
    "RAD": (0.3060, 0.2897),
    "TAX": (-0.0123, -0.2260),
    "PTRATIO": (-0.9527, -0.2243),
    "B": (0.0093, 0.0924),
    "LSTAT": (-0.5248, -0.4074),
    "(Intercept)": (36.4595, 0.0),
}
PAGES = [f"{language}/{slug}/index.html" for language in ("ja", "en") for slug in ("boston", "iris")]


def analyses(site, slug):
    return json.loads((site / "results" / f"{slug}.json").read_bytes())["analyses"]


def test_boston_coefficients(starter_site):
    results = analyses(starter_site, "boston")
    terms = {term["term"]: (term["estimate"], term["standardized"]) for term in results["ols"]["terms"]}
    assert terms == {name: pytest.approx(pair, abs=5e-5) for name, pair in BOSTON.items()}
    assert results["ols"]["r"] == pytest.approx(0.8606, abs=5e-5)
    assert results["sklearn_comparison"]["largest_difference"] < 1e-8
    assert "B" not in results["without_b"]["predictors"]


def codes(model):
    return {finding["code"] for finding in model["findings"]}


def test_the_boston_prose_about_the_straight_line_holds(starter_site):
    results = analyses(starter_site, "boston")
    assert {"nonlinearity", "heteroscedasticity", "non_normal"} <= codes(results["ols"])
    assert results["ols"]["covariance"] == "hc3"
    assert results["sklearn_comparison"]["same_options_as"] == "ols"


def test_the_search_mends_the_curve_without_column_b(starter_site):
    results = analyses(starter_site, "boston")
    model = results["model"]
    assert model["predictors"] == results["without_b"]["predictors"]
    assert model["family"] == "linear" and "LSTAT" in model["curves"]
    assert not any(each["columns"] for each in model["findings"] if each["code"] == "nonlinearity")
    # They differ only in that the search predicts no price below zero.
    assert model["straight_line"]["rmse"] == pytest.approx(results["without_b"]["cross_validation"]["rmse"], rel=0.01)
    assert model["cross_validation"]["rmse"] < 0.85 * model["straight_line"]["rmse"]


def snippets(page):
    blocks = re.findall(r"(?s)<pre\b.*?</pre>", page.read_text(encoding="utf-8"))
    return [html.unescape(re.sub(r"<[^>]+>", "", code)) for code in blocks]


@pytest.fixture
def run_script(starter_site, monkeypatch):
    """Runs a post's download beside its table, and returns what it defined."""

    def run(slug):
        monkeypatch.chdir(starter_site / "en" / slug)
        return runpy.run_path(f"{slug}.py")

    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    return run


@pytest.mark.parametrize("page", PAGES)
def test_the_code_on_a_page_is_its_script_with_nothing_twice(starter_site, page):
    folder = (starter_site / page).parent
    steps = [code for code in snippets(starter_site / page) if not re.search(r"^pip |^\[analyses|def with_", code)]
    shown = [ast.unparse(statement) for code in steps for statement in ast.parse(code).body]
    _, *script = map(ast.unparse, ast.parse((folder / f"{folder.name}.py").read_bytes()).body)
    numpy = "import numpy as np"
    assert [line for line in shown if line != numpy] == [line for line in script if line != numpy]


def test_the_boston_script_gives_the_posts_figures(starter_site, run_script, capsys):
    names, ols = run_script("boston"), analyses(starter_site, "boston")["ols"]
    assert np.column_stack([names["w"], names["w_std"]]) == pytest.approx(np.array([*BOSTON.values()]), abs=5e-5)
    assert names["r"] == pytest.approx(ols["r"])
    assert names["vif"].to_dict() == pytest.approx({term["term"]: term["vif"] for term in ols["terms"][1:]})
    assert names["rmse"] == pytest.approx(ols["cross_validation"]["rmse"], rel=0.15)
    assert capsys.readouterr().out.endswith("True\n")


def test_the_iris_script_gives_the_posts_figures(starter_site, run_script, capsys):
    names, results, printed = run_script("iris"), analyses(starter_site, "iris"), capsys.readouterr().out
    models = {"sepals": "sepals", "petals": "petals", "three species": "species", "all four": "all_four"}
    for label, name in models.items():
        assert f"{label}: {results[name]['holdout']['accuracy']:.4f}" in printed
    descent = results["gradient_descent"]
    assert names["path"][-1] == pytest.approx([weight["scikit_learn"] for weight in descent["weights"]], abs=1e-4)
    assert descent["steps"] < 1000 < 2000 < len(names["path"])
    assert results["all_four"]["holdout"]["correct"] > results["species"]["holdout"]["correct"]


def test_the_boston_prose_about_surprising_coefficients_holds(starter_site):
    results = analyses(starter_site, "boston")

    def term(model, name):
        return next(term for term in results[model]["terms"] if term["term"] == name)

    others = [term("ols", name)["vif"] for name in BOSTON.keys() - {"RAD", "TAX", "(Intercept)"}]
    assert max(others) < term("ols", "RAD")["vif"] < term("ols", "TAX")["vif"] < 10
    assert abs(term("without_rad", "TAX")["standardized"]) < 0.05 and results["without_rad"]["r"] > 0.85
    assert term("distance", "DIS")["estimate"] > 0 > term("distance_and_air", "DIS")["estimate"]


def test_the_snippet_for_kaiki_gives_the_posts_coefficients(starter_site, monkeypatch, tmp_path):
    names = {}
    exec(next(code for code in snippets(starter_site / "en/boston/index.html") if "def with_kaiki" in code), names)
    shutil.copy(starter_site / "en/boston/boston.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    shown = [term["estimate"] for term in analyses(starter_site, "boston")["ols"]["terms"]]
    assert names["with_kaiki"]("boston.csv", "MEDV") == pytest.approx(shown)


def test_the_iris_prose_about_groups_and_checks_holds(starter_site):
    results = analyses(starter_site, "iris")
    groups = results["by_group"]["groups"]
    means = {species: group["mean"] for species, group in groups.items()}
    assert means == pytest.approx({"setosa": 1.462, "versicolor": 4.26, "virginica": 5.552})
    assert groups["versicolor"]["ci_high"] + 0.5 < groups["virginica"]["ci_low"]
    assert {check["code"] for check in results["petals"]["checks"] if check["found"]} == {
        "leakage",
        "separation",
        "collinearity",
    }
    sepals, petals = (results[name]["cross_validation"] for name in ("sepals", "petals"))
    assert sepals["accuracy"] == pytest.approx(petals["accuracy"], abs=0.01)
    assert petals["log_loss"] < sepals["log_loss"] / 2


def test_iris_results(starter_site):
    results = analyses(starter_site, "iris")
    assert [results[name]["holdout"]["correct"] for name in ("sepals", "petals", "species")] == [44, 45, 35]
    assert results["sigmoid"]["outputs"][2:5] == pytest.approx([0.26894142, 0.5, 0.73105858], abs=5e-9)
    assert results["cross_entropy"]["loss"] == pytest.approx(0.4398901851987969, abs=1e-15)
    assert results["gradient_descent"]["largest_difference"] < 1e-4


@pytest.mark.parametrize("language", ["ja", "en"])
def test_the_pages_show_them_to_four_decimals(starter_site, language):
    boston, iris = (visible_text(starter_site / language / slug / "index.html") for slug in ("boston", "iris"))
    for value in (0.8606, *(value for pair in BOSTON.values() for value in pair)):
        assert f"{value:.4f}".replace("-", "−") in boston
    assert not re.search(r"[-−]0\.0000\b", boston)
    for figure in ("0.9778", "1.0000", "0.7778", "0.26894142", "0.73105858", "0.43989"):
        assert figure in iris


@pytest.mark.parametrize("page", PAGES)
def test_a_page_is_complete_and_holds_no_local_path(starter_site, page):
    markup = (starter_site / page).read_text(encoding="utf-8")
    assert "<math" in markup and "<svg" in markup
    assert not re.search(r"\{\{|\$\$|\\\(|\*\*\S", re.sub(r"(?s)<(pre|script|style|annotation)\b.*?</\1>", "", markup))
    assert str(starter_site.parent) not in markup and str(STARTER) not in markup


@pytest.mark.parametrize("page", PAGES)
def test_a_page_is_under_half_a_megabyte(starter_site, page):
    assert (starter_site / page).stat().st_size < 500_000


@pytest.mark.parametrize("slug", ["boston", "iris"])
def test_an_english_page_has_no_japanese_but_the_language_switch(starter_site, slug):
    markup = (starter_site / "en" / slug / "index.html").read_text(encoding="utf-8")
    assert set(re.findall(r"[\u3000-\u9fff]+", markup)) == {"日本語"}


@pytest.mark.parametrize("slug", ["boston", "iris"])
def test_both_languages_have_the_same_heading_ids_and_offer_the_data(starter_site, slug):
    ja, en = (
        re.findall(r'<h[23] id="([^"]+)"', (starter_site / language / slug / "index.html").read_text(encoding="utf-8"))
        for language in ("ja", "en")
    )
    assert ja == en and len(ja) > 5
    assert (starter_site / "en" / slug / f"{slug}.csv").read_bytes() == (
        STARTER / f"posts/{slug}/{slug}.csv"
    ).read_bytes()
