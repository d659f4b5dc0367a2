"""The words that the rules know, kept in the TOML files of this folder."""

import re
from functools import cache
from pathlib import Path

import tomli


@cache
def _load(name: str) -> dict[str, list[str]]:
    return tomli.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def any_of(name: str, *keys: str) -> re.Pattern[str]:
    """Matches any word of these lists in NAME.toml."""
    return re.compile("|".join(word for key in keys for word in _load(name)[key]))


def listed(name: str, key: str) -> list[str]:
    """The words of one list, for a rule that needs them apart."""
    return _load(name)[key]
