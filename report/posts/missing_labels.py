"""Finds the Japanese names that an English page shows for want of a label."""

import html
import re

from .post import Post

JAPANESE = re.compile(r"[ぁ-んァ-ヶ一-龠ｦ-ﾟ]")
CODE = re.compile(r"<pre\b.*?</pre>|<code\b.*?</code>", re.DOTALL)


def missing_labels(post: Post, english_page: bytes) -> list[str]:
    """The keys of post.toml that would translate them."""
    if post.summary is None:
        return []
    t, wanted = post.translator("en"), {}
    for column in post.summary["columns"]:
        name = column["name"]
        wanted[f'columns."{name}".label'] = t.bare_label(name)
        wanted[f'columns."{name}".unit'] = t.words(name).unit
        wanted |= {f'columns."{name}".levels."{level}"': t.level(name, level) for level in column.get("levels", ())}
    untranslated = {key: text for key, text in wanted.items() if JAPANESE.search(text)}
    # Options and commands keep the table's own names.
    prose = html.unescape(CODE.sub("", english_page.decode())) if untranslated else ""
    return [key for key, text in untranslated.items() if text in prose]
