"""Pairs of a word and its hypernym from running text, by the four patterns of Muramoto et al., section 4."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from hatsumimi.text import pos
from hatsumimi.wikipedia.hypernyms import ADVERBIAL_NOUN, Word, common_part, compound_start, is_in_compound, words_of

Pairs = Counter[tuple[str, str]]
"""How often each (word, hypernym) was seen."""

_REACH_BEFORE, _REACH_AFTER, _LONGEST_WORD = 40, 16, 30
_QUOTED = rf"([^「」『』。\n]{{1,{_LONGEST_WORD}}})[」』]"
_TRIGGER = re.compile(rf"という|などの|以外の|[「『](?<=[一-鿿ァ-ヶーA-Za-z].)(?={_QUOTED})")
_FINAL_QUOTE = re.compile(rf"[「『]{_QUOTED}$")
_PHRASE_END = re.compile(r"[\n。、「『（(を]")
_SPEECH = re.compile(r"[、!?！？]|(?:です|ます|ない|した|する|たい|だ|よ|ね)$")
_FOREIGN_NAME = re.compile(r"[ァ-ヶー]+・[ァ-ヶー]+")
_LISTING = {"や", "、", ",", "とか", "・", "および", "及び"}
_ADJECTIVAL_NOUN, _ADNOMINAL = 40, 68
_TEXTS_AT_ONCE = 4096


def find_pairs(texts: Iterable[str]) -> Pairs:
    """wというh, wなどのh, w以外のh and h「w」. Only the words round a pattern go through MeCab."""
    sites = [site for text in texts for site in _sites(text)]
    pairs = Pairs()
    for at in range(0, len(sites), _TEXTS_AT_ONCE):
        batch = sites[at : at + _TEXTS_AT_ONCE]
        sides = iter(words_of([side for _, before, after, _ in batch for side in (before, after)]))
        for (trigger, _, _, quoted), before, after in zip(batch, sides, sides, strict=True):
            if trigger in "「『":
                hypernym = _as_hypernym(before[compound_start(before, len(before)) :])
            else:
                hypernym = _first_noun(after)
            if hypernym:
                words = [quoted] if quoted else _final_words(before, is_list=trigger == "などの")
                pairs.update((word, hypernym) for word in words if word != hypernym)
    return pairs


def _sites(text: str) -> Iterator[tuple[str, str, str, str | None]]:
    """(trigger, text before it, text after it, the word if brackets give it)."""
    for trigger in _TRIGGER.finditer(text):
        start, end = trigger.span()
        before, quoted, after = text[max(start - _REACH_BEFORE, 0) : start], trigger[1], ""
        if quoted is None:
            after = _PHRASE_END.split(text[end : end + _REACH_AFTER], 1)[0]
            if in_brackets := _FINAL_QUOTE.search(before):
                before, quoted = "", in_brackets[1]
        if not (quoted and _SPEECH.search(quoted)):
            yield trigger[0], before.rpartition("。")[2].rpartition("\n")[2], after, quoted


def _as_hypernym(compound: Sequence[Word]) -> str:
    if not compound or pos.FIRST_PROPER_NOUN <= compound[-1][1] <= pos.NUMBER or compound[-1][1] == ADVERBIAL_NOUN:
        return ""
    return common_part(compound)


def _first_noun(words: Sequence[Word]) -> str:
    """The first common noun, past modifiers such as 有名な and 日本の."""
    start = 0
    for at, word in enumerate([*words, ("", pos.SYMBOL)]):
        if is_in_compound(word):
            continue
        is_modifier = word[0] in ("な", "の") and at > start and _ADJECTIVAL_NOUN <= words[at - 1][1] <= pos.NUMBER
        if not (is_modifier or (at == start and word[1] in (pos.ADJECTIVE, _ADNOMINAL))):
            return _as_hypernym(words[start:at])
        start = at + 1
    return ""


def _final_words(words: Sequence[Word], *, is_list: bool) -> Iterator[str]:
    """The compound that ends the words, and in a list those before it."""
    stop = len(words)
    while (start := compound_start(words, stop)) < stop:
        while start > 1 and _FOREIGN_NAME.fullmatch("".join(surface for surface, _ in words[start - 2 : start + 1])):
            start = min(compound_start(words, start - 1), start - 2)
        while start < stop - 1 and words[start][1] == ADVERBIAL_NOUN:
            start += 1
        word = "".join(surface for surface, _ in words[start:stop])
        # After の, a noun of action or time is only the head of a longer phrase.
        is_whole = not start or words[start - 1][0] != "の" or words[start][1] not in (pos.VERBAL_NOUN, ADVERBIAL_NOUN)
        if is_whole and len(word) <= _LONGEST_WORD and words[start][1] != pos.NUMBER:
            yield word
        if not (is_list and start and words[start - 1][0] in _LISTING):
            return
        stop = start - 1
