"""The kaiki command. A command imports what it needs only when it runs, so that --help starts at once."""

import io
import sys
from collections.abc import Sequence

import click

from ..core.errors import InputError
from ..core.processes import collect_garbage_rarely, keep_freed_memory
from ..core.progress import printable
from ..core.terminal import TerminalMessages
from ..core.threads import ask_for_one_blas_thread
from .add import add
from .analyses import analyses
from .build import build
from .localized import LocalizedGroup, explain_usage_error
from .new import new
from .predict import predict
from .publish import publish
from .report import report
from .review import review
from .serve import serve

message = TerminalMessages(__file__)


@click.group(
    "kaiki",
    cls=LocalizedGroup,
    commands=[report, predict, new, add, build, serve, review, publish, analyses],
    context_settings={"help_option_names": ["-h", "--help"]},
    invoke_without_command=True,
)
@click.version_option(package_name="kaiki", message="%(prog)s %(version)s")
@click.pass_context
def app(context: click.Context) -> None:
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def main(arguments: Sequence[str] | None = None) -> None:
    collect_garbage_rarely()
    keep_freed_memory()
    ask_for_one_blas_thread()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Japanese Windows a pipe is in cp932, which lacks characters such as ² and é.
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(_run(arguments))


def _run(arguments: Sequence[str] | None) -> int:
    try:
        # On Windows, click would expand a column's name as if it were a pattern of files.
        return app(args=arguments, prog_name="kaiki", windows_expand_args=False, standalone_mode=False) or 0
    except click.UsageError as error:
        text, status = explain_usage_error(error), 2
    except InputError as error:
        text, status = str(error), 2
    except OSError as error:
        text, status = str(error), 1
    except click.Abort:
        text, status = message("interrupted"), 1
    print(printable(message("error", text=text)), file=sys.stderr)
    return status
