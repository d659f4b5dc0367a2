"""How often a page states something false as clear, and finds what is true: uv run benchmarks/claims.py --runs 200

Each design has a known truth. Any clear claim counts as false unless it gives a real link its right sign.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from simulation import Benchmark, Random, Tally, autoregressive, correlated, events, fit_model, listed, read

MOST_FALSE, LEAST_FOUND = 0.08, 0.8


class Design(NamedTuple):
    table: pd.DataFrame
    signs: Mapping[str, int] = {}
    """The real links."""
    unjudged: str = ""
    """A column whose claims are neither right nor wrong."""


def measures(random: Random, rows: int, count: int) -> pd.DataFrame:
    return pd.DataFrame(correlated(random, rows, count), columns=[f"measure {chr(97 + each)}" for each in range(count)])


def noise(random: Random) -> Design:
    return Design(measures(random, 250, 12).assign(y=random.normal(size=250)))


def noise_in_a_small_table(random: Random) -> Design:
    return Design(measures(random, 40, 15).assign(y=random.normal(size=40)))


def skewed_noise_in_small_levels(random: Random) -> Design:
    shares = 0.7 ** np.arange(10)
    kinds = {f"kind {name}": random.choice(list("abcdefghij"), 200, p=shares / shares.sum()) for name in "pqr"}
    return Design(pd.DataFrame(np.exp(measures(random, 200, 4))).assign(**kinds, y=random.lognormal(0, 1.2, 200)))


def a_rare_event_that_is_noise(random: Random) -> Design:
    table = measures(random, 400, 8).assign(kind=random.choice(list("abcdef"), 400))
    return Design(table.assign(y=events(random, np.full(400, -2.5))))


def three_links_among_fifteen(random: Random) -> Design:
    table = measures(random, 500, 15)
    signs = dict(zip(table.columns, (1, -1, 1), strict=False))
    return Design(table.assign(y=table[list(signs)] @ list(signs.values()) / 4 + random.normal(size=500)), signs)


def wandering_series(random: Random) -> Design:
    walks = {name: random.normal(size=150).cumsum() for name in ("temperature", "rivals", "y")}
    return Design(pd.DataFrame({"date": pd.date_range("2022-01-02", periods=150, freq="7D"), **walks}), unjudged="date")


def a_link_that_reverses_between_shops(random: Random) -> Design:
    shop = np.repeat(np.arange(25), 12)
    usual, offer = random.normal(0, 3, 25)[shop], random.normal(size=300)
    table = pd.DataFrame({"shop": [f"shop {each}" for each in shop], "price": 30 + usual + offer})
    return Design(table.assign(y=2 * usual - offer + random.normal(size=300)), {"price": -1}, "shop")


def a_level_in_two_shops(random: Random) -> Design:
    shop, staff = np.repeat(np.arange(24), 10), random.normal(size=240)
    table = {"shop": [f"shop {each}" for each in shop], "staff": staff, "sign": np.where(shop < 2, "new", "old")}
    y = staff / 2 + random.normal(0, 0.7, 24)[shop] + random.normal(0, 0.7, 240)
    return Design(pd.DataFrame(table | {"y": y}), {"staff": 1}, "shop")


def a_level_in_one_month(random: Random) -> Design:
    dates, rain = pd.date_range("2024-01-01", periods=300), random.normal(size=300)
    table = {"date": dates, "rain": rain, "sale": np.where(dates.month == 6, "on", "off")}
    return Design(pd.DataFrame(table | {"y": autoregressive(random, 300, 0.7) - rain / 2}), {"rain": -1}, "date")


def gaps_that_follow_the_target(random: Random) -> Design:
    """The second column has no link, but gains one from any filling that ignores the target."""
    table = measures(random, 800, 2)
    table["y"] = table["measure a"] + random.normal(size=800)
    table["measure a"] = table["measure a"].mask(events(random, 1.5 * table["y"].to_numpy() - 1) > 0)
    return Design(table, {"measure a": 1})


DESIGNS: tuple[Callable[[Random], Design], ...] = (
    noise,
    noise_in_a_small_table,
    skewed_noise_in_small_levels,
    a_rare_event_that_is_noise,
    three_links_among_fifteen,
    wandering_series,
    a_link_that_reverses_between_shops,
    a_level_in_two_shops,
    a_level_in_one_month,
    gaps_that_follow_the_target,
)


def judge(design: Design, tally: Tally) -> None:
    claims = [claim for claim in fit_model(read(design.table)).clear_claims if design.unjudged not in claim.columns]
    are_right = [len(each.columns) == 1 and each.estimate * design.signs.get(each.columns[0], 0) > 0 for each in claims]
    tally.add("false", not all(are_right))
    if design.signs:
        tally.add("found", sum(are_right) / len(design.signs))


def main() -> None:
    benchmark = Benchmark(__doc__)
    for make in DESIGNS:
        if benchmark.wants(name := make.__name__.replace("_", " ")):
            tally = Tally()
            for random in benchmark.generators(name):
                judge(make(random), tally)
            rates = tally.rates
            benchmark.show(
                f"{name}: {listed(rates)}", met=rates["false"] <= MOST_FALSE and rates.get("found", 1) >= LEAST_FOUND
            )
    benchmark.finish()


if __name__ == "__main__":
    main()
