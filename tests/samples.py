"""Tables and blogs that several test modules use."""

import html
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parent.parent
STARTER = ROOT / "templates" / "starter"
SMALL_BLOG = {
    "kaiki.toml": 'title = "Notes"\n',
    "posts/walk/walk.csv": "minutes,rent\n1,9.1\n2,8.4\n4,8.6\n5,7.2\n8,7.4\n9,6.1\n12,6.3\n15,4.9\n",
    "posts/walk/post.toml": 'date = 2026-04-01\n[data]\nfile = "walk.csv"\n[analyses.ols]\ntarget = "rent"\n',
    "posts/walk/ja.md": "# 家賃\n\n傾きは {{ ols.terms.minutes.estimate:.2f }} です。\n\n{{ ols.coefficients }}\n",
    "posts/walk/en.md": "# Rent\n\nThe slope is {{ ols.terms.minutes.estimate:.2f }}.\n\n{{ ols.coefficients }}\n",
}


def copy_starter(folder):
    return shutil.copytree(STARTER, folder, ignore=shutil.ignore_patterns(".kaiki-cache", "site"))


def rent_table(rows=160, seed=1):
    random = np.random.default_rng(seed)
    area, walk, age = random.uniform(18, 65, rows).round(1), random.integers(1, 21, rows), random.integers(0, 41, rows)
    ward = random.choice(["中野区", "杉並区", "練馬区"], rows)
    rent = 4.5 + 0.17 * area - 0.1 * walk - 0.06 * age - 1.1 * (ward == "練馬区") + random.normal(0, 0.9, rows)
    return pd.DataFrame(
        {
            "物件ID": [f"R-{number:05}" for number in random.permutation(90000)[:rows]],
            "面積（㎡）": area,
            "駅徒歩（分）": walk,
            "築年数（年）": age,
            "区": ward,
            "家賃（万円）": rent.round(1),
        }
    )


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def read_files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


def replace_in(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def run(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def find_program(*names):
    """Skips the test where none is installed. In CI, that is a failure."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        stop = pytest.fail if os.environ.get("KAIKI_REQUIRE_TOOLS") else pytest.skip
        stop(f"This test needs {' or '.join(names)} on PATH.")
    return path


def visible_text(page):
    """What a reader sees of a page, given as bytes, text or a path."""
    markup = page.read_bytes() if isinstance(page, Path) else page
    markup = markup.decode() if isinstance(markup, bytes) else markup
    markup = re.sub(r"<(script|style)\b.*?</\1>", "", markup, flags=re.DOTALL)
    return html.unescape(re.sub(r"<[^>]+>", "", re.sub(r"</(td|th|p|li|text)>", " ", markup)))
