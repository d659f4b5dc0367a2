"""What each of two models says about the same columns."""

from collections.abc import Sequence

from kaiki import Block, Findings, Source, Table, Translator

from ..claims.claim import Claim

Subject = tuple[str, ...]


def findings_table(sources: Sequence[Source], names: Sequence[str], t: Translator) -> list[Block]:
    """A row for whatever either model finds clear, in each model's own words."""
    t, told = t.beside(__file__), [_sentences(source, t) for source in sources]
    clear = {_subject(claim): claim for source in sources for claim in source.result.claims if claim.clear}
    rows = [
        [_heading(claim, t), *(each.get(subject) or t("absent") for each in told)] for subject, claim in clear.items()
    ]
    return [Table(t("findings_caption"), [t("column"), *names], rows, note=t("findings_note"))] if rows else []


def _subject(claim: Claim) -> Subject:
    """Two models may name the columns of an interaction in either order."""
    return tuple(sorted(claim.columns)) if claim.kind == "interaction" else (claim.id,)


def _heading(claim: Claim, t: Translator) -> str:
    return " × ".join(map(t.bare_label, claim.columns if claim.kind == "interaction" else claim.columns[:1]))


def _sentences(source: Source, t: Translator) -> dict[Subject, str]:
    """A column that only follows another in a set has that set's sentence."""
    blocks = source.present(t)
    own: dict[Subject, str] = {}
    shared: dict[Subject, str] = {}
    for claim in source.result.claims:
        block = blocks[f"claims[{claim.id}]"]
        findings = block if isinstance(block, Block) else block[0]
        assert isinstance(findings, Findings)
        own[_subject(claim)] = findings.items[0]
        if claim.kind == "link":
            shared |= {(column,): findings.items[0] for column in claim.columns}
    return {**shared, **own}
