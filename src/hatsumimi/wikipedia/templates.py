"""What templates leave in the prose. Their definitions are not expanded; the common ones are known by name."""

import re

_MOST_DEPTH = 40
_BRACES = re.compile(r"(\{\{|\}\})")
_ARGUMENT = re.compile(r"\|((?:[^|\[]++|\[\[[^\[\]]*+\]\]|\[)*+)")
_NAMED = re.compile(r"\s*([^=\[\]<>]{1,30}+)=(.*)", re.DOTALL)
_JAPANESE_OR_LINK = re.compile(r"[ぁ-ヿ一-鿿]|\[\[")

_FOREIGN_LINKS = {"仮リンク", "ill", "ill2", "illm", "link-interwiki", "日本語版にない記事リンク"}
_CONSTANTS = {"!": "&#124;", "=": "&#61;", "nbsp": " ", "snd": " - ", "ndash": "–", "mdash": "—", "・": "・"}
_SHOWN_ARGUMENT = {
    **dict.fromkeys(("lang", "rtl-lang", "llang", "color", "fontsize", "font color", "transl", "jis90フォント"), -1),
    **dict.fromkeys(("読み仮名", "読み仮名 ruby不使用", "ruby", "ルビ", "nihongo", "abbr", "tooltip", "仮名"), 0),
    **dict.fromkeys(("nowrap", "nobr", "small", "smaller", "big", "larger", "sup", "sub", "em", "strong"), 0),
    **dict.fromkeys(("unicode", "補助漢字フォント", "jis2004フォント", "拡張漢字", "inline-block", "linktext"), 0),
    **dict.fromkeys(("quotation", "quote", "cquote", "bquote", "indent", "vanc", "visible anchor", "要検証"), 0),
    **dict.fromkeys(("en", "de", "fr", "es", "it", "pt", "nl", "la", "el", "ru", "ar", "簡体字", "繁体字"), 0),
    **dict.fromkeys(("flag", "flagcountry", "和暦"), 0),
}
"""Which unnamed argument a template shows."""
_LISTS = {"ubl", "unbulleted list", "plainlist", "hlist", "flatlist", "col-list", "columns-list"}
_NOTES = re.compile(
    r"sfn|efn|refn|rp?$|harv|cit|ipa|audio|en ?link|ilq|interlang|main|see|anchor|flagicon|coord|wayback|pdflink"
    r"|#|注|出典|要|誰|いつ|どこ|疑問点|独自研究|リンク切れ|ウィキ座標|ピン音|自治体"
)
"""Templates that add a note to a sentence and are no part of it."""


def replace_templates(wikitext: str) -> str:
    """Unmatched braces are dropped and their contents stay, so one slip does not cost the rest of a page."""
    first, *rest = _BRACES.split(wikitext)
    levels = [["\n" + first]]
    for brace, text in zip(rest[::2], rest[1::2], strict=True):
        if brace == "{{" and len(levels) < _MOST_DEPTH:
            levels.append([])
        elif brace == "}}" and len(levels) > 1:
            body = "".join(levels.pop())
            in_sentence = bool(levels[-1]) and not levels[-1][-1].endswith("\n")
            if shown := _shown(body, in_sentence or text.startswith(("は", "（", "とは"))):
                levels[-1].append(shown)
        if text:
            levels[-1].append(text)
    return "".join([text for level in levels for text in level])


def _shown(body: str, in_sentence: bool) -> str:
    name = body.partition("|")[0].strip().lower().replace("_", " ")
    if name in _FOREIGN_LINKS:
        unnamed, named = _arguments(body)
        return f"[[{unnamed[0]}|{named.get('label') or unnamed[0]}]]" if unnamed else ""
    if name in _SHOWN_ARGUMENT:
        unnamed, _ = _arguments(body)
        return unnamed[_SHOWN_ARGUMENT[name]] if unnamed else ""
    if name.startswith("lang-") or name.endswith("範囲"):
        return "".join(_arguments(body)[0][:1])
    if name in _LISTS:
        return "、".join(item for item in _arguments(body)[0] if _JAPANESE_OR_LINK.search(item))
    if name == "convert":
        return "".join(_arguments(body)[0][:2])
    if name.startswith("formatnum:"):
        return name.removeprefix("formatnum:")
    if name in _CONSTANTS:
        return _CONSTANTS[name]
    if in_sentence and "\n" not in body and not _NOTES.match(name):
        # An unknown template inside a sentence most likely decorates some words of it.
        return next(filter(_JAPANESE_OR_LINK.search, _arguments(body)[0]), "")
    return ""


def _arguments(body: str) -> tuple[list[str], dict[str, str]]:
    unnamed, named = [], {}
    for argument in _ARGUMENT.findall(body):
        pair = _NAMED.match(argument)
        if pair and not pair[1].strip().isdigit():
            named[pair[1].strip()] = pair[2].strip()
        else:
            unnamed.append((pair[2] if pair else argument).strip())
    return unnamed, named
