"""`kaiki report`: one table in, one report out."""

from pathlib import Path
from typing import Any

import click

from ..core.errors import InputError
from ..core.progress import show_progress
from ..core.terminal import TerminalMessages
from ..generated.request import Request
from .localized import command
from .parameters import OPEN, PATH, TABLE, offer_page, options_as_flags, report_options, request_from, say

message = TerminalMessages(__file__)


@command(
    TABLE,
    *report_options(),
    click.Option(["--out", "report_folder"], type=PATH, metavar="DIR"),
    click.Option(["--single-file"], is_flag=True),
    OPEN,
    click.Option(["--json", "as_json"], is_flag=True),
)
def report(
    file: Path, report_folder: Path | None, single_file: bool, open_browser: bool, as_json: bool, **given: Any
) -> None:
    if as_json and single_file:
        raise InputError(message("opposite_flags", on="--json", off="--single-file"))
    request = request_from(given)
    with options_as_flags():
        if as_json:
            _print_results(file, request)
            return
        from ..generated.closing import closing_lines
        from ..generated.writing import write_report

        written = write_report(file, request, report_folder, single_file=single_file)
        say(*closing_lines(written.generated))
    offer_page(written.index, open_browser)


def _print_results(file: Path, request: Request) -> None:
    from ..generated.closing import reason_and_advice
    from ..generated.post import generate_post
    from ..posts.results import to_json

    with show_progress() as progress:
        generated = generate_post(file, request, progress)
        if not generated.leader.outcome.applies:
            progress.say(reason_and_advice(generated.leader))
        results = generated.post.results
    click.echo(to_json(results), nl=False)
