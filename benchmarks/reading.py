"""Times the table reader: a messy CP932 file against its clean twin, large or wide numeric files, and a workbook.

    python benchmarks/reading.py [--rows 1000000] [--repeats 5] [--only clean messy numeric wide workbook]

Each reading runs in a new process, and the fastest of the repeats is reported.
"""

import argparse
import compileall
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.csv

import kaiki

READ_ONCE = """
import json, pathlib, re, sys, time
started = time.perf_counter()
from kaiki.tables import read_table
imported = time.perf_counter()
data = read_table(pathlib.Path(sys.argv[1]))
done = time.perf_counter()
status = pathlib.Path("/proc/self/status")
peak = int(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1]) * 1024 if status.exists() else float("nan")
sums = [float(data.frame[name].sum()) for name in data.names("number")]
times = {"read": done - imported, "whole": done - started}
print(json.dumps({**times, "peak": peak, "cells": data.frame.size, "sums": sums}))
"""
FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")


def sales(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "日付": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 1800, rows), unit="D"),
            "店舗": random.choice(["札幌", "仙台", "東京", "大阪", "福岡"], rows),
            "売上": random.integers(100, 5_000_000, rows),
            "損益": random.integers(-90_000, 90_000, rows),
            "比率": random.integers(0, 1000, rows) / 10,
            "来客": pd.Series(random.integers(0, 500, rows), dtype="Int64").mask(random.random(rows) < 0.05),
            "気温": random.normal(16, 8, rows).round(1),
            "面積": random.uniform(20, 900, rows).round(2),
        }
    )


def write_clean(path: Path, rows: int) -> None:
    sales(rows).to_csv(path, index=False)


def write_messy(path: Path, rows: int) -> None:
    table = sales(rows)
    table["日付"] = [f"令和{day.year - 2018}年{day.month}月{day.day}日" for day in table["日付"]]
    table["売上"] = [f"{value:,}円" for value in table["売上"]]
    table["損益"] = [f"{value:,}".replace("-", "▲") for value in table["損益"]]
    table["比率"] = [f"{value}%" for value in table["比率"]]
    table["来客"] = ["－" if value is pd.NA else str(value).translate(FULL_WIDTH) for value in table["来客"]]
    body = table.to_csv(index=False, lineterminator="\r\n")
    path.write_bytes(f'売上集計\r\n\r\n{body}合計,,"1,000円",0,,,,\r\n※速報値\r\n'.encode("cp932"))


def write_numeric(path: Path, rows: int, columns: int = 14) -> None:
    random = np.random.default_rng(0)
    table = pa.table({f"x{index}": random.normal(50, 20, rows).round(4) for index in range(columns)})
    pyarrow.csv.write_csv(table, path)


def write_workbook(path: Path, rows: int) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet, table = book.create_sheet(), sales(rows).astype({"来客": float}).fillna(0)
    for row in (list(table), *table.itertuples(index=False)):
        sheet.append(row)
    book.save(path)


def measure(path: Path, repeats: int) -> dict[str, Any]:
    command = [sys.executable, "-c", READ_ONCE, str(path)]
    runs = [json.loads(subprocess.run(command, capture_output=True, check=True).stdout) for _ in range(repeats)]
    return {**runs[0], **{key: min(run[key] for run in runs) for key in ("read", "whole")}}


def main() -> None:
    writers: dict[str, Callable[[Path, int], None]] = {
        "clean": write_clean,
        "messy": write_messy,
        "numeric": write_numeric,
        "wide": lambda path, _: write_numeric(path, 10_000, 200),
        "workbook": lambda path, rows: write_workbook(path, rows // 5),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=writers, default=list(writers))
    options = parser.parse_args()
    compileall.compile_dir(Path(kaiki.__file__).parent, quiet=1)

    results = {}
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only:
            path = Path(folder, f"{name}.csv")
            writers[name](path, options.rows)
            result = results[name] = measure(path, options.repeats)
            print(
                f"{name:9}{path.stat().st_size / 1e6:6.0f} MB  read {result['read']:.2f} s  "
                f"with imports {result['whole']:.2f} s  peak {result['peak'] / 1e6:.0f} MB "
                f"({result['peak'] / result['cells'] / 8:.1f} x float64)"
            )
    if {"clean", "messy"} <= set(results):
        clean, messy = results["clean"], results["messy"]
        if clean["sums"] != messy["sums"]:
            sys.exit("The twins were not read as the same table.")
        print(f"messy / clean: {messy['read'] / clean['read']:.2f}, with imports {messy['whole'] / clean['whole']:.2f}")


if __name__ == "__main__":
    main()
