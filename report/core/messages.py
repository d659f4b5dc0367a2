"""Sentences in two languages, filled with values that stay text."""

from __future__ import annotations

import functools
import html
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from pathlib import Path
from typing import Literal, Self

from .errors import InputError, suggest
from .formatting import MISSING, format_number

Language = Literal["ja", "en"]
LANGUAGES: tuple[Language, ...] = ("ja", "en")
Catalog = Mapping[str, Mapping[str, str]]

FIELD = re.compile(r"\{(\w+)(?::([^{}]*))?\}")
MARKUP = re.compile(r"\\\((?P<math>.+?)\\\)|`(?P<code>[^`]+)`|\*\*(?P<strong>.+?)\*\*")
ITEMS_LISTED = 12


class Phrase(str):
    """Plain text that also knows its HTML form. Any string operation gives an ordinary str, which is escaped."""

    html: str

    def __new__(cls, plain: str, markup: str | None = None) -> Self:
        phrase = super().__new__(cls, plain)
        phrase.html = html.escape(plain) if markup is None else markup
        return phrase


def to_html(text: str) -> str:
    return text.html if isinstance(text, Phrase) else html.escape(text)


def join(separator: str, parts: Iterable[str]) -> Phrase:
    texts = list(parts)
    return Phrase(separator.join(texts), html.escape(separator).join(map(to_html, texts)))


@functools.cache
def parse_catalog(text: str) -> Catalog:
    return tomllib.loads(text)


@functools.cache
def catalog_beside(source: str) -> Catalog:
    return parse_catalog(Path(source).with_suffix(".toml").read_text(encoding="utf-8-sig"))


@dataclass(frozen=True)
class ColumnWords:
    """What one language calls a column."""

    label: str
    short: str
    unit: str = ""
    description: str = ""
    levels: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Translator:
    """The `t` of `present(result, t)`: `t("key", name=value)` is a sentence in the page's language."""

    language: Language
    catalog: Catalog = field(default_factory=dict)
    columns: Mapping[str, ColumnWords] = field(default_factory=dict)

    def __call__(self, key: str, /, **values: object) -> Phrase:
        if key not in self.catalog:
            example = f'SENTENCES = {{"{key}": {{"ja": "...", "en": "..."}}}}'
            hint = suggest(key, self.catalog) if self.catalog else f"Add this to the analysis's Python file: {example}"
            raise InputError(f'There is no sentence "{key}". {hint}')
        if self.language not in self.catalog[key]:
            raise InputError(f'The sentence "{key}" has no "{self.language}" version.')
        return self._fill(self.catalog[key][self.language], values)

    def beside(self, source: str) -> Translator:
        """The same translator with the sentences of the TOML file beside a module: `t.beside(__file__)`."""
        return replace(self, catalog=catalog_beside(source))

    def words(self, column: str) -> ColumnWords:
        return self.columns.get(column) or ColumnWords(column, column)

    def label(self, column: str) -> str:
        return self.words(column).label

    def labels(self, columns: Iterable[str]) -> list[str]:
        return [self.label(column) for column in columns]

    def level(self, column: str, level: str) -> str:
        return self.words(column).levels.get(level, level)

    def axis(self, column: str) -> str:
        """The label with its unit."""
        words = self.words(column)
        return self.beside(__file__)("with_unit", label=words.label, unit=words.unit) if words.unit else words.label

    def paragraph(self, *sentences: str) -> Phrase:
        """Whole sentences, one after another. Empty ones are skipped."""
        return join("" if self.language == "ja" else " ", filter(None, sentences))

    def format(self, value: object, spec: str = "") -> str:
        if value is None:
            return MISSING
        if isinstance(value, str | bool):
            return value if isinstance(value, str) else str(value).lower()
        if isinstance(value, list | tuple):
            return self._list([self.format(item, spec) for item in value])
        if isinstance(value, Real):
            number: float = value  # type: ignore[assignment]
            if "|" in spec:
                one, many = spec.split("|")
                return (one if number == 1 else many).replace("#", format_number(number))
            return format_number(number, spec).replace("-", "−")
        return str(value)

    def _list(self, items: list[str]) -> str:
        t, comma = self.beside(__file__), "、" if self.language == "ja" else ", "
        if len(items) > ITEMS_LISTED + 1:
            return t("and_more", items=join(comma, items[:ITEMS_LISTED]), count=len(items) - ITEMS_LISTED)
        return t("and", items=join(comma, items[:-1]), last=items[-1]) if len(items) > 1 else join("", items)

    def _fill(self, template: str, values: Mapping[str, object]) -> Phrase:
        # Markup is read from the template before values go in, so a value can never be markup.
        parts: list[str] = []
        position = 0
        for mark in MARKUP.finditer(template):
            parts.append(self._fill_fields(template[position : mark.start()], values))
            position = mark.end()
            if mark["math"]:
                from ..render.math.mathml import to_mathml

                parts.append(Phrase(mark["math"], to_mathml(mark["math"])))
            else:
                tag = "code" if mark["code"] else "strong"
                inner = self._fill_fields(mark[tag], values)
                parts.append(Phrase(inner, f"<{tag}>{inner.html}</{tag}>"))
        return join("", [*parts, self._fill_fields(template[position:], values)])

    def _fill_fields(self, template: str, values: Mapping[str, object]) -> Phrase:
        first, *rest = FIELD.split(template)
        parts = [first]
        for name, spec, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            if name not in values:
                raise InputError(f'No value was given for {{{name}}} in "{template}". {suggest(name, values)}')
            parts += [self.format(values[name], spec or ""), after]
        return join("", parts)
