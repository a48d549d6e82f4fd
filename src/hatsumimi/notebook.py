"""Lists of mentions that a notebook shows as highlighted text. To a program they are lists like any other."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any
from zlib import crc32

from hatsumimi.records import Mention
from hatsumimi.serialise import printable

_TEXTS_SHOWN, _CHARS_SHOWN = 20, 5000
# Inline and translucent, since notebooks drop style sheets and may be light or dark.
_MARK = (
    '<mark title="{score:.2f}" style="background:hsla({hue},75%,55%,.28);color:inherit;padding:.15em .3em;'
    'border-radius:.3em">{name}<small style="margin-left:.4em;opacity:.75">{category}</small></mark>'
)


class Mentions(list[Mention]):
    """The result of `tag`."""

    __slots__ = ("_text",)

    def __init__(self, mentions: Iterable[Mention] = (), text: str = "") -> None:
        super().__init__(mentions)
        self._text = text

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle is a plain list, so the text is not stored with it unasked."""
        return list, (list(self),)

    def _repr_html_(self) -> str | None:
        return _html([self._text], [self])


class MentionsByText(list[list[Mention]]):
    """The result of `tag_many`."""

    __slots__ = ("_texts",)

    def __init__(self, rows: Iterable[list[Mention]] = (), texts: Sequence[str] = ()) -> None:
        super().__init__(rows)
        self._texts = texts[:_TEXTS_SHOWN]

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def _repr_html_(self) -> str | None:
        html, hidden = _html(self._texts, self), len(self) - len(self._texts)
        return f"{html}<p>… and {hidden:,} more</p>" if html and hidden > 0 else html


def _html(texts: Sequence[str], rows: Sequence[Sequence[Mention]]) -> str | None:
    """None, which asks for the plain form, if the list was changed and no longer fits its texts."""
    pairs = list(zip(texts, rows, strict=False))
    if not all(isinstance(m, Mention) and text[m.start : m.end] == m.name for text, row in pairs for m in row):
        return None
    return "".join(_paragraph(text, row) for text, row in pairs) or None


def _paragraph(text: str, mentions: Sequence[Mention]) -> str:
    shown, done = printable(text[:_CHARS_SHOWN].replace("\r", " ")), 0
    parts: list[str] = []
    for mention in sorted((m for m in mentions if m.end <= len(shown)), key=lambda m: m.start):
        name, category = escape(shown[mention.start : mention.end]), escape(mention.category)
        mark = _MARK.format(name=name, category=category, score=mention.score, hue=crc32(category.encode()) % 360)
        parts += escape(shown[done : mention.start]), mark
        done = mention.end
    parts += escape(shown[done:]), "…" * (len(text) > len(shown))
    # The classes keep a notebook from reading $…$ as mathematics.
    opening = '<p lang="ja" class="tex2jax_ignore mathjax_ignore" style="line-height:2.1;white-space:pre-wrap">'
    return f"{opening}{''.join(parts)}</p>"
