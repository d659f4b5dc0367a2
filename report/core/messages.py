"""Sentences in two languages, filled with values that stay text."""

from __future__ import annotations

import functools
import html
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import Literal, Self

import tomli

from .formatting import MISSING, format_number
from .option_syntax import written_option

Language = Literal["ja", "en"]
LANGUAGES: tuple[Language, ...] = ("ja", "en")
Catalog = Mapping[str, Mapping[str, str]]

FIELD = re.compile(r"\{(\w+)(?::([^{}]*))?\}")
MARKUP = re.compile(
    r"""\\\( (?P<math>.+?) \\\)
    | ` (?P<code>[^`]+) `
    | \*\* (?P<strong>.+?) \*\*
    | \[\[ (?P<term>[^|\]]+) \| (?P<meaning>.+?) \]\]""",
    re.VERBOSE,
)
TEX = re.compile(r"<kaiki-tex>(.*?)</kaiki-tex>")
"""A formula in a phrase's HTML, which the renderer typesets."""
SENTENCE_LIKE = re.compile(
    r"""[?？。]
    | (です|ます|ました|ません|でしょう|ください|下さい)か?$
    | ^(how|what|which|why|when|where|who|do|does|did|is|are|have|would|please|I)(\ \S+){3}
    | ^\S+(\ \S+){3,}[.!]$""",
    re.VERBOSE | re.IGNORECASE,
)
OPENING_QUOTES = ("「", "『", "“", '"')
ITEMS_LISTED = 12


class SentenceError(LookupError):
    """A sentence or one of its values is missing. The engine words it for the author of the analysis."""

    def __init__(
        self, problem: Literal["key", "language", "value"], name: str, known: Iterable[str], within: str = ""
    ) -> None:
        super().__init__(f"Missing {problem}: {name} {within}")
        self.problem, self.name, self.known, self.within = problem, name, list(known), within


class Phrase(str):
    """Plain text that also knows its HTML form. Any string operation gives an ordinary str, which is escaped."""

    html: str

    def __new__(cls, plain: str, markup: str | None = None) -> Self:
        phrase = super().__new__(cls, plain)
        phrase.html = html.escape(plain) if markup is None else markup
        return phrase


class QuotedLabel(str):
    """A label that is a question or a sentence. Inside another sentence it is put in quotation marks."""


def to_html(text: str) -> str:
    return text.html if isinstance(text, Phrase) else html.escape(text)


def join(separator: str, parts: Iterable[str]) -> Phrase:
    texts = list(parts)
    return Phrase(separator.join(texts), html.escape(separator).join(map(to_html, texts)))


@functools.cache
def parse_catalog(text: str) -> Catalog:
    return tomli.loads(text)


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
    more: str = ""
    less: str = ""
    """The adjectives for a higher and a lower value, if the author has chosen them."""


@dataclass(frozen=True)
class Translator:
    """The `t` of `present(result, t)`: `t("key", name=value)` is a sentence in the page's language."""

    language: Language
    catalog: Catalog = field(default_factory=dict)
    columns: Mapping[str, ColumnWords] = field(default_factory=dict)

    def __call__(self, key: str, /, **values: object) -> Phrase:
        if key not in self.catalog:
            raise SentenceError("key", key, self.catalog)
        if self.language not in self.catalog[key]:
            raise SentenceError("language", self.language, self.catalog[key], key)
        return self._fill(self.catalog[key][self.language], values)

    def beside(self, source: str) -> Translator:
        """The same translator with the sentences of the TOML file beside a module: `t.beside(__file__)`."""
        return type(self)(self.language, catalog_beside(source), self.columns)

    def words(self, column: str) -> ColumnWords:
        return self.columns.get(column) or ColumnWords(column, column)

    def label(self, column: str) -> str:
        """The column's label. One that is a question gains quotation marks when it goes into a sentence."""
        label = self.bare_label(column)
        return QuotedLabel(label) if SENTENCE_LIKE.search(label) else label

    def bare_label(self, column: str) -> str:
        """The label for a template that is no sentence, such as an axis title. It is never quoted."""
        return self.words(column).label

    def labels(self, columns: Iterable[str]) -> list[str]:
        return [self.label(column) for column in columns]

    def level(self, column: str, level: str) -> str:
        return self.words(column).levels.get(level, level)

    def axis(self, column: str) -> str:
        """The label with its unit."""
        words = self.words(column)
        if not words.unit or words.label.endswith((f"_{words.unit}", f" {words.unit}")):
            return words.label
        return self.beside(__file__)("with_unit", label=words.label, unit=words.unit)

    def option(self, name: str, value: object) -> Phrase:
        """An option as this run's user would type it, marked as code."""
        text = written_option(name, value)
        return Phrase(text, f"<code>{html.escape(text)}</code>")

    def paragraph(self, *sentences: str) -> Phrase:
        """Whole sentences, one after another. Empty ones are skipped."""
        return join("" if self.language == "ja" else " ", filter(None, sentences))

    def format(self, value: object, spec: str = "") -> str:
        if value is None:
            return MISSING
        if isinstance(value, QuotedLabel):
            return self.beside(__file__)("quoted", text=str(value))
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
        for mark in _marks(template):
            parts.append(self._fill_fields(template[position : mark.start()], values))
            position = mark.end()
            if mark["math"]:
                parts.append(Phrase(mark["math"], f"<kaiki-tex>{html.escape(mark['math'])}</kaiki-tex>"))
            elif mark["term"]:
                term, meaning = (self._fill_fields(mark[part], values) for part in ("term", "meaning"))
                parts.append(Phrase(term, f'<kaiki-term meaning="{html.escape(meaning)}">{term.html}</kaiki-term>'))
            else:
                tag = "code" if mark["code"] else "strong"
                inner = self._fill_fields(mark[tag], values)
                parts.append(Phrase(inner, f"<{tag}>{inner.html}</{tag}>"))
        last = self._fill_fields(template[position:], values)
        return join("", [*parts, last]) if parts else last

    def _fill_fields(self, template: str, values: Mapping[str, object]) -> Phrase:
        first, fields = _fields(template)
        parts: list[str] = [first]
        for name, spec, after in fields:
            if name not in values:
                raise SentenceError("value", name, values, template)
            value = values[name]
            if isinstance(value, QuotedLabel) and parts[-1].endswith(OPENING_QUOTES):
                value = str(value)
            parts += [self.format(value, spec), after]
        return join("", parts)


@functools.cache
def _marks(template: str) -> list[re.Match[str]]:
    return list(MARKUP.finditer(template))


@functools.cache
def _fields(template: str) -> tuple[Phrase, list[tuple[str, str, Phrase]]]:
    """The words before the first field, and each field's name and format with the words after it."""
    first, *rest = FIELD.split(template)
    fields = zip(rest[::3], rest[1::3], rest[2::3], strict=True)
    return Phrase(first), [(name, spec or "", Phrase(after)) for name, spec, after in fields]
