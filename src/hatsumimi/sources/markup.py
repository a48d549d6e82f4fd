"""The words of a post or a document, without the markup of HTML, Markdown or Misskey."""

import re

_ON_OWN_LINE = re.compile(
    "br|p|div|li|d[td]|t[rdh]|h[1-6r]|title|blockquote|pre|section|article|header|summary|figcaption"
)
_UNSPOKEN = {"script", "style", "rt", "rp", "template", "svg", "noscript", "iframe"}
_NOT_PROSE = _UNSPOKEN | {"pre", "code", "kbd", "samp", "math", "nav", "footer", "button", "select", "textarea"}

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=\s*[#\[]|\s*[^\n:=]{1,80}[:=]).*?\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL
)
# Site generators' tags and containers, MDX's imports, and the emphasis that CommonMark leaves beside 「 and 」.
_EXTENSIONS = re.compile(
    r"\{[{%#][^{}\n]*[%}]?\}|^:::.*|^(?:import|export) .*[\"';}]$|^\[![A-Z]+\]|\[\^\w+\]:?|\*\*", re.M
)

_MFM_BRACKET = re.compile(r"(\$\[\w{1,40}(?:\.[\w.,=-]{1,200})?\s|\[|\])")
_MFM_LINK = re.compile(r"\??\[([^\[\]\n]*)\]\(<?https?://[^\s()\[\]]*\)")
_MFM_STYLE = re.compile(r"</?(?:small|center|plain|[bis])>|\*\*\*?|~~|(?<![0-9A-Za-z]):(?!\d+:)[\w+@.-]{1,100}:", re.A)


def html_to_text(markup: str, *, prose_only: bool = False) -> str:
    """A paragraph a line. `prose_only` also leaves out code and a page's furniture. Raises ValueError."""
    from lxml import etree

    parser = etree.HTMLParser(huge_tree=True, encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(markup.encode("utf-8", "replace"), parser)
    if parser.error_log.filter_from_fatals():
        raise ValueError("the HTML is nested too deeply; flatten it")
    if root is None:
        return ""
    pieces, walk = [], etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        pieces.append("\n" if _ON_OWN_LINE.fullmatch(str(element.tag)) else "")
        if event == "end":
            pieces.append(element.tail or "")
        elif element.tag in (_NOT_PROSE if prose_only else _UNSPOKEN) or "quote-inline" in element.get("class", ""):
            # A gap keeps the words on either side of code from making a name.
            pieces.append("" if element.tag in _UNSPOKEN else " ")
            walk.skip_subtree()
        else:
            pieces.append(element.text or "")
    return _tidy("".join(pieces))


def markdown_to_text(markup: str) -> str:
    from markdown_it import MarkdownIt

    page = MarkdownIt().enable(["table", "strikethrough"]).render(_FRONT_MATTER.sub("", markup))
    return _tidy(_EXTENSIONS.sub("", html_to_text(page, prose_only=True)))


def _tidy(text: str) -> str:
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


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
