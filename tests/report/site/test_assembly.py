import datetime
import html
import posixpath
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from kaiki import InputError
from kaiki.posts.settings import BlogSettings
from kaiki.render.documents import Article, BuiltPost
from kaiki.render.environment import make_environment
from kaiki.site.assembly import assemble_blog, assemble_report

ENVIRONMENT = make_environment(None)
BASE = "https://example.org/blog"
ATOM = "{http://www.w3.org/2005/Atom}"


def make_post(slug, day=1, *, languages=("ja", "en"), tags=(), draft=False, title="", explainers=()):
    articles = {
        language: Article(
            title=title or f"{slug} in {language}",
            summary=title or "A summary.",
            body=b"<p>Text.</p>",
            headings=[],
            anchors=[],
            links=[],
            attachments=[],
            files={"card.png": b"png"},
            explainers=list(explainers),
            card="card.png",
            card_alt=title,
        )
        for language in languages
    }
    date = datetime.date(2026, 4, day) if day else None
    return BuiltPost(slug=slug, date=date, tags=tags, draft=draft, articles=articles, results=b"{}")


def assemble(*posts, **settings):
    return {path: file.decode() for path, file in assemble_blog(BlogSettings(**settings), posts, ENVIRONMENT).items()}


def links(site, path):
    addresses = map(html.unescape, re.findall(r' (?:href|src)="([^"#]+)"', site[path]))
    folder = posixpath.dirname(path)
    return [posixpath.normpath(posixpath.join(folder, unquote(link))) for link in addresses if ":" not in link]


def titles(page):
    return re.findall(r"<h2[^>]*><a[^>]*>([^<]+)", page)


@pytest.mark.parametrize("settings", [{}, {"base_url": BASE}, {"languages": ("ja",)}])
def test_every_link_is_relative_and_reaches_a_file(settings):
    tags = ("C#", {"ja": "回帰", "en": "regression"})
    site = assemble(make_post("家賃 #1", tags=tags), make_post("tags", languages=("ja",)), **settings)
    assert {".nojekyll", "404.html", "index.html", "ja/家賃 #1/card.png", "results/tags.json"} <= site.keys()
    linked = {link for path in site if path.endswith(".html") for link in links(site, path)}
    assert "results/家賃 #1.json" in linked
    assert linked <= site.keys()


def test_the_list_is_newest_first_and_links_to_untranslated_posts():
    site = assemble(make_post("undated", None), make_post("old", 1), make_post("new", 2, languages=("ja",)))
    assert titles(site["en/index.html"]) == ["new in ja", "old in en", "undated in en"]
    assert "In Japanese" in site["en/index.html"]
    assert "2026年4月2日" in site["ja/index.html"]
    assert "en/new/index.html" not in site
    assert "en/index.html" in links(site, "ja/new/index.html")
    assert "en/old/index.html" in links(site, "ja/old/index.html")


def test_a_blog_in_one_language_has_no_switch():
    site = assemble(make_post("a", languages=("en",)), languages=("en",))
    assert not [path for path in site if path.startswith("ja/")]
    assert "日本語" not in site["en/a/index.html"] + site["index.html"] + site["404.html"]


def test_an_empty_blog_says_how_to_start():
    assert "<code>kaiki add" in assemble(base_url=BASE)["ja/index.html"]


def test_any_tag_text_gets_a_safe_page_of_its_own():
    tags = ("C", "C++", "../..", "回帰", "分類", "con", "a b", "a-b", "x" * 500)
    site = assemble(make_post("a", tags=tags), make_post("b", tags=("c", "Ｃ")))
    pages = [path for path in site if path.startswith("en/tags/")]
    assert len(pages) == len(tags)
    assert all(re.fullmatch(r"en/tags/[a-z0-9-]{1,60}/index\.html", path) for path in pages)
    assert titles(site[pages[0]]) == ["a in en", "b in en"]


def test_what_needs_base_url_is_written_only_with_it():
    without, site = assemble(make_post("a")), assemble(make_post("a"), base_url=BASE + "/")
    assert site.keys() - without.keys() == {"sitemap.xml", "ja/feed.xml", "en/feed.xml"}
    for tag in (
        f'rel="canonical" href="{BASE}/en/a/"',
        f'hreflang="ja" href="{BASE}/ja/a/"',
        f'"og:image" content="{BASE}/en/a/card.png"',
    ):
        assert tag in site["en/a/index.html"]
    assert not re.search("canonical|og:image|og:url", without["en/a/index.html"])


def test_feeds_and_the_sitemap_hold_published_posts_only():
    posts = make_post("a", 3), make_post("b", 9, draft=True), make_post("c", None, languages=("ja",))
    site = assemble(*posts, base_url=BASE)
    feed = ElementTree.fromstring(site["en/feed.xml"])
    assert [entry.findtext(f"{ATOM}id") for entry in feed.iter(f"{ATOM}entry")] == [f"{BASE}/en/a/"]
    assert feed.findtext(f"{ATOM}updated") == "2026-04-03T00:00:00Z"
    listed = [url[0].text.removeprefix(BASE) for url in ElementTree.fromstring(site["sitemap.xml"])]
    assert listed == ["/ja/", "/ja/a/", "/ja/c/", "/en/", "/en/a/"]
    assert "下書き" in site["ja/b/index.html"]


def test_titles_and_tags_stay_text_everywhere():
    text = '</script><b x="1">&\x0b'
    site = assemble(make_post("a", title=text, tags=(text,)), title=text, description=text, author=text, base_url=BASE)
    assert not [path for path in site if path.endswith(".html") and re.search('<b |x="1"|&amp;lt;', site[path])]
    assert ElementTree.fromstring(site["ja/feed.xml"]).findtext(f"{ATOM}title") == text[:-1]


def test_the_order_of_the_posts_changes_nothing():
    posts = [make_post("a", tags=("x",)), make_post("b", tags=("X",))]
    assert assemble(*posts, base_url=BASE) == assemble(*reversed(posts), base_url=BASE)


def test_a_missing_explainer_script_is_named():
    with pytest.raises(InputError, match=r"templates/explainers/mine\.js"):
        assemble(make_post("a", explainers=["mine"]))


def test_a_report_has_a_page_for_each_language_and_its_results():
    site = {path: file.decode() for path, file in assemble_report(make_post("r", None), ENVIRONMENT).items()}
    pages = {path for path in site if not path.startswith("assets/") and not path.endswith(".png")}
    assert pages == {"index.html", "ja/index.html", "en/index.html", "results.json"}
    assert {"results.json", "en/index.html"} <= set(links(site, "ja/index.html")) <= site.keys()
