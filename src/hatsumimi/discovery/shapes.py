"""Spans that look like names by their outline alone, whatever the tagger thinks of them."""

from functools import cache

import numpy as np

from hatsumimi.discovery import cues
from hatsumimi.discovery import traits as t
from hatsumimi.text.characters import characters
from hatsumimi.text.keys import name_keys, span_keys
from hatsumimi.text.morphemes import AFTER_NEWLINE, AFTER_SPACE, JOINED, Morphemes
from hatsumimi.text.native import Array

_LINKS = [ord(letter) for letter in ".-_"]
_TRAILERS_OF_PLACES = "全線 全域 全土 周辺 付近 近郊 一帯"
_TRAILERS = f"{_TRAILERS_OF_PLACES} 氏 容疑者 被告 沖 内 管内 構内 上空 側 製 出身 在住 ら 等 など 向け 搭載 対応"
_NATIONALITIES = "米 米国 英 英国 仏 独 中国 韓国 台湾 豪"
_PLACE_POS = 46, 47
# MeCab takes dotted katakana for one unknown word, so its parts have no part of speech of their own.
_COUNTRIES = (
    "アメリカ ロシア ウクライナ イギリス フランス ドイツ イタリア スペイン カナダ ブラジル メキシコ"
    " インド タイ トルコ イラン イラク イスラエル シリア エジプト フィリピン インドネシア ベトナム"
    " ミャンマー オーストラリア ハンガリー ポーランド ベネズエラ"
)
_REGIONS = [ord(letter) for letter in "都道府県郡"]


def marked_spans(tokens: Morphemes, traits: Array, sides: cues.Sides) -> Array:
    """Rows of (first, stop): what stands in quotes, hashtags' bodies, and runs of Latin words and numbers."""
    return np.concatenate([_quoted(tokens, sides), _hashtags(tokens, traits, sides), _latin_runs(tokens, traits)])


def whole_words(tokens: Morphemes, traits: Array, spans: Array) -> Array:
    """Spans widened so that none ends inside a code such as `ZQ-07B`, which MeCab cuts in four."""
    is_latin, places = _is_latin(tokens, traits), np.arange(len(traits))
    continues = is_latin & np.roll(is_latin, 1) & (tokens.gap == JOINED)
    first = np.maximum.accumulate(places * ~continues)
    last = np.minimum.accumulate(np.where(np.roll(continues, -1), len(places), places)[::-1])[::-1]
    return np.column_stack([first[spans[:, 0]], last[spans[:, 1] - 1] + 1])


def trimmed(tokens: Morphemes, traits: Array, sides: cues.Sides, spans: Array) -> Array:
    """Spans less what headlines attach to a name: the place in ロシア・プーチン or 米Zenilog, the end of 渋谷駅周辺."""
    first, stop = spans.T
    is_bare = sides.of_spans(first, stop) & cues.QUOTED == 0
    stop = stop - (is_bare & (stop - first > 1) & np.isin(tokens.key[stop - 1], _keys(_TRAILERS)))
    kind, has_dot = tokens.pos[first], tokens.chars[tokens.start.take(first + 1, mode="clip")] == ord("・")
    is_place = np.isin(kind, _PLACE_POS) & (traits[first] & t.KANJI > 0)
    is_located = is_bare & has_dot & (stop - first == 3)
    is_located &= is_place & (traits[stop - 1] & t.PROPER > 0) | np.isin(tokens.key[first], _keys(_COUNTRIES))
    is_foreign = is_bare & (stop - first > 1) & np.isin(tokens.key[first], _keys(_NATIONALITIES))
    is_foreign &= traits.take(first + 1, mode="clip") & t.UPPER > 0
    return np.column_stack([first + 2 * is_located + is_foreign, stop])


def end_in_a_trailer(tokens: Morphemes, stop: Array) -> Array:
    """For those that `trimmed` cannot mend, since MeCab cuts elsewhere: 蓮|舫氏, 九州|道全|線."""
    end = tokens.end[stop - 1]
    last_two = span_keys(tokens.chars, np.maximum(end - 2, 0), end, characters().folded)
    return np.asarray((tokens.chars[end - 1] == ord("氏")) | np.isin(last_two, _keys(_TRAILERS_OF_PLACES)))


@cache
def _keys(words: str) -> Array:
    return name_keys(words.split())


def stems(tokens: Morphemes, traits: Array, mentions: Array) -> Array:
    """Each mention up to a number that other Latin words follow."""
    letter, follower = tokens.chars.take(tokens.start), np.roll(traits, -1)
    is_hyphen_then_word = (np.roll(letter, -1) == ord("-")) & (np.roll(traits, -2) & t.LATIN > 0)
    is_spaced_word = (np.roll(tokens.gap, -1) == AFTER_SPACE) & (follower & t.LATIN > 0)
    return _beginnings(traits, mentions, (traits & t.DIGIT > 0) & (is_hyphen_then_word | is_spaced_word))


