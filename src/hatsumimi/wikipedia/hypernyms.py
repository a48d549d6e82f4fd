"""What an article says its subject is, from the predicate of its first sentence (Muramoto et al., section 3.2)."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

from hatsumimi.text import pos
from hatsumimi.text.morphemes import analyse, surfaces
from hatsumimi.wikipedia.titles import split_qualifier

Word = tuple[str, int]
"""A token's surface and part of speech."""

ADVERBIAL_NOUN = 67
"""IPADIC's id for nouns such as 昨日."""

_OPENING_CHARS, _OPENING_LINES, _DEEPEST_BRACKETS = 1500, 4, 4
_BRACKETED = re.compile(r" ?\([^()\n]*\) ?|〔[^〔〕\n]*〕|\[[^\[\]\n]*\]")
_DOT_IN_KATAKANA = re.compile(r"(?<=[ァ-ヶー])・(?=[ァ-ヶ])")
"""It parts the words of one term, as in ロック・バンド, more often than the items of a list."""
_SENTENCE = re.compile(r"(?:「[^「」]*」|『[^『』]*』|[^。])+")
_TOPIC = re.compile(r".{0,60}?は ?[、,]|.{1,40}?とは|.{1,40}?は")
_ABOUT_THE_PAGE = re.compile(r"(?:この|本|当)(?:項目?|記事|稿|ページ)|.*について(?:述べ|記述|記載|解説|説明|扱)")
_PREDICATE_END = re.compile(
    r"でも?あ[りるっ]|だった|で ?[、,]|(?<=の一[つ種])、"
    r"|(?:だ|です|をさす|を指[すし]|を[い言][うい]|を意味|と[言い]える)"
)
_SAYS_NOTHING = (
    "一つ|ひとつ|1つ|一種|1種|一人|1人|ひとり|一|こと|事|総称|名称|呼称|通称|略称|俗称|別名|別称|異称|名|名前|うち|内"
    "|一派|一形態|一分野|一部門|種類|一員|一柱|愛称|略|旧称|一群|一枚|一部|一体|一例"
)
_WRAPPER = re.compile(rf"(?:など|等|たち|ら)?(?:の|(?<=.)に対する)(?:{_SAYS_NOTHING})$|(?:など|全般|全体)$")
_NO_KIND = re.compile(rf"{_SAYS_NOTHING}|もの|物|意味?|ため|ところ|ほか|.*[中上間下内後前際時頃等]|[0-9].?")
_SETTING = re.compile(r".*(?:[中上下内前後]|(?<!言)語|目的|理由|意味|時点|現在|[0-9]年|世界)|形|分野")
"""Before で, such a noun gives the setting of what follows; it is not a predicate."""
_JOINERS = {
    "、",
    ",",
    "・",
    "/",
    "および",
    "及び",
    "または",
    "又は",
    "あるいは",
    "もしくは",
    "や",
    "兼",
    "かつ",
    "ないし",
}
_NOT_IN_COMPOUNDS = {49, 59, 60, 63, 64, 65, 66}
"""Pronouns and dependent nouns such as こと."""


def hypernyms_of(titles: Sequence[str], texts: Sequence[str]) -> list[tuple[str, ...]]:
    """For each article, its hypernyms with the likeliest first; none if its opening defines nothing."""
    clauses = [list(_clauses(_definition(title, text))) for title, text in zip(titles, texts, strict=True)]
    analysed = iter(words_of([clause for article in clauses for clause, _ in article]))
    found = []
    for article in clauses:
        nouns = [noun for _, is_sure in article for noun in _final_nouns(next(analysed), is_sure)]
        found.append(tuple(dict.fromkeys(nouns)))
    return found


def names_a_kind(noun: str) -> bool:
    """Words such as 総称 and もの stand where a hypernym would, and are none."""
    return not _NO_KIND.fullmatch(noun)


