"""The words of a post, without the markup of HTML or of Misskey."""

import html
import re

# Every pattern stops at the next opening bracket, so that unclosed markup takes linear time.
_TAG = re.compile(r"<!--[^<>]*>|<(/?)([a-zA-Z][a-zA-Z0-9]*+)((?:[\s/][^<>]*)?)>")
_LINE_BREAKERS = {"br", "p", "div", "li", "tr", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6"}
_UNSPOKEN = {"script", "style", "rt", "rp"}

_MFM_BRACKET = re.compile(r"(\$\[\w{1,40}(?:\.[\w.,=-]{1,200})?\s|\[|\])")
_MFM_LINK = re.compile(r"\??\[([^\[\]\n]*)\]\(<?https?://[^\s()\[\]]*\)")
_MFM_STYLE = re.compile(
    r"</?(?:small|center|plain|b|i|s)>|\*\*\*?|~~|(?<![0-9A-Za-z]):(?!\d+:)[\w+@.-]{1,100}:", re.ASCII
)


def html_to_text(markup: str) -> str:
    pieces, done = [], 0
    hidden_by, depth = "", 0
    for tag in _TAG.finditer(markup):
        closing, name = tag[1], (tag[2] or "").lower()
        if not depth:
            pieces.append(markup[done : tag.start()])
            if name in _LINE_BREAKERS:
                pieces.append("\n")
            if not closing and name != "br" and (name in _UNSPOKEN or "quote-inline" in (tag[3] or "")):
                hidden_by, depth = name, 1
        elif name == hidden_by:
            depth += -1 if closing else 1
        done = tag.end()
    lines = html.unescape(re.sub(r"&#\d{10,}", "", "".join(pieces) + markup[done:])).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def mfm_to_text(markup: str) -> str:
    pieces = []
    opened_by_function: list[bool] = []
    for piece in _MFM_BRACKET.split(_MFM_STYLE.sub("", _MFM_LINK.sub(r"\1", markup))):
        is_markup = False
        if piece == "]":
            is_markup = bool(opened_by_function) and opened_by_function.pop()
        elif _MFM_BRACKET.fullmatch(piece):
            is_markup = piece != "["
            opened_by_function.append(is_markup)
        if not is_markup:
            pieces.append(piece)
    return "".join(pieces).strip()