def families(tokens: Morphemes, traits: Array, mentions: Array) -> Array:
    """Each mention up to its version, or up to the unheard word that leads it: Zenilog of Zenilog 2 or Zenilog Cash."""
    is_word, is_hyphen = traits & t.LATIN > 0, tokens.chars.take(tokens.start) == ord("-")
    begins_a_part = (tokens.gap == AFTER_SPACE) | is_hyphen
    begins_a_version = np.where(is_hyphen, np.roll(traits, -1), traits) & t.DIGIT > 0
    leads = np.zeros(len(traits), np.bool_)
    leads[mentions[:, 0]] = True
    is_last = is_word & np.roll(begins_a_part, -1) & (np.roll(begins_a_version, -1) | leads & (traits & t.RARE > 0))
    return _beginnings(traits, mentions, is_last)


def inner_names(tokens: Morphemes, traits: Array, mentions: Array) -> Array:
    """What may be a name of its own at the end of a mention: SO-04D, Opus 4.5 after Claude, 帯広市 after 北海道."""
    is_spaced = tokens.gap == AFTER_SPACE
    follows_a_word = is_spaced & (np.roll(traits, 1) & (t.LATIN | t.DIGIT) > 0)
    ends_a_region = np.isin(tokens.chars.take(tokens.end - 1), _REGIONS)
    follows_a_region = np.roll(ends_a_region, 1) & (traits & (t.PROPER | t.SUFFIX) == t.PROPER)
    starts = np.flatnonzero(follows_a_word & (traits & (t.UPPER | t.DIGIT) > 0) | follows_a_region)
    first, stop = _mention_from(mentions, starts)
    is_inside = (first < starts) & (starts < stop)
    starts, stop = starts[is_inside], stop[is_inside]
    spaces, inner = np.cumsum(is_spaced), t.any_within(traits, starts, stop)
    is_code = (spaces[stop - 1] == spaces[starts]) & (inner & (t.UPPER | t.DIGIT) == t.UPPER | t.DIGIT)
    is_version = (traits[starts] & t.UPPER > 0) & (traits.take(starts + 1, mode="clip") & inner & t.DIGIT > 0)
    return np.column_stack([starts, stop]).compress(is_code | is_version | follows_a_region[starts], axis=0)


def _beginnings(traits: Array, mentions: Array, is_last: Array) -> Array:
    ends = np.flatnonzero(is_last)
    first, stop = _mention_from(mentions, ends)
    is_inside = (first <= ends) & (ends + 1 < stop) & (traits[first] & t.LATIN > 0)
    return np.column_stack([first[is_inside], ends[is_inside] + 1])


def _mention_from(mentions: Array, tokens: Array) -> Array:
    """The first and stop token of the last mention that starts at or before each token."""
    padded = np.append(mentions[:, :2], [[0, 0]], axis=0)
    return np.asarray(padded[np.searchsorted(mentions[:, 0], tokens, "right") - 1].T)


def noun_runs(tokens: Morphemes, traits: Array) -> Array:
    return _runs(traits & (t.NOUN | t.HONOUR) == t.NOUN, tokens.gap == JOINED)


def _runs(is_member: Array, may_continue: Array) -> Array:
    continues = is_member & may_continue & np.roll(is_member, 1)
    return np.column_stack(
        [np.flatnonzero(is_member & ~continues), np.flatnonzero(is_member & ~np.roll(continues, -1)) + 1]
    )


def _quoted(tokens: Morphemes, sides: cues.Sides) -> Array:
    first, last = np.flatnonzero(sides.left & cues.QUOTED), np.flatnonzero(sides.right & cues.QUOTED)
    closing = np.append(last, len(tokens.gap))[np.searchsorted(last, first)]
    lines = np.append(np.flatnonzero(tokens.gap == AFTER_NEWLINE), len(tokens.gap))
    return np.column_stack([first, closing + 1])[closing < lines[np.searchsorted(lines, first, "right")]]


def _hashtags(tokens: Morphemes, traits: Array, sides: cues.Sides) -> Array:
    words = _runs(traits & t.SYMBOL == 0, tokens.gap == JOINED)
    return words[sides.left[words[:, 0]] & cues.HASHTAG > 0]


def _latin_runs(tokens: Morphemes, traits: Array) -> Array:
    runs = _runs(_is_latin(tokens, traits), tokens.gap <= AFTER_SPACE)
    return runs.compress(traits[runs[:, 0]] & t.LATIN > 0, axis=0)


def _is_latin(tokens: Morphemes, traits: Array) -> Array:
    """Latin words, numbers that are no amount, and the dots and hyphens between them."""
    touches_next = np.roll(tokens.gap == JOINED, -1)
    is_amount = (traits & t.DIGIT > 0) & touches_next & (np.roll(traits, -1) & (t.COUNTER | t.DATE) > 0)
    is_word = (traits & (t.LATIN | t.DIGIT) > 0) & ~is_amount
    is_link = np.isin(tokens.chars.take(tokens.start), _LINKS) & (tokens.gap == JOINED) & touches_next
    return np.asarray(is_word | (is_link & np.roll(is_word, 1) & np.roll(is_word, -1)))
