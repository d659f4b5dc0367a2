"""Refuses a row with more cells than its table has columns. Python-Markdown would drop them without a word."""

import difflib
import re
from xml.etree.ElementTree import Element

from markdown.extensions.tables import TableProcessor

from ...core.terminal import TerminalMessages
from .slots import Slots

message = TerminalMessages(__file__)

CODE_OR_ESCAPE = re.compile(r"\\.|(`++).+?(?<!`)\1(?!`)")


class CheckedTables(TableProcessor):
    def __init__(self, slots: Slots, text: str) -> None:
        super().__init__(slots.md.parser, {"use_align_attribute": False})
        self.slots, self.lines = slots, [line.strip(" >\r") for line in text.split("\n")]

    def run(self, parent: Element, blocks: list[str]) -> None:
        for row in blocks[0].split("\n")[2:]:
            cells = CODE_OR_ESCAPE.sub("_", row).strip().removeprefix("|").rstrip("| ").count("|") + 1
            if cells > len(self.separator):
                problem = message("too_many_cells", cells=cells, columns=len(self.separator))
                raise self.slots.source.error(self._line_of(self.slots.as_typed(row).strip()), problem)
        super().run(parent, blocks)

    def _line_of(self, row: str) -> int:
        # The row has lost any comment, so it may only resemble its line.
        return self.lines.index(difflib.get_close_matches(row, self.lines, n=1, cutoff=0)[0]) + 1
