"""The kaiki command. Each command imports what it needs, so that --help and cached builds start at once."""

import gc
import sys
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from .errors import InputError
from .formatting import shell_word
from .messages import LANGUAGES
from .progress import printable
from .request import Request, make_request

app = typer.Typer(
    help="Turn a table into a Japanese and English blog post that explains a model.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _option(*names: str, about: str, value: str = "COL") -> Any:
    return Option(*names, help=about, metavar=value, show_default=False)


Many = list[str] | None
File = Annotated[Path, Argument(help="A CSV, TSV, Excel, ODS or Parquet file.", show_default=False)]
Target = Annotated[str | None, _option("-y", "--target", about="The column to explain. Without it, only describe.")]
Features = Annotated[Many, _option("-x", "--feature", about="A predictor. By default, every suitable column.")]
Exclude = Annotated[Many, _option("--exclude", about="Leave a column out of the model.")]
Categorical = Annotated[Many, _option("--categorical", about="Treat a column's numbers as categories.")]
Log = Annotated[Many, _option("--log", about="Model a column's logarithm, and speak of it in percent.")]
Positive = Annotated[Many, _option("--positive", about="The event to predict. Repeat to group levels.", value="LEVEL")]
Reference = Annotated[Many, _option("--reference", about="The level to compare others with.", value="COL=LEVEL")]
SkipRows = Annotated[list[int] | None, _option("--skip-row", about="Leave a row out of the model.", value="N")]
Model = Annotated[str | None, _option("--model", about="By default, chosen from the target.", value="linear|logistic")]
NoIntercept = Annotated[bool, Option("--no-intercept", help="Fit no constant term.")]
Sheet = Annotated[str | None, _option("--sheet", about="The sheet of a workbook.", value="NAME")]
HeaderRow = Annotated[int | None, _option("--header-row", about="The line of the header; 0 for none.", value="N")]
Encoding = Annotated[str | None, _option("--encoding", about="Such as cp932 or utf-8.", value="NAME")]
Decimal = Annotated[str | None, _option("--decimal", about="The decimal mark.", value=".|,")]
DateOrder = Annotated[str | None, _option("--date-order", about="How to read 01/02/03.", value="dmy|mdy|ymd")]
Languages = Annotated[Many, _option("--lang", about="Write only this language.", value="ja|en")]
Blog = Annotated[Path, Argument(help="The blog's folder.", metavar="[DIR]")]
Open = Annotated[bool, Option("--open", help="Open it in a browser.")]


def _request(given: dict[str, Any], languages: Sequence[str] = ()) -> Request:
    pairs = [text.replace("＝", "=").partition("=") for text in given["reference"] or ()]
    if not all(name and level for name, _, level in pairs):
        raise InputError("Write --reference as COLUMN=LEVEL.")
    return make_request(
        **{name: given[name] or () for name in ("features", "exclude", "categorical", "log", "positive", "skip_rows")},
        target=given["target"],
        reference={name: level for name, _, level in pairs},
        model=given["model"],
        intercept=not given["no_intercept"],
        reading={name: given[name] for name in ("sheet", "header_row", "encoding", "decimal", "date_order")},
        languages=given["languages"] or languages,
    )


@app.command()
def report(
    context: typer.Context,
    file: File,
    target: Target = None,
    features: Features = None,
    exclude: Exclude = None,
    categorical: Categorical = None,
    log: Log = None,
    positive: Positive = None,
    reference: Reference = None,
    skip_rows: SkipRows = None,
    model: Model = None,
    no_intercept: NoIntercept = False,
    sheet: Sheet = None,
    header_row: HeaderRow = None,
    encoding: Encoding = None,
    decimal: Decimal = None,
    date_order: DateOrder = None,
    languages: Languages = None,
    out: Annotated[Path | None, _option("--out", about="By default, <file stem>-report.", value="DIR")] = None,
    open_browser: Open = False,
    as_json: Annotated[bool, Option("--json", help="Print the results, and write nothing.")] = False,
) -> None:
    """Write a report on one table."""
    from .results import to_json
    from .standalone import compute_report, write_report

    request = _request(context.params, LANGUAGES)
    if as_json:
        typer.echo(to_json(compute_report(file, request)), nl=False)
        return
    index, _ = write_report(file, request, out)
    _show(index, open_browser)


@app.command()
def new(
    folder: Annotated[Path, Argument(help="The folder to make.", metavar="DIR", show_default=False)],
    empty: Annotated[bool, Option("--empty", help="Leave out the two starter posts.")] = False,
) -> None:
    """Make a blog."""
    from .site.new import new_blog

    new_blog(folder, empty=empty)
    steps = [f"cd {shell_word(str(folder))}", *(["kaiki add FILE -y COLUMN"] if empty else []), "kaiki serve"]
    typer.echo("\n  ".join([f"Made a blog in {folder}. Next:", *steps]))


@app.command()
def add(
    context: typer.Context,
    file: File,
    target: Target = None,
    features: Features = None,
    exclude: Exclude = None,
    categorical: Categorical = None,
    log: Log = None,
    positive: Positive = None,
    reference: Reference = None,
    skip_rows: SkipRows = None,
    model: Model = None,
    no_intercept: NoIntercept = False,
    sheet: Sheet = None,
    header_row: HeaderRow = None,
    encoding: Encoding = None,
    decimal: Decimal = None,
    date_order: DateOrder = None,
    languages: Languages = None,
    site: Annotated[Path, _option("--site", about="The blog's folder. By default, this one.", value="DIR")] = Path(),
    slug: Annotated[str | None, _option("--slug", about="The post's name in its address.", value="NAME")] = None,
) -> None:
    """Add a report on a table to a blog, as a post to edit."""
    from .site.add import add_post

    folder = add_post(file, _request(context.params), site, slug)
    texts = " and ".join(sorted((path.name for path in folder.glob("??.md")), reverse=True))
    typer.echo(f"Added {folder}, with a copy of {file.name}. Write your own words in {texts}, and preview with:")
    typer.echo("  kaiki serve" if site == Path() else f"  kaiki serve {shell_word(str(site))}")


@app.command()
def build(
    folder: Blog = Path(),
    out: Annotated[Path | None, _option("--out", about="By default, site/ in the blog.", value="DIR")] = None,
    open_browser: Open = False,
) -> None:
    """Build a blog into static files."""
    from .site.blog import build_blog
    from .site.output import check_output, write_output

    out = out or folder / "site"
    check_output(out)
    write_output(build_blog(folder), out)
    _show(out / "index.html", open_browser)


@app.command()
def serve(
    folder: Blog = Path(),
    port: Annotated[int, Option(min=0, max=65535, help="The port on this computer.")] = 8000,
    open_browser: Open = False,
) -> None:
    """Preview a blog with its drafts, and rebuild it on every change."""
    from .site.serve import serve

    serve(folder, port, open_browser)


@app.command()
def publish(folder: Blog = Path()) -> None:
    """Build a blog and push it to the gh-pages branch of origin."""
    from .site.publish import publish

    typer.echo(publish(folder))


@app.command()
def analyses(folder: Blog = Path()) -> None:
    """List the analyses, with their options, values and blocks."""
    from .listing import list_analyses
    from .registry import Registry

    # Only in a blog is analyses/ known to be meant for Kaiki, and listing a module runs it.
    typer.echo(list_analyses(Registry(folder / "analyses" if (folder / "kaiki.toml").is_file() else None)))


def _show(index: Path, open_browser: bool) -> None:
    typer.echo(f"Done. Open {index.resolve().as_uri() if index.is_absolute() else index}")
    if open_browser:
        webbrowser.open(index.resolve().as_uri())


def main(arguments: Sequence[str] | None = None) -> None:
    # By default the collector spends a tenth of a run on searching modules that were just imported.
    gc.set_threshold(50_000)
    try:
        app(args=arguments, prog_name="kaiki")
    except (InputError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
