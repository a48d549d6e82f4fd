"""Wikitext into prose with its links. Every step takes linear time, whatever the markup.

mwparserfromhell is about 20 times slower on Japanese articles, which makes hours of a whole dump.
"""

import html
import re

from msgspec import Struct

from hatsumimi.wikipedia.templates import replace_templates
from hatsumimi.wikipedia.titles import normal_title


class Link(Struct, frozen=True, array_like=True, gc=False):
    start: int
    end: int
    target: str


_NOT_PROSE = (
    "ref|references|gallery|math|chem|ce|timeline|score|syntaxhighlight|source|pre|imagemap|graph|hiero|mapframe"
    "|maplink|templatedata|inputbox|categorytree|includeonly|rt|rp|nowiki"
)
_OPENING = re.compile(rf"<(?:!--|({_NOT_PROSE})(?:\s[^<>]*+|/)?>)", re.IGNORECASE | re.ASCII)
_CLOSING = {name: re.compile(rf"</{name}\s*+>", re.IGNORECASE) for name in _NOT_PROSE.split("|")}
_CLOSING[""] = re.compile(r"-->|\Z")
_AS_ENTITIES = {ord(character): f"&#{ord(character)};" for character in "[]{}|<>'*:=!_"}

_FILE_OR_CATEGORY = re.compile(
    r"\[\[ *+(?:(?i:file|image|media|category)|ファイル|画像|カテゴリ|[a-z]{2,3}(?:-[a-z]{2,9}){0,2}) *+:"
    r"(?:[^\[\]]++|\[\[[^\[\]]*+\]\]|\[[^\[\]]*+\])*+\]\]"
)
_EXTERNAL_LINK = re.compile(r"\[(?:https?:)?//[^\s\[\]]*+ ?([^\[\]\n]*+)\]")
_LINE_BREAK = re.compile(r"</?br[^<>]{0,20}>", re.IGNORECASE)
_DECORATION = re.compile(r"''++|</?[A-Za-z][^<>\n]*+>|__[A-Z]++__")
_LINK = re.compile(r"\[\[([^\[\]|\n]*+)(?:\|((?:[^\[\]\n]|\[[^\[\]\n]*+\])*+))?\]\]")
_OTHER_SITE = re.compile(r":|(?i:wikt|wiktionary|wikipedia|wp|help|template|portal|commons|[wsbqnvdm]):|プロジェクト:")
_BACK_MATTER = re.compile(r"=+ *(?:脚注|注釈|出典|参考文献|参考資料|関連項目|外部リンク)")
# `html.unescape` alone also takes `&copy` without its semicolon, and raises on thousands of digits.
_ENTITY = re.compile(r"&#?[0-9A-Za-z]{1,10};")


def to_prose(wikitext: str) -> tuple[str, list[Link]]:
    """A paragraph or list item a line. Tables, boxes, headings, captions and references are left out."""
    text = _FILE_OR_CATEGORY.sub("", replace_templates(_drop_elements(wikitext)))
    text = _EXTERNAL_LINK.sub(lambda link: link[1], _drop_layout(text))
    text = _DECORATION.sub("", _LINE_BREAK.sub(" ", text))
    return _take_links("\n".join(filter(None, map(str.strip, text.split("\n")))))


def _drop_elements(wikitext: str) -> str:
    kept, never_closed, at = [], set(), 0
    while opening := _OPENING.search(wikitext, at):
        kept.append(wikitext[at : opening.start()])
        name, at = (opening[1] or "").lower(), opening.end()
        if opening[0].endswith("/>") or name in never_closed:
            continue
        if closing := _CLOSING[name].search(wikitext, at):
            if name == "nowiki":
                kept.append(wikitext[at : closing.start()].translate(_AS_ENTITIES))
            at = closing.end()
        else:
            never_closed.add(name)
    return "".join([*kept, wikitext[at:]])


def _drop_layout(text: str) -> str:
    kept, open_tables, in_back_matter = [], 0, False
    for line in text.split("\n"):
        line = line.lstrip("*#:; \t")
        if not line:
            continue
        if line[0] == "=" and line.rstrip().endswith("="):
            # A template may have closed a table, so none is believed to outlast its section.
            open_tables = 0
            if not line.startswith("==="):
                in_back_matter = _BACK_MATTER.match(line) is not None
        elif line.startswith(("{|", "<table")):
            open_tables += "</table>" not in line
        elif open_tables:
            open_tables -= line.startswith("|}") or "</table>" in line
        elif not in_back_matter and not line.startswith(("|", "!", "----")):
            kept.append(line)
    return "\n".join(kept)


def _take_links(text: str) -> tuple[str, list[Link]]:
    first, *rest = _LINK.split(text)
    pieces, links = [_unescape(first)], []
    at = len(pieces[0])
    for target, label, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        anchor, following = _unescape(label or target.lstrip(":")).strip(), _unescape(following)
        # A link to a section is about something else than the article's subject.
        if anchor and "#" not in target and not (":" in target and _OTHER_SITE.match(target)):
            title = normal_title(_unescape(target))
            if title:
                links.append(Link(at, at + len(anchor), title))
        pieces += anchor, following
        at += len(anchor) + len(following)
    return "".join(pieces), links


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text
