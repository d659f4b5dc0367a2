"""The sections that end every post with an analysis: how its file was read, and how to make it again."""

from collections.abc import Iterator
from urllib.parse import quote

import msgspec
import tomli_w

from ..core.blocks import Block, Code, Details, Items, Text
from ..core.messages import Language, Phrase, Translator, to_html
from ..core.reading_options import ColumnOptions, ReadOptions
from ..posts.post import Post, versions
from ..posts.post_table import PostTable
from ..posts.settings import localize
from ..posts.table_copy import download_name, is_published_whole


def appendix(post: Post, language: Language) -> dict[str, tuple[str, list[Block]]]:
    """Each section's id, with its heading and blocks."""
    t = Translator(language).beside(__file__)
    sections = {}
    if post.tables:
        readings = [block for table in post.tables.values() for block in _reading(post, table, language)]
        sections["reading"] = (t("reading"), readings)
    if post.runs or post.tables:
        sections["reproduce"] = (t("reproduce"), _reproduction(post, t))
    return {name: (str(title), blocks) for name, (title, blocks) in sections.items()}


def _reading(post: Post, table: PostTable, language: Language) -> list[Block]:
    t, cache = post.translator(language, table).beside(__file__), post.context.cache

    def worded() -> list[tuple[str, str]]:
        from ..tables import describe_note

        return [(str(text), to_html(text)) for text in (describe_note(note, t) for note in table.data.notes)]

    notes = [Phrase(*forms) for forms in cache.fetch(table.key, f"notes/{t.language}", list[tuple[str, str]], worded)]
    prepared = [t("prepared", file=table.preparation.name)] if table.preparation else []
    title = [Text(t("table", name=table.name, alias=table.alias))] if post.further_tables else []
    return [*title, Items([*notes, *prepared] or [t("as_it_is")])]


def _provenance(post: Post, table: PostTable, t: Translator) -> Iterator[str]:
    if table.name:
        yield t(
            "named_file" if post.further_tables else "file", name=table.name, sha256=table.sha256, alias=table.alias
        )
    if table.settings and (source := localize(table.settings.source, t.language)):
        yield t("source", source=source)
    if table.settings and table.settings.download:
        copy = download_name(post, table)
        link = Phrase(copy, f'<a href="{quote(copy)}" download>{to_html(copy)}</a>')
        yield t("download" if is_published_whole(post, table) else "download_copy", link=link)


def _reproduction(post: Post, t: Translator) -> list[Block]:
    facts = [fact for table in post.tables.values() for fact in _provenance(post, table, t)]
    if seeds := sorted({run.outcome.options["seed"] for run in post.runs.values() if "seed" in run.outcome.options}):
        facts.append(t("seeds", seeds=[str(seed) for seed in seeds]))
    facts.append(t("versions", versions=[f"{name} {version}" for name, version in versions().items()]))
    command = [Code(post.command, "shell")] if post.command else []
    options = Details(t("options"), [Code(_options_as_toml(post), "toml")])
    return [Text(t("introduction")), *command, Items(facts), options]


def _options_as_toml(post: Post) -> str:
    tables: dict[str, object] = {}
    if post.table:
        tables["data"] = _changed(post.table.options, ReadOptions)
    tables["tables"] = {
        alias: {"file": table.name, **_changed(table.options, ReadOptions)}
        for alias, table in post.further_tables.items()
    }
    columns = {name: _changed(column, ColumnOptions) for name, column in post.published_column_settings.items()}
    tables["columns"] = {name: changed for name, changed in columns.items() if changed}
    tables["analyses"] = {
        name: {key: value for key, value in options.items() if value is not None and (key, value) != ("use", name)}
        for name, options in post.results["options"].items()
    }
    return tomli_w.dumps({name: table for name, table in tables.items() if table})


def _changed(settings: msgspec.Struct, kind: type[msgspec.Struct]) -> dict[str, object]:
    values = ((field, getattr(settings, field.name)) for field in msgspec.structs.fields(kind))
    return {field.name: value for field, value in values if value != field.default}
