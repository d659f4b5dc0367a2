"""A page in Chromium, with a record of everything that went wrong while it was open."""

import contextlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import Page

import kaiki
from kaiki.render.documents import Article, BuiltPost
from kaiki.render.environment import make_environment
from kaiki.render.page_passes import explain_terms
from kaiki.render.rendering import render_blocks
from kaiki.site.assembly import assemble_report
from kaiki.site.output import write_output

DESKTOP, PHONE = 1280, 375


@dataclass
class Visit:
    page: Page
    problems: list = field(default_factory=list)
    requests: list = field(default_factory=list)

    def bytes_loaded(self):
        paths = {urlsplit(url).path for url in self.requests if url.startswith("file:")}
        return sum(Path(url2pathname(path)).stat().st_size for path in paths)

    def scrolls_sideways(self):
        return self.page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")


@contextlib.contextmanager
def visiting(browser, file, *, width=DESKTOP, **options):
    with browser.new_context(viewport={"width": width, "height": 800}, **options) as context:
        visit = Visit(context.new_page())
        visit.page.on("pageerror", lambda error: visit.problems.append(error.message))
        visit.page.on("console", lambda message: message.type == "error" and visit.problems.append(message.text))
        visit.page.on("requestfailed", lambda request: visit.problems.append(request.url))
        visit.page.on("request", lambda request: visit.requests.append(request.url))
        visit.page.goto(file if isinstance(file, str) else file.as_uri())
        yield visit


def text_faults(page):
    """The labels in figures that are cut off, or that lie on one another."""
    return page.evaluate(Path(__file__).with_name("text_faults.js").read_text(encoding="utf-8"))


def numbers(locator):
    text = " ".join(locator.all_inner_texts()).replace("−", "-")
    return [float(number.replace(",", "")) for number in re.findall(r"-?\d+(?:,\d{3})*(?:\.\d+)?", text)]


def page_of_blocks(folder, blocks, language="en", overrides=None):
    """Writes a report that holds only these blocks, and gives the path of its page."""
    environment = make_environment(overrides)
    rendered = render_blocks(blocks, "test", kaiki.Translator(language), environment)
    article = Article(
        title="Title",
        summary="",
        body=explain_terms(rendered.html).encode(),
        headings=[],
        anchors=[],
        links=[],
        attachments=[],
        files=rendered.files,
        explainers=rendered.explainers,
    )
    post = BuiltPost(slug="test", date=None, tags=(), draft=False, articles={language: article}, results=None)
    write_output(assemble_report(post, environment), folder)
    return folder / language / "index.html"
