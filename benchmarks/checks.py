"""A seeded simulation of `ols` and `logistic`: how often intervals cover, alarms are false, and faults are found."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit
from simulation import Benchmark, Floats, all_within, correlated, listed, read

from kaiki.analyses import logistic, ols
from kaiki.analyses.models.straight import LinearModel, LogisticModel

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
    numbers = correlated(random, rows, 3)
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
    data = read(frame)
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
    associations = fit(d.numbers().assign(group=group)).associations
    return next(each.stands_out for each in associations if each.column == "group")


def measure_correct(benchmark: Benchmark, name: str, rows: int, make: Maker, *, has_fault: bool = False) -> None:
    if benchmark.wants(name):
        covered, alarms = simulate(make, rows, benchmark.runs)
        low, high = min(covered.values()), max(covered.values())
        benchmark.show(f"{name}: intervals cover {low:.1%} to {high:.1%}", met=all_within(covered, COVERAGE))
        if not has_fault:
            raised = listed({code: share for code, share in alarms.items() if share})
            benchmark.show(f"  false alarms: {raised or 'none'}", met=max(alarms.values()) <= MAX_FALSE_ALARMS)


def main() -> None:
    benchmark = Benchmark(__doc__)
    runs = benchmark.runs
    for kind, rows, make in CORRECT:
        measure_correct(benchmark, f"correct {kind}, {rows} rows", rows, make)
    measure_correct(benchmark, "linear, 300 rows, unequal variance", 300, unequal, has_fault=True)
    for count in (3, 8, 47):
        if benchmark.wants(name := f"linear, 1000 rows, {count} levels with no effect"):
            clear = sum(calls_idle_category_clear(draw(1000, run), count) for run in range(runs)) / runs
            benchmark.show(f"{name}: clear in {clear:.1%}", met=clear <= 1 - COVERAGE[0])
    for code, fault, rows, make in PLANTED:
        if benchmark.wants(name := f"planted {code}, {rows} rows, {fault}"):
            found = simulate(make, rows, runs)[1][code]
            benchmark.show(f"{name}: found in {found:.1%}", met=found >= MIN_FOUND)
    benchmark.finish()


if __name__ == "__main__":
    main()
