"""A seeded simulation: how often intervals cover the truth, checks raise a false alarm, and planted faults are found.

    python benchmarks/checks.py [--runs 1000]

The exit status is 1 if a rate misses its goal.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.signal import lfilter
from scipy.special import expit

from kaiki.analyses import logistic, ols
from kaiki.analyses.models.straight import LinearModel, LogisticModel
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_table

Floats = NDArray[np.float64]
TRUTH = {"a": 1.0, "b": -0.5, "c": 0.0, "g=q": 0.5, "g=r": 0.0}
COVERAGE, MAX_FALSE_ALARMS, MIN_FOUND = (0.93, 0.97), 0.02, 0.90


@dataclass
class Draw:
    """Three correlated numbers, a category and a date; the true linear predictor; and standard normal noise."""

    random: np.random.Generator
    frame: pd.DataFrame
    score: Floats
    noise: Floats

    @property
    def a(self) -> Floats:
        return self.frame["a"].to_numpy()

    def numbers(self, y: Floats | None = None) -> pd.DataFrame:
        return self.frame.assign(y=self.score + self.noise if y is None else y)

    def classes(self, score: Floats | None = None) -> pd.DataFrame:
        chances = expit(self.score if score is None else score)
        return self.frame.assign(y=np.where(self.random.random(len(chances)) < chances, "yes", "no"))


def draw(rows: int, run: int) -> Draw:
    random = np.random.default_rng([rows, run])
    numbers = 0.8 * random.normal(size=(rows, 3)) + 0.6 * random.normal(size=(rows, 1))
    group = random.permutation(np.resize(["p", "q", "r"], rows))
    frame = pd.DataFrame(numbers, columns=["a", "b", "c"]).assign(g=group, day=pd.date_range("2000", periods=rows))
    score = np.column_stack([numbers, group == "q", group == "r"]) @ np.array(list(TRUTH.values()))
    return Draw(random, frame, score, random.normal(size=rows))


def with_wild_row(frame: pd.DataFrame, a: float, y: float | str) -> pd.DataFrame:
    frame.loc[0, "a"], frame.loc[0, "y"] = a, y
    return frame


def carried_over(noise: Floats, share: float) -> Floats:
    return np.asarray(lfilter([1.0], [1.0, -share], noise), dtype=float)


def unequal(d: Draw) -> pd.DataFrame:
    return d.numbers(d.score + d.noise * np.exp(d.a / 3))


def with_copy_of_target(d: Draw) -> pd.DataFrame:
    frame = d.numbers()
    return frame.assign(copy=1.1 * frame["y"] + d.random.normal(0, 0.1, len(frame)))


def with_pure_level(d: Draw) -> pd.DataFrame:
    frame = d.classes()
    return frame.assign(y=frame["y"].mask(frame["g"] == "r", "yes"))


Maker = Callable[[Draw], pd.DataFrame]
CORRECT: list[tuple[str, int, Maker]] = [
    *(("linear", rows, Draw.numbers) for rows in (60, 300, 3000)),
    *(("logistic", rows, Draw.classes) for rows in (200, 3000)),
]
PLANTED: list[tuple[str, str, int, Maker]] = [
    ("heteroscedasticity", "error SD is exp(a / 3)", 300, unequal),
    ("nonlinearity", "0.3 a² is added", 300, lambda d: d.numbers(d.score + 0.3 * d.a**2 + d.noise)),
    ("nonlinearity", "0.5 a² is added to the logit", 1000, lambda d: d.classes(d.score + 0.5 * d.a**2)),
    ("non_normal", "errors are exponential", 300, lambda d: d.numbers(d.score + d.random.exponential(1, 300))),
    ("influential", "one row has a = 5 and y = -3", 300, lambda d: with_wild_row(d.numbers(), 5, -3)),
    ("influential", "one row has a = 20 and no event", 300, lambda d: with_wild_row(d.classes(), 20, "no")),
    ("collinearity", "c is a plus noise of SD 0.25", 300, lambda d: d.numbers().assign(c=d.a + d.noise[::-1] / 4)),
    ("autocorrelation", "AR(1) errors at 0.35", 300, lambda d: d.numbers(d.score + carried_over(d.noise, 0.35))),
    ("leakage", "a column is 1.1 y plus noise of SD 0.1", 300, with_copy_of_target),
    ("separation", "one level always has the event", 300, with_pure_level),
    ("imbalance", "the logit is lowered by 3.5", 300, lambda d: d.classes(d.score - 3.5)),
    ("few_rows", "six rows for each term", 30, Draw.numbers),
]


def fit(frame: pd.DataFrame) -> LinearModel | LogisticModel:
    data = read_table(frame, ReadOptions(), {})
    if data.columns["y"].type == "number":
        return ols.compute(data, ols.Options(target="y"))
    return logistic.compute(data, logistic.Options(target="y"))


def simulate(make: Maker, rows: int, runs: int) -> tuple[dict[str, float], dict[str, float]]:
    """For each term, the share of runs that cover its true value; and for each check, the share with an alarm."""
    covered, alarms = Counter[str](), Counter[str]()
    for run in range(runs):
        model = fit(make(draw(rows, run)))
        alarms.update({check.code: int(check.found) for check in model.checks})
        for term in model.terms:
            if term.term in TRUTH and term.ci_low is not None and term.ci_high is not None:
                covered[term.term] += term.ci_low <= TRUTH[term.term] <= term.ci_high
    return {name: covered[name] / runs for name in TRUTH}, {code: count / runs for code, count in alarms.items()}


def calls_idle_category_clear(d: Draw, levels: int) -> bool:
    group = d.random.choice([f"第{number}区" for number in range(levels)], len(d.frame))
    return next(effect.is_clear for effect in fit(d.numbers().assign(group=group)).effects if effect.column == "group")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=1000)
    runs, goals_met = parser.parse_args().runs, []

    def show(met: bool, line: str) -> None:
        goals_met.append(met)
        print(f"{'  ' if met else '! '}{line}", flush=True)

    def show_coverage(name: str, covered: dict[str, float]) -> None:
        low, high = min(covered.values()), max(covered.values())
        show(COVERAGE[0] <= low and high <= COVERAGE[1], f"{name}: intervals cover {low:.1%} to {high:.1%}")

    for kind, rows, make in CORRECT:
        covered, alarms = simulate(make, rows, runs)
        show_coverage(f"{kind}, {rows} rows", covered)
        raised = ", ".join(f"{code} {share:.1%}" for code, share in alarms.items() if share)
        show(max(alarms.values()) <= MAX_FALSE_ALARMS, f"  false alarms: {raised or 'none'}")
    show_coverage("linear, 300 rows, unequal variance", simulate(unequal, 300, runs)[0])
    for count in (3, 8, 47):
        clear = sum(calls_idle_category_clear(draw(1000, run), count) for run in range(runs)) / runs
        show(clear <= 1 - COVERAGE[0], f"linear, 1000 rows: {count} levels with no effect are clear in {clear:.1%}")
    for code, fault, rows, make in PLANTED:
        found = simulate(make, rows, runs)[1][code]
        show(found >= MIN_FOUND, f"{code}, {rows} rows, {fault}: found in {found:.1%}")
    sys.exit(0 if all(goals_met) else 1)


if __name__ == "__main__":
    main()
