"""The Markdown of a generated report. It holds placeholders alone, and never a name or value from the table.

Each analysis brings its sections in NAME.outline.toml, and may leave out any of them:

- `title`, `opening`, `lead` and `details`, for when it leads the page
- for when another leads: `caution`, after its opening, `following`, after its lead, `data`, which describes the
  table, and `supporting`, which ends the page
"""

import tomllib
from collections.abc import Collection, Iterable
from pathlib import Path

from .choice import ResultsOf

ANALYSES = Path(__file__).parent.parent
# A regression on time alone would only tell a cruder story than the forecast does.
REPLACES = {"forecast": ("model",)}


def write_outline(
    names: Iterable[str], results_of: ResultsOf, leader: str, language: str, *, asked: Collection[str], has_file: bool
) -> str:
    """`names` are the report's analyses. `leader` leads the page, and the author has `asked` for some."""
    applying = [name for name in names if "not_applicable" not in results_of(name)]
    own = _sections(leader, language)
    others = [_sections(name, language) for name in applying if name not in (leader, *REPLACES.get(leader, ()))]
    title = own["title"] if has_file else own.get("title_without_file", own["title"])
    data = [sections.get("data") for sections in others]
    if leader in applying:
        caution, following, supporting = (
            [sections.get(name) for sections in others] for name in ("caution", "following", "supporting")
        )
        body = [own.get("opening"), *caution, own["lead"], *following, *data, own.get("details"), *supporting]
    else:
        title = own.get("title_without_result", title)
        # In place of an analysis that does not apply, its placeholder shows the reason.
        body = [f"{{{{ {leader} }}}}", *data]
    # One that was asked for shows all its blocks if it has no sections, and its reason if it does not apply.
    unplaced = [name for name in asked if name != leader and not (name in applying and _sections(name, language))]
    body += [f"## {name} {{#{name}}}\n\n{{{{ {name} }}}}" for name in unplaced]
    return "\n\n".join(filter(None, [title, *body])) + "\n"


def _sections(analysis: str, language: str) -> dict[str, str]:
    file = ANALYSES / f"{analysis}.outline.toml"
    sections = tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}
    return {name: versions[language].strip() for name, versions in sections.items()}
