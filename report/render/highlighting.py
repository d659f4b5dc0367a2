"""Source code as HTML."""

import html

import pygments
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound


def highlight(source: str, language: str) -> str:
    """A code block with Pygments' short class names. A language that it does not know is shown plain."""
    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        markup = html.escape(source)
    else:
        markup = pygments.highlight(source, lexer, HtmlFormatter(nowrap=True))
    markup = markup.rstrip("\n")
    return f'<div class="code"><pre tabindex="0"><code>{markup}</code></pre></div>'
