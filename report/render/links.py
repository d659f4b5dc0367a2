"""The links and images in a post: checked, and rewritten to work from any host and from file://."""

import posixpath
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

from ..core.errors import InputError, suggest
from ..core.messages import LANGUAGES, Language
from ..core.terminal import TerminalMessages
from .documents import PostLink

message = TerminalMessages(__file__)

PAGE = "index.html"
SOURCES: dict[str, Language] = {f"{language}.md": language for language in LANGUAGES}
LOCAL = re.compile(r"file:|[a-z]:[\\/]|~/|/(?!/)|\\", re.IGNORECASE)
EXTERNAL = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)


@dataclass
class Links:
    """Serves one page, `<language>/<slug>/index.html`, and collects what it refers to."""

    folder: Path | None
    """None for a generated report, which has no files of its own."""
    slug: str
    language: Language
    posts: Mapping[str, Sequence[Language]]
    """Every post in this build, with its languages."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """The files that are published under another name."""
    post_links: list[PostLink] = field(default_factory=list, init=False)
    attachments: list[str] = field(default_factory=list, init=False)

    def is_external(self, url: str) -> bool:
        return bool(EXTERNAL.match(url.strip())) and not LOCAL.match(url.strip())

    def resolve(self, url: str, where: str) -> str:
        """The address to publish for one within the blog that the author wrote at `where`."""
        url = url.strip()
        if LOCAL.match(url):
            raise InputError(message("local_link", url=url))
        address, _, anchor = url.partition("#")
        address, _, query = address.partition("?")
        suffix = (f"?{query}" if query else "") + (f"#{anchor}" if anchor else "")
        if not address:
            self.post_links.append(PostLink(self.slug, self.language, unquote(anchor), where))
            return suffix or "#"
        path = posixpath.normpath(unquote(address).replace("\\", "/"))
        match [part for part in path.removesuffix(PAGE).split("/") if part not in ("", ".")]:
            case []:
                slug, language = self.slug, self.language
            case [source] if source in SOURCES:
                slug, language = self.slug, SOURCES[source]
            case [".."] | ["..", ".."] | ["..", "..", "ja" | "en"] as post_list:
                return "/".join([*post_list, PAGE]) + suffix
            case ["..", slug] if slug in self.posts or "." not in slug:
                language = self.language
            case ["..", slug, source] if source in SOURCES:
                language = SOURCES[source]
            case ["..", "..", code, slug] if f"{code}.md" in SOURCES:
                language = SOURCES[f"{code}.md"]
            case ["..", *_]:
                raise InputError(message("outside_post", url=url))
            case _:
                return quote(self._attach(path)) + suffix
        return self._post(slug, language, unquote(anchor), where) + suffix

    def _post(self, name: str, language: Language, anchor: str, where: str) -> str:
        slug = _same_name(name, list(self.posts))
        if slug is None:
            raise InputError(message("no_post", name=name, hint=suggest(name, self.posts)))
        if language not in self.posts[slug]:
            language = self.posts[slug][0]
        self.post_links.append(PostLink(slug, language, anchor, where))
        start = ".." if language == self.language else f"../../{language}"
        return f"{start}/{quote(slug)}/{PAGE}"

    def _attach(self, path: str) -> str:
        if self.folder is None:
            raise InputError(message("no_files", path=path))
        file = self.folder
        for part in path.split("/"):
            # Listing the folder, rather than opening the file, gives the same answer on every file system.
            names = sorted(entry.name for entry in file.iterdir()) if file.is_dir() else []
            name = _same_name(part, names)
            if name is None:
                raise InputError(message("no_file", path=path, hint=self._hint(part, names)))
            file /= name
            if not file.exists() or not file.resolve().is_relative_to(self.folder.resolve()):
                raise InputError(message("symbolic_link", path=path))
        if not file.is_file():
            raise InputError(message("folder", path=path))
        attachment = file.relative_to(self.folder).as_posix()
        if attachment not in self.attachments:
            self.attachments.append(attachment)
        return self.renamed.get(attachment, attachment)

    def _hint(self, name: str, names: list[str]) -> str:
        for other in names:
            if other.casefold() == name.casefold():
                return message("other_case", name=other)
        if name in self.posts:
            return message("post_meant", name=name)
        if re.fullmatch(r"www\..+|.+\.(?:com|org|net|jp|io)", name):
            return message("site_meant")
        return suggest(name, names)


def _same_name(typed: str, names: list[str]) -> str | None:
    """macOS may store が as か and a mark, which nobody types."""
    composed = {unicodedata.normalize("NFC", name): name for name in names}
    return typed if typed in names else composed.get(unicodedata.normalize("NFC", typed))
