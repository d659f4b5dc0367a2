"""The keys of kaiki.toml and post.toml."""

import datetime
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, field

from ..core.messages import LANGUAGES, Language
from ..core.reading_options import ColumnOptions, ReadOptions

Localized = str | dict[Language, str]
"""One text for every language, or one for each."""
DATA, TABLES = "data", "tables"
RECORD = "review.toml"
"""The file beside a post that holds what its placeholders said when they were last accepted."""


def localize(text: Localized | None, language: Language, default: str = "") -> str:
    return text if isinstance(text, str) else (text or {}).get(language, default)


def localize_any(text: Localized, language: Language) -> str:
    """For a name that has no default: another language's is better than none."""
    return text if isinstance(text, str) else localize(text, language, next(iter(text.values()), ""))


class BlogSettings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: Literal[1] = 1
    title: Localized = "Kaiki"
    description: Localized = ""
    author: Localized = ""
    languages: Annotated[tuple[Language, ...], Meta(min_length=1)] = LANGUAGES
    base_url: str = ""


class DataSettings(ReadOptions, frozen=True, kw_only=True):
    file: str
    download: bool = False
    """Publish a copy of the table, without what the page withholds."""
    publish_people: bool = False
    """Allow that copy although its rows are people."""
    source: Localized = ""
    hide: tuple[str, ...] = ()
    """Columns that no analysis sees and no output names."""


class ColumnSettings(ColumnOptions, frozen=True, kw_only=True):
    label: Localized | None = None
    short: Localized | None = None
    """For the crowded axes of the pairplot and the heatmap."""
    unit: Localized | None = None
    description: Localized = ""
    levels: dict[str, Localized] = field(default_factory=dict)
    more: Localized = ""
    less: Localized = ""
    """The adjectives for a higher and a lower value, such as 広い and 狭い, or "larger" and "smaller"."""


class PostSettings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: Literal[1] = 1
    date: datetime.date | None = None
    time: datetime.time | None = None
    """Orders the posts of one day. No page shows it."""
    title: Localized = ""
    summary: Localized = ""
    tags: tuple[Localized, ...] = ()
    draft: bool = False
    lead: str = ""
    """The placeholder of the figure for the post list and the card image. By default, the first figure."""
    publish_as_is: tuple[str, ...] = ()
    """Data files that the author has checked, and that are published whole, and photos that keep their size."""
    data: DataSettings | None = None
    tables: dict[str, DataSettings] = field(default_factory=dict)
    """Further tables, by the names that analyses know them by."""
    columns: dict[str, ColumnSettings] = field(default_factory=dict)
    analyses: dict[str, dict[str, Any]] = field(default_factory=dict)
