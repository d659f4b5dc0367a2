"""Numbers footnotes in reading order, leaves out the unused ones and refuses a reference to none."""

import re
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor

from ...core.errors import suggest
from ...core.messages import Translator
from ...core.terminal import TerminalMessages
from .slots import Slots

message = TerminalMessages(__file__)

SETTINGS = {"SEPARATOR": "-", "BACKLINK_TEXT": "↩\ufe0e"}
REFERENCE = ".//a[@class='footnote-ref']"
BACKLINK = "a[@class='footnote-backref']"
UNRESOLVED = re.compile(r"\[\^([^\[\]\s]+)\]")


class Footnotes(Treeprocessor):
    """Runs on what the library's footnotes extension has made."""

    def __init__(self, md: Markdown, slots: Slots, t: Translator) -> None:
        super().__init__(md)
        self.slots, self.t = slots, t.beside(__file__)

    def run(self, root: Element) -> None:
        notes: dict[str, Element] = {}
        if (section := root.find("div[@class='footnote'][hr][ol]")) is not None:
            root.remove(section)
            listing = section.findall("ol")[0]
            notes = {f"#{note.get('id')}": note for note in listing}
            listing[:] = _number_in_reading_order(root, notes)
            if len(listing):
                section.attrib.update({"role": "doc-endnotes", "aria-label": str(self.t("footnotes"))})
                root.append(section)
                self._label_backlinks(root, listing)
        self._refuse_unresolved(root, [address.removeprefix("#fn-") for address in notes])

    def _label_backlinks(self, root: Element, listing: Element) -> None:
        references = {f"#{element.get('id')}" for element in root.iter("sup")}
        for number, note in enumerate(listing, 1):
            label = str(self.t("back", number=number))
            for paragraph in note.iter("p"):
                for link in paragraph.findall(BACKLINK):
                    link.attrib.update({"title": label, "aria-label": label})
                    # Its reference stood in a note that was left out.
                    if link.get("href") not in references:
                        paragraph.remove(link)

    def _refuse_unresolved(self, root: Element, names: list[str]) -> None:
        for element in root.iter():
            prose = [element.tail] if element.tag == "code" else [element.text, element.tail]
            if reference := UNRESOLVED.search(" ".join(filter(None, prose))):
                typed, source = self.slots.as_typed(reference[0]), self.slots.source
                hint = suggest(reference[1], names) if names else ""
                raise source.error(source.line_of(typed), message("no_footnote", typed=typed, hint=hint).strip())


def _number_in_reading_order(root: Element, notes: dict[str, Element]) -> list[Element]:
    """The notes that the text refers to, and then those that these notes refer to."""
    numbers: dict[str, int] = {}
    references = root.findall(REFERENCE)
    for reference in references:
        address = reference.attrib["href"]
        if address not in numbers:
            numbers[address] = len(numbers) + 1
            references.extend(notes[address].findall(REFERENCE))
        reference.text = str(numbers[address])
    return [notes[address] for address in numbers]
