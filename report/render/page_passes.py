"""Changes to an article's HTML that depend on the whole page, and so cannot be cached with a block."""

import html
import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import count
from urllib.parse import quote

from ..core.messages import Translator, to_html
from .documents import Heading
from .environment import theme_words

NUMBER_SLOT = re.compile(r'<span class="item-number" data-item="(figure|table)"></span>')
NOTE_LINK = re.compile(r'<kaiki-link to="([^"]*)"></kaiki-link>')
TERM = re.compile(r'<kaiki-term meaning="(?P<meaning>[^"]*)">(?P<term>.*?)</kaiki-term>', re.DOTALL)
TERM_OR_FOLD = re.compile(rf"{TERM.pattern}|<summary\b.*?</summary>|<details\b|</details>", re.DOTALL)
# Apart, each starts with a fixed string, which is found many times faster in a page full of SVG.
INLINE_BOXES = (r"<code>[^<]*+</code>", r"<math>(?:[^<]++|<(?!/math>))*+</math>")
PUNCTUATION = r"[.,;:!?)。、）」』]+"


def finish_page(body: str, headings: Sequence[Heading], anchors: Collection[str], t: Translator) -> str:
    return attach_punctuation(explain_terms(link_notes(number_items(body, t), headings, anchors, t)))


def number_items(body: str, t: Translator) -> str:
    """Number the figures and the tables."""
    counts: Counter[str] = Counter()

    def number(slot: re.Match[str]) -> str:
        kind = slot[1]
        counts[kind] += 1
        return f'<span class="item-number">{theme_words(t.language)(kind, number=counts[kind])}</span>'

    return NUMBER_SLOT.sub(number, body)


def link_notes(body: str, headings: Sequence[Heading], anchors: Collection[str], t: Translator) -> str:
    """Link each note to its details, where the page has that place."""
    t, titles = t.beside(__file__), {heading.id: heading.text for heading in headings}

    def link(slot: re.Match[str]) -> str:
        anchor = html.unescape(slot[1])
        if anchor not in anchors:
            return ""
        words = t("see_section", title=titles[anchor]) if anchor in titles else t("see_details")
        return f' <a class="more" href="#{quote(anchor)}">{to_html(words)}</a>'

    return NOTE_LINK.sub(link, body)


def explain_terms(body: str) -> str:
    """Give each term its meaning where it first appears. A reader may never open a fold, so that does not count."""
    if "<kaiki-term" not in body:
        return body
    explained: list[set[str]] = [set()]
    numbers = count(1)

    def explain(match: re.Match[str]) -> str:
        if match[0] == "<details":
            explained.append(set(explained[-1]))
        elif match[0] == "</details>" and len(explained) > 1:
            explained.pop()
        elif match["term"] is not None and match["term"].casefold() not in explained[-1]:
            explained[-1].add(match["term"].casefold())
            name = f"kaiki-term-{next(numbers)}"
            return (
                f'<span class="term"><dfn tabindex="0" aria-describedby="{name}">{match["term"]}</dfn>'
                f'<span class="definition" id="{name}">{match["meaning"]}</span></span>'
            )
        return bare_terms(match[0])

    return TERM_OR_FOLD.sub(explain, body)


def bare_terms(markup: str) -> str:
    return TERM.sub(r"\g<term>", markup)


def attach_punctuation(body: str) -> str:
    """A browser may break the line after inline code or maths, even before a full stop."""
    for box in INLINE_BOXES:
        body = re.sub(box + PUNCTUATION, r"<span class=unbroken>\g<0></span>", body)
    return body
