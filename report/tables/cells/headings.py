"""What a column's name says about its values."""

import re
from functools import lru_cache

import numpy as np

from ..arrays import Floats
from ..lexicon import load_lexicon
from .missing import NO_ANSWER
from .units import narrow

MEASURES = load_lexicon("measures")
KINDS_OF_QUANTITY = ("position", "ratio", "people", "other", "money")
LEGEND_CODE = re.compile(r"(?<![\w.])(\d{1,4}) ?[:=.] ?[^\W\d]")
CODE = r"(?<![\d.])-?\d{1,5}"
NO_ANSWER_LEGENDS = (
    # 9:無回答, 98/99 = refused and 99は不明.
    rf"({CODE}(?: ?[,/・、] ?{CODE})*) ?(?:[:=.]|は|means) ?(?:{NO_ANSWER}|n/?a\b)",
    # 無回答=9. In "1:不明 2:あり", the 2 belongs to the next word.
    rf"{NO_ANSWER} ?(?:[:=]|は) ?({CODE})(?!\d| ?[:=.])",
)
# Single Japanese characters with spaces between, and then perhaps a unit or a note's mark.
SPREAD_OUT = re.compile(r"^[\u3005-\u9fff](?:\s+[\u3005-\u9fff])+(?=\s*(?:$|[(（\[【〔※*]|[\d０-９]+[)）]))")


def closed_up(heading: str) -> str:
    """収穫量 for a heading that was spread over its column with spaces."""
    return SPREAD_OUT.sub(lambda found: "".join(found[0].split()), heading)


def heading_words(name: str) -> str:
    """The heading as lower-case words: "customer id" for CustomerID, customer_id and "Customer ID (required)"."""
    name = re.sub(r"(?<=.)\s*\(.*\)$", "", narrow(name))
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|(?<=[\u3040-\u9fff])(?=[A-Za-z])", " ", name)
    return re.sub(r"[\W_]+", " ", name).strip().casefold()


@lru_cache(maxsize=10_000)
def heading_says(name: str, key: str) -> bool:
    """Whether the heading has a word that lexicon/measures.toml lists under this key."""
    return re.search(MEASURES.pattern(key), heading_words(name)) is not None


def kind_of_quantity(name: str) -> str | None:
    return next((kind for kind in KINDS_OF_QUANTITY if heading_says(name, kind)), None)


def legend_codes(name: str) -> set[int]:
    """The codes that a heading such as 職業(1:会社員 2:自営 3:学生) explains."""
    return {int(code) for code in LEGEND_CODE.findall(narrow(name))}


def no_answer_codes(name: str) -> list[str]:
    """The codes that the heading itself calls "no answer" or the like."""
    if not any(map(str.isdigit, name)):
        return []
    lists = [found for pattern in NO_ANSWER_LEGENDS for found in re.findall(pattern, narrow(name).lower())]
    return re.findall(CODE, " ".join(lists))


def has_legend(name: str, values: Floats) -> bool:
    """Whether the heading names every value, and not as the steps of a scale."""
    codes = legend_codes(name)
    if len(codes) < 3 or re.search(MEASURES.pattern("scale_steps"), narrow(name).lower()):
        return False
    return bool(np.isin(values[~np.isnan(values)], list(codes)).all())
