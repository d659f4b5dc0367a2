"""`kaiki review`: list how the values in the posts' prose have changed, and accept them."""

from pathlib import Path

import click

from ..core.terminal import TerminalMessages
from .localized import command
from .parameters import BLOG, say

message = TerminalMessages(__file__)


@command(BLOG, click.Option(["--accept", "is_accepted"], is_flag=True))
def review(folder: Path, is_accepted: bool) -> None:
    from ..site.blog import build_for_review
    from ..site.review import accept, list_changes

    posts = build_for_review(folder)
    changes = list_changes(posts)
    if is_accepted:
        paths = accept(folder, posts)
        say(*changes, message("accepted", paths=paths) if paths else message("no_changes"))
    else:
        say(*changes, message("how_to_record" if changes else "no_changes"))
