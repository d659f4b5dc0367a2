"""On any small table, `model` gives a whole report and predictions or a message, and never a traceback or a warning."""

import json
import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from fitting import fit_model
from samples import visible_text

from kaiki import InputError
from kaiki.analyses import model
from kaiki.core.progress import Progress
from kaiki.core.reading_options import ReadOptions
from kaiki.posts.context import BuildContext
from kaiki.posts.post import Post
from kaiki.posts.post_table import PostTable
from kaiki.posts.settings import PostSettings
from kaiki.render.environment import make_environment
from kaiki.render.run_blocks import render_run_block
from kaiki.tables import read_like

BATCHES, BATCH_SIZE = 6, 12


def odd_columns(random, rows):
    days = np.sort(random.choice(rows + rows // 4, rows, replace=False))
    dates = pd.Timestamp("2020-01-01") + pd.to_timedelta(days * random.choice([1 / 24, 1, 30]), "D").round("h")
    return {
        "x": random.normal(size=rows),
        "skewed": random.lognormal(0, 3, rows),
        "few": random.integers(3, size=rows),
        "spike": (np.arange(rows) == 1) * 1e6,
        "constant": np.full(rows, 7.0),
        "empty": np.full(rows, np.nan),
        "kind": random.choice(list("pqrst"), rows, p=[0.6, 0.3, 0.05, 0.03, 0.02]),
        "subject": np.arange(rows) // random.integers(2, 9),
        "date": dates.tz_localize("UTC").tz_convert("America/New_York") if random.random() < 0.3 else dates,
        "year": 1900 + np.arange(rows) % random.choice([4, 200]),
    }


def odd_targets(random, score):
    rows = len(score)
    return [
        score + random.normal(size=rows),
        np.exp(score + random.normal(size=rows)),
        random.poisson(0.3 * np.exp(score.clip(-3, 3))),
        score,
        score + random.normal(size=rows) > 0,
        score > 0,
        np.arange(rows) >= rows - 2,
        random.choice(list("abcdefgh"), rows),
        np.where(np.arange(rows) < 2, "rare", np.where(score > 0, "high", "low")),
    ]


def odd_case(seed):
    """A table, and options for it."""
    random = np.random.default_rng(seed)
    rows = int(random.choice([4, 6, 9, 14, 25, 60, 120]))
    columns = odd_columns(random, rows)
    names = random.choice(list(columns), random.integers(1, 6), replace=False).tolist()
    score = columns["x"] ** random.choice([1, 2]) + random.choice([0, 4]) * np.arange(rows) / rows
    targets = odd_targets(random, score)
    frame = pd.DataFrame({name: columns[name] for name in names}).assign(y=targets[random.integers(len(targets))])
    frame = frame.mask(random.random(frame.shape) < random.choice([0, 0, 0.05, 0.3]))
    options = [
        {"log": ["y"]},
        {"intercept": False},
        {"model": "poisson"},
        {"features": names},
        {"curve": names[:1]},
        {"interact": [f"{names[0]}:{names[-1]}"]},
        {"compare": names[0]},
        {"group": names[-1]},
        {"time": names[-1:]},
        {"fill_gaps": False, "pool_levels": False},
    ]
    return frame, {key: value for option in options if random.random() < 0.1 for key, value in option.items()}


def go_through(seed, *, draw):
    """Whether a model was fitted. Drawing is slow, so only some are drawn."""
    frame, options = odd_case(seed)
    table = PostTable(frame, ReadOptions(), {}, Progress())
    settings = PostSettings(analyses={"model": {"target": "y", **options}})
    run, outcome = Post("post", settings, {}, table, BuildContext(Progress())).runs["model"], None
    with suppress(InputError):
        outcome = run.outcome
    if outcome is None:
        return False
    json.dumps(outcome.values, allow_nan=False)
    for language in ("ja", "en"):
        for name, blocks in run.blocks(language).items():
            assert not re.search(r"\b(nan|inf)\b", " ".join(re.findall(r"'[^']*'", repr(blocks)))), name
            if draw and language == "en":
                page = render_run_block(run, language, name, make_environment(None)).html
                assert not re.search(r"\b(nan|inf)\b", visible_text(page)), name
    if outcome.applies:
        found = model.predict(run.result, read_like(frame, table.data, ReadOptions(), {}))
        assert found.prediction.notna().all() and (found.low <= found.high).all()
    return outcome.applies


@pytest.mark.filterwarnings("error", "ignore::DeprecationWarning:matplotlib")
@pytest.mark.parametrize("batch", range(BATCHES))
def test_an_odd_table_gets_a_report_or_a_message(batch):
    fitted = 0
    for seed in range(batch * BATCH_SIZE, (batch + 1) * BATCH_SIZE):
        fitted += go_through(seed, draw=not fitted)
    assert fitted >= 3


def test_long_categories_are_pooled_where_they_would_pass_the_limit_of_terms():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({name: [f"kind {each}" for each in random.integers(0, 280, 4000)] for name in ("hue", "cut")})
    size = random.normal(size=4000)
    model = fit_model(frame.assign(size=size, y=size + random.normal(size=4000)), search=False)
    assert [len(model.fit.frame.variables[name].levels) for name in ("hue", "cut")] == [61, 61]
    assert model.clear_claims[0].id == "size"
