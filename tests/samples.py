"""Tables and blogs that several test modules use."""

import html
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parent.parent
STARTER = ROOT / "templates" / "starter"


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


def visible_text(page):
    """What a reader sees of a page, given as bytes, text or a path."""
    markup = page.read_bytes() if isinstance(page, Path) else page
    markup = markup.decode() if isinstance(markup, bytes) else markup
    markup = re.sub(r"<(script|style)\b.*?</\1>", "", markup, flags=re.DOTALL)
    return html.unescape(re.sub(r"<[^>]+>", "", re.sub(r"</(td|th|p|li|text)>", " ", markup)))
