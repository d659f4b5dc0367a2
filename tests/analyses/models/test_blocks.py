"""Experiments in a few blocks, whose whole plots carry an error of their own."""

import numpy as np
import pandas as pd
import pytest
from fitting import comparison, fit_model, fit_ols
from presenting import page_of, said

from kaiki.analyses import by_group
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_table


def split_plot(seed, *, blocks=4, plot_error=1.0, block_error=1.0, water=0.0, cultivar=0.0):
    random = np.random.default_rng(seed)
    block, level, kind = np.indices((blocks, 3, 4)).reshape(3, -1)
    shared = random.normal(0, block_error, blocks)[block] + random.normal(0, plot_error, (blocks, 3))[block, level]
    y = 20 + shared + water * level + cultivar * (kind == 0) + random.normal(size=len(block))
    labels = {"water": np.array(["dry", "mid", "wet"])[level], "cultivar": np.array(list("ABCD"))[kind]}
    return pd.DataFrame({"block": block + 1, **labels, "y": y})


def whole_plot_error(table):
    """Of a difference between two levels of water, by the analysis of the plots' means."""
    means = table.pivot_table("y", "block", "water").to_numpy()
    left = means - means.mean(axis=0) - means.mean(axis=1, keepdims=True) + means.mean()
    return np.sqrt(2 * np.square(left).sum() / (2 * (len(means) - 1)) / len(means))


def claimed(fitted):
    return [claim.id for claim in fitted.clear_claims]


def compare_water(table):
    return by_group.compute(read_table(table, ReadOptions(), {}), by_group.Options(target="y", by="water"))


def test_whole_plots_are_compared_by_their_own_error():
    table = split_plot(0, plot_error=3)
    wet = next(term for term in fit_ols(table, categorical=("block",)).terms if term.level == "wet")
    assert wet.interval_std_error == pytest.approx(whole_plot_error(table))
    # Student's t is 2.45 on the plots' 6 degrees of freedom, and 2.02 on the rows' 39.
    assert 2.25 < (wet.ci_high - wet.estimate) / wet.interval_std_error <= 2.45


@pytest.mark.parametrize("columns", [["block", "water", "cultivar", "y"], ["block", "water", "y"]])
def test_the_error_of_plots_makes_few_false_claims(columns):
    tables = [split_plot(seed, plot_error=2, block_error=0)[columns] for seed in range(30)]
    assert sum(any("water" in name for name in claimed(fit_model(table))) for table in tables) <= 2
    assert sum(compare_water(table).claims[0].clear for table in tables) <= 3


def test_real_effects_are_still_found_on_and_within_plots():
    table = split_plot(1, blocks=6, water=3, cultivar=2)
    assert {"water", "cultivar"} <= set(claimed(fit_model(table)))
    assert compare_water(table).claims[0].clear


def test_subsamples_of_two_factors_count_once():
    table = split_plot(2, plot_error=0)
    again = pd.concat([table] * 4, ignore_index=True)
    again["y"] += np.random.default_rng(0).normal(0, 0.01, len(again))
    once, often = (comparison(fit_model(each), "water") for each in (table, again))
    assert 0.8 < (often.ci_high - often.ci_low) / (once.ci_high - once.ci_low) < 1.4


def test_plots_that_differ_are_no_interaction_with_the_block():
    fitted = fit_model(split_plot(3, plot_error=5, block_error=5).drop(columns="cultivar"))
    assert not fitted.added


def test_blocks_do_not_lead_the_findings():
    assert claimed(fit_model(split_plot(4, plot_error=0, block_error=8, cultivar=3))) == ["cultivar", "block"]


def test_uneven_columns_are_no_layout_and_the_option_turns_one_off():
    table = split_plot(5)
    assert fit_model(table).fit.frame.layout
    assert not fit_model(table, group=False).fit.frame.layout
    assert not fit_model(table.assign(block=np.random.default_rng(0).permutation(table["block"]))).fit.frame.layout


@pytest.mark.parametrize(("language", "words"), [("en", "repeated for each block"), ("ja", "くり返した実験")])
def test_the_page_says_that_it_saw_blocks(language, words):
    assert words in said(page_of(split_plot(6), language), "summary")
