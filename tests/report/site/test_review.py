"""An author's words cannot drift from next month's table unnoticed."""

import json
import re
import tomllib

import numpy as np
import pandas as pd
import pytest
from samples import append, read_files, rent_table, replace_in, run, visible_text, write_files

from kaiki.site.blog import build_blog

RENT = "家賃（万円）"
# Its results are whatever a test asks for.
ECHO = """
import json, kaiki

class Options(kaiki.Options):
    results: str

NEEDS_TABLE = False

def compute(data, options):
    return json.loads(options.results)

def present(result, t):
    return {}
"""


def wards(**estimates):
    return [
        {"column": "ward", "level": level, "reference": "A", "estimate": size, "ci_low": size - 1, "ci_high": size + 1}
        for level, size in estimates.items()
    ]


def area(**changed):
    return [{"column": "area", "kind": "step", "step": 1.0, "estimate": 2.0, "ratio": 1.2, **changed}]


def claims(*ids, **changed):
    return [{"id": name, "columns": [name], "estimate": 1.5, "clear": True, **changed} for name in ids]


MODEL = {
    "family": "linear",
    "rows": 160,
    "predictors": ["area", "ward"],
    "comparisons": wards(B=-3.0, C=4.0),
    "slopes": area(),
    "claims": claims("area", "ward"),
    "best": "B",
    "last": "2026-03-01",
}
LEVEL, SLOPE = "comparisons.ward.B.estimate", "slopes.area.estimate"


@pytest.fixture
def month(tmp_path, kaiki_command):
    def set_results(path, **changed):
        settings = f"[analyses.fit]\nuse = 'echo'\nresults = '{json.dumps(MODEL | changed)}'\n"
        post = {"posts/a/post.toml": settings, "posts/a/en.md": f"# Title\n\nFirst.\n\nIt is {{{{ fit.{path} }}}}.\n"}
        write_files(tmp_path, {"kaiki.toml": "", "analyses/echo.py": ECHO, **post})

    return set_results


@pytest.mark.parametrize(
    ("path", "changed", "words"),
    [
        (LEVEL, {"comparisons": wards(B=3.0, C=4.0)}, "−3 → 3. The sign has flipped."),
        (f"{LEVEL}:abs.1f", {"comparisons": wards(B=3.0, C=4.0)}, "−3.0 → 3.0."),
        (LEVEL, {"comparisons": wards(B=-0.5, C=4.0)}, "no longer clear"),
        (LEVEL, {"comparisons": wards(B=-3.0, C=4.0, D=-5.0)}, "rank from the bottom went from 1 to 2"),
        ("comparisons.ward[0].estimate", {"comparisons": wards(AA=-3.0, B=-2.0, C=4.0)}, "level: B → AA"),
        (LEVEL, {"comparisons": [each | {"reference": "Z"} for each in wards(B=-3.0, C=4.0)]}, "A → Z"),
        (SLOPE, {"slopes": area(step=10.0, estimate=20.0)}, "step: 1 → 10"),
        (SLOPE, {"slopes": area(kind="percent")}, "step → percent"),
        (SLOPE, {"slopes": area(estimate=None)}, "2 → none"),
        (SLOPE, {"family": "poisson"}, "linear → poisson"),
        (SLOPE, {"curves": ["area"]}, "curved columns: none → area"),
        (SLOPE, {"interactions": [["ward", "area"]]}, "none → area:ward"),
        (SLOPE, {"predictors": ["area"]}, "area and ward → area"),
        ("slopes.area.ratio", {"slopes": area(ratio=0.8)}, "sign has flipped"),
        ("claims.area.estimate", {"claims": claims("ward", "area")}, "among the findings went from 1 to 2"),
        ("claims.area.estimate", {"claims": claims("area", clear=False)}, "no longer clear"),
        ("claims.area.estimate", {"claims": claims("area", columns=["area", "rooms"])}, "area → area and rooms"),
        ("claims.ward.estimate", {"comparisons": wards(B=-1.0, C=1.5)}, "level: none → C"),
        ("best", {"best": "C"}, "B → C"),
    ],
)
def test_a_change_stops_the_build_until_it_is_accepted(month, kaiki_command, tmp_path, path, changed, words):
    month(path)
    assert kaiki_command("review", "--accept").status == kaiki_command("build").status == 0
    before = read_files(tmp_path / "site")
    month(path, **changed)
    stopped = kaiki_command("build")
    assert stopped.status == 2 and "posts/a/en.md:5: {{ fit." in stopped.err and words in stopped.err
    assert read_files(tmp_path / "site") == before
    assert words in kaiki_command("review").out and kaiki_command("build").status == 2
    assert kaiki_command("review", "--accept").status == kaiki_command("build").status == 0
    assert "kaiki-change" not in (tmp_path / "site/en/a/index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("path", "changed"),
    [
        (LEVEL, {"comparisons": wards(B=-30.0, C=4.0)}),
        (LEVEL, {"comparisons": wards(AA=9.0, B=-3.1, C=4.0)}),
        (SLOPE, {"slopes": area(estimate=2.5), "curves": ["age"], "predictors": ["ward", "area"]}),
        ("rows", {"rows": 200, "family": "poisson"}),
        ("last", {"last": "2026-04-01"}),
    ],
)
def test_a_plain_change_of_size_passes_and_is_listed(month, kaiki_command, path, changed):
    month(path)
    kaiki_command("review", "--accept")
    assert "Nothing has changed" in kaiki_command("review").out
    month(path, **changed)
    assert kaiki_command("build").status == 0
    assert "only in size" in kaiki_command("review").out


