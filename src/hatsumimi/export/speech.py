"""Targets that go between a name and its sound: Open JTalk reads names aloud, and an input method writes them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from hatsumimi.errors import HatsumimiError
from hatsumimi.export.costs import LIKE_IPADIC, costed, ipadic_tag
from hatsumimi.export.job import Job, Refusal
from hatsumimi.export.mecab import pronunciation, too_long
from hatsumimi.export.words import FULL_WIDTH, Word, csv_text, in_order, left_out
from hatsumimi.text.fold import TO_KATAKANA

_AS_OPEN_JTALK_SEES = FULL_WIDTH | str.maketrans(" \"'-\\`~", "　”’−￥‘〜")
"""It widens text before it looks anything up."""
_WIDENED = re.compile("[ -~｡-ﾟ]")
_HALF_WIDTH_KANA = re.compile("[｡-ﾟ]+")
_NAIST_JDIC_IDS = {1285: 1345, 1288: 1348, 1289: 1349, 1292: 1352, 1293: 1353}
"""By IPADIC's id for the same part of speech."""
_MORA = re.compile(".[ァィゥェォャュョヮ]?")

_TO_HIRAGANA = {katakana: hiragana for hiragana, katakana in TO_KATAKANA.items()}
_IME_POS = {"person": "人名", "organisation": "組織", "place": "地名", "term": "名詞"}
_IME_FIELD_BYTES, _IME_ENTRIES = 300, 1_000_000


def write_openjtalk(job: Job) -> bytes:
    words = _with_readings(job, too_long)
    for word in words:
        if _WIDENED.search(word.surface):
            surface = _HALF_WIDTH_KANA.sub(lambda match: unicodedata.normalize("NFKC", match[0]), word.surface)
            word.surface = surface.translate(_AS_OPEN_JTALK_SEES)
    return csv_text(_spoken_rows(*costed(job, in_order(words), LIKE_IPADIC)))


def _spoken_rows(words: Sequence[Word], costs: Sequence[int]) -> Iterator[tuple[object, ...]]:
    for word, cost in zip(words, costs, strict=True):
        if word.reading:
            context, pos = ipadic_tag(word)
            context, sound = _NAIST_JDIC_IDS[context], pronunciation(word.reading)
            yield (
                word.surface,
                context,
                context,
                cost,
                *pos,
                *"**",
                word.surface,
                word.reading,
                sound,
                _accent(sound),
                "*",
            )


def _accent(sound: str) -> str:
    """A guess, as speakers make it for an unknown name: the third mora from the end, or the one that carries it."""
    morae = _MORA.findall(sound)
    accented = max(1, len(morae) - 2)
    while accented > 1 and morae[accented - 1] in "ーンッ":
        accented -= 1
    return f"{accented}/{len(morae)}"


def write_ime(job: Job) -> bytes:
    def refusal(word: Word) -> str | None:
        size = max(len(word.surface.encode()), len((word.reading or "").encode()))
        return f"Mozc takes {_IME_FIELD_BYTES} bytes at most" if size > _IME_FIELD_BYTES else None

    words = _with_readings(job, refusal)
    if len(words) > _IME_ENTRIES:
        raise HatsumimiError(
            f"Mozc takes {_IME_ENTRIES:,} words in a dictionary, not {len(words):,}; choose by category"
        )
    rows = (
        f"{(word.reading or '').translate(_TO_HIRAGANA)}\t{word.surface}\t{_IME_POS.get(word.group, '固有名詞')}\t"
        f"{word.category}\n"
        for word in words
    )
    return "".join(rows).encode()


def _with_readings(job: Job, refusal: Refusal) -> list[Word]:
    words = job.words(refusal)
    return job.without(words, [left_out(word.surface, "no_reading") for word in words if not word.reading])
