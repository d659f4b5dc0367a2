"""Sets what the posts say now against their records, and brings the records up to date."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ..core.staging import replace_files
from ..core.terminal import TerminalMessages, terminal_language
from ..posts.loading import post_folders
from ..posts.record import Statement, record_of
from ..posts.settings import RECORD
from ..render.changes import describe_in_place
from ..render.documents import BuiltPost

message = TerminalMessages(__file__)


def drift_in(posts: Sequence[BuiltPost]) -> str:
    """The message that names each change which stops a build, or "" if there is none."""
    changed = [statement for statement in _statements(posts) if statement.changes]
    return "\n".join([message("drift"), *_listed(changed), message("how_to_accept")]) if changed else ""


def list_changes(posts: Sequence[BuiltPost]) -> list[str]:
    """Every change, the harmless ones too."""
    statements = _statements(posts)
    changed = [each for each in statements if each.changes]
    resized = [
        each for each in statements if each.recorded and each.recorded.value != each.now.value and not each.changes
    ]
    lines = [message("drift"), *_listed(changed)] if changed else []
    lines += [message("resized"), *_listed(resized)] if resized else []
    if new := sum(each.recorded is None for each in statements):
        lines.append(message("unrecorded", count=new))
    return lines


def accept(blog: Path, posts: Sequence[BuiltPost]) -> list[str]:
    """Record what the posts say now, and return the paths of the records that this changed."""
    folders, changes = post_folders(blog), []
    for post in posts:
        path, record = folders[post.slug] / RECORD, record_of(_statements([post]))
        # Git may have changed its line ends.
        if record != (path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else None):
            changes.append((path.relative_to(blog).as_posix(), record))
    if changes:
        replace_files(blog, changes)
    return [name for name, _ in changes]


def _statements(posts: Iterable[BuiltPost]) -> list[Statement]:
    return [statement for post in posts for article in post.articles.values() for statement in article.statements]


def _listed(statements: Iterable[Statement]) -> list[str]:
    return [f"  {describe_in_place(statement, terminal_language())}" for statement in statements]
