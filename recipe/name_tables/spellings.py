"""Variant kanji, and the words whose final ー is optional."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from hatsumimi.names.kana import plain, without_v
from recipe.name_tables.sources import Listed, headwords, kanjidic, sudachi_words, unihan

_VARIANT_FIELDS = ("kSemanticVariant", "kZVariant", "kSimplifiedVariant", "kTraditionalVariant", "kSpoofingVariant")
_OTHER_WORDS = "筑倖捲蝕旱姦傭顛洟糶阡斌屍枡"
"""They stand in for a usual kanji in some words, but not in names: 筑後 is not 築後."""


def kanji_variants(listed: Sequence[Listed]) -> list[tuple[str, str]]:
    """Rows of a usual kanji and its variants.

    Unihan gives the forms of the official lists. Its other variants, and KANJIDIC's, are loose, so one counts only
    if SudachiDict normalises it so, or names of one reading are listed in both forms.
    """
    joyo, usual = set(), {}
    for kanji, field, others in unihan("OtherMappings"):
        if field in ("kJoyoKanji", "kJinmeiyoKanji") and others:
            usual[kanji] = others[0]
        elif field == "kJoyoKanji":
            joyo.add(kanji)
    related = defaultdict(set)
    for kanji, other in _published_variants():
        related[kanji] |= {kanji, other}
        related[other] |= {kanji, other}
    normalised = Counter(filter(None, (_difference(word.surface, word.normalised) for word in sudachi_words())))
    seen = _seen_in_both_forms(listed)
    uses = Counter("".join(row.name for row in listed))
    for pair in sorted({*normalised, *seen}, key=lambda pair: (-normalised[pair] - seen[pair], pair)):
        variant, kanji = pair
        # A true variant is nearly always found beside its usual form; a word of like meaning is not.
        share = seen[pair] / (uses[variant] + 1)
        is_variant = (
            share >= 0.04 and normalised[pair] + seen[pair] >= 2
            if related[variant] & related[kanji]
            else share >= 0.3 and normalised[pair] >= 2 and seen[pair] >= 6
        )
        if is_variant and variant not in joyo and variant not in _OTHER_WORDS and uses[kanji] > uses[variant]:
            usual.setdefault(variant, kanji)
    forms: dict[str, frozenset[str]] = {}
    for variant, kanji in (usual | {"𠮷": "吉"}).items():  # Unihan has this one only as a look-alike
        both = frozenset(plain(variant + kanji))
        group = both.union(*(forms.get(form, ()) for form in both))
        forms |= dict.fromkeys(group, group)
    ranked = (
        sorted(group, key=lambda form: (-uses[form] * (5 if form in joyo else 1), form))
        for group in set(forms.values())
    )
    return sorted((first, "".join(others)) for first, *others in ranked if others)


def _published_variants() -> Iterator[tuple[str, str]]:
    for kanji, field, others in unihan("Variants"):
        yield from ((kanji, other) for other in others if field in _VARIANT_FIELDS)
    for line in kanjidic():
        for code in re.findall(r" XJ0(\w{4})", line):
            yield line[0], (int(code, 16) | 0x8080).to_bytes(2).decode("euc-jp", "replace")[0]


def _difference(one: str, other: str) -> tuple[str, str] | None:
    pairs = [(a, b) for a, b in zip(one, other, strict=False) if a != b]
    return pairs[0] if len(one) == len(other) and len(pairs) == 1 and min(pairs[0]) >= "㐀" else None


def _seen_in_both_forms(listed: Sequence[Listed]) -> Counter[tuple[str, str]]:
    gaps = defaultdict(set)
    for name, reading, role, _ in listed:
        if role != "given" and 1 < len(name) <= 6:
            for at, letter in enumerate(name):
                if letter >= "㐀":
                    gaps[name[:at], name[at + 1 :], reading].add(letter)
    return Counter((a, b) for letters in gaps.values() for a in letters for b in letters if a != b)


def open_ended_words() -> list[tuple[str]]:
    """Those that have both forms under one normalised form of SudachiDict, or one gloss of EDICT."""
    forms = defaultdict(set)
    for word in sudachi_words():
        if word.part_of_speech[0] == "普通名詞" and re.fullmatch("[ァ-ヴー]{3,10}", word.surface):
            forms[word.normalised].add(without_v(word.surface))
    for headword, _, glosses in headwords("edict"):
        if re.fullmatch("[ァ-ヴー]{3,10}", headword) and "(n" in glosses[0] and "(ik)" not in glosses[0]:
            forms[glosses[0]].add(without_v(headword))
    words = {word for spellings in forms.values() for word in spellings if word + "ー" in spellings and len(word) > 2}
    return sorted((word,) for word in words if not any(word[start:] in words for start in range(1, len(word) - 2)))
