"""Times whole commands, Kaiki's beside its peers', and prints each target as a ratio within this run.

    python benchmarks/speed.py [--repeats 5] [--only GROUP...] [--folder DIR] [--ames FILE]

Needs uv, which installs the peers in an environment of their own, and Linux, which reports peak memory in kilobytes.
The group large-blog also needs Chromium.
"""

import argparse
import resource
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from timing import KAIKI, ROOT, Case, working_in

STARTER = ROOT / "templates" / "starter"
BOSTON = STARTER / "posts" / "boston" / "boston.csv"
RELEASED_BLOG = ROOT / "tests" / "released" / "blog"
PEERS = ["skrub", "lifelines", "statsmodels", "statsforecast"]
SKRUB = "import sys, pandas, skrub; skrub.TableReport(pandas.read_csv(sys.argv[1])).write_html('skrub.html')"
COX = "import sys, pandas, lifelines; lifelines.CoxPHFitter().fit(pandas.read_csv(sys.argv[1]), 'days', 'event')"
ORDERED = """
import sys, pandas
from statsmodels.miscmodels.ordinal_model import OrderedModel
frame = pandas.read_csv(sys.argv[1])
OrderedModel(frame.pop("answer"), frame, distr="logit").fit(method="bfgs")
"""
ETS = """
import sys, pandas
from statsforecast.models import AutoETS
AutoETS(season_length=12).forecast(pandas.read_csv(sys.argv[1])["sales"].to_numpy(float), 12, level=[95])
"""
SEARCH = """
import pathlib, shutil, sys, time
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    page.goto(pathlib.Path(sys.argv[1]).absolute().as_uri())
    started = time.perf_counter()
    page.fill(".search input", "家賃")
    page.wait_for_function("window.kaikiWords && document.querySelector('.entry[hidden]')")
    print(time.perf_counter() - started)
"""
GROUPS = ["boston", "million", "ten-million", "levels", "wide", "targets", "blog", "large-blog"]
TARGETS = [
    ("Boston", "Boston, skrub", 0.45),
    ("1M", "1M, skrub", 1.0),
    ("1M, no search", "1M, skrub", 0.5),
    ("1M, logistic", "1M", 2),
    ("10M", "1M", 11),
    ("1M, 47 levels", "1M", 3),
    ("200 x 10,000", "Boston", 4),
    ("82 columns", "82 columns, skrub", 1.2),
    ("durations", "durations, lifelines", 1.0),
    ("ordered", "ordered, statsmodels", 0.35),
    ("series", "series, statsforecast", 1.0),
    ("starter, edited", "starter, cold", 0.15),
    ("50 posts, edited", "starter, edited", 2),
]
MEMORY_TARGETS = {"10M": 4 * 10_000_000 * 14 * 8, "1M, 47 levels": 10**9}
CHUNK_ROWS = 250_000


def boston_like(rows: int, *, classes: bool = False) -> str:
    """Boston's rows drawn again with noise, so that the columns keep their shapes and few values repeat."""
    name, boston, random = f"{rows}{'-classes' * classes}.csv", pd.read_csv(BOSTON), np.random.default_rng(0)
    if Path(name).exists():
        return name
    with Path(name).open("wb") as file:
        for start in range(0, rows, CHUNK_ROWS):
            frame = boston.sample(CHUNK_ROWS, replace=True, random_state=random)
            for column in boston.columns.drop(["CHAS", "RAD"]):
                frame[column] = (frame[column] + random.normal(0, boston[column].std() / 10, CHUNK_ROWS)).round(4)
            if classes:
                frame["MEDV"] = (frame["MEDV"] > 25).astype(int)
            options = pyarrow.csv.WriteOptions(include_header=start == 0)
            pyarrow.csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), file, options)
    return name


def wide_table() -> str:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(10_000, 199))).add_prefix("x")
    frame["MEDV"] = frame.to_numpy() @ random.normal(size=199) + random.normal(0, 5, len(frame))
    frame.round(4).to_csv("wide.csv", index=False)
    return "wide.csv"


def many_levels(rows: int) -> str:
    name, random = f"{rows}-levels.csv", np.random.default_rng(0)
    if not Path(name).exists():
        frame = pd.read_csv(boston_like(rows))
        for number in range(5):
            codes = random.integers(0, 47, rows)
            frame[f"area{number}"] = pd.Categorical.from_codes(codes, pd.Index([f"zone {code}" for code in range(47)]))
            frame["MEDV"] = (frame["MEDV"] + random.normal(size=47)[codes]).round(4)
        frame.to_csv(name, index=False)
    return name


