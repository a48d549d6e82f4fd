"""Kana: writing it one way, comparing it by sound, and turning it to and from Latin letters."""

import re
import unicodedata

from rapidfuzz.distance import Indel

from hatsumimi.text.fold import TO_KATAKANA

KANJI = "々〆㐀-䶿一-鿿豈-\ufaff\U00020000-\U000323af"
"""For a character class."""
IS_READING = re.compile("[ァ-ヴー]+")

_UNSEEN = re.compile("[\u180b-\u180f\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef™®©]")
_NOT_A_LETTER = re.compile(r"[\W_]")
_REPEAT = re.compile("([ぁ-ゖァ-ヺ])([ゝゞヽヾ])")
_OLD_KANA = str.maketrans({"ヰ": "イ", "ヱ": "エ", "ヷ": "ヴァ", "ヸ": "ヴィ", "ヹ": "ヴェ", "ヺ": "ヴォ"})
_V = re.compile("ヴ[ァィェォ]?")
_AS_B = {"ヴァ": "バ", "ヴィ": "ビ", "ヴ": "ブ", "ヴェ": "ベ", "ヴォ": "ボ"}
LARGE_KANA = str.maketrans(
    "ァィゥェォャュョッヮぁぃぅぇぉゃゅょっゎヂヅ", "アイウエオヤユヨツワあいうえおやゆよつわジズ"
)
_LONG_VOWEL = re.compile(
    "(?<=[オコソトノホモヨロゴゾドボポョォ])ウ"
    "|(?<=[ウクスツヌフムユルグズブプュ])ウ"
    "|(?<=[エケセテネヘメレゲゼデベペェ])イ|[ーッ]"
)

_ROWS = {
    "": "アイウエオ", "k": "カキクケコ", "s": "サシスセソ", "t": "タチツテト", "n": "ナニヌネノ", "h": "ハヒフヘホ",
    "m": "マミムメモ", "r": "ラリルレロ", "g": "ガギグゲゴ", "z": "ザジズゼゾ", "d": "ダヂヅデド", "b": "バビブベボ",
    "p": "パピプペポ",
}  # fmt: skip
_PALATAL = {
    "ky": "キ", "sh": "シ", "ch": "チ", "ny": "ニ", "hy": "ヒ", "my": "ミ", "ry": "リ", "gy": "ギ", "j": "ジ",
    "by": "ビ", "py": "ピ",
}  # fmt: skip
_GLIDES = {"a": "ャ", "u": "ュ", "o": "ョ"}
_SYLLABLES = {
    **{start + vowel: kana for start, row in _ROWS.items() for vowel, kana in zip("aiueo", row, strict=True)},
    **{start + vowel: kana + small for start, kana in _PALATAL.items() for vowel, small in _GLIDES.items()},
    **{"f" + vowel: "フ" + small for vowel, small in zip("aieo", "ァィェォ", strict=True)},
    "ya": "ヤ", "yu": "ユ", "yo": "ヨ", "wa": "ワ", "shi": "シ", "chi": "チ", "tsu": "ツ", "fu": "フ", "ji": "ジ",
    "ti": "ティ", "di": "ディ", "tu": "トゥ", "du": "ドゥ", "she": "シェ", "che": "チェ", "je": "ジェ", "n": "ン",
}  # fmt: skip
_SYLLABLE = re.compile("|".join(sorted(_SYLLABLES, key=len, reverse=True)))
_DOUBLED = re.compile(r"([kstp])(?=\1)|t(?=ch)")
_LETTERS = {kana: letters for letters, kana in _SYLLABLES.items()} | {
    "ヂ": "ji",
    "ヅ": "zu",
    "ヲ": "o",
    "ー": "",
    "ッ": "",
}
_MORA = re.compile("|".join(sorted(_LETTERS, key=len, reverse=True)))


def plain(text: str) -> str:
    """In NFKC, without variation selectors, invisible characters and trade marks."""
    return text if text.isascii() else unicodedata.normalize("NFKC", _UNSEEN.sub("", text))


def katakana(text: str) -> str:
    """The letters alone, with hiragana, old kana and repeat marks written out in katakana."""
    return _NOT_A_LETTER.sub("", without_repeat_marks(text)).translate(TO_KATAKANA).translate(_OLD_KANA)


def without_repeat_marks(text: str) -> str:
    return _REPEAT.sub(lambda match: plain(match[1] * 2 + "\u3099" * (match[2] in "ゞヾ")), text)


def without_v(kana: str) -> str:
    return _V.sub(lambda match: _AS_B[match[0]], kana) if "ヴ" in kana else kana


def sound(kana: str) -> str:
    """Equal for ways to write one sound: トウキョウ and トーキョー, ヴァ and バ, ピクス and ピックス."""
    return _LONG_VOWEL.sub("", without_v(kana)).translate(LARGE_KANA)


def sound_with_length(kana: str) -> str:
    """As `sound`, but a long vowel or a doubled consonant still counts, except at the end of a longer word."""
    kept = _LONG_VOWEL.sub(lambda match: "ッ" if match[0] == "ッ" else "ー", without_v(kana))
    return (kept.removesuffix("ー") if len(kept) > 3 else kept).translate(LARGE_KANA)


def romanised(kana: str) -> str:
    return _MORA.sub(lambda match: _LETTERS[match[0]], without_v(kana)).translate(LARGE_KANA).translate(_VOWELS)


_VOWELS = str.maketrans("アイウエオヤユヨワ", "aiueoauoa")


def from_romaji(word: str) -> str | None:
    """The katakana of a word in lower case, if it is spelt as Japanese is."""
    kana = _SYLLABLE.sub(lambda match: _SYLLABLES[match[0]], _DOUBLED.sub("ッ", word))
    return kana if IS_READING.fullmatch(kana) else None


def likeness(one: str, other: str) -> float:
    """How alike two readings sound, from 0 to 1."""
    return Indel.normalized_similarity(romanised(one), romanised(other))


def sound_changes(reading: str) -> set[str]:
    """A kanji's reading as compounds may change it: カワ to ガワ, ガク to ガッ, ホン to ポン."""
    starts = {reading, *(voiced + reading[1:] for voiced in _VOICED.get(reading[0], ""))}
    return starts | {start[:-1] + "ッ" for start in starts if len(start) > 1 and start[-1] in "ツチクキ"}


_VOICED = dict(zip("カキクケコサシスセソタテト", "ガギグゲゴザジズゼゾダデド", strict=True)) | {
    "チ": "ヂジ", "ツ": "ヅズ", "ハ": "バパ", "ヒ": "ビピ", "フ": "ブプ", "ヘ": "ベペ", "ホ": "ボポ",
}  # fmt: skip
