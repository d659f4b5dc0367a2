"""Finds the Japanese names that an English page shows for want of a label."""

import html
import re

from .post import Post

JAPANESE = r"[ぁ-んァ-ヶ一-龠ｦ-ﾟ]"
CODE = re.compile(r"<pre\b.*?</pre>|<code\b.*?</code>", re.DOTALL)


def missing_labels(post: Post, english_page: bytes) -> list[str]:
    """The keys of post.toml that would translate them."""
    wanted = {}
    for alias, table in post.tables.items():
        t = post.translator("en", table)
        for column in post.summaries[alias]["columns"]:
            name, levels = column["name"], column.get("levels", ())
            wanted[f'columns."{name}".label'] = t.bare_label(name)
            wanted[f'columns."{name}".unit'] = t.words(name).unit
            wanted |= {f'columns."{name}".levels."{level}"': t.level(name, level) for level in levels}
    untranslated = {key: text for key, text in wanted.items() if re.search(JAPANESE, text)}
    # Options and commands keep the table's own names.
    prose = html.unescape(CODE.sub("", english_page.decode())) if untranslated else ""
    return [key for key, text in untranslated.items() if text in prose]
