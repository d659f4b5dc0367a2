"""A seeded simulation: whether intervals hold, with no options, when rows come in groups, follow time or have gaps."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr
from simulation import (
    Benchmark,
    Floats,
    Random,
    Simulated,
    Tally,
    all_within,
    autoregressive,
    correlated,
    events,
    fit_model,
    listed,
    read,
)

COVERAGE = (0.92, 0.98)
# The filling does not use the target. This line measures what that costs.
NO_GOAL = "gaps that depend on the target"
START = pd.Timestamp("2000-01-01")


def straight(rows: pd.DataFrame) -> Floats:
    return np.asarray(0.5 * rows["a"] - 0.5 * rows["b"], dtype=float)


def grouped(random: Random, groups: int, *, balanced: bool = True, two_classes: bool = False) -> Simulated:
    """The groups make 30% of the errors' variance. a varies within them too, and b and `remote` only between them."""
    usual = 20 if two_classes else 8
    sizes = np.full(groups, usual) if balanced else 2 + (usual * random.lognormal(-0.5, 1, groups)).astype(int)
    codes = np.repeat(np.arange(groups), sizes)

    def shared(share: float) -> Floats:
        return np.asarray(
            share**0.5 * random.normal(size=groups)[codes] + random.normal(0, (1 - share) ** 0.5, len(codes))
        )

    def truth(rows: pd.DataFrame) -> Floats:
        score = straight(rows) + 0.5 * rows["remote"].to_numpy()
        return np.asarray(expit(score)) if two_classes else score

    remote = random.permutation(np.arange(groups) % 2)[codes]
    table = pd.DataFrame({"school": [f"S{code}" for code in codes], "a": shared(0.5), "b": shared(1), "remote": remote})
    if two_classes:
        # Logistic errors that are linked within groups leave each row's own probability as it is.
        return Simulated(table.assign(y=(ndtr(shared(0.3)) < truth(table)).astype(int)), truth)
    return Simulated(table.assign(y=truth(table) + shared(0.3)), truth)


def series(random: Random, rows: int, carry_over: float) -> Simulated:
    """Weekly, with a trend. The column a has an autocorrelation of 0.8, and b has none."""

    def truth(table: pd.DataFrame) -> Floats:
        return straight(table) + 2 * ((table["date"] - START) / pd.Timedelta(weeks=rows)).to_numpy()

    dates = pd.date_range(START, periods=rows, freq="7D")
    table = pd.DataFrame({"date": dates, "a": autoregressive(random, rows, 0.8), "b": random.normal(size=rows)})
    return Simulated(table.assign(y=truth(table) + autoregressive(random, rows, carry_over)), truth)


def level_series(random: Random, rows: int, carry_over: float) -> Simulated:
    """With no trend, and no effect of the autocorrelated column, only the errors give the time order away."""
    table = series(random, rows, carry_over).table

    def truth(table: pd.DataFrame) -> Floats:
        return np.asarray(-0.5 * table["b"], dtype=float)

    return Simulated(table.assign(y=truth(table) + autoregressive(random, rows, carry_over)), truth)


def with_gaps(random: Random, rows: int, depends_on: str | None, *, two_classes: bool = False) -> Simulated:
    """30% of a is missing. It has a correlation of 0.7 with b."""

    def truth(table: pd.DataFrame) -> Floats:
        score = np.asarray(table["a"] - 0.5 * table["b"], dtype=float)
        return np.asarray(expit(score)) if two_classes else score

    table = pd.DataFrame(correlated(random, rows, 2), columns=["b", "c"])
    table["a"] = 0.7 * table["b"] + random.normal(0, 0.51**0.5, rows)
    table["y"] = random.random(rows) < truth(table) if two_classes else random.normal(truth(table))
    cause = (table[depends_on] / table[depends_on].std()).to_numpy() if depends_on else 0.0
    missing = events(random, np.zeros(rows) + cause - (1.02 if depends_on else 0.85)) > 0
    return Simulated(table.assign(a=table["a"].mask(missing)), truth, table)


SCENARIOS: dict[str, Callable[[Random], Simulated]] = {
    "15 groups": partial(grouped, groups=15),
    "15 groups, unbalanced": partial(grouped, groups=15, balanced=False),
    "50 groups, unbalanced": partial(grouped, groups=50, balanced=False),
    "200 groups, unbalanced": partial(grouped, groups=200, balanced=False),
    "30 groups, two classes": partial(grouped, groups=30, two_classes=True),
    "AR(1) at 0.3, 200 rows": partial(series, rows=200, carry_over=0.3),
    "AR(1) at 0.7, 200 rows": partial(series, rows=200, carry_over=0.7),
    "AR(1) at 0.7, 1,000 rows": partial(series, rows=1000, carry_over=0.7),
    "AR(1) at 0.2, 200 rows, no trend": partial(level_series, rows=200, carry_over=0.2),
    "gaps by chance": partial(with_gaps, rows=300, depends_on=None),
    "gaps that depend on b": partial(with_gaps, rows=300, depends_on="b"),
    "gaps that depend on b, two classes": partial(with_gaps, rows=600, depends_on="b", two_classes=True),
    NO_GOAL: partial(with_gaps, rows=300, depends_on="y"),
}


def main() -> None:
    benchmark = Benchmark(__doc__)
    for name in filter(benchmark.wants, SCENARIOS):
        covered, other = Tally(), Tally()
        for random in benchmark.generators(name):
            simulated = SCENARIOS[name](random)
            fitted = fit_model(read(simulated.table))
            simulated.tally_coverage(fitted, covered)
            other.add("recognized in", bool(fitted.group or fitted.time or fitted.finding("filled")))
            other.add("gains a term in", bool(fitted.added))
        line = f"{name}: intervals cover {listed(covered.rates)}; {listed(other.rates)}"
        benchmark.show(line, met=name == NO_GOAL or all_within(covered.rates, COVERAGE))
    benchmark.finish()


if __name__ == "__main__":
    main()
