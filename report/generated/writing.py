"""Writes a one-off report, as a folder or as one self-contained page for each language."""

from pathlib import Path

from msgspec import Struct

from ..core.errors import InputError
from ..core.messages import LANGUAGES
from ..core.progress import show_progress
from ..core.staging import check_writable, replace_files
from ..core.terminal import TerminalMessages
from ..render.documents import BuiltPost
from ..render.environment import make_environment
from ..site.assembly import assemble_report
from ..site.output import check_output, write_output
from ..site.pipeline import build_post
from .post import GeneratedPost, Source, as_table, generate_post
from .request import Request

GENERATOR_TAG = b'<meta name="generator" content="Kaiki">'
message = TerminalMessages(__file__)


class WrittenReport(Struct, frozen=True):
    generated: GeneratedPost
    built: BuiltPost
    files: dict[str, bytes]
    """The report as a folder, by path."""
    index: Path
    """The page to open."""


def write_report(source: Source, request: Request, out: Path | None, *, single_file: bool) -> WrittenReport:
    """`out` is the report's folder or, for single files, the folder to put them in."""
    table = as_table(source)
    name = f"{table.stem if isinstance(table, Path) else 'data'}-report"
    if single_file:
        return _write_single_files(table, request, (out or Path()) / name)
    folder = out or Path(name)
    check_output(folder)
    generated, built, files = _build(table, request)
    write_output(files, folder)
    return WrittenReport(generated, built, files, folder / "index.html")


def _build(source: Source, request: Request) -> tuple[GeneratedPost, BuiltPost, dict[str, bytes]]:
    with show_progress() as progress:
        generated = generate_post(source, request, progress)
        post, environment = generated.post, make_environment(None)
        built = build_post(post, {post.slug: list(post.texts)}, environment)
        return generated, built, assemble_report(built, environment)


def _write_single_files(source: Source, request: Request, stem: Path) -> WrittenReport:
    from ..site.single_file import single_pages

    paths = {language: Path(f"{stem}.{language}.html") for language in request.page.languages or LANGUAGES}
    check_writable(stem.parent)
    for path in paths.values():
        if path.exists() and (path.is_dir() or GENERATOR_TAG not in path.read_bytes()):
            raise InputError(message("foreign_page", path=str(path)))
    generated, built, files = _build(source, request)
    replace_files(stem.parent, [(paths[language].name, page) for language, page in single_pages(files).items()])
    return WrittenReport(generated, built, files, paths[generated.preferred_language])
