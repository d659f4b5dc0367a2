"""A seeded simulation of the search: how often it invents a term, and whether intervals hold after it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit
from simulation import (
    Benchmark,
    Floats,
    Random,
    Simulated,
    Tally,
    Truth,
    all_within,
    correlated,
    fit_model,
    listed,
    read,
)

from kaiki.analyses import model

MAX_FALSE_TERMS, COVERAGE, PREDICTION_COVERAGE = 0.05, (0.92, 0.97), (0.93, 0.97)
NEW_ROWS = 200
Outcome = Callable[[Random, Floats, pd.DataFrame], Floats]
"""Draws the target, given its expected value and the rows."""


def straight(rows: pd.DataFrame) -> Floats:
    return np.asarray(rows["a"] - 0.5 * rows["b"] + 0.5 * (rows["g"] == "q"), dtype=float)


def curved(rows: pd.DataFrame) -> Floats:
    return straight(rows) + 1.5 * np.sin(1.5 * rows["a"].to_numpy())


def crossed(rows: pd.DataFrame) -> Floats:
    return np.asarray(straight(rows) + rows["a"] * (rows["g"] == "q"), dtype=float)


def faintly_curved(rows: pd.DataFrame) -> Floats:
    return np.asarray(straight(rows) + 0.15 * rows["a"] ** 2, dtype=float)


def multiplied(rows: pd.DataFrame) -> Floats:
    return np.exp(1.5 + straight(rows) / 2)


def chances(rows: pd.DataFrame) -> Floats:
    return np.asarray(expit(straight(rows)))


def normal(random: Random, means: Floats, rows: pd.DataFrame) -> Floats:
    return random.normal(means)


def unequal(random: Random, means: Floats, rows: pd.DataFrame) -> Floats:
    return random.normal(means, np.exp(rows["a"].to_numpy() / 2))


def heavy_tailed(random: Random, means: Floats, rows: pd.DataFrame) -> Floats:
    return means + random.standard_t(3, len(means))


def overdispersed(random: Random, means: Floats, rows: pd.DataFrame) -> Floats:
    return random.poisson(means * random.gamma(4, 1 / 4, len(means))).astype(float)


def coin_tosses(random: Random, means: Floats, rows: pd.DataFrame) -> Floats:
    return (random.random(len(means)) < means).astype(float)


@dataclass(frozen=True)
class Scenario:
    name: str
    rows: int
    truth: Truth
    outcome: Outcome = normal
    is_additive: bool = True
    skewed: bool = False
    """Whether the columns b and c are lognormal."""

    def table(self, random: Random, rows: int) -> pd.DataFrame:
        frame = pd.DataFrame(correlated(random, rows, 3), columns=["a", "b", "c"])
        if self.skewed:
            frame[["b", "c"]] = np.exp(frame[["b", "c"]])
        frame["g"] = random.choice(["p", "q", "r"], rows)
        return frame.assign(y=self.outcome(random, self.truth(frame), frame))


SCENARIOS = [
    Scenario("straight, 60 rows", 60, straight),
    Scenario("straight, 300 rows", 300, straight),
    Scenario("straight, unequal variance", 300, straight, unequal),
    Scenario("straight, heavy tails", 300, straight, heavy_tailed),
    Scenario("straight, heavy tails and skewed columns", 300, straight, heavy_tailed, skewed=True),
    Scenario("straight, two classes", 500, chances, coin_tosses),
    Scenario("overdispersed counts", 300, multiplied, overdispersed, is_additive=False),
    Scenario("a curve", 300, curved, is_additive=False),
    Scenario("a faint curve", 300, faintly_curved, is_additive=False),
    Scenario("an interaction", 300, crossed, is_additive=False),
]


def measure(scenario: Scenario, benchmark: Benchmark) -> None:
    covered, predicted, gained = Tally(), Tally(), 0
    for random in benchmark.generators(scenario.name):
        table, new = scenario.table(random, scenario.rows), scenario.table(random, NEW_ROWS)
        fitted = fit_model(read(table))
        gained += bool(fitted.added)
        Simulated(table, scenario.truth).tally_coverage(fitted, covered)
        predictions = model.predict(fitted, read(new))
        # For classes, the interval is that of the probability.
        actual = scenario.truth(new) if fitted.classes else new["y"].to_numpy()
        predicted.add("predictions", ((predictions["low"] <= actual) & (actual <= predictions["high"])).mean())
    share = gained / benchmark.runs
    met = all_within(covered.rates, COVERAGE) and all_within(predicted.rates, PREDICTION_COVERAGE)
    line = f"{scenario.name}: gains a term in {share:.1%}; intervals cover {listed(covered.rates | predicted.rates)}"
    benchmark.show(line, met=met and (share <= MAX_FALSE_TERMS or not scenario.is_additive))


def main() -> None:
    benchmark = Benchmark(__doc__)
    for scenario in SCENARIOS:
        if benchmark.wants(scenario.name):
            measure(scenario, benchmark)
    benchmark.finish()


if __name__ == "__main__":
    main()
