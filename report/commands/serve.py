"""`kaiki serve`: preview a blog."""

from pathlib import Path

import click

from .localized import command
from .parameters import BLOG, OPEN


@command(BLOG, click.Option(["--port"], type=click.IntRange(0, 65535), default=8000, metavar="N"), OPEN)
def serve(folder: Path, port: int, open_browser: bool) -> None:
    from ..site.serve import serve as serve_blog

    serve_blog(folder, port, open_browser)
