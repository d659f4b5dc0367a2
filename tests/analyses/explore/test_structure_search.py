"""The components and the clusters of a table with no target."""

import json

import numpy as np
import pandas as pd
import pytest
from samples import visible_text

import kaiki
from kaiki.analyses import clusters, components
from kaiki.analyses.explore import kinds
from kaiki.analyses.plotting.point_labels import NamedPoint, label_points
from kaiki.core.prefectures import PREFECTURES
from kaiki.figures import Axis, Chart
from kaiki.tables import read_table


def table(values):
    return pd.DataFrame(values).add_prefix("x")


def two_factors(rows=200):
    random = np.random.default_rng(0)
    return table(
        random.normal(size=(rows, 2))[:, [0, 0, 0, 1, 1]] * [1, 1, -1, 1, 1] + random.normal(0, 0.4, (rows, 5))
    )


def three_kinds(sizes=(60, 40, 20)):
    centres = np.repeat([[0, 0, 0], [9, 0, 0], [0, 9, 9]], sizes, axis=0)
    return table(centres + np.random.default_rng(0).normal(size=centres.shape))


def page(report, language):
    return (report.index.parent / language / "index.html").read_text(encoding="utf-8")


def test_components_agree_with_the_correlation_matrix(run):
    frame = two_factors()
    result = run(components, frame)
    assert result.shares == pytest.approx(np.linalg.eigvalsh(frame.corr())[::-1] / 5)
    assert [sorted(claim.columns) for claim in result.claims] == [["x0", "x1", "x2"], ["x3", "x4"]]
    first = result.claims[0]
    assert first.loadings["x0"] > 0.9 and first.loadings["x2"] < -0.9 and first.ci_low < first.estimate < first.ci_high


def test_filled_gaps_make_no_component(run):
    counts = []
    for seed in range(12):
        random = np.random.default_rng(seed)
        values = random.normal(size=(150, 6))
        values[random.random(150) < 0.45, :3] = np.nan
        counts.append(run(components, table(values)).count)
    assert sum(counts) <= 1


def test_one_wild_row_makes_no_component(run):
    assert run(components, table([*np.random.default_rng(0).normal(size=(200, 3)), [-1e4] * 3])).count == 0


def test_kinds_are_counted_and_described(run):
    result = run(clusters, three_kinds())
    assert [kind.size for kind in result.claims] == [60, 40, 20]
    assert result.claims[1].columns[0] == "x0" and result.claims[1].means["x0"] == pytest.approx(9, abs=0.5)


@pytest.mark.parametrize(
    "draw",
    [
        lambda random: random.random((1500, 2)),
        lambda random: random.exponential(size=(600, 3)) @ random.normal(size=(3, 3)),
        lambda random: random.normal(size=(600, 1)) + random.normal(0, 0.2, (600, 3)),
        lambda random: random.integers(0, 2, (600, 2)),
        lambda random: np.ceil(random.lognormal(0, 1.2, (2000, 2))),
    ],
    ids=["uniform", "skewed", "stretched", "discrete", "counts"],
)
def test_one_cloud_has_no_kinds(run, draw):
    assert run(clusters, table(draw(np.random.default_rng(1)))).count == 1


def test_pieces_that_are_apart_only_in_the_rows_that_found_them_are_no_kinds(run, monkeypatch):
    wide = [table(np.random.default_rng(seed).normal(size=(50, 25))) for seed in range(8)]
    assert all(run(clusters, each).count == 1 for each in wide)
    monkeypatch.setattr(kinds, "_hold_up", lambda *_: True)
    assert any(run(clusters, each).count > 1 for each in wide)


def test_a_table_of_counts_is_its_cases(run):
    frame = two_factors(60).assign(n=np.random.default_rng(1).integers(1, 6, 60))
    repeated = frame.loc[frame.index.repeat(frame["n"])].drop(columns="n")
    assert run(components, frame, weights="n").shares == pytest.approx(np.linalg.eigvalsh(repeated.corr())[::-1] / 5)


def test_a_large_table_is_sampled_whatever_its_order(run):
    frame = three_kinds((6000, 4000, 2000))
    first, second = (run(clusters, each) for each in (frame, frame[::-1]))
    assert first.rows_used < len(frame) and first.count == 3 and first.claims == second.claims
    assert first.claims[0].ci_low < 0.5 < first.claims[0].ci_high


def test_a_person_counts_once():
    frame = table(np.random.default_rng(0).normal(size=(30, 4))).assign(氏名=[f"山田 {n}郎" for n in range(30)])
    data = read_table(frame.loc[frame.index.repeat(20)].assign(x4=np.random.default_rng(1).random(600)))
    result = components.compute(data, components.Options())
    assert data.people and result.rows_used == 30 and result.count == 0


def test_a_map_of_people_has_no_points():
    data = read_table(three_kinds().assign(性別=["男", "女"] * 60))
    result = clusters.compute(data, clusters.Options())
    sheet = clusters.row_map(
        result.measured, clusters.Projection.of(result.measured), kaiki.Translator("en"), result.kinds
    ).draw()
    assert result.count == 3 and not any(len(getattr(shape, "places", ())) for shape in sheet.shapes)


def test_counts_are_taken_for_each_resident(run):
    random = np.random.default_rng(0)
    residents = np.round(np.exp(random.normal(14, 0.8, 47)))
    counts = {name: np.round(residents * random.uniform(0.002, 0.004, 47)) for name in ("医師数", "店舗数", "出生数")}
    frame = pd.DataFrame({"県": [each.japanese for each in PREFECTURES], "人口": residents, **counts})
    assert run(components, frame, per=False).count == 1
    result = run(components, frame)
    assert result.per_resident.population == "人口" and result.count == 0


@pytest.mark.parametrize(
    ("frame", "title"),
    [
        (three_kinds(), "3 kinds"),
        (two_factors(), "is low"),
        (two_factors().apply(np.random.default_rng(0).permutation), "first look"),
    ],
)
def test_the_title_is_the_strongest_claim_and_the_advice_suggests_targets(tmp_path, frame, title):
    report = kaiki.report(frame.rename(columns={"x1": "price"}), out=tmp_path / "out")
    html = page(report, "en")
    assert title in html.partition("<title>")[2].partition("</title>")[0]
    assert "target=" in visible_text(html) and "price" in visible_text(html).partition("You might try")[2][:40]
    assert json.dumps(report.results, allow_nan=False)


def test_labels_never_overlap():
    points = np.random.default_rng(0).normal(0, 0.15, (14, 2))
    chart = Chart(Axis("x", (-1, 1)), Axis("y", (-1, 1)), "en", square=True)
    boxes = label_points(chart, [NamedPoint(f"Place {index}", *point) for index, point in enumerate(points)], points)
    assert len(boxes) >= 8
    for index, a in enumerate(boxes):
        assert all(
            a.right <= b.left or b.right <= a.left or a.bottom <= b.top or b.bottom <= a.top for b in boxes[:index]
        )
