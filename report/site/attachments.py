"""The author's files that go beside a page. Each is published only in a form that is known to be safe."""

import hashlib
from pathlib import PurePath

import msgspec

from ..core.errors import InputError, errors_at
from ..core.terminal import TerminalMessages
from ..posts.post import Post
from ..posts.table_copy import copy_name, download_name, is_listed_as_is, table_paths
from ..render.documents import Article
from .data_files import check_other_file, published_table
from .file_kinds import NOT_DATA
from .videos import holds_location

message = TerminalMessages(__file__)


def with_attachments(post: Post, article: Article) -> Article:
    if post.folder is None:
        return article
    tables = table_paths(post) if article.attachments else {}
    attached = {name: _public_copy(post, name) for name in article.attachments if name not in tables}
    offered = {copy_name(post, table, name): table for name, table in tables.items() if name in article.attachments}
    offered |= {
        download_name(post, each): each for each in post.tables.values() if each.settings and each.settings.download
    }
    copies: dict[str, bytes] = {}
    for name, table in offered.items():
        with errors_at(post.where(table.name or name)):
            copies[name] = published_table(post, table)
    taken = (attached.keys() | copies.keys()) & {*article.files, "index.html"} | (attached.keys() & copies.keys())
    if taken:
        raise InputError(f"{post.where(min(taken))}: {message('file_name_taken')}")
    return msgspec.structs.replace(article, files=article.files | attached | copies)


def _public_copy(post: Post, name: str) -> bytes:
    """The file as it is published: an image loses its metadata, and a large one is scaled."""
    assert post.folder
    content = (post.folder / name).read_bytes()
    sha256, suffix = hashlib.sha256(content).hexdigest(), PurePath(name).suffix.lower()
    is_as_is = is_listed_as_is(post, name)

    def cleaned() -> bytes:
        from .images import without_metadata

        copy = without_metadata(content, name, scaled=not is_as_is)
        if holds_location(copy):
            raise InputError(message("video_location"))
        # The cache need not hold a file that stays as it is.
        return b"" if copy == content else copy

    with errors_at(post.where(name)):
        public = post.context.cache.fetch(sha256, f"{suffix}/{is_as_is}", bytes, cleaned) or content
        if suffix.removeprefix(".") not in NOT_DATA and not is_as_is:
            check_other_file(post, name, sha256)
    return public
