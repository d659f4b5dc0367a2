"""The text of `kaiki analyses`."""

import textwrap

import msgspec

from ..posts.registry import Analysis, Registry


def list_analyses(registry: Registry) -> str:
    return "\n\n".join(map(_describe, registry.analyses.values()))


def _describe(analysis: Analysis) -> str:
    options = [_option(field) for field in msgspec.structs.fields(analysis.options)]
    lines = [f"{analysis.name}: {analysis.summary}".removesuffix(": ")]
    for title, names in (("options", options), ("values", analysis.values), ("blocks", analysis.blocks)):
        if names:
            lines += textwrap.wrap(", ".join(names), 100, initial_indent=f"  {title:9}", subsequent_indent=" " * 11)
    return "\n".join(lines)


def _option(field: msgspec.structs.FieldInfo) -> str:
    if field.required:
        return f"{field.name} (required)"
    if field.default in (None, (), msgspec.NODEFAULT):
        return field.name
    return f"{field.name}={msgspec.json.encode(field.default).decode()}"
