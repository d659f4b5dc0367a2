"""Which claim comes first, and when a page may call it the strongest."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from presenting import NOISE, OTHER, X, assert_says, page, said

from kaiki.analyses.claims.page import _in_page_order
from kaiki.analyses.claims.strongest import leads_both_ways

A, B = np.random.default_rng(1).normal(size=(2, 400))


def test_a_link_that_leads_both_ways_is_the_strongest():
    pages = page(pd.DataFrame({"x": X, "z": OTHER, "y": 3 * X + OTHER + NOISE}))
    assert_says(
        pages, "summary", r"strongest link is with x\. There is also a clear one with z\.", "最も関係が強かったのはx"
    )


def test_of_two_equal_links_neither_is_the_strongest():
    pages = page(
        pd.DataFrame({"x": X / X.std(), "z": OTHER / OTHER.std(), "y": X / X.std() + OTHER / OTHER.std() + NOISE / 3})
    )
    assert_says(pages, "summary", "There are clear links with (x and z|z and x)", "はっきりした関係があったのは")


def test_no_link_is_the_strongest_beside_an_unclear_column_that_plainly_outdoes_it():
    parts = {f"part {name}": values for name, values in zip("abc", (1.3 * X, OTHER, A), strict=True)}
    whole = sum(parts.values())
    frame = pd.DataFrame({**parts, "proxy": whole + 0.7 * B, "y": whole + NOISE})
    english, _ = page(frame, search=False)
    assert "clear links" in said(english, "summary") and "strongest" not in said(english, "summary")


def test_a_link_that_shows_only_once_adjusted_does_not_lead_and_says_so():
    frame = pd.DataFrame({"own": X, "shared": 0.7 * X + 0.7 * OTHER, "plain": A})
    english, _ = page(frame.assign(y=2 * (frame.own - frame.shared) + 1.5 * A + NOISE))
    first, *others = english["findings"][0].headings
    assert first == "y rises with higher plain" and all(each.startswith("Other things being equal") for each in others)


@pytest.mark.parametrize(("own_share", "is_quoted"), [(0.2, False), (1, True)])
def test_a_slope_that_collinear_columns_inflate_is_not_quoted(own_share, is_quoted):
    frame = pd.DataFrame({"a": X, "b": OTHER, "c": A, "whole": X + OTHER + A + own_share * B})
    model = fit_model(frame.assign(y=5 * frame.whole - 4 * (X + OTHER + A) + NOISE), search=False)
    assert (next(claim for claim in model.claims if claim.id == "whole").kind == "link") == is_quoted


def test_a_category_ranks_by_its_own_link_and_not_by_that_of_a_finer_one():
    team = np.resize(np.arange(40), 400)
    frame = pd.DataFrame({"floor": np.array(list("ab"))[team // 20], "desk": [f"d{each}" for each in team], "x": X})
    model = fit_model(frame.assign(y=team // 20 + 2 * (team % 2) + 0.8 * X + NOISE), search=False, group=False)
    assert [claim.id for claim in model.clear_claims] == ["x", "floor"]


def test_no_link_is_the_strongest_beside_an_evident_one_that_is_larger_in_the_model():
    model = fit_model(pd.DataFrame({"x": X, "z": OTHER, "y": 3 * X + OTHER + NOISE}))
    first, second = model.claims
    unclear = replace(second, clear=False, importance=2 * first.importance)
    assert leads_both_ways([first, unclear], model.comparer)
    assert not leads_both_ways([first, replace(unclear, evident_in="z")], model.comparer)


def test_a_plain_link_follows_an_adjusted_one_of_nearly_its_size():
    first, second = fit_model(pd.DataFrame({"x": X, "z": OTHER, "y": 1.5 * X + OTHER + NOISE})).claims
    assert [claim.id for claim in _in_page_order([replace(first, kind="plain"), second])] == ["z", "x"]


def test_a_level_is_not_headed_as_high_beside_a_higher_one_that_is_less_sure():
    kind = np.repeat(list("abcde"), [100, 100, 100, 95, 5])
    own = NOISE - pd.Series(NOISE).groupby(kind).transform("mean")
    means, spreads = np.select([kind == "d", kind == "e"], [1, 1.3]), np.where(kind == "e", 5, 1)
    english, _ = page(pd.DataFrame({"kind": kind, "y": means + spreads * own}))
    assert "“d” than" in english["findings"][0].headings[0]


@pytest.mark.parametrize(("rows", "own", "is_told"), [(60, 0.5, True), (400, 0, False)])
def test_a_plain_link_that_outdoes_the_clear_ones_is_told_unless_the_model_rules_it_out(rows, own, is_told):
    parts = {f"part {name}": values for name, values in zip("abc", (X, OTHER, A), strict=True)}
    whole, minor = sum(parts.values()), np.resize([0, 1], 400)
    frame = pd.DataFrame({**parts, "proxy": whole + 0.6 * B, "minor": minor})
    frame["y"] = whole / 2 + own * frame.proxy + 1.5 * minor + 1.5 * NOISE
    claims = {claim.id: claim for claim in fit_model(frame.head(rows), search=False).claims}
    assert claims["minor"].clear and (claims["proxy"].clear and claims["proxy"].kind == "plain") == is_told
