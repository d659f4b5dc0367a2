"""What the statistical benchmarks share: seeded tables with a known truth, and a list of rates beside their goals."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.signal import lfilter
from scipy.special import expit

from kaiki import Data
from kaiki.analyses import model
from kaiki.analyses.models.comparisons.comparison import Comparison
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_table

Floats = NDArray[np.float64]
Random = np.random.Generator
Truth = Callable[[pd.DataFrame], Floats]
"""The expected target of any rows."""


class Benchmark:
    """Reads the command line, prints each rate with a "!" if it misses its goal, and sets the exit status."""

    def __init__(self, description: str) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("--runs", type=int, default=1000, help="tables for each line")
        parser.add_argument("only", nargs="*", help="run only the lines whose names contain one of these")
        arguments = parser.parse_args()
        self.runs: int = arguments.runs
        self.only: list[str] = arguments.only
        self.missed = False

    def wants(self, name: str) -> bool:
        return not self.only or any(word in name for word in self.only)

    def generators(self, name: str) -> Iterator[Random]:
        """One for each run. A line's tables do not depend on which other lines are run."""
        return (np.random.default_rng([run, *name.encode()]) for run in range(self.runs))

    def show(self, line: str, *, met: bool = True) -> None:
        self.missed |= not met
        print(f"{'  ' if met else '! '}{line}", flush=True)

    def finish(self) -> None:
        sys.exit(int(self.missed))


class Tally:
    """The mean of each named quantity over the runs."""

    def __init__(self) -> None:
        self.values: dict[str, list[float]] = defaultdict(list)

    def add(self, name: str, value: float) -> None:
        self.values[name].append(value)

    @property
    def rates(self) -> dict[str, float]:
        return {name: float(np.mean(values)) for name, values in self.values.items()}


def listed(rates: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {rate:.1%}" for name, rate in rates.items())


def all_within(rates: Mapping[str, float], goal: tuple[float, float]) -> bool:
    return all(goal[0] <= rate <= goal[1] for rate in rates.values())


def read(frame: pd.DataFrame) -> Data:
    return read_table(frame, ReadOptions(), {})


def fit_model(data: Data) -> model.Result:
    return model.compute(data, model.Options(target="y"))


def correlated(random: Random, rows: int, columns: int) -> Floats:
    """Standard normal columns, any two of which have a correlation of 0.36."""
    return 0.8 * random.normal(size=(rows, columns)) + 0.6 * random.normal(size=(rows, 1))


def autoregressive(random: Random, rows: int, carry_over: float) -> Floats:
    """A stationary AR(1) series with unit variance."""
    shocks = random.normal(size=rows)
    shocks[1:] *= np.sqrt(1 - carry_over**2)
    return np.asarray(lfilter([1.0], [1.0, -carry_over], shocks), dtype=float)


def events(random: Random, logits: Floats) -> Floats:
    return (random.random(len(logits)) < expit(logits)).astype(float)


@dataclass(frozen=True)
class Simulated:
    table: pd.DataFrame
    truth: Truth
    complete: pd.DataFrame | None = None
    """The table before it got its gaps."""

    def true_value(self, comparison: Comparison) -> float:
        """The same comparison of the same rows, under the truth."""
        rows, column = self.table if self.complete is None else self.complete, comparison.column
        ends: tuple[object, object] = comparison.reference, comparison.level
        if comparison.kind == "switch":
            ends = 0.0, 1.0
        elif comparison.step is not None:
            half = pd.Timedelta(days=comparison.step / 2) if comparison.kind == "days" else comparison.step / 2
            ends = rows[column] - half, rows[column] + half
        before, after = (self.truth(rows.assign(**{column: end})) for end in ends)  # type: ignore[arg-type]
        return float(np.mean(after - before))

    def tally_coverage(self, fitted: model.Result, tally: Tally) -> None:
        """Counts under each column's name whether its intervals hold the truth."""
        for comparison in fitted.comparisons:
            if comparison.part is None and comparison.has_interval:
                tally.add(comparison.column, comparison.ci_low <= self.true_value(comparison) <= comparison.ci_high)
