"""The Markdown of a generated report. It holds placeholders alone, and never a name or value from the table.

Each analysis brings its sections in NAME.outline.toml, and may leave out any of them:

- `title`, `opening`, `lead`, `ending` and `details`, for when it leads the page
- for when another leads: `caution` and `overview`, after its opening, `following`, after its lead, `shared_ending`,
  if the leader has no ending, `data`, which describes the table, and `supporting`, which ends the page

All that comes after the ending is folded away as an appendix, unless the page is about the table itself.
"""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Literal

import tomli

from kaiki import Translator

from .choice import ResultsOf

ANALYSES = Path(__file__).parent.parent
# A regression on time alone would only tell a cruder story than the forecast does.
REPLACES = {"forecast": ("model",)}
# The first leads only if the second has plain links at most, whose whole article then goes into the appendix.
STANDS_IN_FOR = {"ranking": "model"}
ABOUT_THE_TABLE = "describe"


def write_outline(
    names: Iterable[str],
    results_of: ResultsOf,
    leader: str,
    language: Literal["ja", "en"],
    *,
    asked: Collection[str],
    has_file: bool,
) -> str:
    """`names` are the report's analyses. `leader` leads the page, and the author has `asked` for some."""
    applying = [name for name in names if "not_applicable" not in results_of(name)]
    own = _sections(leader, language)
    others = {name: _sections(name, language) for name in applying if name not in (leader, *REPLACES.get(leader, ()))}
    if folded := STANDS_IN_FOR.get(leader):
        theirs = others.pop(folded, {"lead": f"{{{{ {folded} }}}}"})
        own["details"] = "\n\n".join(
            theirs[part] for part in ("opening", "lead", "ending", "details") if part in theirs
        )
    title = own["title"] if has_file else own.get("title_without_file", own["title"])

    def of_others(section: str) -> list[str]:
        return [sections[section] for sections in others.values() if section in sections]

    if leader in applying:
        # What the author asks for is a part of the article.
        wanted = [others[name].pop("supporting", "") for name in asked if name in others]
        ending = [own["ending"]] if "ending" in own else of_others("shared_ending")
        top = [own.get("opening"), *of_others("caution"), *of_others("overview")]
        body = [*top, own["lead"], *of_others("following"), *ending, *wanted]
        appendix = [*of_others("data"), own.get("details", ""), *of_others("supporting")]
    else:
        title = own.get("title_without_result", title)
        # In place of an analysis that does not apply, its placeholder shows the reason.
        body, appendix = [f"{{{{ {leader} }}}}", *of_others("data")], []
    # One that was asked for shows all its blocks if it has no sections, and its reason if it does not apply.
    unplaced = [name for name in asked if name != leader and not (name in applying and _sections(name, language))]
    body += [f"## {name} {{#{name}}}\n\n{{{{ {name} }}}}" for name in unplaced]
    if any(appendix) and leader != ABOUT_THE_TABLE:
        summary = Translator(language).beside(__file__)("appendix")
        appendix = [f"<details>\n<summary>{summary}</summary>", *appendix, "</details>"]
    return "\n\n".join(filter(None, [title, *body, *appendix])) + "\n"


def _sections(analysis: str, language: str) -> dict[str, str]:
    file = ANALYSES / f"{analysis}.outline.toml"
    sections = tomli.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}
    return {name: versions[language].strip() for name, versions in sections.items()}
