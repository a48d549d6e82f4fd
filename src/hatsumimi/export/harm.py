"""Which names would swallow ordinary text if a tokenizer knew them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress

import numpy as np

from hatsumimi.export import lattice
from hatsumimi.export.analysis import Token, path_cost, tokens_of
from hatsumimi.export.words import Word
from hatsumimi.kb import Entry
from hatsumimi.text import pos

IsOrdinary = Callable[[Sequence[str]], Iterable[bool]]
"""The model's table of common words and n-grams."""

ORDINARY = "also ordinary text"
ONE_WORD = f"{ORDINARY}: an everyday word"
COMMON = f"{ORDINARY}: a common word or phrase"
ORDINARY_SHARE = 0.1
"""Of the posts that hold a string: from this share of other uses on, it is ordinary text."""
FLUENT_COST = 1500
"""A character. IPADIC cuts a kana name such as ぽよらんど into verbs and particles too, but at a higher cost."""

_INTERJECTION, _TOPIC_PARTICLE = 2, 16
_CLAUSE_ENDS = frozenset((_INTERJECTION, *range(pos.ADJECTIVE, pos.AUXILIARY + 1), *range(pos.VERB, pos.FIRST_NOUN)))
_STOPS = "。．.、！!？?…"
_NUMBER = r"(?:\d[\d,.]*|[〇一二三四五六七八九十百千万億兆数])+"
_UNIT = (
    "円|ドル|ユーロ|ウォン|元|年[間度代]?|[かカヶケ箇]?月間?|週間?|日間?|時間?|分間?|秒間?|人|名|個|回|歳|件|台|社|倍|割|位"
    "|%|パーセント|[kcm]?m|[km]?g|[KMGT]B|キロ|メートル|グラム|トン"
)
_AMOUNT = re.compile(
    rf"(?:明治|大正|昭和|平成|令和|約|第)?(?>{_NUMBER}(?:{_UNIT}))+(?:目|半|超|以上|以下|未満)?|[$¥€]?\d[\d,.万億兆千]*"
)
_KANJI = re.compile("[一-鿿々]")


def reasons_to_hold_back(
    words: Sequence[Word], entries: Sequence[Entry], evidence: Mapping[int, Sequence[str]], is_ordinary: IsOrdinary
) -> dict[str, str]:
    """By surface. A person's acceptance overrules the statistics, but not a string that is plainly everyday text."""
    found = [word for word in words if not word.is_accepted]
    surfaces = [word.surface for word in found]
    reasons = dict.fromkeys(compress(surfaces, is_ordinary(surfaces) if surfaces else ()), COMMON)
    reasons.update(_everyday([word.surface for word in words]))
    shares = {entry.id: reason for entry in entries if (reason := _often_ordinary(entry))}
    reasons |= {word.surface: shares[word.entry] for word in found if word.entry in shares}
    reasons.update(_stopping_short([word for word in found if word.entry in evidence], evidence))
    amounts = (word.surface for word in words if _AMOUNT.fullmatch(unicodedata.normalize("NFKC", word.surface)))
    return reasons | dict.fromkeys(amounts, f"{ORDINARY}: a number, amount or date")


def _often_ordinary(entry: Entry) -> str | None:
    posts = entry.count + entry.ordinary_count
    is_often = entry.ordinary_count and entry.ordinary_count >= ORDINARY_SHARE * posts
    return f"{ORDINARY}: not the name in {entry.ordinary_count:,} of {posts:,} posts" if is_often else None


def _everyday(surfaces: Sequence[str]) -> Iterator[tuple[str, str]]:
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
            yield surfaces[row], f"{ORDINARY}: one character, or symbols only"
        elif len(tokens) == 1 and tokens[0].known and not is_proper(tokens[0]):
            yield surfaces[row], ONE_WORD
        elif len(tokens) > 1 and _is_sentence(tokens, bodies[row], surfaces[row]):
            yield surfaces[row], f"{ORDINARY}: an everyday sentence"


def is_proper(token: Token) -> bool:
    return pos.FIRST_PROPER_NOUN <= token.pos <= pos.LAST_PROPER_NOUN


def _is_sentence(tokens: list[Token], body: str, surface: str) -> bool:
    has_subject = any(token.pos == _TOPIC_PARTICLE or token.surface == "が" for token in tokens[1:-1])
    if not (tokens[-1].pos in _CLAUSE_ENDS or has_subject or surface.endswith("。")):
        return False
    # IPADIC knows digits and marks only in full width.
    words = [token for token in tokens if token.surface.isalpha()]
    if not all(token.known for token in words) or (len(tokens) < 3 and any(map(is_proper, words))):
        return False
    text = "".join(token.surface if token.known else "三" if token.surface.isdigit() else "、" for token in tokens)
    return path_cost(f"{text}。") < FLUENT_COST * len(body)


def _stopping_short(people: Sequence[Word], evidence: Mapping[int, Sequence[str]]) -> Iterator[tuple[str, str]]:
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
                yield word.surface, f"{ORDINARY}: it stops short of {longer}"


def _goes_on(tokens: list[Token]) -> bool:
    if len(tokens[0].surface) != 2:
        return False
    following = tokens[1]
    return is_proper(following) or (len(following.surface) == 1 and following.surface not in "氏様君殿師翁嬢等達役作著")
