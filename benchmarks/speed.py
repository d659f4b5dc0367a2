"""Times whole commands, Kaiki's beside its peers', and prints each target as a ratio within this run.

    python benchmarks/speed.py [--repeats 5] [--only boston million ten-million wide blog] [--folder DIR]

Needs uv, which installs the peers in an environment of their own, and Linux, which reports peak memory in kilobytes.
"""

import argparse
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

ROOT = Path(__file__).resolve().parent.parent
STARTER = ROOT / "templates" / "starter"
BOSTON = STARTER / "posts" / "boston" / "boston.csv"
KAIKI = [sys.executable, "-m", "kaiki"]
PEERS = ["skrub", "seaborn", "scikit-learn"]
SKRUB = "import sys, pandas, skrub; skrub.TableReport(pandas.read_csv(sys.argv[1])).write_html('skrub.html')"
PLAIN = """
import sys, pandas, seaborn, matplotlib.pyplot as plt
from sklearn.linear_model import LinearRegression
frame = pandas.read_csv(sys.argv[1])
seaborn.pairplot(frame).savefig("pairplot.png")
plt.figure()
seaborn.heatmap(frame.corr(), annot=True).figure.savefig("heatmap.png")
LinearRegression().fit(frame.drop(columns="MEDV"), frame["MEDV"])
"""
GROUPS = ["boston", "million", "ten-million", "wide", "blog"]
TARGETS = [
    ("Boston", "Boston, skrub", 1.4),
    ("Boston", "Boston, plain script", 0.25),
    ("1M", "1M, skrub", 2),
    ("1M, logistic", "1M", 2),
    ("10M", "1M", 11),
    ("200 x 10,000", "Boston", 4),
    ("starter, edited", "starter, cold", 0.15),
    ("50 posts, edited", "starter, edited", 2),
]
TEN_MILLION_AS_FLOAT64 = 10_000_000 * 14 * 8
CHUNK_ROWS = 250_000


@dataclass
class Case:
    name: str
    command: list[str]
    before: Callable[[], object] = lambda: None
    seconds: list[float] = field(default_factory=list)
    peak_bytes: int = 0

    def run(self) -> None:
        self.before()
        with Path("last.log").open("w") as log:
            started = time.perf_counter()
            process = subprocess.Popen(self.command, stdout=log, stderr=log)
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{self.name} failed:\n{Path('last.log').read_text()}")
        self.seconds.append(time.perf_counter() - started)
        self.peak_bytes = max(self.peak_bytes, usage.ru_maxrss * 1024)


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


def peer_python() -> str:
    python = "peers/bin/python"
    subprocess.run(["uv", "venv", "-q", "--allow-existing", "--python", sys.executable, "peers"], check=True)
    subprocess.run(["uv", "pip", "install", "-q", "--compile-bytecode", "--python", python, *PEERS], check=True)
    return python


def report(name: str, table: str) -> Case:
    command = [*KAIKI, "report", table, "-y", "MEDV", "--out", "out"]
    return Case(name, command, lambda: shutil.rmtree("out", ignore_errors=True))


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


def cases(groups: list[str]) -> Iterator[Case]:
    if {"boston", "wide"} & {*groups}:
        yield report("Boston", str(BOSTON))
    if "boston" in groups:
        yield Case("Boston, skrub", [peer_python(), "-c", SKRUB, str(BOSTON)])
        yield Case("Boston, plain script", [peer_python(), "-c", PLAIN, str(BOSTON)])
    if {"million", "ten-million"} & {*groups}:
        yield report("1M", boston_like(1_000_000))
    if "million" in groups:
        yield Case("1M, skrub", [peer_python(), "-c", SKRUB, boston_like(1_000_000)])
        yield report("1M, logistic", boston_like(1_000_000, classes=True))
    if "ten-million" in groups:
        yield report("10M", boston_like(10_000_000))
    if "wide" in groups:
        yield report("200 x 10,000", wide_table())
    if "blog" in groups:
        yield Case("starter, cold", [*KAIKI, "build", "cold"], lambda: copy_starter("cold"))
        yield edited_blog("starter, edited", 2)
        yield edited_blog("50 posts, edited", 50)


def compare(chosen: list[Case], repeats: int) -> None:
    # Rounds, so that a slow minute on the machine falls on every case alike.
    for _ in range(repeats):
        for case in chosen:
            case.run()
    medians = {case.name: statistics.median(case.seconds) for case in chosen}
    for case in chosen:
        spread = f"({min(case.seconds):.2f} to {max(case.seconds):.2f})"
        print(f"{case.name:22}{medians[case.name]:7.2f} s {spread:18}{case.peak_bytes / 1e6:6.0f} MB")
    ratios = [(f"{a} / {b}", medians[a] / medians[b], most) for a, b, most in TARGETS if {a, b} <= {*medians}]
    ratios += [("10M memory / float64", c.peak_bytes / TEN_MILLION_AS_FLOAT64, 4) for c in chosen if c.name == "10M"]
    for name, ratio, most in ratios:
        print(f"{name:38}{ratio:6.2f}  target {most:<5} {'met' if ratio <= most else 'MISSED'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS)
    parser.add_argument("--folder", type=Path, help="keep the tables and the peers here, for the next run")
    options = parser.parse_args()
    for package in ("report", "analyses", "templates"):
        compileall.compile_dir(ROOT / package, quiet=1)
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.folder or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        os.chdir(folder)
        compare(list(cases(options.only)), options.repeats)


if __name__ == "__main__":
    main()
