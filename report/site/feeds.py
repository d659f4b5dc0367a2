"""The Atom feed and the sitemap. Both need absolute addresses."""

import datetime
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..core.messages import Language
from ..posts.settings import BlogSettings, localize_any
from .addresses import absolute, feed_path, list_path
from .listing import Entry

UNDATED = datetime.date(1970, 1, 1)
"""Atom demands a time, and the clock would make every build differ."""
NOT_IN_XML = dict.fromkeys({*range(0x20), 0xFFFE, 0xFFFF} - {0x09, 0x0A, 0x0D})


def atom_feed(settings: BlogSettings, language: Language, entries: Sequence[Entry]) -> bytes:
    title, home = localize_any(settings.title, language), absolute(settings.base_url, list_path(language))
    newest = max((entry.date for entry in entries if entry.date), default=UNDATED)
    feed = Element("feed", {"xmlns": "http://www.w3.org/2005/Atom", "xml:lang": language})
    _describe(feed, title, home, newest)
    SubElement(feed, "link", rel="self", href=absolute(settings.base_url, feed_path(language)))
    if description := localize_any(settings.description, language):
        SubElement(feed, "subtitle").text = description
    SubElement(SubElement(feed, "author"), "name").text = localize_any(settings.author, language) or title
    for entry in entries:
        item = SubElement(feed, "entry")
        _describe(item, entry.article.title, absolute(settings.base_url, entry.path), entry.date or UNDATED)
        SubElement(item, "summary").text = entry.article.summary
        for tag in entry.tags:
            SubElement(item, "category", term=tag.name)
    return _serialize(feed)


def sitemap(base_url: str, pages: Mapping[str, Mapping[Language, str]]) -> bytes:
    """`pages` gives, for the path of each page, its path in every language that it has."""
    namespaces = {"xmlns": "http://www.sitemaps.org/schemas/sitemap/0.9", "xmlns:xhtml": "http://www.w3.org/1999/xhtml"}
    urls = Element("urlset", namespaces)
    for path, versions in pages.items():
        url = SubElement(urls, "url")
        SubElement(url, "loc").text = absolute(base_url, path)
        for language, version in versions.items():
            SubElement(url, "xhtml:link", rel="alternate", hreflang=language, href=absolute(base_url, version))
    return _serialize(urls)


def _describe(element: Element, title: str, address: str, date: datetime.date) -> None:
    SubElement(element, "title").text = title
    SubElement(element, "id").text = address
    SubElement(element, "link", href=address)
    SubElement(element, "updated").text = f"{date.isoformat()}T00:00:00Z"


def _serialize(root: Element) -> bytes:
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, "unicode").translate(NOT_IN_XML)}\n'.encode()
