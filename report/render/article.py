"""One post in one language: its Markdown with the placeholders filled, and its appendix."""

import html
from collections.abc import Mapping, Sequence

import jinja2

from ..core.errors import InputError, suggest
from ..core.messages import Language, Translator
from ..core.terminal import TerminalMessages
from ..posts.claims import named_piece
from ..posts.fingerprints import digest
from ..posts.lookup import split_path
from ..posts.post import Post
from ..posts.settings import localize
from ..posts.table_copy import copy_name, table_paths
from .advice import gather_advice
from .appendix import appendix
from .documents import Article, Heading
from .environment import theme_words
from .filling import Filler
from .links import Links
from .markdown.conversion import render_markdown
from .page_passes import finish_page
from .rendering import render_blocks
from .run_blocks import Card, render_run_card
from .search_words import searchable_words

message = TerminalMessages(__file__)

CARD = "card.png"


def render_article(
    post: Post, language: Language, posts: Mapping[str, Sequence[Language]], environment: jinja2.Environment
) -> Article:
    where, t = post.where(f"{language}.md") or f"{language}.md", Translator(language)
    filler = Filler(post, language, environment)
    copies = {path: copy_name(post, table, path) for path, table in table_paths(post).items()}
    links = Links(post.folder, post.slug, language, posts, copies)
    document = render_markdown(post.texts[language], where, filler, links)
    title = localize(post.settings.title, language) or document.title
    if not title and not all(run.outcome.applies for run in filler.runs.values()):
        # The heading may be an analysis's headline, and this month's table may give none.
        title = str(theme_words(language)("no_result"))
    if not title:
        raise InputError(message("no_title", where=where))
    blocks = [block.rendered for block in filler.shown]
    body, headings = [document.body], list(document.headings)
    anchors = [*document.anchors, *(anchor for block in blocks for anchor in block.anchors)]
    files = {name: content for block in blocks for name, content in block.files.items()}
    for name, (heading, section) in _appendix(post, t, environment).items():
        anchor = f"{name}-appendix" if name in anchors else name
        summary = f'<summary><h2 id="{anchor}">{html.escape(heading)}</h2></summary>'
        body.append(f'<details class="appendix">{summary}{section}</details>')
        headings.append(Heading(anchor, 2, heading))
        anchors.append(anchor)
    card = _card(post, filler) if post.folder else None
    summary = localize(post.settings.summary, language) or document.summary
    return Article(
        title=title,
        summary=summary,
        body=finish_page("\n".join(body), headings, anchors, t).encode(),
        headings=headings,
        anchors=anchors,
        links=links.post_links,
        attachments=links.attachments,
        files=files | ({CARD: card.image} if card else {}),
        explainers=list(dict.fromkeys(kind for block in blocks for kind in block.explainers)),
        advice=gather_advice(post, filler.placed, language),
        statements=list(filler.statements.values()),
        words=searchable_words(post, language, [title, summary], document.body) if post.folder else "",
        card=CARD if card else None,
        card_alt=card.alt if card else "",
    )


def _appendix(post: Post, t: Translator, environment: jinja2.Environment) -> dict[str, tuple[str, str]]:
    def render() -> dict[str, tuple[str, str]]:
        return {
            name: (heading, render_blocks(blocks, name, t, environment).html)
            for name, (heading, blocks) in appendix(post, t.language).items()
        }

    key = digest(post.settings.data, post.settings.tables, post.settings.publish_as_is, post.inputs)
    return post.context.cache.fetch(key, f"appendix/{t.language}", dict[str, tuple[str, str]], render)


def _card(post: Post, filler: Filler) -> Card | None:
    """The figure that `lead` names, or else the first beside a finding, or else the first."""
    figures = [block for block in filler.shown if block.rendered.has_figure]
    figures.sort(key=lambda block: not block.rendered.has_finding_figure)
    if lead := post.settings.lead:
        name, *path = split_path(lead)
        if name in post.runs and (piece := named_piece(post.runs[name].outcome.values, name, path)):
            path = [piece]
        chosen = [block for block in figures if block.run.name == name and path in ([], [block.name])]
        # A declared block may have nothing to show for this table.
        declared = post.runs[name].declared if name in post.runs else None
        if not chosen and (declared is None or not set(path) <= set(declared)):
            hint = suggest(lead, [f"{block.run.name}.{block.name}" for block in figures])
            raise InputError(message("no_lead", where=post.where("post.toml"), name=lead, hint=hint))
        figures = chosen or figures
    return render_run_card(figures[0].run, filler.language, figures[0].name) if figures else None
