"""Times each feature through the command, the Python call and the preview, on random tables of four sizes.

python benchmarks/features.py [--only FEATURE...] [--command-only]
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit
from timing import KAIKI, Case, working_in

Floats = NDArray[np.float64]
Random = np.random.Generator
SIZES = {"small": (600, 8), "medium": (20_000, 8), "long": (200_000, 8), "wide": (20_000, 80)}
SHOPS = 500
PYTHON_CALL = """
import ast, sys, time, kaiki
kaiki.report(sys.argv[1], out="out", **ast.literal_eval(sys.argv[3]))
started = time.perf_counter()
kaiki.report(sys.argv[2], out="out", **ast.literal_eval(sys.argv[3]))
print(time.perf_counter() - started)
"""


class Feature(NamedTuple):
    """`complete` gives a table its target, from its predictors and their effect."""

    complete: Callable[[Random, pd.DataFrame, Floats], pd.DataFrame]
    options: dict[str, str] = {"target": "y"}  # noqa: RUF012


def number(random: Random, frame: pd.DataFrame, effect: Floats) -> pd.DataFrame:
    return frame.assign(y=random.normal(effect).round(2))


def classes(random: Random, frame: pd.DataFrame, effect: Floats) -> pd.DataFrame:
    return frame.assign(y=pd.qcut(random.normal(effect), 5, labels=["ash", "elm", "fir", "oak", "yew"]))


def rate(random: Random, frame: pd.DataFrame, effect: Floats) -> pd.DataFrame:
    base = random.integers(20, 2000, len(frame))
    return frame.assign(base=base, y=random.poisson(base * np.exp(effect / 2 - 5)))


def share(random: Random, frame: pd.DataFrame, effect: Floats) -> pd.DataFrame:
    base = random.integers(5, 50, len(frame))
    return frame.assign(base=base, y=random.binomial(base, expit(effect)))


def duration(random: Random, frame: pd.DataFrame, effect: Floats) -> pd.DataFrame:
    days, watched = np.ceil(random.exponential(300 * np.exp(-effect))), random.integers(30, 1000, len(frame))
    return frame.assign(y=np.minimum(days, watched), ended=1 * (days <= watched))


def scale(random: Random, frame: pd.DataFrame, effect: Floats) -> pd.DataFrame:
    return frame.assign(y=1 + np.searchsorted([-2, -0.5, 0.5, 2], random.logistic(effect)))


def survey(random: Random, frame: pd.DataFrame, effect: Floats) -> pd.DataFrame:
    return number(random, frame, effect).assign(w=random.lognormal(0, 0.4, len(frame)).round(3))


def gaps(random: Random, frame: pd.DataFrame, effect: Floats) -> pd.DataFrame:
    return number(random, frame.mask(random.random(frame.shape) < 0.1), effect)


def groups(random: Random, frame: pd.DataFrame, effect: Floats) -> pd.DataFrame:
    shops = random.integers(0, len(frame) // 20, len(frame))
    return number(random, frame.assign(shop=shops), effect + random.normal(size=len(frame))[shops])


def shop_days(random: Random, frame: pd.DataFrame, effect: Floats) -> pd.DataFrame:
    """A small table has fewer shops, so that each has forty days."""
    days, shops = np.divmod(np.arange(len(frame)), min(SHOPS, len(frame) // 40))
    sales = 50 + 3 * effect + 8 * (days % 7 > 4) + random.normal(0, 10, SHOPS)[shops]
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")
    return number(random, frame.assign(date=dates, shop=[f"shop {code}" for code in shops]), sales)


def kinds(random: Random, frame: pd.DataFrame, effect: Floats) -> pd.DataFrame:
    numbers = frame.select_dtypes("number")
    return numbers.add(random.normal(0, 4, (3, numbers.shape[1]))[random.integers(0, 3, len(frame))]).round(3)


FEATURES = {
    "number": Feature(number),
    "classes": Feature(classes),
    "rate": Feature(rate, {"target": "y", "exposure": "base", "model": "poisson"}),
    "share": Feature(share, {"target": "y", "exposure": "base", "model": "binomial"}),
    "duration": Feature(duration, {"target": "y", "event": "ended"}),
    "scale": Feature(scale, {"target": "y", "model": "ordinal"}),
    "survey": Feature(survey, {"target": "y", "sampling_weights": "w"}),
    "gaps": Feature(gaps),
    "groups": Feature(groups, {"target": "y", "group": "shop"}),
    "compare": Feature(number, {"target": "y", "compare": "plan"}),
    "forecast": Feature(shop_days),
    "structure": Feature(kinds, {}),
}


def write_table(name: str, size: str) -> str:
    (rows, columns), random = SIZES[size], np.random.default_rng(1)
    numbers = random.gamma(4, size=(rows, columns - 1)).round(3)
    frame = pd.DataFrame(numbers).add_prefix("measure").assign(plan=random.choice(["basic", "plus", "premium"], rows))
    effect = np.sqrt(numbers[:, 0]) + numbers[:, 1] * (frame["plan"] == "plus").to_numpy() / 4 + numbers[:, 2] / 5
    FEATURES[name].complete(random, frame, effect - effect.mean()).to_csv(file := f"{name}-{size}.csv", index=False)
    return file


def seconds(command: list[str], *, times_itself: bool = False) -> float:
    case = Case(" ".join(command[-8:]), command, times_itself=times_itself)
    case.run()
    return case.seconds[0]


@contextmanager
def preview() -> Iterator[Callable[[Path], float]]:
    """Serve a new blog. The function moves a post into it, and gives the time until the rebuild ends."""
    command = [*KAIKI, "serve", "served", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | {"KAIKI_LANG": "en"}) as server:

        def wait_for(word: str) -> None:
            assert server.stderr
            if (line := next(line for line in server.stderr if line.startswith((word, "Error")))).startswith("Error"):
                sys.exit(line)

        def show(post: Path) -> float:
            started = time.perf_counter()
            post = post.rename(Path("served", "posts", post.name))
            wait_for("Rebuilt")
            elapsed = time.perf_counter() - started
            post.rename(post.name)
            wait_for("Rebuilt")
            return elapsed

        try:
            wait_for("Serving")
            yield show
        finally:
            server.terminate()


def added_post(table: str, flags: list[str]) -> Path:
    shutil.rmtree("drafts/posts", ignore_errors=True)
    subprocess.run([*KAIKI, "add", f"../{table}", *flags], cwd="drafts", check=True, capture_output=True)
    return next(Path("drafts", "posts").iterdir())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=FEATURES, default=FEATURES)
    parser.add_argument("--command-only", action="store_true")
    arguments = parser.parse_args()
    with working_in(None):
        for blog in ("drafts", "served"):
            subprocess.run([*KAIKI, "new", blog], check=True, capture_output=True)
        print("Seconds for: the command on", *SIZES, "| Python on small, long | the preview on small, long")
        with preview() as show:
            for name in arguments.only:
                options, tables = FEATURES[name].options, {size: write_table(name, size) for size in SIZES}
                flags = [f"--{option.replace('_', '-')}={value}" for option, value in options.items()]
                times = [seconds([*KAIKI, "report", table, "--out", "out", *flags]) for table in tables.values()]
                if not arguments.command_only:
                    small, long = tables["small"], tables["long"]
                    calls = ([sys.executable, "-c", PYTHON_CALL, small, each, repr(options)] for each in (small, long))
                    times += [seconds(call, times_itself=True) for call in calls]
                    times += [show(added_post(table, flags)) for table in (small, long)]
                print(f"{name:10}", *(f"{each:6.1f}" for each in times), flush=True)


if __name__ == "__main__":
    main()
