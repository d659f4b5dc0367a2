"""The pieces of an analysis's findings that an author can place one by one.

An analysis lists `claims` in its results, and presents each as a `Findings` of one item, named `claims[ID]`.
"""

from collections.abc import Mapping, Sequence

from ..core.blocks import Block, Claim, Findings, Text
from ..core.errors import InputError, suggest
from ..core.terminal import TerminalMessages
from .lookup import Record, bracketed, trace

CLAIMS, FINDINGS = "claims", "findings"
SENTENCE, FIGURE = "sentence", "figure"
FINDINGS_NOTE = f"{FINDINGS}.note"
message = TerminalMessages(__file__)


def claim_block(claim_id: str, *part: str) -> str:
    """The name of a claim's block, or of a part of it."""
    return ".".join([f"{CLAIMS}[{claim_id}]", *part])


def claim_placeholder(analysis: str, claim_id: str) -> str:
    return f"{{{{ {analysis}.{CLAIMS}{bracketed(claim_id)} }}}}"


def is_piece(block: str) -> bool:
    """A piece repeats a part of another block, so it is shown only where the page names it."""
    return block.startswith(f"{CLAIMS}[") or block == FINDINGS_NOTE


def whole_of(block: str) -> str:
    """The name of the block that a piece is cut from."""
    if block == FINDINGS_NOTE:
        return FINDINGS
    return block.removesuffix(f".{SENTENCE}").removesuffix(f".{FIGURE}") if is_piece(block) else block


def with_pieces(name: str, blocks: list[Block]) -> dict[str, list[Block]]:
    """The blocks, with a claim's sentence and figure, or the note under the findings, as blocks of their own."""
    match blocks:
        case [Findings(items=[sentence], figures=figures, note=note, headings=headings)] if is_piece(name):
            return {
                name: [Claim([sentence], note, figures, headings)],
                f"{name}.{SENTENCE}": [Text(sentence)],
                f"{name}.{FIGURE}": [*filter(None, figures)],
            }
        case [Findings(note=note), *_] if name == FINDINGS and note:
            return {name: blocks, FINDINGS_NOTE: [Claim([], note)]}
    return {name: blocks}


def listed_claims(values: Record, blocks: Mapping[str, list[Block]]) -> list[str]:
    """The ids of the claims that make up the block of findings, in its order. Empty if it has anything else."""
    ids = {}
    for claim in values.get(CLAIMS, []) if any(map(is_piece, blocks)) else []:
        match blocks.get(claim_block(claim["id"])):
            case [Findings(items=[sentence])]:
                ids[sentence] = str(claim["id"])
    match blocks.get(FINDINGS):
        case [Findings(items=items)] if set(items) <= ids.keys():
            return [ids[item] for item in items]
    return []


def find_claim(values: Record, name: str, path: Sequence[str]) -> tuple[Record, int] | None:
    """The claim that a path leads to or through, and how many segments that takes. None if it is no claim's path."""
    if len(path) < 2 or path[0] != CLAIMS or not isinstance(claims := values.get(CLAIMS), list):
        return None
    # A column's own name may hold dots.
    for end in range(2, len(path) + 1):
        try:
            claim = trace(values, name, path[:end])[-1].value
        except InputError:
            continue
        return (claim, end) if isinstance(claim, Mapping) and "id" in claim else None
    known = [str(claim["id"]) for claim in claims if isinstance(claim, Mapping) and "id" in claim]
    raise InputError(message("no_claim", analysis=name, name=path[1], hint=suggest(path[1], known)))


def named_piece(values: Record, name: str, path: Sequence[str]) -> str | None:
    """The name of the piece that a path asks for, if it asks for one."""
    if found := find_claim(values, name, path):
        claim, length = found
        return claim_block(claim["id"], *path[length:]) if list(path[length:]) in ([], [SENTENCE], [FIGURE]) else None
    return FINDINGS_NOTE if ".".join(path) == FINDINGS_NOTE else None
