"""Runs git."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..core.errors import InputError
from ..core.terminal import TerminalMessages

message = TerminalMessages(__file__)


@dataclass(frozen=True)
class Git:
    folder: Path
    environment: Mapping[str, str] = field(default_factory=dict)

    def ask(self, *arguments: str) -> str:
        """The answer, or "" if git has none."""
        done = self._start(arguments)
        return done.stdout.strip() if done.returncode == 0 else ""

    def run(self, *arguments: str, failure: str = "git_failed") -> str:
        """`failure` is the key of the message that comes before git's own."""
        done = self._start(arguments)
        if done.returncode:
            raise InputError(f"{message(failure)}\n{done.stderr.strip()}")
        return done.stdout.strip()

    def _start(self, arguments: Sequence[str]) -> subprocess.CompletedProcess[str]:
        command = ["git", *arguments]
        environment = {**os.environ, **self.environment}
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, encoding="utf-8", errors="replace"
        )
