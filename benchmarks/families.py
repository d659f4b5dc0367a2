"""Coverage for rates, shares, surveys, scales and durations: uv run benchmarks/families.py [--runs N] [WORD...]

Each table has a number x and a two-level column that is linked to it. Kaiki gets the table and its target, and
recognizes the rest. The truth is the model's own comparison, averaged over the same rows as the estimate.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr
from simulation import Benchmark, Floats, Random, Tally, listed, read

from kaiki.analyses import model

ANSWERS = np.array(["very dissatisfied", "dissatisfied", "neutral", "satisfied", "very satisfied"])
SLOPE, EFFECT, HORIZON, SITES = 0.4, -0.6, 12, 30
GOAL = (0.93, 0.97)


@dataclass(frozen=True)
class Kind:
    """A way to make the target's columns from a linear predictor, and the outcome that this predicts."""

    target: str
    rows: int
    columns: Callable[[Random, Floats, Floats], dict[str, Floats]]
    """Also takes a uniform number for each row, which rows of one site partly share."""
    outcome: Callable[[Floats], Floats]
    weights: str | None = None


def rates(random: Random, score: Floats, luck: Floats) -> dict[str, Any]:
    population = np.round(np.exp(random.normal(9, 1, len(score))))
    return {"population": population, "deaths": random.poisson(population * 0.003 * np.exp(score) * (0.5 + luck))}


def shares(random: Random, score: Floats, luck: Floats) -> dict[str, Any]:
    trials, mean = random.integers(5, 300, len(score)), expit(score - 1)
    return {"trials": 1.0 * trials, "hits": 1.0 * random.binomial(trials, mean + mean * (1 - mean) * (luck - 0.5))}


def answers(random: Random, score: Floats, luck: Floats) -> dict[str, Floats]:
    return {"opinion": ANSWERS[np.searchsorted([-2, -0.8, 0.3, 1.6], score + np.log(luck / (1 - luck)))]}


def durations(random: Random, score: Floats, luck: Floats) -> dict[str, Floats]:
    times, watched = 20 * (-np.log(luck) / np.exp(score)) ** 0.8, random.integers(3, 48, len(score))
    return {"months": np.minimum(np.ceil(times), watched), "churned": 1.0 * (times <= watched)}


def survey(random: Random, score: Floats, luck: Floats) -> dict[str, Floats]:
    """Those with a large error are asked half as often, and the weights vary for other reasons too."""
    weights = np.where(luck > 2 / 3, 2, 1) * np.exp(random.normal(0, 0.5, len(score)))
    return {"spend": 10 + score + 4 * luck, "sample weight": 100 * weights}


KINDS = {
    "rate": Kind("deaths", 150, rates, lambda score: 0.003 * np.exp(score), "population"),
    "share": Kind("hits", 150, shares, lambda score: expit(score - 1), "trials"),
    "survey": Kind("spend", 300, survey, lambda score: score),
    "scale": Kind("opinion", 300, answers, lambda score: expit(score - 0.3)),
    "duration": Kind("months", 300, durations, lambda score: -np.expm1(-((HORIZON / 20) ** 1.25) * np.exp(score))),
}


def measure(kind: Kind, setting: str, random: Random, tally: Tally) -> None:
    x, noise, sites = random.normal(size=kind.rows), random.normal(size=kind.rows), np.arange(kind.rows) % SITES
    chance = random.random(kind.rows)
    if setting == "groups":
        noise, chance = 0.8 * noise + 0.6 * random.normal(size=SITES)[sites], random.random(SITES)[sites]
    is_new = chance < expit(x / 2)
    columns = kind.columns(random, SLOPE * x + EFFECT * is_new, ndtr(noise))
    frame = pd.DataFrame({"x": x, "plan": np.where(is_new, "b", "a"), **columns})
    options: dict[str, Any] = {"horizon": HORIZON} if kind.target == "months" else {}
    if setting == "groups":
        frame["site"], options["group"] = [f"site {site}" for site in sites], "site"
    if setting == "gaps":
        frame["x"] = frame.x.mask(random.random(kind.rows) < np.where(is_new, 0.3, 0.1))
    fitted = model.compute(read(frame), model.Options(target=kind.target, reference={"plan": "a"}, **options))
    tally.add("recognized", bool(fitted.measured_as or fitted.sampling_weights))
    for found in fitted.comparisons:
        step, scores = (found.step or 0) * SLOPE / 2, SLOPE * x + EFFECT * is_new
        ends = (SLOPE * x, SLOPE * x + EFFECT) if found.level else (scores - step, scores + step)
        before, after = (np.average(kind.outcome(end), weights=columns.get(kind.weights or "")) for end in ends)
        tally.add(found.column, bool(found.ci_low <= after - before <= found.ci_high))
        if found.level and found.ratio_low and found.ratio_high:
            ratio = np.exp(EFFECT) if fitted.event else after / before
            tally.add("ratio", bool(found.ratio_low <= ratio <= found.ratio_high))
    if fitted.measured_as in ("scale", "duration"):
        tally.add("false alarm", fitted.finding("not_proportional") is not None)


def main() -> None:
    benchmark = Benchmark(__doc__)
    for name, kind in KINDS.items():
        for setting in ("plain", "groups", "gaps"):
            if benchmark.wants(line := f"{name}, {setting}"):
                tally = Tally()
                for random in benchmark.generators(line):
                    measure(kind, setting, random, tally)
                found, slack = tally.rates, 2 * np.sqrt(0.95 * 0.05 / benchmark.runs)
                covered = [found[key] for key in ("x", "plan", "ratio") if key in found]
                met = GOAL[0] - slack <= min(covered) and max(covered) <= GOAL[1] + slack
                benchmark.show(f"{line}: {listed(found)}", met=met)
    benchmark.finish()


if __name__ == "__main__":
    main()
