"""The kaiki command. Each command imports what it needs, so that --help and cached builds start at once."""

import gc
import sys
import webbrowser
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
from click import argument, echo, option

from ..core.errors import InputError
from ..core.formatting import shell_word
from ..core.messages import LANGUAGES
from ..core.progress import printable
from .request import Request, make_request

Command = Callable[..., None]
PATH = click.Path(path_type=Path, readable=False)
READING_OPTIONS = ("sheet", "header_row", "encoding", "decimal", "date_order")


def _repeatable(*names: str, value: str = "COL", about: str, kind: type = str) -> Callable[[Command], Command]:
    return option(*names, multiple=True, type=kind, metavar=value, help=about)


TABLE_AND_MODEL = [
    argument("file", type=PATH),
    option("-y", "--target", metavar="COL", help="The column to explain. Without it, only describe."),
    _repeatable("-x", "--feature", "features", about="A predictor. By default, every suitable column."),
    _repeatable("--exclude", about="Leave a column out of the model."),
    _repeatable("--categorical", about="Treat a column's numbers as categories."),
    _repeatable("--log", about="Model a column's logarithm, and speak of it in percent."),
    _repeatable("--positive", value="LEVEL", about="The event to predict. Repeat to group levels."),
    _repeatable("--reference", value="COL=LEVEL", about="The level to compare others with."),
    _repeatable("--skip-row", "skip_rows", value="N", kind=int, about="Leave a row out of the model."),
    option("--model", metavar="linear|logistic", help="By default, chosen from the target."),
    option("--no-intercept", is_flag=True, help="Fit no constant term."),
    option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    option("--header-row", type=int, metavar="N", help="The line of the header; 0 for none."),
    option("--encoding", metavar="NAME", help="Such as cp932 or utf-8."),
    option("--decimal", metavar=".|,", help="The decimal mark."),
    option("--date-order", metavar="dmy|mdy|ymd", help="How to read 01/02/03."),
    _repeatable("--lang", "languages", value="ja|en", about="Write only this language."),
]
blog_argument = argument("folder", type=PATH, default=".", metavar="[DIR]")
open_option = option("--open", "open_browser", is_flag=True, help="Open it in a browser.")


def table_and_model(command: Command) -> Command:
    for add_parameter in reversed(TABLE_AND_MODEL):
        command = add_parameter(command)
    return command


def _request(given: dict[str, Any], languages: Sequence[str] = ()) -> Request:
    pairs = [text.replace("＝", "=").partition("=") for text in given["reference"]]
    if not all(name and level for name, _, level in pairs):
        raise InputError("Write --reference as COLUMN=LEVEL.")
    return make_request(
        **{name: given[name] for name in ("features", "exclude", "categorical", "log", "positive", "skip_rows")},
        target=given["target"],
        reference={name: level for name, _, level in pairs},
        model=given["model"],
        intercept=not given["no_intercept"],
        reading={name: given[name] for name in READING_OPTIONS},
        languages=given["languages"] or languages,
    )


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="kaiki")
def app() -> None:
    """Turn a table into a Japanese and English blog post that explains a model."""


@app.command()
@table_and_model
@option("--out", type=PATH, metavar="DIR", help="By default, <file stem>-report.")
@open_option
@option("--json", "as_json", is_flag=True, help="Print the results, and write nothing.")
def report(file: Path, out: Path | None, open_browser: bool, as_json: bool, **given: Any) -> None:
    """Write a report on a CSV, TSV, Excel, ODS or Parquet file."""
    from ..posts.results import to_json
    from .standalone import compute_report, write_report

    request = _request(given, LANGUAGES)
    if as_json:
        echo(to_json(compute_report(file, request)), nl=False)
        return
    index, _ = write_report(file, request, out)
    _show(index, open_browser)


@app.command()
@argument("folder", type=PATH, metavar="DIR")
@option("--empty", is_flag=True, help="Leave out the two starter posts.")
def new(folder: Path, empty: bool) -> None:
    """Make a blog."""
    from ..site.new import new_blog

    new_blog(folder, empty=empty)
    steps = [f"cd {shell_word(str(folder))}", *(["kaiki add FILE -y COLUMN"] if empty else []), "kaiki serve"]
    echo("\n  ".join([f"Made a blog in {folder}. Next:", *steps]))


@app.command()
@table_and_model
@option("--site", type=PATH, default=".", metavar="DIR", help="The blog's folder. By default, this one.")
@option("--slug", metavar="NAME", help="The post's name in its address.")
def add(file: Path, site: Path, slug: str | None, **given: Any) -> None:
    """Add a report on a table to a blog, as a post to edit."""
    from .add import add_post

    folder = add_post(file, _request(given), site, slug)
    texts = " and ".join(sorted((path.name for path in folder.glob("??.md")), reverse=True))
    echo(f"Added {folder}, with a copy of {file.name}. Write your own words in {texts}, and preview with:")
    echo("  kaiki serve" if site == Path() else f"  kaiki serve {shell_word(str(site))}")


@app.command()
@blog_argument
@option("--out", type=PATH, metavar="DIR", help="By default, site/ in the blog.")
@open_option
def build(folder: Path, out: Path | None, open_browser: bool) -> None:
    """Build a blog into static files."""
    from ..site.blog import build_blog, check_outside_sources
    from ..site.output import check_output, write_output

    out = out or folder / "site"
    check_outside_sources(folder, out)
    check_output(out)
    write_output(build_blog(folder), out)
    _show(out / "index.html", open_browser)


@app.command()
@blog_argument
@option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", show_default=True, help="The port.")
@open_option
def serve(folder: Path, port: int, open_browser: bool) -> None:
    """Preview a blog with its drafts, and rebuild it on every change."""
    from ..site.serve import serve

    serve(folder, port, open_browser)


@app.command()
@blog_argument
def publish(folder: Path) -> None:
    """Build a blog and push it to the gh-pages branch of origin."""
    from ..site.publish import publish

    echo(publish(folder))


@app.command()
@blog_argument
def analyses(folder: Path) -> None:
    """List the analyses, with their options, values and blocks."""
    from ..posts.registry import Registry
    from .listing import list_analyses

    # Only in a blog is analyses/ known to be meant for Kaiki, and listing a module runs it.
    echo(list_analyses(Registry(folder / "analyses" if (folder / "kaiki.toml").is_file() else None)))


def _show(index: Path, open_browser: bool) -> None:
    echo(f"Done. Open {index.resolve().as_uri() if index.is_absolute() else index}")
    if open_browser:
        webbrowser.open(index.resolve().as_uri())


def main(arguments: Sequence[str] | None = None) -> None:
    # By default the collector spends a tenth of a run on searching modules that were just imported.
    gc.set_threshold(50_000)
    try:
        # On Windows, click would expand a column's name as if it were a pattern of files.
        app(args=arguments, prog_name="kaiki", windows_expand_args=False)
    except (InputError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
