"""The words that the rules know, kept in the TOML files of this folder."""

import re
from functools import cache
from pathlib import Path

import tomli
from propcache import cached_property


@cache
def _load(name: str) -> dict[str, list[str]]:
    return tomli.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


class Words:
    """Matches any word of some lists. It is compiled on first use, because a table needs only some of these."""

    def __init__(self, name: str, keys: tuple[str, ...]) -> None:
        self.name, self.keys = name, keys

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(word for key in self.keys for word in listed(self.name, key)))

    def search(self, text: str) -> re.Match[str] | None:
        return self._pattern.search(text)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self._pattern.fullmatch(text)

    def findall(self, text: str) -> list[str]:
        return self._pattern.findall(text)

    def sub(self, replacement: str, text: str) -> str:
        return self._pattern.sub(replacement, text)


def any_of(name: str, *keys: str) -> Words:
    """The words of these lists in NAME.toml."""
    return Words(name, keys)


def listed(name: str, key: str) -> list[str]:
    """The words of one list, for a rule that needs them apart."""
    return _load(name)[key]
