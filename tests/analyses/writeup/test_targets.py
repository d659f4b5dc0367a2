"""The pages of rates, shares, ordered scales, durations and surveys."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model, predict
from measured import ANSWERS, duration_table, rate_table, scale_table, share_table, survey_table

import kaiki
from kaiki import Translator
from kaiki.analyses import model as searched
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_table

KINDS = {
    "rate": (rate_table, "deaths", "per 1,000"),
    "share": (share_table, "hits", "share of hits in trials"),
    "scale": (scale_table, "opinion", "share who are satisfied"),
    "duration": (duration_table, "months", "chance of “churned” within 12 months"),
    "survey": (survey_table, "spend", "Before and after weighting"),
}


def blocks(model, language="en"):
    return searched.present(model, Translator(language).beside(searched.__file__))


def of_people(frame, target, **options):
    return searched.compute(read_table(frame, ReadOptions(people=True), {}), searched.Options(target=target, **options))


@pytest.mark.parametrize("kind", KINDS)
def test_a_comparison_has_no_straight_line_and_only_a_survey_has_plain_means(kind, tmp_path):
    table, target, words = KINDS[kind]
    report = kaiki.report(table(), target=target, compare="plan", out=tmp_path / "report")
    page = (tmp_path / "report/en/index.html").read_text(encoding="utf-8")
    assert words in html.unescape(re.sub(r"<[^>]+>", "", page))
    assert not {"ols", "logistic"} & set(report.results["analyses"])
    assert ("by_group" in report.results["analyses"]) == (kind == "survey")
    assert [claim["id"] for claim in report.results["analyses"]["model"]["claims"]] == ["plan"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("options", [{"group": "site"}, {"time": ("step",)}, {"weights": "copies"}])
def test_every_block_is_written_whatever_the_structure(kind, options):
    table, target, _ = KINDS[kind]
    frame = table(rows=200)
    extra = {"site": "s" + (frame.index % 20).astype(str), "step": frame.index + 1, "copies": frame.index % 3 + 1}
    frame = frame.assign(**{name: values for name, values in extra.items() if name in str(options)})
    model = of_people(frame.assign(x=frame.x.mask(frame.index % 9 == 0)), target, **options)
    shown = blocks(model, "ja")
    for block in (block for name in ("observed", "series", "what_if", "predicted") for block in shown[name]):
        assert not isinstance(block, kaiki.Figure) or block.draw()
    assert shown["observed"] and len(predict(model, frame, frame.head(3)).dropna(subset="prediction")) == 3


def test_a_rate_is_tabulated_for_its_base_and_its_ratio_as_it_is():
    model = fit_model(rate_table(), "deaths", search=False)
    (table,), lead = blocks(model)["comparison_table"], model.associations[0].lead
    row = dict(zip(table.header, table.rows[0], strict=True))
    assert (row["Difference"], row["Ratio"]) == pytest.approx((1000 * lead.estimate, lead.ratio))


def test_no_count_of_under_five_people_is_at_risk():
    frame = duration_table(rows=120)
    tables = [blocks(fit(frame, "months", compare="plan", horizon=5))["observed"][1] for fit in (fit_model, of_people)]
    plain, private = ([cell for row in table.rows for cell in row[5:]] for table in tables)
    assert any(0 < cell < 5 for cell in plain)
    assert all(cell is None or not 0 < cell < 5 for cell in private)


def test_a_rare_step_of_people_joins_its_neighbour_in_order():
    frame = scale_table()
    frame = pd.concat([frame[frame.opinion != ANSWERS[0]], frame[frame.opinion == ANSWERS[0]].head(2)])
    steps = of_people(frame, "opinion").fit.response.steps
    assert steps == [["(other)", ANSWERS[1]], *([answer] for answer in ANSWERS[2:])]


def test_with_codes_one_and_two_the_event_is_named():
    frame = duration_table().drop(columns="months")
    model = fit_model(frame.assign(status=2 - frame.pop("churned")), "status", positive=1)
    assert "status is “1”" in blocks(model)["headline"][0].text


def test_a_mostly_zero_amount_is_told_as_such_and_never_predicted_below_zero():
    random = np.random.default_rng(0)
    x = random.normal(size=400)
    frame = pd.DataFrame({"x": x, "gift": np.maximum(x + random.normal(size=400) - 0.7, 0) * 50})
    for options in ({}, {"search": False}):
        model = fit_model(frame, "gift", **options)
        assert f"In {(frame.gift == 0).mean():.0%} of cases, gift is zero" in blocks(model)["summary"][0].text
        assert predict(model, frame, pd.DataFrame({"x": [-4, -1, 2]}))[["prediction", "low"]].min().min() >= 0


def test_an_event_that_is_a_mere_code_is_spelled_out_once():
    frame = duration_table().rename(columns={"churned": "status"})
    shown = blocks(fit_model(frame, "months"))
    assert "the event (status “1”)" in shown["summary"][0].text
    assert "chance of the event" in shown["findings"][0].headings[0]
