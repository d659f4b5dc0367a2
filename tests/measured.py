"""Tables whose target is a rate, a share, an ordered scale or a duration, with known coefficients."""

import numpy as np
import pandas as pd
from scipy.special import expit

ANSWERS = ["very dissatisfied", "dissatisfied", "neutral", "satisfied", "very satisfied"]


def predictors(seed, rows):
    """A random generator, the columns x and plan, and the linear predictor that they give."""
    random = np.random.default_rng(seed)
    x = random.normal(size=rows)
    plan = np.where(random.random(rows) < expit(x - 0.5), "b", "a")
    return random, pd.DataFrame({"x": x, "plan": plan}), 0.4 * x - 0.6 * (plan == "b")


def design(frame):
    return np.column_stack([np.ones(len(frame)), frame.x, frame.plan == "b"]).astype(float)


def rate_table(seed=0, rows=150):
    random, frame, score = predictors(seed, rows)
    population = np.round(np.exp(random.normal(9 + (frame.plan == "b"), 1)))
    deaths = random.poisson(population * 0.003 * np.exp(score) * random.gamma(20, 1 / 20, rows))
    return frame.assign(population=population, deaths=deaths)


def share_table(seed=0, rows=150):
    random, frame, score = predictors(seed, rows)
    trials = random.integers(5, 300, rows)
    return frame.assign(trials=trials, hits=random.binomial(trials, expit(score - 1 + random.normal(0, 0.3, rows))))


def scale_table(seed=0, rows=400, spread=1.0):
    """`spread` widens the answers of plan b towards both ends."""
    random, frame, score = predictors(seed, rows)
    latent = score + random.logistic(size=rows) * np.where(frame.plan == "b", spread, 1)
    return frame.assign(opinion=np.array(ANSWERS)[np.searchsorted([-2, -0.8, 0.3, 1.6], latent)])


def duration_table(seed=0, rows=400, shape=1.0):
    """Plan b is newer, and so watched for less long. `shape` makes its hazard change over time."""
    random, frame, score = predictors(seed, rows)
    is_new = frame.plan == "b"
    times = 20 * (random.exponential(size=rows) / np.exp(score)) ** np.where(is_new, 0.8 / shape, 0.8)
    watched = random.uniform(1, np.where(is_new, 30, 60))
    return frame.assign(months=np.minimum(times, watched), churned=(times <= watched).astype(int))


def survey_table(seed=0, rows=500):
    """Those who gain little from plan b are asked more often, and weigh less."""
    random, frame, score = predictors(seed, rows)
    is_keen = random.random(rows) < 0.2
    spend = 10 + score + 3 * is_keen * (frame.plan == "b") + random.normal(size=rows)
    return frame.assign(spend=spend, sample_weight=np.where(is_keen, 400, 100) * random.uniform(0.8, 1.2, rows))
