"""An author's captions in place of a block's own. They go into its finished HTML, so a new one computes nothing."""

import re
from collections.abc import Sequence

from ..core.messages import Phrase, to_html

START, END = "<!--caption-->", "<!--/caption-->"
CAPTION = re.compile(f"{START}(.*?){END}", re.DOTALL)


def replaceable(caption: str) -> str:
    return caption and Phrase(caption, f"{START}{to_html(caption)}{END}")


def count_captions(markup: str) -> int:
    return markup.count(START)


def with_captions(markup: str, captions: Sequence[str]) -> str:
    """`captions` are HTML, in the order of the page. An empty one keeps the block's own."""
    given = iter(captions)
    return CAPTION.sub(lambda own: next(given, "") or own[1], markup)
