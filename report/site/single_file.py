"""A report as one HTML page that needs no other file: for an e-mail, or for a notebook's cell."""

import base64
import html
import posixpath
import re
from collections.abc import Mapping
from urllib.parse import unquote

from ..core.messages import LANGUAGES, Language
from .addresses import list_path, media_type

# A report's text is escaped, so whatever looks like one of these tags was written by the theme.
REFERENCE = re.compile(
    r"""<(?P<tag>link|script|a|img)\b(?P<before>[^>]*?)\ (?P<attribute>href|src)="(?P<address>[^"#:]+)"
    (?P<after>[^>]*)>(?P<content>[^<]*</(?P=tag)>)?""",
    re.VERBOSE,
)
FRAME_STYLE = "width:100%;height:80vh;min-height:480px;border:1px solid #8884;resize:vertical"
# Without allow-same-origin, the page cannot reach the notebook, its storage or its kernel.
FRAME_PERMISSIONS = "allow-scripts allow-downloads allow-forms allow-modals"


def single_pages(files: Mapping[str, bytes]) -> dict[Language, bytes]:
    """A self-contained page for each language of a report's files."""
    return {language: single_page(files, language) for language in LANGUAGES if list_path(language) in files}


def single_page(files: Mapping[str, bytes], language: Language) -> bytes:
    deferred: list[str] = []

    def embed(reference: re.Match[str]) -> str:
        path = posixpath.normpath(posixpath.join(language, unquote(html.unescape(reference["address"]))))
        attributes = reference["before"] + reference["after"]
        if path.endswith(".html"):
            return ""  # The other language is another file, which may not have been sent along.
        if path.endswith(".css"):
            media = "".join(re.findall(r' media="[^"]*"', attributes))
            return f"<style{media}>\n{_inside('style', files[path])}</style>"
        if not path.endswith(".js"):
            return _with_data_url(reference, path, files[path])
        script = f"<script>\n{_inside('script', files[path])}</script>\n"
        # An inline script cannot be deferred, so it goes to the end.
        if "defer" in attributes.split():
            deferred.append(script)
            return ""
        return script

    page, end, rest = REFERENCE.sub(embed, files[list_path(language)].decode()).rpartition("</body>")
    return "".join([page, *deferred, end, rest]).encode()


def notebook_frame(page: bytes) -> str:
    """A single page as an iframe, which keeps its styles and the notebook's apart."""
    text = page.decode()
    title = "".join(re.findall(r"<title>([^<]*)", text)[:1])
    # Otherwise a link to #section would count from the notebook's address, and load the notebook into the frame.
    document = html.escape(text.replace("<head>", '<head>\n<base href="about:srcdoc">', 1))
    return f'<iframe title="{title}" sandbox="{FRAME_PERMISSIONS}" style="{FRAME_STYLE}" srcdoc="{document}"></iframe>'


def _inside(tag: str, source: bytes) -> str:
    return source.decode().replace(f"</{tag}", f"<\\/{tag}")


def _with_data_url(reference: re.Match[str], path: str, content: bytes) -> str:
    attributes = re.sub(r" download(?= |$)", "", reference["before"] + reference["after"])
    if reference["tag"] == "a":
        attributes += f' download="{html.escape(posixpath.basename(path))}"'
    address = f"data:{media_type(path)};base64,{base64.b64encode(content).decode()}"
    return f'<{reference["tag"]}{attributes} {reference["attribute"]}="{address}">{reference["content"] or ""}'
