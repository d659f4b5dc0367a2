"""Keeps a blog's tables out of git.

The rules name what may be committed, so they hold whatever a table is called and whatever it comes to contain. They lie
in the blog's own .gitignore, which outlives any post.
"""

import codecs
import posixpath
import shutil
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from propcache import cached_property

from ..core.errors import InputError
from ..core.formatting import shell_word
from ..core.progress import Progress
from ..core.staging import replace_files
from ..core.terminal import TerminalMessages
from ..posts.post import Post
from ..posts.table_copy import is_private
from .file_kinds import NOT_DATA
from .git import Git

message = TerminalMessages(__file__)

HEADING = "# Tables stay out of git, whatever their names. Commit one that anyone may see with: git add -f FILE"
EVERYTHING_IN_POSTS = "/posts/*/**"
# The file that was given to `kaiki add` often lies in the blog's folder itself.
TABLE_SUFFIXES = ("csv", "tsv", "xls", "xlsx", "xlsm", "ods", "parquet")


def table_rules() -> bytes:
    lines = [HEADING, *(f"/*.{_any_case(suffix)}" for suffix in TABLE_SUFFIXES), EVERYTHING_IN_POSTS, "!/posts/*/**/"]
    lines += [f"!/posts/**/*.{_any_case(suffix)}" for suffix in NOT_DATA]
    return "".join(f"{line}\n" for line in lines).encode()


def _any_case(suffix: str) -> str:
    return "".join(f"[{letter}{letter.upper()}]" if letter.isalpha() else letter for letter in suffix)


def keep_tables_out_of_git(blog: Path) -> None:
    """Give the rules to a blog that lacks them. They go first, so that the author's own still have the last word."""
    path = blog / ".gitignore"
    earlier = path.read_bytes().removeprefix(codecs.BOM_UTF8) if path.is_file() else b""
    if EVERYTHING_IN_POSTS.encode() not in earlier.splitlines():
        replace_files(blog, [(path.name, table_rules() + b"\n" + earlier)])
        Progress().say(message("added_git_rules", path=str(path)))


@dataclass
class TableGuard:
    """Serves one build, of a blog that an earlier release may have made."""

    blog: Path

    def check(self, post: Post) -> None:
        """See that git ignores the post's tables, and say so if it tracks one that holds anything withheld."""
        for table in post.tables.values():
            assert table.settings
            self._check_file(post, table.settings.file, is_private(post, table))

    def _check_file(self, post: Post, file: str, private: bool) -> None:
        if private or (self.blog / ".git").exists():
            # Nothing can be committed in a read-only blog.
            with suppress(InputError):
                keep_tables_out_of_git(self.blog)
        path = posixpath.normpath(post.where(file))
        if private and unicodedata.normalize("NFC", path) in self._tracked:
            post.context.progress.say(message("table_in_git", where=path, path=shell_word(path)))

    @cached_property
    def _tracked(self) -> set[str]:
        listed = Git(self.blog).ask("ls-files", "-z") if shutil.which("git") else ""
        return set(unicodedata.normalize("NFC", listed).split("\0"))
