"""The one way in which Kaiki writes files: all of them, or none.

New contents are first written to a staging folder, so a full disk harms nothing. They are then renamed into place, and
if one cannot be, those before it are put back.
"""

import os
import secrets
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .errors import InputError
from .terminal import TerminalMessages

message = TerminalMessages(__file__)

STAGING = ".kaiki-staging"
Change = tuple[str, bytes | Path | None]
"""A path from the folder, with its new content, a file to copy there, or None to remove it."""


def check_writable(folder: Path) -> None:
    """Refuse a folder that cannot be made or written to, before any long work."""
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise InputError(message("not_a_folder", out=str(folder), path=str(nearest)))
        # Only a trial is reliable: os.access knows nothing of Windows' permissions.
        trial = _staging_in(nearest)
        trial.mkdir()
        shutil.rmtree(trial, ignore_errors=True)
    except OSError as error:
        raise cannot_write(folder, error) from error


def cannot_write(path: Path, error: OSError) -> InputError:
    is_held = isinstance(error, PermissionError) and os.path.isfile(path)  # noqa: PTH113 (Path.is_file may raise.)
    return InputError(message("held_open" if is_held else "cannot_write", path=str(path), reason=error.strerror))


def replace_files(folder: Path, changes: Iterable[Change]) -> None:
    """Make the changes in order. After a failure or Ctrl-C the folder is as it was."""
    staging = _staging_in(folder)
    steps = [
        _Step(folder, folder / name, content, staging / f"new-{number}", staging / f"old-{number}")
        for number, (name, content) in enumerate(changes)
    ]
    made = [path for path in (folder, *folder.parents) if not os.path.lexists(path)]
    at = folder
    try:
        staging.mkdir(parents=True)
        for step in steps:
            at = step.target
            step.stage()
        for step in steps:
            at = step.target
            step.apply()
        made = []
    except BaseException as error:
        with suppress(OSError):
            for step in reversed(steps):
                step.undo()
        if isinstance(error, OSError):
            raise cannot_write(at, error) from error
        raise
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        _remove_if_empty(made)


def _staging_in(folder: Path) -> Path:
    # Inside the folder, since only there is a rename sure to stay on one file system.
    return folder / f"{STAGING}-{secrets.token_hex(4)}"


@dataclass
class _Step:
    folder: Path
    target: Path
    content: bytes | Path | None
    new: Path
    old: Path
    has_begun: bool = False

    def stage(self) -> None:
        if isinstance(self.content, Path):
            shutil.copyfile(self.content, self.new)
        elif self.content is not None:
            self.new.write_bytes(self.content)

    def apply(self) -> None:
        self.has_begun = True
        if self.content is None:
            self.target.replace(self.old)
            self._remove_empty_folders()
            return
        # A copy, not a rename, so that the file is never missing, even if the process is killed.
        if self.target.is_file():
            shutil.copy2(self.target, self.old)
            shutil.copymode(self.target, self.new)
        self.target.parent.mkdir(parents=True, exist_ok=True)
        self.new.replace(self.target)

    def undo(self) -> None:
        if not self.has_begun:
            return
        was_applied = not self.new.exists()
        if was_applied and self.old.exists():
            self.target.parent.mkdir(parents=True, exist_ok=True)
            self.old.replace(self.target)
        elif was_applied and self.content is not None:
            self.target.unlink()
        self._remove_empty_folders()

    def _remove_empty_folders(self) -> None:
        _remove_if_empty([self.folder / parent for parent in self.target.relative_to(self.folder).parents[:-1]])


def _remove_if_empty(folders: Sequence[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
