"""One thing to be careful of, in the words for each place where it may stand."""

from msgspec import Struct

from kaiki import Details


class Caution(Struct, frozen=True):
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
