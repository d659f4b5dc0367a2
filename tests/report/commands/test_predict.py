"""`kaiki predict` and `Report.predict`."""

import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from samples import rent_table

import kaiki
from kaiki.core.progress import Progress

NAMES = {"面積（㎡）": "area", "駅徒歩（分）": "walk", "築年数（年）": "age", "区": "ward", "家賃（万円）": "rent"}
TABLE = rent_table().drop(columns="物件ID").rename(columns=NAMES)
NEW = pd.DataFrame(
    {"ward": ["練馬区", "中野区"], "age": [30, 2], "walk": [12, 3], "area": [25.5, 60.0]}, index=["b", "a"]
)


@pytest.fixture
def predict(kaiki_command):
    def run_on(new_rows, *options, table=TABLE):
        table.to_csv("rent.csv", index=False)
        new_rows.to_csv("new.csv", index=False)
        return kaiki_command("predict", "rent.csv", "new.csv", *options)

    return run_on


def read(done):
    assert done.status == 0, done.err
    return pd.read_csv(io.StringIO(done.out))


def test_a_straight_line_predicts_as_statsmodels_does(predict):
    done = predict(NEW, "-y", "rent", "--no-search", "--model", "linear")
    assert done.out.startswith("prediction,low,high,note")
    expected = smf.ols("rent ~ area + walk + age + ward", TABLE).fit().get_prediction(NEW).summary_frame()
    np.testing.assert_allclose(read(done).iloc[:, :3], expected[["mean", "obs_ci_lower", "obs_ci_upper"]], rtol=1e-8)


def test_two_classes_give_the_events_probability(predict):
    table = TABLE.assign(rent=(TABLE.rent > 9).astype(int))
    got = read(predict(NEW, "-y", "rent", "-x", "area", "--no-search", table=table))
    np.testing.assert_allclose(got.prediction, smf.logit("rent ~ area", table).fit(disp=0).predict(NEW), rtol=1e-5)


def test_every_odd_row_gets_a_prediction_and_a_note(predict):
    rows = pd.concat([NEW.head(1)] * 4, ignore_index=True).astype(object)
    rows.loc[1, "ward"], rows.loc[2, "age"], rows.loc[3, "area"] = "港区", None, 500
    got = read(predict(rows, "-y", "rent"))
    assert (got.low < got.prediction).all() and (got.prediction < got.high).all() and pd.isna(got.note[0])
    assert [column in note for column, note in zip(["ward", "age", "area"], got.note[1:], strict=True)] == [True] * 3


def test_a_class_that_looks_like_a_formula_stays_text(predict):
    table = TABLE.assign(rent=pd.qcut(TABLE.rent, 3, labels=["=LOW()", "+middle", "@high"]))
    assert read(predict(NEW, "-y", "rent", table=table)).prediction.tolist() == ["'=LOW()", "'@high"]


@pytest.mark.parametrize(
    ("rows", "options", "named"),
    [
        (NEW.drop(columns="walk"), ["-y", "rent"], "walk"),
        (NEW, [], "-y"),
        (NEW, ["-y", "rent", "--out", "rent.csv"], "exists"),
    ],
)
def test_a_mistake_is_named(predict, rows, options, named):
    done = predict(rows, *options)
    assert (done.status, done.out) == (2, "") and named in done.err.partition("Error")[2]


def test_the_file_for_excel_has_a_byte_order_mark(predict, tmp_path):
    printed = predict(NEW, "-y", "rent").out
    predict(NEW, "-y", "rent", "--out", "predicted.csv")
    assert (tmp_path / "predicted.csv").read_bytes() == printed.encode("utf-8-sig")


def test_only_the_model_is_computed_and_nothing_is_drawn(predict, monkeypatch, tmp_path):
    steps = []
    monkeypatch.setattr(Progress, "working", lambda self, step: steps.append(step))
    predict(NEW, "-y", "rent", "--compare", "ward")
    assert [step for step in steps if step.startswith(("Computing", "Rendering"))] == ["Computing model"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new.csv", "rent.csv"]


def test_a_report_predicts_as_the_command_does_and_keeps_the_frames_index(predict, tmp_path):
    rows = NEW.reindex(["b", "blank", "a"])
    got = kaiki.report(TABLE, "rent", tmp_path / "out", hide="age", languages="en").predict(rows)
    assert got.index.tolist() == ["b", "blank", "a"] and got.prediction.notna().all()
    expected = read(predict(NEW, "-y", "rent", "--hide", "age"))
    np.testing.assert_allclose(got.drop("blank").iloc[:, :3], expected.iloc[:, :3])
