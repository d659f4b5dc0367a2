"""The few lines that end a run: what was found, what to be careful of, and whose values the page shows."""

from collections.abc import Sequence

from ..core.blocks import Block, Note, Text, advice_in
from ..core.messages import Language
from ..core.terminal import TerminalMessages, terminal_language
from ..posts.results import shown_columns
from ..posts.runs import Run
from .post import GeneratedPost

ADVICE_SHOWN = 3
message = TerminalMessages(__file__)


def closing_lines(generated: GeneratedPost) -> list[str]:
    leader, language = generated.leader, terminal_language()
    if not leader.outcome.applies:
        return [reason_and_advice(leader), shown_columns_line(generated)]
    blocks = leader.presented(language)
    headline = _first_paragraph(blocks["headline"] or blocks["summary"])
    checked, caution = _checked(generated), main_caution(generated, language)
    named = {(run.name, name): run.presented(language)[name] for run in (leader, checked) for name in run.declared}
    # A wrong guess changes the whole page, so none is held back as further advice is.
    guesses = [message("guess", text=each.text) for each in advice_in(named.pop((checked.name, "roles"), []))]
    general = [run.presented(language)["advice"] for run in generated.post.runs.values() if "advice" in run.declared]
    advice = _advice([block for each in (*named.values(), *general) for block in each])
    lines = [headline, caution and message("caution", text=caution), *guesses, *advice, shown_columns_line(generated)]
    return list(filter(None, lines))


def main_caution(generated: GeneratedPost, language: Language) -> str:
    """The caution at the top of the page, or "" if it has none."""
    return _first_paragraph(_checked(generated).presented(language)["alert"])


def _checked(generated: GeneratedPost) -> Run:
    """A leader that makes no checks of its own, such as a comparison of groups, relies on the first that does."""
    runs = (generated.leader, *generated.post.runs.values())
    return next((run for run in runs if "alert" in run.declared), generated.leader)


def reason_and_advice(run: Run) -> str:
    """Why an analysis does not apply, and what to do about it."""
    reason = run.reason(terminal_language())
    return "\n".join([reason.text, *_advice([reason])])


def shown_columns_line(generated: GeneratedPost) -> str:
    counts = (run.outcome.values.get("weights") for run in generated.post.runs.values())
    names = shown_columns(generated.table.data, next((name for name in counts if isinstance(name, str)), None))
    # Not as a list of the translator's, which would be cut short.
    return message("shown_columns", names=message("comma").join(names)) if names else message("no_shown_columns")


def _advice(blocks: Sequence[Block]) -> list[str]:
    texts = list(dict.fromkeys(advice.text for advice in advice_in(blocks)))
    lines = [message("advice", text=text) for text in texts[:ADVICE_SHOWN]]
    if len(texts) > ADVICE_SHOWN:
        lines.append(message("more_advice", count=len(texts) - ADVICE_SHOWN))
    return lines


def _first_paragraph(blocks: Sequence[Block]) -> str:
    return next((block.text for block in blocks if isinstance(block, Text | Note)), "")
