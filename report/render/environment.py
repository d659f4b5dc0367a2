"""The theme: its templates, assets and words, with a blog's own files in front."""

import contextlib
import datetime
import functools
import traceback
from collections.abc import Callable, Iterator
from importlib import resources
from pathlib import Path
from typing import cast

import jinja2
from jinja2 import nodes
from markupsafe import Markup

from ..core.errors import InputError, explain_missing_sentence, suggest
from ..core.messages import Language, SentenceError, Translator, catalog_beside, to_html
from ..core.terminal import TerminalMessages
from ..posts.fingerprints import digest_file

message = TerminalMessages(__file__)

THEME = Path(str(resources.files("kaiki.templates"))) / "theme"
ORIGINAL = "theme/"
"""Before a template's name, it reaches the built-in one that a blog has overridden."""
SCRIPT_PARTS = ".parts"
ASSET_FOLDERS = {"assets": "assets", "explainers": "assets/explainers"}


class ThemeLoader(jinja2.FileSystemLoader):
    def __init__(self, overrides: Path | None) -> None:
        self.overrides = overrides.absolute() if overrides else None
        self.folders = [self.overrides, THEME] if self.overrides else [THEME]
        super().__init__(self.folders, encoding="utf-8-sig")

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        if template.startswith(ORIGINAL):
            return jinja2.FileSystemLoader(THEME).get_source(environment, template.removeprefix(ORIGINAL))
        try:
            return super().get_source(environment, template)
        except UnicodeDecodeError:
            raise InputError(message("template_encoding", name=template)) from None


def make_environment(overrides: Path | None) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=ThemeLoader(overrides),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        # Jinja notices a changed template, but not a change in the settings above.
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern=f"kaiki-{digest_file(Path(__file__))[:12]}-%s"),
    )
    environment.filters["html"] = lambda text: Markup(to_html(text))
    environment.filters["date"] = format_date
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "allow_nan": False, "separators": (",", ":")}
    return environment


@functools.cache
def theme_words(language: Language) -> Callable[..., str]:
    """The `t` of the templates. It remembers its sentences, because every page asks for the same ones."""
    return functools.lru_cache(maxsize=1024)(Translator(language, catalog_beside(__file__)).__call__)


def format_date(date: datetime.date, language: Language) -> str:
    t = theme_words(language)
    return t("date", year=str(date.year), month=t("months").split()[date.month - 1], day=date.day)


def read_assets(environment: jinja2.Environment) -> dict[str, bytes]:
    """The styles, scripts and other files that are no templates, by path in the site."""
    assets: dict[str, bytes] = {}
    for folder in reversed(cast(ThemeLoader, environment.loader).folders):
        for source, target in ASSET_FOLDERS.items():
            for path in sorted((folder / source).rglob("*")):
                name = path.relative_to(folder / source)
                if any(part.startswith(".") for part in name.parts) or name.parent.suffix == SCRIPT_PARTS:
                    continue
                if path.is_file():
                    assets[f"{target}/{name.as_posix()}"] = path.read_bytes()
                elif name.suffix == SCRIPT_PARTS:
                    assets[f"{target}/{name.with_suffix('.js').as_posix()}"] = _joined_script(path)
    return assets


def _joined_script(folder: Path) -> bytes:
    """A long script is kept in parts. Modules would not load from file://, so the parts share one function's scope."""
    return b"(() => {\n%b})();\n" % b"\n".join(path.read_bytes() for path in sorted(folder.glob("[!.]*.js")))


def check_overrides(environment: jinja2.Environment) -> None:
    """Refuses the mistakes in a blog's templates/ that would otherwise have no effect and no message."""
    overrides = cast(ThemeLoader, environment.loader).overrides
    if overrides is None:
        return
    if (overrides / "custom.css").is_file():
        raise InputError(message("misplaced_css"))
    for name in sorted(path.name for path in overrides.glob("*.html") if (THEME / path.name).is_file()):
        template = _parse(environment, name)
        known = _inherited_blocks(environment, template)
        for block in template.body:
            if known is not None and isinstance(block, nodes.Block) and block.name not in known:
                hint = suggest(block.name, known)
                raise InputError(
                    message("no_template_block", name=name, line=str(block.lineno), block=block.name, hint=hint)
                )


def _parse(environment: jinja2.Environment, name: str) -> nodes.Template:
    try:
        return environment.parse(cast(ThemeLoader, environment.loader).get_source(environment, name)[0])
    except jinja2.TemplateError:  # Rendering reports it, with its place.
        return nodes.Template([])


def _inherited_blocks(environment: jinja2.Environment, template: nodes.Template) -> list[str] | None:
    """None if the template extends none, or if only rendering can tell which."""
    ancestors: dict[str, nodes.Template] = {}
    while extends := template.find(nodes.Extends):
        if not isinstance(extends.template, nodes.Const) or extends.template.value in ancestors:
            return None
        template = ancestors[extends.template.value] = _parse(environment, extends.template.value)
    return [block.name for each in ancestors.values() for block in each.find_all(nodes.Block)] or None


@contextlib.contextmanager
def locating_mistakes(environment: jinja2.Environment) -> Iterator[None]:
    """Turns an error that passed through one of the blog's templates into an InputError with file and line."""
    try:
        yield
    except Exception as error:
        overrides = cast(ThemeLoader, environment.loader).overrides
        # Jinja rewrites tracebacks so that their frames point into the templates.
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if overrides and Path(frame.filename).is_relative_to(overrides):
                name = Path(frame.filename).relative_to(overrides).as_posix()
                raise InputError(f"templates/{name}:{frame.lineno}: {_describe(error)}") from None
        raise


def _describe(error: Exception) -> str:
    if isinstance(error, SentenceError):
        return explain_missing_sentence(error)
    if isinstance(error, jinja2.TemplateNotFound):
        return message("no_template", name=error.name)
    if isinstance(error, RecursionError):
        return message("template_uses_itself", prefix=ORIGINAL)
    if isinstance(error, jinja2.TemplateError):
        return error.message or ""
    return str(error)