def test_a_blog_without_a_record_builds_and_gains_none(month, kaiki_command, tmp_path):
    month(LEVEL)
    kaiki_command("build")
    month(LEVEL, comparisons=wards(B=3.0, C=4.0))
    assert kaiki_command("build").status == 0 and "no record yet" in kaiki_command("review").out
    assert not (tmp_path / "posts/a/review.toml").exists()


def test_the_preview_marks_the_value_even_in_a_formula_or_the_title(month, kaiki_command, tmp_path):
    def write(**changed):
        month(LEVEL, **changed)
        append(tmp_path / "posts/a/en.md", f"\n$$\nx = {{{{ fit.{LEVEL} }}}}\n$$\n\nStill {{{{ fit.rows }}}}.\n")
        replace_in(tmp_path / "posts/a/en.md", "# Title", f"# Is {{{{ fit.{LEVEL} }}}}")

    write()
    kaiki_command("review", "--accept")
    write(comparisons=wards(B=3.0, C=4.0))
    page = build_blog(tmp_path, drafts=True)["en/a/index.html"].decode()
    assert '<p>It is <mark class="kaiki-changed">3</mark><span class="kaiki-change">−3 → 3.' in page
    assert '</math><span class="kaiki-change">' in page and "<p>Still 160.</p>" in page and "<h1>Is 3</h1>" in page
    assert all(f"posts/a/en.md:{line}<" in page for line in (1, 5, 8))


def test_a_damaged_record_is_not_taken_for_none(month, kaiki_command, tmp_path):
    month(LEVEL)
    write_files(tmp_path, {"posts/a/review.toml": "<<<<<<< HEAD\n"})
    stopped = kaiki_command("build")
    assert stopped.status == 2 and "review.toml:1" in stopped.err and "--accept" in stopped.err


def test_a_published_post_goes_through_next_months_table(kaiki_command, git_user, tmp_path):
    rent_table().assign(owner="Secret Holdings").to_csv("rent.csv", index=False)
    kaiki_command("new", "blog", "--empty")
    kaiki_command("add", "rent.csv", "-y", RENT, "--hide", "owner", "--site", "blog", "--lang", "en")
    blog, origin = tmp_path / "blog", tmp_path / "origin.git"
    post, nerima = blog / "posts/rent", 'model.comparisons["区"]["練馬区"].estimate'
    prose = f"# Rent\n\nNerima is the cheapest, by {{{{ {nerima}:abs.1f }}}} in {{{{ data.rows }}}} flats.\n"
    write_files(post, {"en.md": prose})
    run("git", "init", "--bare", origin)
    run("git", "init", blog)
    run("git", "-C", blog, "remote", "add", "origin", origin)

    def online():
        return visible_text(run("git", "-C", origin, "show", "gh-pages:en/rent/index.html"))

    def next_month(rows, rise):
        table = rent_table(rows, seed=rows).assign(owner="Secret Holdings")
        table[RENT] += rise * (table["区"] == "練馬区")
        table.to_csv(post / "rent.csv", index=False)

    assert kaiki_command("publish", blog).status == 0
    record = (post / "review.toml").read_text(encoding="utf-8")
    assert "練馬区" in record and not any(secret in record for secret in ("owner", "Secret", "R-"))
    assert "posts/rent/review.toml" in run("git", "-C", blog, "status", "--short", "-uall")
    next_month(200, 0)
    assert kaiki_command("publish", blog).status == 0 and "200 flats" in online()

    next_month(240, 3)
    stopped = kaiki_command("publish", blog)
    assert stopped.status == 2 and "posts/rent/en.md:3" in stopped.err and "200 flats" in online()
    replace_in(post / "en.md", "cheapest", "dearest")
    assert "sign has flipped" in kaiki_command("review", blog, "--accept").out
    assert kaiki_command("publish", blog).status == 0 and "dearest" in online() and "240 flats" in online()
    assert "review.toml" not in run("git", "-C", origin, "ls-tree", "-r", "--name-only", "gh-pages")


