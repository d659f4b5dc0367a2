"""`kaiki add`: a generated report, saved as a post that its author can edit."""

from pathlib import Path
from typing import Any

import click

from ..core.errors import InputError
from ..core.formatting import shell_word
from ..core.progress import show_progress
from ..core.terminal import TerminalMessages
from .localized import command
from .parameters import PATH, TABLE, options_as_flags, report_options, request_from, say

message = TerminalMessages(__file__)


@command(
    TABLE,
    *report_options(),
    click.Option(["--site"], type=PATH, default=".", metavar="DIR"),
    click.Option(["--slug"], metavar="NAME"),
)
def add(file: Path, site: Path, slug: str | None, **given: Any) -> None:
    from ..generated.closing import closing_lines
    from ..generated.post import generate_post
    from ..generated.saving import new_post_folder, save_post
    from ..posts.loading import load_blog_settings
    from ..posts.table_copy import holds_withheld_values
    from ..site.git_rules import keep_tables_out_of_git

    languages = load_blog_settings(site).languages
    request = request_from(given | {"languages": given["languages"] or languages})
    if unlisted := [language for language in request.page.languages if language not in languages]:
        raise InputError(message("language_not_listed", language=unlisted[0]))
    folder = new_post_folder(site, file, slug)
    with options_as_flags(), show_progress() as progress:
        generated = generate_post(file, request, progress)
    # From here on the options live in post.toml, so the advice is written for that file.
    findings = closing_lines(generated)
    keep_tables_out_of_git(site)
    save_post(generated, request, folder)
    say(*findings)
    note = "kept_out_of_git" if holds_withheld_values(generated.table) else "how_to_commit"
    say(message(note, file=generated.table.name, path=shell_word(f"posts/{folder.name}/{generated.table.name}")))
    texts = [f"{language}.md" for language in generated.post.texts]
    say(message("added", folder=str(folder), file=generated.table.name, texts=texts))
    say("  kaiki serve" if site == Path() else f"  kaiki serve {shell_word(str(site))}")
