"""One thing to be careful of, in the words for each place where it may stand."""

from dataclasses import dataclass

from kaiki import Details


@dataclass(frozen=True)
class Caution:
    code: str
    urgency: int
    """As in `Check.urgency`."""
    title: str
    text: str
    remedy: str = ""
    warning: str = ""
    """A shorter and plainer text for the top of the page."""
    mention: str = ""
    """One sentence for the summary, if it belongs at the top even when another caution is more urgent."""
    details: Details | None = None
