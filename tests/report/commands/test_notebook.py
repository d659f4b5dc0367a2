"""`kaiki.report` in a notebook, and a report as one file."""

import html
import re

import nbclient
import nbformat
import pytest
from samples import read_files, rent_table, visible_text

import kaiki

CELLS = [
    """
import sys, matplotlib, pandas as pd, kaiki
matplotlib.get_backend()
settings = dict(matplotlib.rcParams)
frame = pd.read_csv("rent.csv")
kaiki.report(frame, target="家賃")
""",
    """
modules = set(sys.modules)
kaiki.report(frame.head(70), target="家賃")
print(dict(matplotlib.rcParams) == settings, set(sys.modules) - modules)
""",
]


@pytest.fixture
def rent(tmp_path):
    rent_table(80).to_csv(tmp_path / "rent.csv", index=False)
    return "rent.csv"


def test_a_kernel_shows_the_report_and_is_left_as_it_was(rent, tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    first, second = ([output for output in cell.outputs if output.get("name") != "stderr"] for cell in notebook.cells)
    assert [output.output_type for output in first] == ["execute_result"]
    shown = first[0].data["text/html"]
    # The page is inside a frame, so no style can reach the notebook.
    assert shown.endswith("</iframe>") and "<style" not in shown
    assert 'data-explainer="what-if"' in html.unescape(shown)
    assert second[0].text == "True set()\n"


def test_an_untrusted_notebook_still_shows_the_title_the_finding_and_the_caution(tmp_path):
    frame = rent_table(80).rename(columns={"家賃（万円）": "<i>rent"})
    frame.loc[0, "<i>rent"] = 900
    done = kaiki.report(frame, "<i>rent", tmp_path / "out", languages="en")
    outside = done._repr_html_().partition("<iframe")[0]
    title, finding, caution, _ = [visible_text(paragraph) for paragraph in re.findall("<p>(.*?)</p>", outside)]
    page = (tmp_path / "out/en/index.html").read_text(encoding="utf-8")
    assert "<i>" not in outside and title == visible_text(re.search("<h1>.*</h1>", page)[0])
    assert finding not in ("", title) and finding in visible_text(page)
    assert "far from the rest" in caution and caution.removeprefix("Caution: ") in visible_text(page)


def test_the_terms_and_comparisons_are_data_frames(tmp_path):
    done = kaiki.report(rent_table(80), "家賃", tmp_path / "out", languages="en")
    estimates = {term["term"]: term["estimate"] for term in done.results["analyses"]["model"]["terms"]}
    assert done.terms.set_index("term")["estimate"].to_dict() == estimates
    walk = done.comparisons.set_index("column").loc["駅徒歩（分）"]
    assert walk["ci_low"] < walk["estimate"] == pytest.approx(walk["step"] * estimates["駅徒歩（分）"])
    assert kaiki.report(rent_table(30), out=tmp_path / "out", languages="en").terms.empty


def test_single_files_need_nothing_beside_them(kaiki_command, rent, tmp_path):
    done = kaiki_command("report", rent, "-y", "家賃", "--single-file")
    assert done.out.endswith("rent-report.en.html\n")
    files = read_files(tmp_path)
    assert set(files) == {rent, "rent-report.ja.html", "rent-report.en.html"}
    page = files["rent-report.ja.html"].decode()
    assert "駅徒歩" in visible_text(page) and re.findall(r'\b(?:src|href)="(?!#|data:|https:)([^"]*)', page) == []
    assert kaiki_command("report", rent, "-y", "家賃", "--single-file").status == 0 and read_files(tmp_path) == files


def test_a_single_file_never_replaces_the_users_own(rent, tmp_path):
    mine = tmp_path / "rent-report.en.html"
    mine.write_text("mine")
    with pytest.raises(kaiki.InputError, match="did not write"):
        kaiki.report(tmp_path / rent, out=tmp_path, single_file=True)
    assert mine.read_text() == "mine" and not (tmp_path / "rent-report.ja.html").exists()
    assert (
        kaiki.report(tmp_path / rent, out=tmp_path, single_file=True, languages="ja").index.name
        == "rent-report.ja.html"
    )
