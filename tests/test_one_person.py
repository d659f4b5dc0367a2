"""One unusual person is planted in each kind of column, and no output may show them."""

import base64
import html
import re

import numpy as np
import pandas as pd
import pytest
from samples import read_files

import kaiki
from kaiki.posts.results import to_json
from kaiki.site.single_file import single_pages

PEOPLE = 80
PAY, SEVERANCE, HOURS = 876_543, 7_654_321, 65_432
# These hold the value however it is rounded, and its gap from the others' too.
NEAR = {"pay": (780_000, 920_000), "severance": (7_400_000, 8_000_000), "hours": (64_800, 66_000)}
WORDS = ("Directorate", "Zanzibar", "Dismissed", "1961-07", "1961/07", "1961年", "July 1961")
NUMBER = re.compile(r"(?<![\w.#])(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?(万|[kM]\b)?(?!\w)", re.ASCII)
SCALES = {"": 1, "万": 1e4, "k": 1e3, "M": 1e6}
EMBEDDED = re.compile(r"data:([\w/+.-]+)(?:;[\w=-]+)*;base64,([\w+/=]+)")
RUNS = {
    "number": {"target": "Pay"},
    "asked_for": {"target": "Pay", "features": ["Age", "Hours", "Department", "Severance", "Condition", "Joined"]},
    "group": {"target": "Pay", "group": "Office"},
    "classes": {"target": "Status", "compare": "Gender"},
    "compare": {"target": "Pay", "compare": "Department"},
}


def staff(rows_each, seed):
    random = np.random.default_rng(seed)
    age = random.integers(22, 60, PEOPLE)
    people = pd.DataFrame(
        {
            "Employee ID": [f"E{number:04}" for number in range(PEOPLE)],
            "Gender": random.choice(["female", "male"], PEOPLE),
            "Age": age,
            "Department": random.choice(["Design", "Sales", "Support"], PEOPLE),
            "Office": random.choice(["Leeds", "York", "Hull"], PEOPLE),
            "Status": random.choice(["Active", "Leave", "Retired"], PEOPLE),
            "Joined": pd.Timestamp("2015-01-01") + pd.to_timedelta(random.integers(0, 3000, PEOPLE), "D"),
            "Severance": 0,
            "Condition": "no",
            "Hours": random.integers(120, 200, PEOPLE),
            "Pay": 2000 + 30 * age + random.integers(0, 900, PEOPLE),
        }
    )
    unusual = {"Department": "Directorate", "Office": "Zanzibar", "Status": "Dismissed", "Condition": "yes"}
    unusual |= {"Joined": pd.Timestamp("1961-07-19"), "Severance": SEVERANCE, "Hours": HOURS, "Pay": PAY}
    people.loc[random.integers(PEOPLE), list(unusual)] = list(unusual.values())
    rows = people.loc[people.index.repeat(rows_each)].reset_index(drop=True)
    rows[["Hours", "Pay"]] += random.integers(0, 40, (len(rows), 2))
    return rows


def outputs(report, folder):
    """Everything that is handed over, as text, with the files that a single page carries inside it."""
    files = read_files(folder)
    files |= {f"single file ({language})": page for language, page in single_pages(files).items()}
    files |= {"notebook": html.unescape(report._repr_html_()).encode(), "Report.results": to_json(report.results)}
    return {name: unpacked(content) for name, content in files.items() if not name.endswith((".png", ".ico", ".css"))}


def unpacked(content):
    def inside(match):
        return unpacked(base64.b64decode(match[2])) if re.search("text|json|svg", match[1]) else ""

    text = EMBEDDED.sub(inside, content.decode())
    # A drawing's coordinates and the multiples in the panel's covariance run together like 12,345, and are no values.
    return re.sub(r' (?:d|points)="[^"]*"|"(?:root|lone)":\[\[.*?\]\]', "", text)


def traces(text):
    found = [word for word in WORDS if word in text]
    for whole, fraction, scale in NUMBER.findall(text):
        value = float(whole.replace(",", "") + fraction) * SCALES[scale]
        found += [f"{name} {whole}{scale}" for name, (low, high) in NEAR.items() if low <= value <= high]
    return sorted(set(found))


def find_traces(rows, folder, **options):
    report = kaiki.report(rows, out=folder, **options)
    return report, {name: found for name, text in outputs(report, folder).items() if (found := traces(text))}


@pytest.mark.parametrize("rows_each", [1, 12])
def test_a_description_shows_no_one(rows_each, tmp_path):
    report, found = find_traces(staff(rows_each, seed=0), tmp_path / "out")
    assert found == {}
    columns = report.results["data"]["columns"]
    assert [each["name"] for each in columns if each.get("private") == "few_people"] == ["Severance", "Condition"]


@pytest.mark.parametrize("rows_each", [1, 12])
@pytest.mark.parametrize("run", RUNS)
def test_a_report_with_a_model_shows_no_one(run, rows_each, tmp_path):
    report, found = find_traces(staff(rows_each, seed=list(RUNS).index(run)), tmp_path / "out", **RUNS[run])
    assert found == {}
    assert not {"Severance", "Condition"} & set(report.comparisons["column"])


def test_the_search_finds_the_person_when_nothing_protects_them(tmp_path):
    _, found = find_traces(staff(1, seed=0), tmp_path / "out", people=False)
    for name in ("ja/index.html", "en/index.html", "results.json", "single file (ja)", "notebook"):
        assert {"Directorate", "1961-07", "pay", "severance", "hours"} <= {each.split()[0] for each in found[name]}
    assert any(name.endswith(".csv") for name in found)
