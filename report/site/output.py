"""Writes a site into a folder that may also hold files which are not Kaiki's.

While files are renamed into place the manifest lists those of both sites, so the next build can repair a kill.
"""

import contextlib
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath

import msgspec
from filelock import FileLock

from ..core.errors import InputError
from ..core.staging import STAGING, Change, cannot_write, check_writable, replace_files
from ..core.terminal import TerminalMessages

message = TerminalMessages(__file__)

MANIFEST = ".kaiki-manifest.json"
HARMLESS = {".git", ".gitattributes", ".gitignore", ".gitkeep", ".nojekyll", "CNAME"}
HARMLESS |= {".DS_Store", "Thumbs.db", "desktop.ini"}


class Manifest(msgspec.Struct):
    files: list[str]


class ForeignFilesError(InputError):
    """The folder has content, and Kaiki did not put it there."""


def check_output(out: Path) -> None:
    """Refuse a folder that `write_output` would refuse, before any long work."""
    check_writable(out)
    try:
        with _lock(out):
            _owned_files(out)
    except OSError as error:
        raise cannot_write(out, error) from error


def write_output(files: Mapping[str, bytes], out: Path) -> None:
    """Make `files`, keyed by POSIX path, the site in `out`. Only files that Kaiki wrote are replaced or removed."""
    folders = _folders_of(files)
    for name in files:
        if not _is_site_path(name) or name in folders:
            raise InputError(message("bad_file_name", name=name))
    check_output(out)
    try:
        with _lock(out):
            _update(files, out)
    except OSError as error:
        raise cannot_write(out, error) from error


def _folders_of(names: Collection[str]) -> set[str]:
    folders = {name.rpartition("/")[0] for name in names} - {""}
    return folders | _folders_of(folders) if folders else set()


def _lock(out: Path) -> FileLock:
    # The home folder keeps apart the locks of users who share a temporary folder.
    user, folder = (hashlib.sha256(os.fsencode(path)).hexdigest() for path in (Path.home(), out.resolve()))
    # A lock's file stays behind, so all of a user's folders share sixteen.
    return FileLock(Path(tempfile.gettempdir()) / f"kaiki-{user[:12]}-{folder[0]}.lock")


def _is_site_path(name: str) -> bool:
    reserved = ("", ".", "..", ".git", MANIFEST)
    is_plain = not os.path.splitdrive(name)[0] and "\\" not in name and "\0" not in name
    return is_plain and not any(part in reserved or part.startswith(STAGING) for part in name.lower().split("/"))


def _owned_files(out: Path) -> set[str]:
    if not (out / MANIFEST).exists():
        present = sorted(entry.name for entry in out.iterdir()) if out.exists() else []
        if foreign := [name for name in present if name not in HARMLESS and not name.startswith(STAGING)]:
            raise ForeignFilesError(message("foreign_files", out=out, name=foreign[0]))
        return set()
    with contextlib.suppress(msgspec.DecodeError, UnicodeDecodeError):
        names = msgspec.json.decode((out / MANIFEST).read_bytes(), type=Manifest).files
        if all(map(_is_site_path, names)):
            return set(names)
    raise InputError(message("damaged_manifest", path=out / MANIFEST))


def _manifest(names: Collection[str]) -> bytes:
    return (json.dumps({"files": sorted(names)}, ensure_ascii=False, indent=1) + "\n").encode()


def _update(files: Mapping[str, bytes], out: Path) -> None:
    listed = _owned_files(out)
    # A path that now passes through a symbolic link is no longer the file that Kaiki wrote.
    linked = tuple(f"{parent}/" for parent in _folders_of(listed | set(files)) if (out / parent).is_symlink())
    owned = {name for name in listed if not name.startswith(linked) and _is_plain_file(out / name)}
    stale = owned - set(files)
    changed = [name for name in files if name not in owned or not _holds(out / name, files[name])]
    for name in changed:
        if name not in owned and (obstacle := _obstacle(out, name, files[name], stale)):
            raise InputError(message("in_the_way", path=obstacle))

    for leftover in out.glob(f"{STAGING}*"):
        shutil.rmtree(leftover, ignore_errors=True)
    if changed or listed != set(files) or not out.exists():
        # Stale files go before any new one arrives, because a new one may take the same place.
        changes: list[Change] = [*((name, None) for name in sorted(stale)), *((name, files[name]) for name in changed)]
        replace_files(out, [(MANIFEST, _manifest(owned | set(files))), *changes, (MANIFEST, _manifest(files))])


def _is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _holds(path: Path, content: bytes) -> bool:
    return path.stat().st_size == len(content) and path.read_bytes() == content


def _obstacle(out: Path, name: str, content: bytes, stale: set[str]) -> Path | None:
    """What would be lost, or followed out of the folder, if a new file were written."""

    def will_go(path: Path) -> bool:
        # Where case is ignored, a stale "Plot.png" is also "plot.png".
        key = path.relative_to(out).as_posix().casefold()
        return _is_plain_file(path) and any(old.casefold() == key and path.samefile(out / old) for old in stale)

    for parent in reversed(PurePosixPath(name).parents[:-1]):
        folder = out / parent
        if folder.is_symlink() or (folder.exists() and not folder.is_dir() and not will_go(folder)):
            return folder
    target = out / name
    if target.is_symlink():
        return target
    if target.is_dir():
        inside = [path for path in target.rglob("*") if path.is_symlink() or not any(path.glob("*"))]
        return None if inside and all(map(will_go, inside)) else target
    return target if target.exists() and not will_go(target) and not _holds(target, content) else None
