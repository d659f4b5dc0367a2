"""Where each page lives, and how to link to it. A path counts from the root of the site."""

import functools
import hashlib
import mimetypes
import posixpath
import re
from urllib.parse import quote

from ..core.errors import fold
from ..core.messages import Language


def list_path(language: Language) -> str:
    return f"{language}/index.html"


def feed_path(language: Language) -> str:
    return f"{language}/feed.xml"


def post_path(language: Language, slug: str) -> str:
    return f"{language}/{slug}/index.html"


def tag_path(language: Language, tag: str) -> str:
    """The digest keeps "C", "C++" and "回帰" apart, under names that every file system takes."""
    name = fold(tag)
    readable = "-".join(re.findall(r"[a-z0-9]+", name[:40])) or "tag"
    return f"{language}/tags/{readable}-{hashlib.sha256(name.encode()).hexdigest()[:8]}/index.html"


def beside(page: str, name: str) -> str:
    return page.removesuffix("index.html") + name


def relative(page: str, path: str) -> str:
    """The link from a page to a path. It works at a domain's root, under a sub-path and from file://."""
    return "../" * page.count("/") + quote(path)


def absolute(base_url: str, path: str) -> str:
    return f"{base_url.rstrip('/')}/{quote(path.removesuffix('index.html'))}"


def media_type(path: str) -> str:
    return _media_types().get(posixpath.splitext(path)[1].lower(), "application/octet-stream")


@functools.cache
def _media_types() -> dict[str, str]:
    # Python's own table. The module's functions also read the Windows registry, which may call a script plain text.
    return mimetypes.MimeTypes().types_map[True] | {".webp": "image/webp", ".avif": "image/avif"}
