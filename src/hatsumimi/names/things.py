"""What linking takes and gives."""

from collections.abc import Set
from typing import Literal, NamedTuple

SURE = 0.9
"""A link with this score or more is made without asking."""

Kind = Literal["spelling", "legal_form", "look_alike", "script", "short_form", "surname", "usual", "former_name"]

REASONS: dict[str, tuple[Kind, str]] = {
    "spelling": ("spelling", "another spelling"),
    "title": ("spelling", "the name with a title"),
    "legal_form": ("legal_form", "the same but for the legal form"),
    "other_legal_form": ("legal_form", "the same name, but there are several legal forms"),
    "other_category": ("spelling", "the same name in another category"),
    "look_alike": ("look_alike", "looks or sounds alike"),
    "usual": ("usual", "a usual name of a well-known thing"),
    "same_reading": ("script", "read alike in another script"),
    "stated_script": ("script", "given in brackets in another script"),
    "stated_short": ("short_form", "given in brackets, and comes from the long form"),
    "stated_called": ("short_form", "a post says that it is called so"),
    "stated_former": ("former_name", "a post gives it as a former name"),
    "initials": ("short_form", "the initials"),
    "clipped": ("short_form", "a regular short form"),
    "without_maker": ("short_form", "the same but for its maker or family"),
    "surname": ("surname", "the surname"),
}
"""Why two names may be one thing: the kind of alias, and words for people."""


class Thing(NamedTuple):
    """A name, with whatever is known of it."""

    name: str
    category: str | None = None
    posts: Set[int] = frozenset()
    """Those that use it as a whole name."""
    reading: str | None = None
    is_ordinary: bool = False
    """Posts also use it as a common word."""


class Link(NamedTuple):
    """Two things that are, or may be, one. Both are places in the list of things."""

    alias: int
    main: int
    reason: str
    """A key of `REASONS`."""
    score: float
    """How far the rule is trusted; not a calibrated probability."""
    posts: tuple[int, ...] = ()
    """A few that show it."""

    @property
    def kind(self) -> Kind:
        return REASONS[self.reason][0]
