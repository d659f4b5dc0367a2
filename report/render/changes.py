"""How a placeholder has changed since it was accepted, in words for the terminal and as marks for the preview."""

from collections.abc import Sequence
from html import escape
from typing import Any

from ..core.errors import InputError
from ..core.messages import Language, Translator
from ..posts.meaning import is_number
from ..posts.record import Change, Statement
from .values import format_value, plain_spec

# A new rank often only follows from another change, so it is told last.
RANKS = ("rank", "order")
# Only a preview has marks, so their style is no part of the theme.
STYLE = """<style>
.post-body :is(p, li, td, th, h2, h3, h4, figcaption, summary):has(.kaiki-change) {
  background: var(--caution-surface); box-shadow: -0.5rem 0 var(--caution-surface), -0.75rem 0 var(--caution);
}
.kaiki-changed { background: none; color: var(--caution); font-weight: 700; }
.kaiki-change {
  margin: 0 0.3em; padding: 0 0.4em; border: 1px dashed; border-radius: 0.3em; color: var(--caution); font-size: 0.8em;
}
</style>"""


def describe(statement: Statement, language: Language) -> str:
    """The old and the new value, and each way in which they differ."""
    t = Translator(language).beside(__file__)
    assert statement.recorded
    values = {"before": _shown(statement.recorded.value, statement.spec, t)}
    values["after"] = _shown(statement.now.value, statement.spec, t)
    reasons = dict.fromkeys(
        _reason(change, t) for change in sorted(statement.changes, key=lambda each: each.fact in RANKS)
    )
    return str(t.paragraph(t("values", **values), *reasons))


def describe_in_place(statement: Statement, language: Language) -> str:
    return f"{statement.where}: {{{{ {statement.path} }}}}\n    {describe(statement, language)}"


def mark(statement: Statement, language: Language) -> str:
    """What the preview shows beside a value that has changed, or "" if it has not."""
    return f'<span class="kaiki-change">{escape(describe(statement, language))}</span>' if statement.changes else ""


def notice(statements: Sequence[Statement], language: Language) -> str:
    """The top of a preview, which names the changes that stop a build, or "" if there are none."""
    if not (changed := [statement for statement in statements if statement.changes]):
        return ""
    t = Translator(language).beside(__file__)
    items = "".join(
        f"<li><code>{escape(each.where)}</code> {escape(describe(each, language))}</li>" for each in changed
    )
    title, advice = t("title", count=len(changed)).html, t("advice").html
    return f'{STYLE}<div class="note caution"><p class="note-title">{title}</p><ul>{items}</ul><p>{advice}</p></div>'


def _shown(value: Any, spec: str, t: Translator) -> str:
    if value in ("", []):
        return t("nothing")
    try:
        return format_value(value, plain_spec(spec), t)
    except InputError:  # It was a value of another kind.
        return t.format(value)


def _reason(change: Change, t: Translator) -> str:
    match change:
        case Change("sign" | "direction"):
            return t("sign")
        case Change("clear" | "significant", bool(), bool(is_clear)):
            return t("now_clear" if is_clear else "no_longer_clear")
        case Change("rank", [top, bottom], [new_top, new_bottom]) if is_number(top) and is_number(bottom):
            if bottom < top:
                return t("rank_from_bottom", before=bottom, after=new_bottom)
            return t("rank_from_top", before=top, after=new_top)
        case Change("order", int(before), int(after)):
            return t("order", before=before, after=after)
        case Change("text" | "missing"):
            return ""
    fact = t(f"fact_{change.fact}") if f"fact_{change.fact}" in t.catalog else change.fact
    return t("meaning", fact=fact, before=_shown(change.before or "", "", t), after=_shown(change.after or "", "", t))
