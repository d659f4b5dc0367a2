"""`kaiki build`: write a blog as static files."""

from pathlib import Path

import click

from .localized import command
from .parameters import BLOG, OPEN, PATH, offer_page


@command(BLOG, click.Option(["--out", "site_folder"], type=PATH, metavar="DIR"), OPEN)
def build(folder: Path, site_folder: Path | None, open_browser: bool) -> None:
    from ..site.blog import build_blog, check_outside_sources
    from ..site.new_columns import name_new_columns
    from ..site.output import check_output, write_output

    out = site_folder or folder / "site"
    check_outside_sources(folder, out)
    check_output(out)
    files = build_blog(folder)
    name_new_columns(files, out)
    write_output(files, out)
    offer_page(out / "index.html", open_browser)
