"""The words that the reader knows, kept in the TOML files of this folder."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import tomli
from msgspec import Struct


class Lexicon(Struct, frozen=True):
    entries: Mapping[str, Any]

    def words(self, *keys: str) -> tuple[str, ...]:
        """The lists under these keys, one after another."""
        return tuple(word for key in keys for word in self.entries[key])

    def pattern(self, *keys: str) -> str:
        """A group that matches any word of these lists. Each word is taken as a regular expression."""
        return f"(?:{'|'.join(self.words(*keys))})"

    def table(self, key: str) -> dict[str, Any]:
        return dict(self.entries[key])


@cache
def load_lexicon(name: str) -> Lexicon:
    """The lexicon in NAME.toml."""
    return Lexicon(tomli.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8")))
