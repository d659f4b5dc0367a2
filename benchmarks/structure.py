"""How often a report with no target finds components or clusters: uv run benchmarks/structure.py

Noise may have either on at most 5% of its pages. A single cloud has components, and may not have clusters.
"""

from collections.abc import Callable, Sequence
from itertools import cycle

import numpy as np
import pandas as pd
from simulation import Benchmark, Floats, Random, read

from kaiki.analyses import clusters, components

Draw = Callable[[Random, tuple[int, int]], Floats]
SHAPES = ((40, 3), (50, 12), (300, 4), (2000, 3))
MOST_FALSE, MIN_FOUND = 0.05, 0.8


def correlated(random: Random, shape: tuple[int, int]) -> Floats:
    return random.normal(size=shape) + 1.5 * random.normal(size=(shape[0], 1))


def with_gaps(random: Random, shape: tuple[int, int]) -> Floats:
    """The first two columns lack the same rows, and any cell may be missing besides."""
    values = random.exponential(size=shape)
    values[random.random(shape[0]) < 0.25, :2] = np.nan
    return np.where(random.random(shape) < 0.1, np.nan, values)


def planted(count: int, distance: float) -> Draw:
    """Kinds of unit variance, whose centres are all so far apart."""

    def draw(random: Random, shape: tuple[int, int]) -> Floats:
        centres = np.linalg.qr(random.normal(size=(shape[1], count)))[0].T * distance / np.sqrt(2)
        return np.asarray(random.normal(size=shape) + centres[random.integers(count, size=shape[0])])

    return draw


NOISE: dict[str, Draw] = {
    "normal": lambda random, shape: random.normal(size=shape),
    "uniform": lambda random, shape: random.random(shape),
    "skewed": lambda random, shape: random.lognormal(size=shape) - 1,
    "ratings": lambda random, shape: random.integers(1, 6, shape).astype(float),
    "ticks and counts": lambda random, shape: random.poisson(np.resize([0.3, 2, 20], shape[1]), shape).astype(float),
    "skewed counts": lambda random, shape: np.ceil(random.lognormal(0, 1.2, shape)),
    "skewed with gaps": with_gaps,
}
CLOUDS: dict[str, Draw] = {
    "correlated": correlated,
    "correlated and skewed": lambda random, shape: np.exp(correlated(random, shape) / 2),
    "mixed exponentials": lambda random, shape: random.exponential(size=shape) @ random.normal(size=(shape[1],) * 2),
    "correlated ratings": lambda random, shape: np.round(3 + correlated(random, shape) / 1.5).clip(1, 5),
}
PLANTED = ((2, 6, (80, 4)), (3, 6, (150, 5)), (3, 4.5, (600, 5)), (5, 7, (500, 8)))


def counts(benchmark: Benchmark, name: str, draw: Draw, shapes: Sequence[tuple[int, int]]) -> Floats:
    """For each run, the number of components and of clusters. The runs take the shapes in turn."""
    found = []
    for random, shape in zip(benchmark.generators(name), cycle(shapes)):
        data = read(pd.DataFrame(draw(random, shape)).add_prefix("x"))
        found.append([each.compute(data, each.Options()).count for each in (components, clusters)])
    return np.array(found, dtype=float)


def main() -> None:
    benchmark = Benchmark(__doc__)
    for name, draw in (NOISE | CLOUDS).items():
        if benchmark.wants(name):
            claimed = counts(benchmark, name, draw, SHAPES) > (0, 1)
            false = (claimed.any(axis=1) if name in NOISE else claimed[:, 1]).mean()
            rates = "components in {:.1%}, clusters in {:.1%}".format(*claimed.mean(axis=0))
            benchmark.show(f"{name}: {rates}, anything false in {false:.1%}", met=false <= MOST_FALSE)
    for count, distance, shape in PLANTED:
        if benchmark.wants(name := f"planted {count} kinds, {distance} deviations apart, {shape[0]} rows"):
            right = (counts(benchmark, name, planted(count, distance), [shape])[:, 1] == count).mean()
            benchmark.show(f"{name}: counted in {right:.1%}", met=right >= MIN_FOUND)
    benchmark.finish()


if __name__ == "__main__":
    main()