def words_of(texts: Sequence[str]) -> list[list[Word]]:
    morphemes = analyse(texts)
    words = list(zip(surfaces(morphemes), morphemes.pos.tolist(), strict=True))
    return [words[first:stop] for first, stop in pairwise(morphemes.first_token.tolist())]


def is_in_compound(word: Word) -> bool:
    _, kind = word
    return kind == pos.NOUN_PREFIX or (pos.FIRST_NOUN <= kind <= pos.LAST_NOUN and kind not in _NOT_IN_COMPOUNDS)


def compound_start(words: Sequence[Word], stop: int) -> int:
    while stop and is_in_compound(words[stop - 1]):
        stop -= 1
    return stop


def common_part(compound: Sequence[Word]) -> str:
    """A compound without the names and numbers that it starts with: 将軍 for 江戸幕府第8代将軍."""
    start, after_name = 0, False
    for at, (_, kind) in enumerate(compound):
        if pos.FIRST_PROPER_NOUN <= kind <= pos.NUMBER:
            after_name = True
        elif after_name and not pos.FIRST_SUFFIX <= kind <= pos.LAST_SUFFIX:
            start, after_name = at, False
    return "".join(surface for surface, _ in compound[start:])


def _definition(title: str, text: str) -> str:
    """The first sentence after its topic, without brackets."""
    opening = _DOT_IN_KATAKANA.sub("", unicodedata.normalize("NFKC", text[:_OPENING_CHARS]))
    for _ in range(_DEEPEST_BRACKETS):
        opening = _BRACKETED.sub("", opening)
    name = unicodedata.normalize("NFKC", split_qualifier(title)[0])
    for line in opening.replace("は、\n", "は、").split("\n")[:_OPENING_LINES]:
        sentence = _SENTENCE.match(line)
        if sentence and not _ABOUT_THE_PAGE.match(sentence[0]):
            # A title may itself hold は.
            topic = _TOPIC.match(sentence[0], len(name) if "は" in name and name in sentence[0] else 0)
            if topic:
                return sentence[0][topic.end() :].strip(" 、,.")
    return ""


def _clauses(definition: str) -> Iterator[tuple[str, bool]]:
    """Each stretch that may end in a predicate noun, and whether it surely does; a bare で may mean "at" or "by"."""
    at = 0
    for end in _PREDICATE_END.finditer(definition):
        rest = definition[end.end() :]
        if rest[:1] in ("", "、", ",", "が", "た", "て", "る", "す") or end[0][-1] in "、,り":
            yield _unwrap(definition[at : end.start()]), end[0][-1] not in "、,"
            at = end.end()
    yield _unwrap(definition[at:]), True


def _unwrap(clause: str) -> str:
    """〜の一つ, 〜の一種 and 〜のこと stand for the noun before them."""
    while wrapper := _WRAPPER.search(clause := clause.rstrip(" 」』")):
        clause = clause[: wrapper.start()]
    return clause


def _final_nouns(words: Sequence[Word], is_sure: bool) -> list[str]:
    """The noun that ends a clause, and those listed before it, as in 俳優、歌手."""
    nouns: list[str] = []
    stop = len(words)
    while (start := compound_start(words, stop)) < stop:
        noun = common_part(words[start:stop])
        is_name = pos.FIRST_PROPER_NOUN <= words[stop - 1][1] <= pos.LAST_PROPER_NOUN
        if not names_a_kind(noun) or (not is_sure and (is_name or _SETTING.fullmatch(noun))):
            break
        if nouns and words[stop - 1][1] in (pos.VERBAL_NOUN, ADVERBIAL_NOUN) and not words[stop][0].isalpha():
            break  # as in 1950年に創刊、月刊誌
        is_fictional = [surface for surface, _ in words[max(start - 2, 0) : start]] == ["架空", "の"]
        nouns.append("架空の" * is_fictional + noun)
        stop = start
        while stop and words[stop - 1][0] in _JOINERS:
            stop -= 1
    return nouns[::-1]
