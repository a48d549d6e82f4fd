"""Which names would swallow ordinary text if a tokenizer knew them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from hatsumimi.export.analysis import Token, path_cost
from hatsumimi.export.words import Word

IsOrdinary = Callable[[Sequence[str]], Iterable[bool]]
"""The model's table of common words and n-grams."""

ORDINARY = "also ordinary text"
ORDINARY_SHARE = 0.1
"""Of the posts that hold a string: from this share of other uses on, it is ordinary text."""
CLAUSE_CHARS = 12
"""Longer clauses are too rare to be met by chance."""
FLUENT_COST = 1500
"""A character. IPADIC cuts a kana name such as ぽよらんど into verbs and particles too, but at a higher cost."""

_CLAUSE_ENDS = ("助詞", "助動詞", "動詞", "形容詞", "感動詞", "副詞")
_AMOUNT = re.compile(
    r"(?:明治|大正|昭和|平成|令和)?"
    r"(?:\d[\d,.]*[万億兆千]*(?:円|ドル|年間?|[かカヶケ]?月間?|週間?|日間?|時間?|分|秒|人|個|回|歳|%))+|[\d,.]+"
)


def reasons_to_hold_back(words: Sequence[Word], is_ordinary: IsOrdinary) -> dict[str, str]:
    """By surface. A person's acceptance overrules the statistics, but not a string that is plainly everyday text."""
    reasons = {word.surface: reason for word in words if (reason := _plain_reason(word))}
    found = [word.surface for word in words if word.entry.status == "found" and word.surface not in reasons]
    if found:
        common = (surface for surface, ordinary in zip(found, is_ordinary(found), strict=True) if ordinary)
        reasons |= dict.fromkeys(common, f"{ORDINARY}: a common word or phrase")
    return reasons


def _plain_reason(word: Word) -> str | None:
    if _AMOUNT.fullmatch(unicodedata.normalize("NFKC", word.surface)):
        return f"{ORDINARY}: a number, amount or date"
    if _is_everyday(word.tokens):
        return f"{ORDINARY}: an everyday word or sentence"
    entry = word.entry
    posts = entry.count + entry.ordinary_count
    if entry.status == "found" and entry.ordinary_count and entry.ordinary_count >= ORDINARY_SHARE * posts:
        return f"{ORDINARY}: not the name in {entry.ordinary_count:,} of {posts:,} posts"
    return None


def _is_everyday(tokens: list[Token]) -> bool:
    """A common word or a short clause, with or without a full stop; or no word at all."""
    end = len(tokens)
    while end and not tokens[end - 1].surface.strip("。．.、！!？?…"):
        end -= 1
    body = tokens[:end]
    text = "".join(token.surface for token in body)
    if len(text) < 2 or not any(map(str.isalnum, text)):
        return True
    if not all(token.known and "固有名詞" not in token.pos for token in body):
        return False
    if len(body) == 1:
        return True
    is_clause = len(text) <= CLAUSE_CHARS and body[-1].pos.startswith(_CLAUSE_ENDS)
    return is_clause and path_cost(f"{text}。") < FLUENT_COST * len(text)
