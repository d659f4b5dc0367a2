"""A report as the value of a notebook's cell."""

import html

from ..core.messages import Translator
from ..site.single_file import notebook_frame, single_page
from .closing import main_caution
from .writing import WrittenReport

# Otherwise Jupyter would take the text between two dollar signs for a formula.
NO_FORMULAS = "tex2jax_ignore mathjax_ignore"


def notebook_html(written: WrittenReport) -> str:
    """The gist stands before the page's frame, which JupyterLab removes from a notebook that someone else ran."""
    language = written.generated.preferred_language
    t = Translator(language).beside(__file__)
    article, caution = written.built.articles[language], main_caution(written.generated, language)
    sentences = filter(None, [article.summary, caution and t("caution", text=caution)])
    paragraphs = [f"<strong>{html.escape(article.title)}</strong>", *map(html.escape, sentences)]
    paragraphs.append(f"<small>{html.escape(t('no_frame'))}</small>")
    gist = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    frame = notebook_frame(single_page(written.files, language))
    return f'<div lang="{language}" class="{NO_FORMULAS}">{gist}</div>\n{frame}'
