"""Writes a site into a folder that may also hold files which are not Kaiki's.

Changed files are staged first, so a full disk or an interruption there leaves the last site as it was. They are then
renamed into place. While that happens the manifest lists the files of both sites, so the next build can repair a kill.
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
from ..core.terminal import TerminalMessages

message = TerminalMessages(__file__)

MANIFEST = ".kaiki-manifest.json"
# Inside the folder, since only there is a rename sure to stay on one file system.
STAGING = ".kaiki-staging"
HARMLESS = {".git", ".gitattributes", ".gitignore", ".gitkeep", ".nojekyll", "CNAME"}
HARMLESS |= {".DS_Store", "Thumbs.db", "desktop.ini", STAGING}


class Manifest(msgspec.Struct):
    files: list[str]


class ForeignFilesError(InputError):
    """The folder has content, and Kaiki did not put it there."""


def check_output(out: Path) -> None:
    """Refuse a folder that `write_output` would refuse, before any long work."""
    try:
        nearest = next(path for path in (out, *out.absolute().parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise InputError(message("not_a_folder", out=out, path=nearest))
        if not os.access(nearest, os.W_OK):
            raise InputError(message("no_permission", out=out))
        with _lock(out):
            _owned_files(out)
    except OSError as error:
        raise InputError(message("cannot_write", out=out, reason=error.strerror)) from error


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
        raise InputError(message("cannot_write", out=out, reason=error.strerror)) from error


def _folders_of(names: Collection[str]) -> set[str]:
    folders = {name.rpartition("/")[0] for name in names} - {""}
    return folders | _folders_of(folders) if folders else set()


def _lock(out: Path) -> FileLock:
    # The home folder keeps apart the locks of users who share a temporary folder.
    key = hashlib.sha256(os.fsencode(f"{Path.home()}\n{out.resolve()}")).hexdigest()[:16]
    return FileLock(Path(tempfile.gettempdir()) / f"kaiki-{key}.lock")


def _is_site_path(name: str) -> bool:
    reserved = ("", ".", "..", ".git", MANIFEST, STAGING)
    is_plain = not os.path.splitdrive(name)[0] and "\\" not in name and "\0" not in name
    return is_plain and not any(part.lower() in reserved for part in name.split("/"))


def _owned_files(out: Path) -> set[str]:
    if not (out / MANIFEST).exists():
        foreign = sorted(entry.name for entry in out.iterdir() if entry.name not in HARMLESS) if out.exists() else []
        if foreign:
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

    staging = out / STAGING
    is_new = not out.exists()
    if staging.is_symlink():
        staging.unlink()
    shutil.rmtree(staging, ignore_errors=True)
    if not changed and listed == set(files) and not is_new:
        return
    try:
        staging.mkdir(parents=True)
        steps = [(MANIFEST, _manifest(owned | set(files))), *((name, files[name]) for name in changed)]
        steps.append((MANIFEST, _manifest(files)))
        moves = [(staging / str(number), out / name) for number, (name, _) in enumerate(steps)]
        for (staged, _), (_, content) in zip(moves, steps, strict=True):
            staged.write_bytes(content)
        try:
            _swap(moves, stale, out)
        except KeyboardInterrupt:
            _swap(moves, stale, out)
            raise
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        if is_new:
            with contextlib.suppress(OSError):
                out.rmdir()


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


def _swap(moves: list[tuple[Path, Path]], stale: set[str], out: Path) -> None:
    """Can be run again after an interruption, and then does what is left."""
    (staged_manifest, manifest), *rest = moves
    if staged_manifest.exists():
        staged_manifest.replace(manifest)
    # Stale files go before any new one arrives, because a new one may take the same place.
    if rest[0][0].exists():
        for name in stale:
            (out / name).unlink(missing_ok=True)
            for parent in PurePosixPath(name).parents[:-1]:
                with contextlib.suppress(OSError):
                    (out / parent).rmdir()
    for staged, target in rest:
        if staged.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            staged.replace(target)
