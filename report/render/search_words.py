"""The words by which a search of the blog finds an article. All of them are on its page or in its results."""

import html
import re
import unicodedata
from collections.abc import Iterable

from ..core.messages import Language
from ..posts.post import Post
from ..posts.settings import localize_any

NOT_WORDS = re.compile(r"<(svg|script|style|math)\b.*?</\1>|</?(?:p|li|td|th|div|h\d|br|figcaption)\b[^>]*>", re.DOTALL)
TAG = re.compile(r"<[^>]*>")
# A table of results is mostly these, which nobody searches for.
FRACTION = re.compile(r"[^\w]*[\d,]*\.\d+[^\w]*")


def searchable_words(post: Post, language: Language, texts: Iterable[str], body: str) -> str:
    """Each word once, in the form that the search script gives to a query."""
    parts = [*texts, *(localize_any(tag, language) for tag in post.settings.tags)]
    for alias, table in post.tables.items():
        columns = post.translator(language, table).columns
        names = [column["name"] for column in post.summaries[alias]["columns"]]
        parts += [table.name or "", *names, *(columns[name].label for name in names if name in columns)]
    parts.append(html.unescape(TAG.sub("", NOT_WORDS.sub(" ", body))))
    words = unicodedata.normalize("NFKC", " ".join(parts)).lower().split()
    return " ".join(word for word in dict.fromkeys(words) if not FRACTION.fullmatch(word))
