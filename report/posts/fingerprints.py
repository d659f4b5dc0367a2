"""Hashes of content, from which cache keys are made. None depends on a path or a modification time."""

import functools
import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterable
from pathlib import Path

import msgspec

SOURCE_SUFFIXES = (".py", ".toml", ".html")


def digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()


def digest_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_in(folder: Path) -> list[Path]:
    """Every file under the folder, without hidden ones and Python's bytecode."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(path for path in files if path.is_file())


def digest_files(folder: Path, paths: Iterable[Path]) -> str:
    return digest([(path.relative_to(folder).as_posix(), digest_file(path)) for path in paths])


def digest_sources(folder: Path) -> str:
    return digest_files(folder, (path for path in files_in(folder) if path.suffix in SOURCE_SUFFIXES))


def installed_libraries() -> list[str]:
    """Names with versions, of everything installed: a blog's own code may import any of it."""
    return sorted({path.name for entry in sys.path for path in Path(entry).glob("*.dist-info")})


@functools.cache
def digest_kaiki() -> str:
    specs = [importlib.util.find_spec(name) for name in ("kaiki", "kaiki.analyses", "kaiki.templates")]
    engine, analyses, templates = (Path(spec.origin).parent for spec in specs if spec and spec.origin)
    own = (path for path in files_in(engine) if not path.is_relative_to(templates) and path.suffix in SOURCE_SUFFIXES)
    return digest(digest_files(engine, own), digest_sources(analyses), digest_sources(templates / "theme"), sys.version)
