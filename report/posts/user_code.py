"""Running a blog's own Python files."""

import importlib
import sys
import traceback
import types
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..core.contract import NotApplicable
from ..core.errors import InputError, explain_missing_sentence
from ..core.messages import SentenceError

PACKAGE = "kaiki_blog"


def import_fresh(path: Path) -> types.ModuleType:
    """Import a file as it is now. It can import its neighbours with `from . import name`."""
    for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
        del sys.modules[name]
    package = sys.modules[PACKAGE] = types.ModuleType(PACKAGE)
    package.__path__ = [str(path.parent.resolve())]
    importlib.invalidate_caches()
    # Bytecode is matched to its source by time and size, which a quick edit can leave unchanged.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        return importlib.import_module(f"{PACKAGE}.{path.stem}")
    finally:
        sys.dont_write_bytecode = before


@contextmanager
def own_pyplot_figures() -> Iterator[None]:
    """Closes the figures opened within, or the next analysis would draw on the last. They can still be saved."""

    def open_figures() -> set[int]:
        return set(pyplot.get_fignums()) if (pyplot := sys.modules.get("matplotlib.pyplot")) else set()

    before = open_figures()
    try:
        yield
    finally:
        for number in open_figures() - before:
            sys.modules["matplotlib.pyplot"].close(number)


@contextmanager
def located_in(folder: Path | None, where: str) -> Iterator[None]:
    """Report an exception that passed through a file in the folder as the author's mistake, with its line."""
    try:
        yield
    except NotApplicable:
        raise
    except (Exception, SystemExit) as error:
        places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        own = [(Path(name).name, line) for name, line in places if folder and Path(name).parent == folder.resolve()]
        if not own and folder and isinstance(error, SentenceError):
            raise InputError(_cause(error)) from error
        if not own:
            raise
        raise InputError(f"{where}/{own[-1][0]}:{own[-1][1]}: {_cause(error)}") from error


def _cause(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, SentenceError):
        return explain_missing_sentence(error)
    return traceback.format_exception_only(error)[-1].strip()
