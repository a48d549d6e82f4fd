"""Which names would swallow ordinary text if a tokenizer knew them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress
from unicodedata import normalize

import numpy as np

from hatsumimi.export import lattice
from hatsumimi.export.analysis import Token, path_cost, tokens_of
from hatsumimi.export.segments import is_word
from hatsumimi.export.words import LeftOut, Word, left_out
from hatsumimi.kb import Entry
from hatsumimi.names import without_legal_form
from hatsumimi.text import pos

IsOrdinary = Callable[[Sequence[str]], Iterable[bool]]
"""The model's table of common words and n-grams."""

ORDINARY_SHARE = 0.1
"""Of the posts that hold a string: from this share of other uses on, it is ordinary text."""
TELLING_POSTS = 5
FLUENT_COST = 1500
"""A character. IPADIC cuts a kana name such as ぽよらんど into verbs and particles too, but at a higher cost."""

PHRASE_CHARS, PHRASE_COST = 10, 2500
"""Longer or less fluent phrases are too rare to be met by chance."""

_INTERJECTION, _TOPIC_PARTICLE, _ADNOMINAL = 2, 16, 68
_CLAUSE_ENDS = frozenset((_INTERJECTION, *range(pos.ADJECTIVE, pos.AUXILIARY + 1), *range(pos.VERB, pos.FIRST_NOUN)))
_GRAMMAR = _CLAUSE_ENDS | {_ADNOMINAL}
_TERMS = ("term", "none")
_PERSONS = (42, 43, 44)
_TITLE_KANJI = "氏様君殿師翁嬢等達役作著訳編准副元前現新総名"
_STOPS = "。．.、！!？?…"
_NUMBER = r"(?:\d[\d,.]*|[〇一二三四五六七八九十百千万億兆数])+"
_UNIT = (
    "円|ドル|ユーロ|ウォン|元|年[間度代]?|[かカヶケ箇]?月間?|週間?|日間?|時間?|分間?|秒間?|人|名|個|回|歳|件|台|社|倍|割|位"
    "|%|パーセント|[kcm]?m|[km]?g|[KMGT]B|キロ|メートル|グラム|トン"
)
_AMOUNT = re.compile(
    rf"(?:明治|大正|昭和|平成|令和|約|第)?(?>{_NUMBER}(?:{_UNIT}))+(?:目|半|超|以上|以下|未満)?|[$¥€]?\d[\d,.万億兆千]*"
)
_SHORT = re.compile("..?|[ぁ-ゖー]{3,4}|[ァ-ヺー]{3}|[A-Za-z]{3}")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_KANJI = re.compile("[一-鿿々]")


def harmful(
    words: Sequence[Word], entries: Sequence[Entry], evidence: Mapping[int, Sequence[str]], is_ordinary: IsOrdinary
) -> list[LeftOut]:
    """A person's acceptance overrules the statistics, but not a string that is plainly everyday text."""
    found = [word for word in words if not word.is_accepted]
    surfaces = [word.surface for word in found]
    common = [word for word in compress(found, is_ordinary(surfaces) if surfaces else ()) if not _is_well_known(word)]
    shares = {entry.id: share for entry in entries if (share := _ordinary_share(entry))}
    often = [word for word in found if word.entry in shares]
    weakest_first = chain(
        (left_out(word.surface, "common") for word in _without_coinages(common)),
        _everyday([word.surface for word in words]),
        (left_out(word.surface, "often_ordinary", shares[word.entry]) for word in _without_coinages(often)),
        _stopping_short([word for word in found if word.entry in evidence], evidence),
        (left_out(word.surface, "amount") for word in words if _AMOUNT.fullmatch(normalize("NFKC", word.surface))),
    )
    return list({left.name: left for left in weakest_first}.values())


def _is_well_known(word: Word) -> bool:
    """スタバ is in the table of common strings because it is a famous name, as the user's posts show."""
    return word.posts >= TELLING_POSTS and word.group not in _TERMS and not _HIRAGANA.search(word.surface)


def _without_coinages(words: Sequence[Word]) -> Iterator[Word]:
    """A term is ordinary text by nature. 担当|者 is cut well already, but 婚|活 needs its entry."""
    for word, tokens in zip(words, tokens_of(word.surface for word in words), strict=True):
        is_scraps = len(tokens) > 1 and not any(is_word(token) or token.pos in _GRAMMAR for token in tokens)
        if not (is_scraps and word.group in _TERMS):
            yield word


def everyday_among(texts: Sequence[str], is_ordinary: IsOrdinary) -> set[str]:
    return {*compress(texts, is_ordinary(texts) if texts else ()), *(left.name for left in _everyday(texts))}


