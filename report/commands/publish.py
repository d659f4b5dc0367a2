"""`kaiki publish`: push a blog to GitHub Pages."""

from pathlib import Path

from .localized import command
from .parameters import BLOG, say


@command(BLOG)
def publish(folder: Path) -> None:
    from ..site.publish import publish as publish_blog

    say(publish_blog(folder))
