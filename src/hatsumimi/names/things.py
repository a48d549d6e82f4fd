"""What linking takes and gives."""

from collections.abc import Set
from typing import NamedTuple

from hatsumimi.records import ALIAS_REASONS, AliasKind

SURE = 0.9
"""A link with this score or more is made without asking."""


class Thing(NamedTuple):
    """A name, with whatever is known of it."""

    name: str
    category: str | None = None
    posts: Set[int] = frozenset()
    """Those that use it as a whole name."""
    reading: str | None = None
    is_ordinary: bool = False
    """Posts also use it as a common word."""


class ThingLink(NamedTuple):
    """Two things that are, or may be, one. Both are places in the list of things."""

    alias: int
    main: int
    reason: str
    """A key of `ALIAS_REASONS`."""
    score: float
    """How far the rule is trusted; not a calibrated probability."""
    posts: tuple[int, ...] = ()
    """A few that show it."""

    @property
    def kind(self) -> AliasKind:
        return ALIAS_REASONS[self.reason][0]
