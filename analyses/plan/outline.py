"""The Markdown of a generated report. It holds placeholders alone, and never a name or value from the table.

Each analysis brings its sections in NAME.outline.toml, and may leave out any of them:

- `title`, `opening`, `lead` and `details`, for when it leads the page
- for when another leads: `caution`, after its opening, `following`, after its lead, `data`, which describes the
  table, and `supporting`, which ends the page
"""

import tomllib
from collections.abc import Iterable
from pathlib import Path

from .choice import ResultsOf

ANALYSES = Path(__file__).parent.parent
# Not asking the comparison itself lets the page be drawn while scikit-learn is still loading.
APPLIES_WITH = {"sklearn_comparison": "ols"}
# A regression on time alone would only tell a cruder story than the forecast does.
REPLACES = {"forecast": ("model", "sklearn_comparison")}


def write_outline(names: Iterable[str], results_of: ResultsOf, leader: str, language: str, *, has_file: bool) -> str:
    """`names` are the report's analyses, and `leader` is the one that leads the page."""
    applying = [name for name in names if "not_applicable" not in results_of(APPLIES_WITH.get(name, name))]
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
    return "\n\n".join(filter(None, [title, *body])) + "\n"


def _sections(analysis: str, language: str) -> dict[str, str]:
    sections = tomllib.loads((ANALYSES / f"{analysis}.outline.toml").read_text(encoding="utf-8"))
    return {name: versions[language].strip() for name, versions in sections.items()}
