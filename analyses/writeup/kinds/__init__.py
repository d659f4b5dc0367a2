"""All that a write-up does differently for one kind of target. A new `Response` gets its class here."""

from ...models.responses import Classes, Durations, Numbers, Ordered, Rates, Response, Shares
from .amount import Amount
from .category import Category
from .duration import Duration
from .kind import Kind
from .rate import Rate, Share
from .scale import Scale

KINDS: dict[type[Response], type[Kind]] = {
    Numbers: Amount,
    Rates: Rate,
    Shares: Share,
    Classes: Category,
    Ordered: Scale,
    Durations: Duration,
}