def unvouched(words: Iterable[Word]) -> Iterator[LeftOut]:
    """Names from a list, which no post or person vouches for, that other text would often hold by chance."""
    doubtful = []
    for word in words:
        if not word.is_attested and _SHORT.fullmatch(word.surface):
            yield left_out(word.surface, "short")
        elif not word.is_attested and len(word.surface) <= PHRASE_CHARS and _HIRAGANA.search(word.surface):
            doubtful.append(word.surface)
    for surface, tokens in zip(doubtful, tokens_of(doubtful, search=False), strict=True):
        if _is_phrase(tokens, surface):
            yield left_out(surface, "common")


def _is_phrase(tokens: list[Token], surface: str) -> bool:
    """大切な人 and 春の訪れ are titles, but far more often they are not."""
    if not all(token.known and not is_proper(token) for token in tokens):
        return False
    return any(token.pos in _GRAMMAR for token in tokens) and path_cost(f"{surface}。") < PHRASE_COST * (
        len(surface) + 2
    )


def _ordinary_share(entry: Entry) -> str | None:
    posts = entry.count + entry.ordinary_count
    is_often = entry.ordinary_count and entry.ordinary_count >= ORDINARY_SHARE * posts
    return f"{entry.ordinary_count:,} of {posts:,}" if is_often else None


def _everyday(surfaces: Sequence[str]) -> Iterator[LeftOut]:
    """A common word or a fluent sentence, with or without a full stop; or no word at all."""
    bodies = [surface.rstrip(_STOPS) for surface in surfaces]
    texts = lattice.texts_of(bodies)
    found = lattice.tokens(lattice.cut(texts, search=False))
    # Most names are several nouns, or one that IPADIC lacks, and need no closer look.
    first = found.first[:-1]
    has_grammar = np.logical_or.reduceat(np.isin(found.pos, list(_CLAUSE_ENDS)), first)
    is_one_word = (np.diff(found.first) <= 2) & found.is_known[first]
    is_no_word = ~np.logical_or.reduceat(found.is_emitted, first) | (np.diff(texts.starts) <= 2)
    rows = np.flatnonzero(has_grammar | is_one_word | is_no_word).tolist()
    for row, tokens in zip(rows, tokens_of([bodies[row] for row in rows], search=False), strict=True):
        if len(bodies[row]) < 2 or not any(map(str.isalnum, bodies[row])):
            yield left_out(surfaces[row], "symbols")
        elif len(tokens) == 1 and tokens[0].known and not is_proper(tokens[0]):
            yield left_out(surfaces[row], "word")
        elif len(tokens) > 1 and _is_sentence(tokens, bodies[row], surfaces[row]):
            yield left_out(surfaces[row], "sentence")


def is_proper(token: Token) -> bool:
    return pos.FIRST_PROPER_NOUN <= token.pos <= pos.LAST_PROPER_NOUN


def _is_sentence(tokens: list[Token], body: str, surface: str) -> bool:
    if not _HIRAGANA.search(body) or without_legal_form(body) != body:
        return False
    has_subject = any(token.pos == _TOPIC_PARTICLE or token.surface == "が" for token in tokens[1:-1])
    if not (tokens[-1].pos in _CLAUSE_ENDS or has_subject or surface.endswith("。")):
        return False
    # IPADIC knows digits and marks only in full width.
    words = [token for token in tokens if token.surface.isalpha()]
    if not all(token.known for token in words) or (len(tokens) < 3 and any(map(is_proper, words))):
        return False
    text = "".join(token.surface if token.known else "三" if token.surface.isdigit() else "、" for token in tokens)
    return path_cost(f"{text}。") < FLUENT_COST * len(body)


def _stopping_short(people: Sequence[Word], evidence: Mapping[int, Sequence[str]]) -> Iterator[LeftOut]:
    """三浦皇, where the posts say 三浦皇成: in most of them a kanji follows that is no title and starts no word."""
    for word in people:
        if not _KANJI.match(word.surface[-1]):
            continue
        sequels = [after[:6] for post in evidence[word.entry] for after in post.split(word.surface)[1:]]
        joined = [f"山田{after}" for after in sequels if _KANJI.match(after)]
        if 2 * len(joined) > len(sequels):
            going_on = [tokens for tokens in tokens_of(joined) if _goes_on(tokens)]
            if 2 * len(going_on) > len(sequels):
                longer = word.surface + "".join(token.surface for token in going_on[0][:2])[2:]
                yield left_out(word.surface, "stops_short", longer)


def _goes_on(tokens: list[Token]) -> bool:
    if len(tokens[0].surface) != 2:
        return False
    following = tokens[1]
    return following.pos in _PERSONS if len(following.surface) > 1 else following.surface not in _TITLE_KANJI