def ames_like() -> str:
    """The shape of the Ames housing table: 2,930 rows, with 38 numbers and 43 categories, some with gaps."""
    random, rows = np.random.default_rng(0), 2930
    quality = random.normal(size=(rows, 1))
    numbers = np.exp(0.3 * quality + 0.4 * random.normal(size=(rows, 38)))
    frame = pd.DataFrame(numbers.round(3)).add_prefix("size")
    for number in range(43):
        shares = random.dirichlet(np.full(random.integers(2, 13), 0.7))
        frame[f"kind{number}"] = [f"type {code}" for code in random.choice(len(shares), rows, p=shares)]
    frame.iloc[:, ::9] = frame.iloc[:, ::9].mask(random.random((rows, 9)) < 0.1)
    frame["MEDV"] = np.exp(12 + np.log(numbers[:, :8]).sum(axis=1) / 8 + random.normal(0, 0.12, rows)).round()
    frame.to_csv("ames-like.csv", index=False)
    return "ames-like.csv"


def orders(rows: int) -> str:
    """A shop's export in CP932, with an order number, dates, repeated customers, two categories, gaps and a count."""
    name, random = f"orders-{rows}.csv", np.random.default_rng(2)
    if Path(name).exists():
        return name
    days = pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(0, 1000, rows), "D")
    regions, prices = random.integers(0, 47, rows), np.exp(random.normal(7, 0.6, rows)).round()
    score = 0.6 - prices / 5000 + random.normal(0, 0.2, 47)[regions]
    columns = {
        "注文ID": [f"A{number:08d}" for number in range(rows)],
        "注文日": days.strftime("%Y/%m/%d"),
        "顧客ID": random.integers(0, rows // 12, rows),
        "地域": [f"第{region}地区" for region in regions],
        "商品": random.choice([f"商品{letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"], rows),
        "単価（円）": prices,
        "割引率": random.choice([0, 5, 10, 20, np.nan], rows),
        "数量": random.poisson(np.exp(score)),
    }
    pd.DataFrame(columns).to_csv(name, index=False, encoding="cp932")
    return name


def target_cases() -> Iterator[Case]:
    """Durations, ordered answers and a monthly series, each beside a specialist's bare fit."""
    random, rows = np.random.default_rng(3), 200_000
    frame = pd.DataFrame(random.normal(size=(rows, 10)).round(3)).add_prefix("measure")
    score = frame.to_numpy() @ random.normal(0, 0.3, 10)
    days, watched = np.ceil(random.exponential(300 * np.exp(-score))), random.integers(30, 1000, rows)
    frame.assign(days=np.minimum(days, watched), event=1 * (days <= watched)).to_csv("durations.csv", index=False)
    answers = 1 + np.searchsorted([-2, -0.5, 0.5, 2], score + random.logistic(size=rows))
    frame.assign(answer=answers).to_csv("ordered.csv", index=False)
    months = pd.date_range("2015-01-01", periods=120, freq="MS")
    sales = 500 + random.normal(2, 5, 120).cumsum() + 40 * np.sin(np.arange(120) * np.pi / 6)
    pd.DataFrame({"month": months, "sales": sales.round()}).to_csv("series.csv", index=False)
    python = peer_python()
    yield report("durations", "durations.csv", "--event", "event", target="days")
    yield Case("durations, lifelines", [python, "-c", COX, "durations.csv"])
    yield report("ordered", "ordered.csv", "--model", "ordinal", target="answer")
    yield Case("ordered, statsmodels", [python, "-c", ORDERED, "ordered.csv"])
    yield report("series", "series.csv", target="sales")
    yield Case("series, statsforecast", [python, "-c", ETS, "series.csv"])


def peer_python() -> str:
    python = "peers/bin/python"
    subprocess.run(["uv", "venv", "-q", "--allow-existing", "--python", sys.executable, "peers"], check=True)
    subprocess.run(["uv", "pip", "install", "-q", "--compile-bytecode", "--python", python, *PEERS], check=True)
    return python


def remove_output() -> None:
    shutil.rmtree("out", ignore_errors=True)


def report(name: str, table: str, *options: str, target: str = "MEDV") -> Case:
    return Case(name, [*KAIKI, "report", table, "-y", target, "--out", "out", *options], remove_output)


def large_blog(name: str, posts: int) -> Case:
    """Copies of two posts that version 0.1.0 generated. Each has a table of its own, so that no work is shared."""

    def write() -> None:
        shutil.rmtree("large", ignore_errors=True)
        originals = sorted((RELEASED_BLOG / "posts").iterdir())
        for number in range(posts):
            post = shutil.copytree(originals[number % 2], Path("large", "posts", f"post-{number}"))
            table = next(post.glob("*.csv"))
            pd.read_csv(table).sample(300, replace=True, random_state=number).to_csv(table, index=False)
        shutil.copy(RELEASED_BLOG / "kaiki.toml", "large")

    return Case(name, [*KAIKI, "build", "large"], write)


def copy_starter(folder: str, posts: int = 2) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(STARTER, folder, ignore=shutil.ignore_patterns(".kaiki-cache", "site"))
    for number in range(2, posts):
        shutil.copytree(STARTER / "posts" / ("boston", "iris")[number % 2], Path(folder, "posts", f"post-{number}"))


def edited_blog(name: str, posts: int) -> Case:
    def edit() -> None:
        with Path(folder, "posts/boston/ja.md").open("a", encoding="utf-8") as text:
            text.write("\nもう一段落、書き足します。\n")

    folder = f"blog-{posts}"
    copy_starter(folder, posts)
    Case(name, [*KAIKI, "build", folder]).run()
    return Case(name, [*KAIKI, "build", folder], edit)


def cases(groups: list[str], ames: Path | None) -> Iterator[Case]:
    if {"boston", "wide"} & {*groups}:
        yield report("Boston", str(BOSTON))
    if "boston" in groups:
        yield report("Boston, with scikit-learn", str(BOSTON), "--with", "sklearn_comparison")
        yield report("Boston, no search", str(BOSTON), "--no-search")
        yield Case("Boston, skrub", [peer_python(), "-c", SKRUB, str(BOSTON)])
    if {"million", "ten-million", "levels"} & {*groups}:
        yield report("1M", boston_like(1_000_000))
    if "million" in groups:
        yield report("1M, no search", boston_like(1_000_000), "--no-search")
        yield Case("1M, skrub", [peer_python(), "-c", SKRUB, boston_like(1_000_000)])
        yield report("1M orders", orders(1_000_000), target="数量")
        yield report("1M, logistic", boston_like(1_000_000, classes=True))
    if "ten-million" in groups:
        yield report("10M", boston_like(10_000_000))
    if "levels" in groups:
        yield report("1M, 47 levels", many_levels(1_000_000))
    if "targets" in groups:
        yield from target_cases()
    if "wide" in groups:
        if ames and (width := pd.read_csv(ames, nrows=0).shape[1]) < 82:
            raise SystemExit(f"{ames} has {width} columns, and the target is for all 82.")
        yield report("82 columns", str(ames), target="price") if ames else report("82 columns", ames_like())
        yield Case("82 columns, skrub", [peer_python(), "-c", SKRUB, str(ames or ames_like())])
        yield report("200 x 10,000", wide_table())
    if "blog" in groups:
        yield Case("starter, cold", [*KAIKI, "build", "cold"], lambda: copy_starter("cold"))
        yield edited_blog("starter, edited", 2)
        yield edited_blog("50 posts, edited", 50)
    if "large-blog" in groups:
        yield large_blog("200 posts, cold", 200)
        yield Case("200 posts, review", [*KAIKI, "review", "large"])
        yield Case(
            "200 posts, first search", [sys.executable, "-c", SEARCH, "large/site/ja/index.html"], times_itself=True
        )


def compare(chosen: list[Case], repeats: int) -> None:
    # Rounds, so that a slow minute on the machine falls on every case alike.
    for _ in range(repeats):
        for case in chosen:
            case.run()
    medians = {case.name: statistics.median(case.seconds) for case in chosen}
    # A process inherits its parent's peak, which hides any smaller one.
    floor = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    for case in chosen:
        memory = f"{'' if case.peak_bytes > floor else 'at most '}{case.peak_bytes / 1e6:.0f} MB"
        spread = f"({min(case.seconds):.2f} to {max(case.seconds):.2f})"
        silence = f"silent for {case.longest_silence:.1f} s"
        print(f"{case.name:26}{medians[case.name]:7.2f} s {spread:18}{memory:>15}, {silence}")
    ratios = [(f"{a} / {b}", medians[a] / medians[b], most) for a, b, most in TARGETS if {a, b} <= {*medians}]
    ratios += [
        (f"{case.name}, memory / allowed", case.peak_bytes / MEMORY_TARGETS[case.name], 1)
        for case in chosen
        if case.name in MEMORY_TARGETS
    ]
    for name, ratio, most in ratios:
        print(f"{name:42}{ratio:6.2f}  target {most:<5} {'met' if ratio <= most else 'MISSED'}")


def absolute(path: str) -> Path:
    return Path(path).absolute()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
    parser.add_argument("--folder", type=Path, help="keep the tables and the peers here, for the next run")
    parser.add_argument("--ames", type=absolute, help="the Ames housing table, whose target is headed price")
    options = parser.parse_args()
    with working_in(options.folder):
        compare(list(cases(options.only, options.ames)), options.repeats)


if __name__ == "__main__":
    main()