def test_add_pins_what_gives_a_number_its_meaning(blog, kaiki_command):
    random = np.random.default_rng(0)
    size, ward = random.uniform(20, 70, 300).round(1), random.choice(["a", "b"], 300, p=[0.7, 0.3])
    sold = np.where(random.normal(size=300) < (size - 45) / 15, "yes", "no")
    pd.DataFrame({"size": size, "ward": ward, "sold": sold}).to_csv("sales.csv", index=False)
    kaiki_command("add", "sales.csv", "-y", "sold", "--site", blog, "--lang", "en")
    settings = blog / "posts/sales/post.toml"
    pinned = tomllib.loads(settings.read_text(encoding="utf-8"))["analyses"]["model"]
    expected = {"model": "logistic", "positive": ["yes"], "reference": {"ward": "a"}, "step": {"size": 10}}
    assert '{{ model.claims["size"] }}\n\n' in (blog / "posts/sales/en.md").read_text(encoding="utf-8")
    assert pinned.items() >= (expected | {"weights": False}).items() and "group" not in pinned

    pd.DataFrame({"size": size, "ward": np.where(ward == "a", "c", "b"), "sold": sold}).to_csv(
        blog / "posts/sales/sales.csv", index=False
    )
    stopped = kaiki_command("build", blog)
    assert stopped.status == 2 and 'analyses.model: reference: There is no level "a"' in stopped.err


def test_a_pinned_step_holds_and_a_finding_that_has_faded_says_so(blog, kaiki_command):
    table = rent_table()
    table.to_csv("rent.csv", index=False)
    kaiki_command("add", "rent.csv", "-y", RENT, "--site", blog, "--lang", "en")
    table["駅徒歩（分）"] = np.random.default_rng(2).integers(1, 60, len(table))
    table.to_csv(blog / "posts/rent/rent.csv", index=False)
    files = build_blog(blog)
    results = json.loads(files["results/rent.json"])["analyses"]["model"]
    assert [each["step"] for each in results["comparisons"] if each["column"] == "駅徒歩（分）"] == [1]
    findings = re.findall(r'<div class="findings claim">.*?</p>', files["en/rent/index.html"].decode(), re.DOTALL)
    assert "chance" in next(visible_text(each) for each in findings if "駅徒歩" in each).lower()


@pytest.mark.parametrize("scale", [100, 0.2])
def test_an_added_duration_builds_as_it_was_reported(blog, kaiki_command, scale):
    random = np.random.default_rng(0)
    dose = random.normal(size=200).round(2)
    ends, limits = random.exponential(np.exp(dose)), random.uniform(0, 3, 200)
    table = {"dose": dose, "time": (scale * np.minimum(ends, limits)).round(4) + 0.001, "died": 1 * (ends < limits)}
    pd.DataFrame(table).to_csv("trial.csv", index=False)
    options = ["trial.csv", "-y", "time", "--event", "died"]
    reported = json.loads(kaiki_command("report", *options, "--json").out)["analyses"]["model"]
    kaiki_command("add", *options, "--site", blog, "--lang", "en")
    assert f"horizon = {reported['horizon']:g}\n" in (blog / "posts/trial/post.toml").read_text(encoding="utf-8")
    assert json.loads(build_blog(blog)["results/trial.json"])["analyses"]["model"]["claims"] == reported["claims"]
