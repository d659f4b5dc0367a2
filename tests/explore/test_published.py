"""What the descriptive analyses publish, down to the bytes of their figures."""

import numpy as np
import pandas as pd
import pytest

import kaiki
from kaiki.analyses import by_group, describe, heatmap, pairplot
from kaiki.core.blocks import figures_in
from kaiki.core.messages import catalog_beside
from kaiki.figures.export import render_svg
from kaiki.posts import results
from kaiki.tables import read_table

RUNS = [
    (describe, {}),
    (heatmap, {"target": "salary"}),
    (pairplot, {"hue": "dept"}),
    (by_group, {"target": "salary", "by": "dept"}),
    (by_group, {"target": "remote", "by": "dept"}),
    (by_group, {"target": "dept", "by": "remote"}),
]


def staff(rows):
    random = np.random.default_rng(rows)
    return pd.DataFrame(
        {
            "dept": [*random.choice(["Design", "Sales", "Support"], rows - 1), "Legal"],
            "remote": random.choice(["yes", "no"], rows),
            "age": random.integers(22, 60, rows),
            "hours": random.gamma(4, 3, rows),
            "salary": [*random.integers(40_000, 90_000, rows - 1), 187_654],
        }
    )


def published(analysis, result):
    """The results, the blocks and the figures, as text."""
    parts = [results.to_json(results.export(result)).decode()]
    for shown in analysis.present(result, kaiki.Translator("en", catalog_beside(analysis.__file__))).values():
        blocks = shown if isinstance(shown, list) else [shown]
        parts += [repr(block) for block in blocks if not isinstance(block, kaiki.Figure)]
        parts += [figure.caption + figure.alt + render_svg(figure.draw, "f").markup for figure in figures_in(blocks)]
    return "\n".join(parts)


@pytest.mark.parametrize(("rows", "people"), [(60, False), (60, True), (25_000, False)])
@pytest.mark.parametrize(("analysis", "options"), RUNS)
def test_nothing_depends_on_the_order_of_the_rows(run, analysis, options, rows, people):
    frame = staff(rows)
    shuffled = frame.sample(frac=1, random_state=0).reset_index(drop=True)
    first, second = (published(analysis, run(analysis, each, people=people, **options)) for each in (frame, shuffled))
    assert first == second


@pytest.mark.parametrize(("analysis", "options"), RUNS)
def test_no_one_stands_out_among_people(run, analysis, options):
    text = published(analysis, run(analysis, staff(60), people=True, **options))
    assert not any(secret in text for secret in ("Legal", "187654", "187,654"))


def test_a_pairplot_of_people_does_not_show_how_much_the_top_earner_gets(run):
    frame = staff(60)
    richer = frame.replace({"salary": {187_654: 950_000}})
    first, second = (published(pairplot, run(pairplot, each, people=True)) for each in (frame, richer))
    assert first == second


def test_the_summary_of_the_data_keeps_to_the_same_rules():
    frame = staff(600).assign(email=[f"u{number}@example.com" for number in range(600)])
    summary = results.summarize(read_table(frame))
    assert summary == results.summarize(read_table(frame[::-1].reset_index(drop=True)))
    assert summary["people"]
    assert (list(summary["columns"][0]["levels"]), summary["columns"][0]["pooled_rows"]) == (
        ["Design", "Sales", "Support"],
        1,
    )
    assert results.shown_columns(read_table(frame)) == ["dept", "remote", "age", "hours", "salary"]


@pytest.mark.parametrize(("analysis", "options"), RUNS[:3])
def test_a_table_of_counts_is_described_as_its_cases(run, analysis, options):
    counted = staff(30).assign(n=np.arange(30) % 4 + 1)
    cases = counted.loc[counted.index.repeat(counted["n"])].drop(columns="n").reset_index(drop=True)
    expected = results.export(run(analysis, cases, **options))
    assert results.export(run(analysis, counted, weights="n", **options)) == expected
