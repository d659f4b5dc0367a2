"""Checks that an author has named two models."""

from collections.abc import Mapping

from kaiki import InputError, NotApplicable, Source, TerminalMessages

from ..claims.claim import Claimed

message = TerminalMessages(__file__)


def check_entrants(sources: Mapping[str, Source], *, has_stray_options: bool) -> None:
    if len(sources) != 2 or has_stray_options:
        raise InputError(message("needs_two_models"))
    for name, source in sources.items():
        if isinstance(source.result, NotApplicable):
            raise NotApplicable("no_model", {"name": name})
        if not isinstance(source.result, Claimed):
            raise InputError(message("not_a_model", name=name))
