"""Whether a short name can come from a long one."""

import re

from hatsumimi.names.index import index
from hatsumimi.names.japanese import HAS_KANJI, words_of
from hatsumimi.names.kana import KANJI, katakana, plain, romanised
from hatsumimi.names.legal_forms import legal_name
from hatsumimi.names.spelling import bare_key

_LATIN_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+(?:\.[0-9]+)*")
_WORD = re.compile(rf"{_LATIN_WORD.pattern}|[{KANJI}ぁ-ゖァ-ヺー]+")
_ACRONYM = re.compile(r"[A-Za-z][A-Za-z0-9&. -]{1,15}")
_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)*")
_SMALL_WORDS = frozenset({"a", "an", "the", "of", "for", "and", "on", "in", "to", "by", "at", "as", "with"})
_LONGEST = 80


def numbers_in(name: str) -> list[str]:
    """Two names that differ in these are two versions."""
    return _NUMBER.findall(name)


def abbreviates(short: str, long: str) -> bool:
    """産総研, MCP and JDLA come from their long forms. A word that is merely a part of one does not."""
    short, long = legal_name(plain(short)).bare, legal_name(plain(long)).bare
    short_key, long_key = bare_key(short), bare_key(long)
    if len(short_key) < 2 or len(long) > _LONGEST or short_key in long_key:
        return False
    if numbers_in(short) != numbers_in(long) and (numbers_in(long) or not long.isascii()):
        return False
    if not _ACRONYM.fullmatch(short):
        return len(short_key) < len(long_key) and _is_clipped(short_key, long_key)
    if long.isascii():
        return len(short_key) < len(long_key) and _from_starts(re.sub(r"\W", "", short_key), _LATIN_WORD.findall(long))
    return short.isupper() and _from_translation(re.sub("[^a-z]", "", short_key), long)


def initials(name: str) -> str:
    """`mcp` for Model Context Protocol; empty unless it has three Latin words or more."""
    words = [word for word in name.split() if word.lower() not in _SMALL_WORDS]
    return "".join(word[0] for word in words).lower() if len(words) > 2 and all(map(str.isalpha, words)) else ""


def _is_clipped(short: str, long: str) -> bool:
    letters = iter(long)
    starts_a_word = short[0] == long[0] or (short[0] in long and bool(HAS_KANJI.match(short)) and len(short) > 2)
    return starts_a_word and all(letter in letters for letter in short)


def _from_starts(short: str, words: list[str]) -> bool:
    """Whether the starts of the words spell it, with one word at most passed over."""
    states = {(0, 0)}
    for word in map(str.lower, words):
        starts = {word[:length] for length in range(1, len(word) + 1)} | _STANDS_FOR.get(word, set())
        starts |= {"x"} if word.startswith(("ex", "trans", "cross")) else set()
        is_small = word in _SMALL_WORDS
        passed = {(done, skipped + (not is_small)) for done, skipped in states if done or is_small}
        states = passed | {
            (done + len(start), skipped)
            for done, skipped in states
            for start in starts
            if short.startswith(start, done)
        }
    return any(done == len(short) and skipped <= (len(short) > 2) for done, skipped in states)


_STANDS_FOR = {"to": {"2"}, "for": {"4"}}


def _from_translation(short: str, long: str) -> bool:
    """Whether the words of a Japanese name, in English or romanised, have the acronym's letters, in any order."""
    words = [letters for run in _WORD.findall(long) for letters in _initials_of(run)]
    unmatched, used = 0, set()
    for letter in sorted(short, key=lambda letter: sum(letter in word for word in words)):
        free = [at for at, word in enumerate(words) if letter in word and at not in used]
        if free:
            used.add(min(free, key=lambda at: len(words[at])))
        else:
            unmatched += 1
    return len(used) >= 2 and unmatched <= (len(short) >= 4) and len(words) <= 2 * len(used)


def _initials_of(run: str) -> list[str]:
    """For each word of a run, the letters that it may give."""
    if run.isascii():
        return list(run.lower()) if run.isupper() else [run[0].lower()]
    table, words = index("initials"), []
    for surface, reading in words_of(run):
        if HAS_KANJI.search(surface) or surface[0] >= "ァ":
            for part in _loanwords(surface) if not HAS_KANJI.search(surface) else [surface]:
                sounded = romanised(katakana(part if part != surface else reading or part))[:1]
                words.append((table.get(part) or "") + sounded + {"r": "l", "k": "c", "b": "v"}.get(sounded, ""))
    # 研究所 is a Research Institute.
    return words + ["i"] * run.endswith("研究所")


def _loanwords(run: str) -> list[str]:
    """ディープラーニング as ディープ and ラーニング."""
    table = index("initials")
    for cut in range(len(run) - 2, 1, -1):
        if table.get(run[:cut]) and len(run) > 5 and (len(rest := _loanwords(run[cut:])) > 1 or table.get(rest[0])):
            return [run[:cut], *rest]
    return [run]
