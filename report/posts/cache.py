"""Finished work, kept in a blog's .kaiki-cache/ under a hash of everything that went into it."""

import hashlib
import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from ..core.errors import InputError
from ..core.staging import replace_files
from .fingerprints import digest

Value = TypeVar("Value")
CACHE_FOLDER = ".kaiki-cache"
BUILDS_KEPT = 5
CHECKSUM_BYTES = 32
GROUP = re.compile(r"[0-9a-f]{64}")


class Cache:
    """Entries lie in groups, such as all that one analysis rendered. With no folder, nothing is kept."""

    def __init__(self, folder: Path | None = None, salt: str = "") -> None:
        self.folder, self.salt = folder, salt
        self.used: set[str] = set()

    def fetch(self, key: str, part: str, kind: type[Value], make: Callable[[], Value]) -> Value:
        if self.folder is None:
            return make()
        group = digest(self.salt, key)
        self.used.add(group)
        path = self.folder / group / digest(part)[:16]
        if (value := _read(path, kind)) is None:
            value = make()
            _write(path, value)
        return value

    def has(self, key: str) -> bool:
        """Whether any part is kept under this key."""
        return self.folder is not None and (self.folder / digest(self.salt, key)).is_dir()

    def prune(self) -> None:
        """Remove the groups that none of the last few different builds used."""
        if self.folder is None or not self.folder.is_dir():
            return
        earlier = _read(self.folder / "builds", list[list[str]]) or []
        builds = [sorted(self.used), *(groups for groups in earlier if set(groups) != self.used)][:BUILDS_KEPT]
        _write(self.folder / "builds", builds)
        _store(self.folder / ".gitignore", b"*\n")
        kept = {group for groups in builds for group in groups}
        for path in self.folder.iterdir():
            if GROUP.fullmatch(path.name) and path.name not in kept:
                shutil.rmtree(path, ignore_errors=True)


def _checksum(path: Path, payload: bytes) -> bytes:
    checksum = hashlib.sha256(f"{path.parent.name}/{path.name}".encode())
    checksum.update(payload)
    return checksum.digest()


def _read(path: Path, kind: type[Value]) -> Value | None:
    with suppress(OSError, msgspec.DecodeError):
        stored = path.read_bytes()
        payload = stored[CHECKSUM_BYTES:]
        if stored[:CHECKSUM_BYTES] == _checksum(path, payload):
            return msgspec.msgpack.decode(payload, type=kind)
    return None


def _write(path: Path, value: object) -> None:
    payload = msgspec.msgpack.encode(value)
    _store(path, _checksum(path, payload) + payload)


def _store(path: Path, content: bytes) -> None:
    # A build does not need its cache, so a full or read-only disk is no error here.
    with suppress(InputError):
        replace_files(path.parent, [(path.name, content)])
