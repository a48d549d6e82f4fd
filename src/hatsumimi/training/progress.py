"""How a long job tells its caller where it is."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

Advance = Callable[[float], None]


class Progress(NamedTuple):
    """Silent by default."""

    say: Callable[[str], None] = lambda _: None
    bar: Callable[[str, float | None], AbstractContextManager[Advance]] = lambda *_: nullcontext(lambda _: None)
    """From a label and a total."""
