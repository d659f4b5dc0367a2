"""`kaiki report` and `kaiki.report`."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from samples import read_files, rent_table, visible_text, write_files

import kaiki

RENT = "家賃（万円）"
HOSTILE = ["<img src=x onerror=alert(1)>", "{{ 7*7 }} {% raw %}", "**bold** [a](b)", r"$x$ \(y\)", "</script>=1+1"]


@pytest.fixture
def rent(tmp_path):
    rent_table().to_csv(tmp_path / "rent.csv", index=False)
    return "rent.csv"


def test_a_report_has_its_pages_and_results(sample_report):
    files = read_files(sample_report)
    assert {"index.html", "ja/index.html", "en/index.html", "results.json"} <= set(files)
    results = json.loads(files["results.json"])
    assert results["format"] == 1 and results["data"]["rows"] == 160
    assert list(results["analyses"]) == ["model", "ols", "describe", "pairplot", "heatmap"]
    assert re.search(r"駅徒歩が1分長くなるごとに、家賃が約[\d,]+円安く", visible_text(files["ja/index.html"]))


def test_a_report_holds_no_identifiers_data_file_or_local_path(sample_report):
    for name, content in read_files(sample_report).items():
        assert name.split("/")[-1] != "rent.csv"
        assert not re.search(rb"R-\d{5}", content), name
        assert str(sample_report.parent).encode() not in content, name


def test_the_same_table_gives_the_same_bytes_in_another_folder(sample_report, kaiki_command, rent, tmp_path):
    done = kaiki_command("report", rent, "-y", RENT)
    assert done.status == 0 and done.out.strip().endswith("index.html")
    assert read_files(kaiki.report(rent, RENT, "again").index.parent) == read_files(sample_report)
    # The command and the function differ only in how their advice writes an option.
    by_command, by_function = (
        {name: re.sub(rb"<code>.*?</code>", b"", content) for name, content in read_files(folder).items()}
        for folder in (tmp_path / "rent-report", sample_report)
    )
    assert by_command == by_function


def test_json_prints_the_results_and_writes_nothing(sample_report, kaiki_command, rent, tmp_path):
    done = kaiki_command("report", rent, "-y", " 家賃(万円) ", "--json")
    assert done.out.encode() == (sample_report / "results.json").read_bytes()
    assert [path.name for path in tmp_path.iterdir()] == [rent]


def test_a_column_can_be_named_without_its_unit_unless_two_share_the_name(kaiki_command, rent, tmp_path):
    done = kaiki_command("report", rent, "--json", "-y", "家賃", "-x", "駅徒歩", "--categorical", "駅徒歩")
    model = json.loads(done.out)["analyses"]["ols"]
    assert (model["target"], model["terms"][1]["term"]) == (RENT, "駅徒歩（分）=2")
    rent_table().assign(**{"家賃（ドル）": lambda frame: frame[RENT] * 70}).to_csv(tmp_path / rent, index=False)
    assert kaiki_command("report", rent, "--json", "-y", "家賃").status == 2


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], {"clusters", "components", "describe", "pairplot", "heatmap"}),
        (["-y", "区"], {"model", "logistic", "describe", "pairplot", "heatmap"}),
        (["-y", "築年数（年）"], {"model", "ols", "describe", "pairplot", "heatmap"}),
    ],
)
def test_the_target_chooses_the_model(kaiki_command, rent, arguments, expected):
    assert set(json.loads(kaiki_command("report", rent, "--json", *arguments).out)["analyses"]) == expected


def test_with_adds_an_analysis_to_the_page_and_to_its_command(kaiki_command, rent, tmp_path):
    asked = ["--with", "sklearn_comparison", "--with", "sigmoid", "--with", "ols"]
    assert kaiki_command("report", rent, "-y", RENT, "--lang", "en", *asked).status == 0
    files = read_files(tmp_path / "rent-report")
    assert json.loads(files["results.json"])["analyses"]["sklearn_comparison"]["same_options_as"] == "ols"
    page = visible_text(files["en/index.html"])
    assert "Comparison with scikit-learn" in page and "def sigmoid" in page and " ".join(asked) in page
    misspelt = kaiki_command("report", rent, "-y", RENT, "--with", "sigmod")
    assert misspelt.status == 2 and "sigmoid" in misspelt.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "absent.csv"),
        (["rent.csv", "-y", "家賃（万）"], f'"{RENT}"'),
        (["rent.csv", "-y", "物件ID"], "identifiers"),
        (["rent.csv", "-y", RENT, "--log", "築年数（年）"], "zero"),
        (["rent.csv", "-y", RENT, "-x", RENT], "is the target"),
        (["rent.csv", "-y", "区", "--positive", "中野"], "中野区"),
        (["rent.csv", "-y", "区", "--model", "linear"], "区"),
        (["rent.csv", "-y", RENT, "--model", "liner"], '"linear"'),
        (["rent.csv", "--log", RENT], "needs a target"),
        (["rent.csv", "--lang", "fr"], "ja, en"),
        (["short.csv", "-y", "y"], "Too few rows"),
        (["rent.csv", "--out", "mine"], "did not write"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(kaiki_command, rent, tmp_path, arguments, message):
    write_files(tmp_path, {"short.csv": "x,y\n1,2\n2,5\n", "mine/notes.txt": "mine"})
    before = read_files(tmp_path)
    done = kaiki_command("report", *arguments)
    assert (done.status, done.out, done.err.count("Error:")) == (2, "", 1)
    assert message in done.err.partition("Error:")[2]
    assert read_files(tmp_path) == before


def test_a_data_frame_is_reported_on_and_left_unchanged(tmp_path):
    frame = rent_table(40)[["面積（㎡）", RENT]]
    before = frame.copy()
    report = kaiki.report(frame, target=RENT, out=tmp_path / "out", languages=["ja"])
    assert report.index.is_file() and not (tmp_path / "out/en").exists()
    assert report.results["analyses"]["ols"]["terms"][1]["estimate"] == pytest.approx(np.polyfit(*frame.T.values, 1)[0])
    pd.testing.assert_frame_equal(frame, before)


def test_a_wide_table_gets_a_pairplot_of_the_columns_nearest_the_target(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 15))).add_prefix("x")
    report = kaiki.report(
        frame.assign(y=frame.x14 + frame.x13), "y", tmp_path / "out", features=["x14"], languages="en"
    )
    columns = report.results["analyses"]["pairplot"]["columns"]
    assert len(columns) == 8 and {"y", "x13", "x14"} <= set(columns)
    assert "Of 16 numeric columns that vary, these are y and the 7 most" in visible_text(tmp_path / "out/en/index.html")


def test_names_and_levels_stay_text(tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(120, 4)), columns=HOSTILE[:4])
    frame[HOSTILE[4]] = random.choice(HOSTILE[:3], 120)
    kaiki.report(frame, HOSTILE[4], tmp_path / "out", languages="en")
    markup = (tmp_path / "out/en/index.html").read_text(encoding="utf-8")
    assert "<img src=x" not in markup and "</script>=" not in markup
    assert "<math" not in markup and "<strong>bold" not in markup and 'href="b"' not in markup
    assert all(name in visible_text(markup) for name in HOSTILE)


def test_more_terms_than_rows_still_describes_the_table_and_says_what_to_choose(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 9))).add_prefix("x")
    report = kaiki.report(frame, "x0", tmp_path / "out", languages="en")
    assert report.results["analyses"]["ols"]["not_applicable"] == "too_many_terms"
    text = visible_text(tmp_path / "out/en/index.html")
    assert 'features=["COLUMN"]' in text and "The data" in text


def test_an_empty_column_is_not_said_to_identify_anyone(tmp_path):
    text = visible_text(kaiki.report(rent_table().assign(blank=None), out=tmp_path).index.parent / "en/index.html")
    assert "1 empty" in text and "The values of 物件ID are not shown" in text


def test_a_post_whose_model_no_longer_applies_builds_and_keeps_the_advice_to_its_author(blog, kaiki_command, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 9))).add_prefix("x")
    frame.to_csv("wide.csv", index=False)
    kaiki_command("add", "wide.csv", "-y", "x0", "--site", blog, "--lang", "en")
    frame.head(6).to_csv(blog / "posts/wide/wide.csv", index=False)
    assert kaiki_command("build", blog).status == 0
    text = visible_text(blog / "site/en/wide/index.html")
    assert "No result for this table" in text and "No model was fitted" in text and "COLUMN" not in text
    assert "-x COLUMN" in kaiki_command("report", blog / "posts/wide/wide.csv", "-y", "x0").out


def test_a_difference_that_only_the_baseline_makes_clear_leads_the_page(tmp_path):
    random = np.random.default_rng(0)
    before, arm = np.repeat(random.normal(50, 10, 40), 2), np.tile(["old", "new"], 40)
    frame = pd.DataFrame({"before": before, "kind": arm, "y": before + 2 * (arm == "new") + random.normal(size=80)})
    done = kaiki.report(frame, "y", tmp_path / "out", compare="kind")
    page = (tmp_path / "out" / "en" / "index.html").read_text(encoding="utf-8")
    assert not done.results["analyses"]["by_group"]["claims"][0]["clear"]
    assert "lower when the kind is old than when it is new" in page.partition("<h1")[2].partition("</h1>")[0]
    assert "Before any adjustment" in page


def test_an_adjusted_difference_that_falls_short_is_not_titled_as_absent(tmp_path):
    random = np.random.default_rng(0)
    before, arm = np.repeat(random.normal(50, 10, 40), 2), np.tile(["old", "new"], 40)
    # Each pair has the same noise, so that the size of the difference alone sets its p-value.
    y = before + 0.53 * (arm == "new") + np.repeat(random.normal(size=40), 2)
    done = kaiki.report(pd.DataFrame({"before": before, "kind": arm, "y": y}), "y", tmp_path / "out", compare="kind")
    (claim,) = done.results["analyses"]["model"]["claims"]
    assert claim["p_value"] < 0.05 and not claim["clear"]
    assert "<h1>y may differ by kind</h1>" in (tmp_path / "out/en/index.html").read_text(encoding="utf-8")
