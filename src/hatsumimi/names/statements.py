"""What a text states about two names: 産業技術総合研究所（産総研）, ゼニログ（ZeniLog）, X（以下、Y）."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from hatsumimi.names.glosses import fits_reading
from hatsumimi.names.kana import IS_READING, KANJI, katakana, plain
from hatsumimi.names.legal_forms import legal_name
from hatsumimi.names.short_forms import abbreviates, numbers_in
from hatsumimi.names.spelling import bare_key, spelling_key

Relation = Literal["short", "called", "script", "former"]
"""The alias comes from the name; the text calls the name so; it is the name in another script; it was once the name."""

_REACH = 60
_LETTER = f"[0-9A-Za-z{KANJI}ァ-ヺー]"
_BRACKETS = re.compile(r"[(（]([^()（）\n]{2,90})[)）]")
_NAME_BEFORE = re.compile(
    rf"(?:[「『“\"]([^「」『』“”\"\n]{{2,50}})[」』”\"]"
    rf"|((?:{_LETTER}|(?<=[A-Za-z0-9])(?:[ &.-]| & )(?=[A-Za-z0-9])|(?<={_LETTER})・|(?<=会社|法人) ){{2,50}})) ?\Z"
)
_NAME_REVERSED = re.compile(f"(?:{_LETTER}|[ &.・-])*")
# The start of a name such as 潮見みらい観光推進機構, up to the end of its word in hiragana.
_KANA_WORD_BEFORE = re.compile(rf"(?<!{_LETTER}){_LETTER}*(?![はがのをにでとへもしす])[ぁ-ゖ]{{3,6}}\Z")
_MARKED = re.compile(
    r"(?:^|[、,/; ])(?:(以下)|(略称|通称|愛称|略して|正式名称|英語名|英文名|英名)|(旧(?:社名|名称|称|名)?))[は、,:・ ]*"
    r"(?:[「『“\"]([^「」『』“”\"]+)[」』”\"]|([^、,/;:「」『』]+?)(?:と(?:いう|いいます|する|します|表記|略す|呼ぶ))?。?(?=[、,/;:]|$))"
)
_FIRST = re.compile(r"[「『“\"]?([^、,/;:「」『』“”\"]+)")
# 以下 also gives names that hold for one document only.
_FOR_THE_DOCUMENT = re.compile(
    "[当本同弊両各甲乙].{0,8}|.*(?:グループ|各社|両社|3社|など|等|同じ|同様|省略|参照|敬称略)|略"
)
_SCRIPT_CHANGE = re.compile(f"(?<=[{KANJI}ァ-ヺー])(?=[A-Za-z])|(?<=[{KANJI}])(?=[ァ-ヺ])|(?<=[A-Za-z][ ])(?=[A-Z])")
_LEGAL_FORM = re.compile("(?:株式|有限|合同)会社(?=.)|(?:一般|公益|独立|国立|学校|特定|NPO)[^法]{0,7}法人")


class Statement(NamedTuple):
    name: str
    alias: str
    relation: Relation


def statements_in(text: str, wanted: Container[str] | None = None) -> Iterator[Statement]:
    """With `wanted`, only of brackets beside a name that has one of these spelling keys, which is much faster."""
    for brackets in _BRACKETS.finditer(text):
        if found := statement_at(
            plain(text[max(brackets.start() - _REACH, 0) : brackets.start()]), plain(brackets[1]), wanted
        ):
            yield found


def statement_at(before: str, inside: str, wanted: Container[str] | None = None) -> Statement | None:
    """From the text before an opening bracket and the text inside, both in NFKC."""
    if not (names := _names_ending(before)):
        return None
    if marked := _MARKED.search(inside):
        alias = (marked[4] or marked[5]).strip()
        derived = next((name for name in names if relation_between(name, alias)), None)
        name = derived or names[0]
        if marked[3]:
            return Statement(name, alias, "former")
        if (marked[1] and _FOR_THE_DOCUMENT.fullmatch(alias)) or spelling_key(name) == spelling_key(alias):
            return None
        if derived or marked[2] or _is_called(name, alias):
            return Statement(alias, name, "called") if marked[2] == "正式名称" else Statement(name, alias, "called")
        return None
    alias = first[1].strip() if (first := _FIRST.match(inside)) else ""
    if wanted is not None and not any(spelling_key(name) in wanted for name in (alias, *names)):
        return None
    for name in names:
        if relation := relation_between(name, alias):
            return Statement(name, alias, relation)
    return Statement(alias, names[-1], "short") if abbreviates(names[-1], alias) and names[-1].isascii() else None


@lru_cache(1 << 12)
def relation_between(name: str, alias: str) -> Relation | None:
    """What two names that stand as X（Y） are to each other, judged by their letters alone."""
    if abbreviates(alias, name):
        return "short"
    latin, kana = sorted((legal_name(name).bare, legal_name(alias).bare), key=lambda one: not one.isascii())
    is_kana = IS_READING.fullmatch(re.sub("[・= ]", "", kana))
    return "script" if latin.isascii() and is_kana and len(kana) > 2 and fits_reading(latin, katakana(kana)) else None


def _is_called(name: str, alias: str) -> bool:
    """After 以下, a start or an end of the name will do, and so will an acronym of an organisation."""
    key, alias_key = spelling_key(name), bare_key(alias)
    if len(alias_key) < 2 or numbers_in(name) != numbers_in(alias):
        return False
    is_organisation = bool(legal_name(name).form)
    return (is_organisation and alias.isascii()) or (is_organisation and key.startswith(alias_key))


def _start_of_name(before: str) -> int:
    """A place before which the name cannot start. Searching for a pattern that ends the text is slow without it."""
    is_quoted = before.rstrip()[-1:] in '」』”"'
    return 0 if is_quoted or not (run := _NAME_REVERSED.match(before[::-1])) else len(before) - run.end()


def _names_ending(before: str) -> list[str]:
    """The names that the text may end in, the longest first."""
    if not (match := _NAME_BEFORE.search(before, _start_of_name(before))):
        return []
    if match[1]:
        return [match[1]]
    name = match[2]
    if legal := _LEGAL_FORM.search(name):
        return [name[legal.start() :]]
    start = _KANA_WORD_BEFORE.search(before, 0, match.start())
    longer = [start[0] + name] if start else []
    return [name, *longer, *(name[change.start() :] for change in _SCRIPT_CHANGE.finditer(name))]
