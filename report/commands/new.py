"""`kaiki new`: make a blog."""

from pathlib import Path

import click

from ..core.formatting import shell_word
from ..core.terminal import TerminalMessages
from .localized import command
from .parameters import PATH, say

message = TerminalMessages(__file__)


@command(click.Argument(["folder"], type=PATH, metavar="DIR"), click.Option(["--empty"], is_flag=True))
def new(folder: Path, empty: bool) -> None:
    from ..site.new import new_blog

    new_blog(folder, empty=empty)
    steps = [f"cd {shell_word(str(folder))}", *(["kaiki add FILE -y COLUMN"] if empty else []), "kaiki serve"]
    say(message("made_blog", folder=str(folder)), *(f"  {step}" for step in steps))
