"""The few lines that end a run: what was found, what to be careful of, and whose values the page shows."""

from collections.abc import Sequence

from ..core.blocks import Block, Note, Text, advice_in
from ..core.terminal import TerminalMessages, terminal_language
from ..posts.results import shown_columns
from .post import GeneratedPost

ADVICE_SHOWN = 3
message = TerminalMessages(__file__)


def closing_lines(generated: GeneratedPost) -> list[str]:
    return [*_findings(generated), *_advice(generated), shown_columns_line(generated)]


def shown_columns_line(generated: GeneratedPost) -> str:
    names = shown_columns(generated.table.data)
    # Not as a list of the translator's, which would be cut short.
    return message("shown_columns", names=message("comma").join(names)) if names else message("no_shown_columns")


def _findings(generated: GeneratedPost) -> list[str]:
    leader, language = generated.leader, terminal_language()
    if not leader.outcome.applies:
        return [leader.reason(language)]
    blocks = leader.blocks(language)
    headline = _first_paragraph(blocks.get("headline") or blocks.get("summary", []))
    caution = _first_paragraph(blocks.get("alert", []))
    return list(filter(None, [headline, caution and message("caution", text=caution)]))


def _advice(generated: GeneratedPost) -> list[str]:
    blocks = [block for named in generated.leader.blocks(terminal_language()).values() for block in named]
    texts = list(dict.fromkeys(advice.text for advice in advice_in(blocks)))
    lines = [message("advice", text=text) for text in texts[:ADVICE_SHOWN]]
    if len(texts) > ADVICE_SHOWN:
        lines.append(message("more_advice", count=len(texts) - ADVICE_SHOWN))
    return lines


def _first_paragraph(blocks: Sequence[Block]) -> str:
    return next((block.text for block in blocks if isinstance(block, Text | Note)), "")
