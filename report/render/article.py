"""One post in one language: its Markdown with the placeholders filled, and its appendix."""

import html
from collections.abc import Mapping, Sequence

import jinja2

from ..core.errors import InputError, suggest
from ..core.messages import Language, Translator
from ..posts.fingerprints import digest
from ..posts.lookup import split_path
from ..posts.post import Post
from ..posts.settings import localize
from .appendix import appendix
from .documents import Article, Heading
from .filling import Filler
from .links import Links
from .markdown.document import render_markdown
from .rendering import attach_punctuation, number_items, render_blocks
from .run_blocks import Card, render_run_card

CARD = "card.png"


def render_article(
    post: Post, language: Language, posts: Mapping[str, Sequence[Language]], environment: jinja2.Environment
) -> Article:
    where, t = post.where(f"{language}.md") or "The report", Translator(language)
    filler, links = Filler(post, language, environment), Links(post.folder, post.slug, language, posts)
    document = render_markdown(post.texts[language], where, filler, links)
    title = localize(post.settings.title, language) or document.title
    if not title:
        raise InputError(f'{where}:1: The post has no title. Start it with a line such as "# My title".')
    body, headings, anchors = [document.body], list(document.headings), list(document.anchors)
    for name, (heading, section) in _appendix(post, t, environment).items():
        anchor = f"{name}-appendix" if name in anchors else name
        body.append(f'<section class="appendix"><h2 id="{anchor}">{html.escape(heading)}</h2>{section}</section>')
        headings.append(Heading(anchor, 2, heading))
        anchors.append(anchor)
    card = _card(post, filler) if post.folder else None
    return Article(
        title=title,
        summary=localize(post.settings.summary, language) or document.summary,
        body=attach_punctuation(number_items("\n".join(body), t)).encode(),
        headings=headings,
        anchors=anchors,
        links=links.post_links,
        attachments=links.attachments,
        files=filler.files | ({CARD: card.image} if card else {}),
        explainers=filler.explainers,
        card=CARD if card else None,
        card_alt=card.alt if card else "",
    )


def _appendix(post: Post, t: Translator, environment: jinja2.Environment) -> dict[str, tuple[str, str]]:
    def render() -> dict[str, tuple[str, str]]:
        return {
            name: (heading, render_blocks(blocks, name, t, environment).html)
            for name, (heading, blocks) in appendix(post, t.language).items()
        }

    key = digest(post.settings.data, post.inputs)
    return post.context.cache.fetch(key, f"appendix/{t.language}", dict[str, tuple[str, str]], render)


def _card(post: Post, filler: Filler) -> Card | None:
    figures = filler.figures
    if lead := post.settings.lead:
        name, *block = split_path(lead)
        chosen = [(run, shown) for run, shown in figures if run.name == name and block in ([], [shown])]
        if not chosen and not (name in post.runs and set(block) <= {*post.runs[name].analysis.blocks}):
            known = [f"{run.name}.{shown}" for run, shown in figures]
            raise InputError(f'{post.where("post.toml")}: lead: There is no figure "{lead}". {suggest(lead, known)}')
        figures = chosen or figures
    return render_run_card(figures[0][0], filler.language, figures[0][1]) if figures else None
