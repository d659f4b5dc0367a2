"""A report as the value of a notebook's cell."""

import html
import re

from ..core.messages import Translator
from ..site.addresses import list_path
from ..site.single_file import notebook_frame, single_page
from .closing import finding_and_caution
from .writing import WrittenReport

HEADING = re.compile(r"<h1\b[^>]*>(.*?)</h1>", re.DOTALL)
# Otherwise Jupyter would take the text between two dollar signs for a formula.
NO_FORMULAS = "tex2jax_ignore mathjax_ignore"


def notebook_html(written: WrittenReport) -> str:
    """The gist stands before the page's frame, which JupyterLab removes from a notebook that someone else ran."""
    language = written.generated.preferred_language
    t = Translator(language).beside(__file__)
    title = "".join(HEADING.findall(written.files[list_path(language)].decode())[:1])
    finding, caution = finding_and_caution(written.generated, language)
    sentences = [finding if finding != html.unescape(title) else "", caution and t("caution", text=caution)]
    paragraphs = [f"<strong>{title}</strong>", *(html.escape(sentence) for sentence in sentences if sentence)]
    paragraphs.append(f"<small>{html.escape(t('no_frame'))}</small>")
    gist = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    frame = notebook_frame(single_page(written.files, language))
    return f'<div lang="{language}" class="{NO_FORMULAS}">{gist}</div>\n{frame}'
