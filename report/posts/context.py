"""What all the posts of one build share."""

from __future__ import annotations

from pathlib import Path

from propcache import cached_property

from ..core.progress import Progress
from .cache import CACHE_FOLDER, Cache
from .fingerprints import digest, digest_files, digest_kaiki, digest_sources, files_in, installed_libraries
from .registry import Registry


class BuildContext:
    def __init__(self, progress: Progress, blog: Path | None = None) -> None:
        """A one-off report has no blog folder, and so no analyses or templates of its own, and no cache."""
        self.progress, self.blog = progress, blog
        self.registry = Registry(blog and blog / "analyses")
        self.cache = Cache()
        if blog:
            salt = digest(digest_kaiki(), installed_libraries(), digest_sources(blog / "templates"))
            self.cache = Cache(blog / CACHE_FOLDER, salt)

    @cached_property
    def own_analyses_digest(self) -> str:
        """Of the whole folder, because its modules can import one another."""
        assert self.blog
        return digest_files(self.blog, files_in(self.blog / "analyses"))
