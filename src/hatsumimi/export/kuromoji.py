"""kuromoji's user dictionary, for Elasticsearch, OpenSearch and Solr.

An entry matches only in its own case and width, and emits its punctuation, which other text loses. So rows are written
only for stretches of kana and kanji; the tokenizer already cuts where those end.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from hatsumimi.export import lattice
from hatsumimi.export.analysis import Token, reading_of, tokens_of
from hatsumimi.export.harm import is_proper, unvouched
from hatsumimi.export.job import Job
from hatsumimi.export.search_trial import try_entries
from hatsumimi.export.segments import is_word, with_reading
from hatsumimi.export.words import LeftOut, Word, csv_text, left_out
from hatsumimi.text import pos

NO_ROWS = b"# kuromoji needs no entry for these names.\n"

_PART_OF_SPEECH = "カスタム名詞"
_JAPANESE = re.compile("[ぁ-ゖゝゞァ-ヺーヽヾ一-鿿々〆]{2,}")
_ONE_SCRIPT = re.compile("[ァ-ヺー]{2,}|[一-鿿々]{2,}")
_KANJI = re.compile("[一-鿿々]+")
_HIRAGANA = re.compile("[ぁ-ゖ]")
_KANA = re.compile("[ぁ-ゖゝゞー]{3,}|[ァ-ヺーヽヾ]{3,}")
_SHORT_WORD = re.compile("[A-Za-z]{1,4}|[ァ-ヺー]{1,3}")
_PLACE_SUFFIX = 56
_INFLECTED = frozenset((*range(pos.ADJECTIVE, pos.FIRST_PARTICLE), *range(pos.VERB, pos.VERB + 3)))


class KuromojiRow(NamedTuple):
    surface: str
    segments: str
    readings: str
    is_wanted: bool = True
    """Even if no text shows a hit that it saves."""


def write_kuromoji(job: Job) -> bytes:
    if job.whole:
        return csv_text(_whole_rows(job))
    words = job.words()
    rows, harmful = choose_rows(job, words)
    job.left_out += harmful
    return csv_text(map(rule_of, rows)) or (NO_ROWS if words else b"")


def rule_of(row: KuromojiRow) -> tuple[str, ...]:
    return (*row[:3], _PART_OF_SPEECH)


def entries_of(rows: Sequence[KuromojiRow]) -> lattice.UserEntries:
    spaced = lattice.texts_of([row.segments for row in rows]).chars
    is_space = spaced == ord(" ")
    return lattice.entries_of([row.surface for row in rows], np.append(True, is_space)[:-1][~is_space])


def choose_rows(job: Job, words: Sequence[Word]) -> tuple[list[KuromojiRow], list[LeftOut]]:
    """Those that help and do no harm, in the user's text and in the names themselves; and those that harm."""
    candidates = _candidates(words)
    surfaces = [word.surface for word in words]
    parts = (part for word in words if word.is_attested for part in _ONE_SCRIPT.findall(word.surface))
    queries = lattice.entries_of(sorted({*surfaces, *parts, *(row.surface for row in candidates)}))
    in_sentences = [f"あの{word.surface}が、{word.surface}の" for word in words if word.is_attested]
    texts = [*job.texts(), *in_sentences, *surfaces]
    is_wanted = np.array([row.is_wanted for row in candidates], bool)
    verdicts = try_entries(entries_of(candidates), is_wanted, queries, texts, job.track)
    names = {candidates[row].surface for row in verdicts.harms}.intersection(surfaces)
    harmful = [
        left_out(candidates[row].surface, "breaks_words", passage)
        for row, passage in verdicts.harms.items()
        if candidates[row].is_wanted and candidates[row].surface in names
    ]
    return [row for row, is_kept in zip(candidates, verdicts.is_kept.tolist(), strict=True) if is_kept], harmful


def _candidates(words: Sequence[Word]) -> list[KuromojiRow]:
    runs: dict[str, Word] = {}
    for word in words:
        for run in _JAPANESE.findall(word.surface):
            if run == word.surface or (word.is_attested and run not in runs and not _HIRAGANA.match(run)):
                runs[word.surface if run == word.surface else run] = word
    surfaces = sorted(runs.keys() - {left.name for left in unvouched(words)})
    rows: dict[str, KuromojiRow] = {}
    for run, tokens in zip(surfaces, tokens_of(surfaces), strict=True):
        for row in _rows_for(run, tokens, runs[run]):
            if row.surface == run or row.surface not in rows:
                rows[row.surface] = row
    return sorted(rows.values())


def _rows_for(run: str, tokens: list[Token], word: Word) -> Iterator[KuromojiRow]:
    is_name = run == word.surface
    if len(tokens) == 1 and tokens[0].known and not is_name:
        return
    is_misread = is_name and word.is_reading_sure and word.reading != reading_of(tokens)
    segments, joined = _with_scraps_joined(tokens, word) if is_name else (tokens, [])
    if is_name:
        segments = with_reading(segments, word.reading)
    # A query for a part is one token only if the part has an entry too.
    yield from (_row([part], True) for part in segments if part.surface in joined and part.surface != run)
    # An entry's tokens have no base form, so a search for 走る would miss 走れ.
    if not any(part.pos in _INFLECTED and is_word(part) for part in segments) and _is_safe_alone(segments, run, word):
        is_pinned = is_name and word.is_accepted and not (len(tokens) == 1 and tokens[0].known)
        if word.is_attested or joined or is_misread:
            yield _row(segments, bool(joined) or is_misread or is_pinned)


def _row(segments: list[Token], is_wanted: bool) -> KuromojiRow:
    surfaces, readings = [part.surface for part in segments], [part.reading or part.surface for part in segments]
    return KuromojiRow("".join(surfaces), " ".join(surfaces), " ".join(readings), is_wanted)


def _is_safe_alone(segments: list[Token], run: str, word: Word) -> bool:
    """In text that nobody has tried. The shorter a string, the likelier it stands by chance across other words."""
    least = 2 if _KANJI.search(run) else 4
    return len(run) >= (least if word.is_attested else least + 2)


def _with_scraps_joined(tokens: list[Token], word: Word) -> tuple[list[Token], list[str]]:
    """婚|活 becomes 婚活, and 剛力|彩|芽 becomes 剛力|彩芽, so that a search for 芽 no longer finds the person."""
    if len(tokens) > 1 and _KANA.fullmatch(word.surface) and not any(map(is_word, tokens)):
        return [Token(word.surface, own_reading=word.reading)], [word.surface]
    if not word.is_attested or not (len(word.surface) == 2 or word.group == "person"):
        return tokens, []
    segments: list[Token] = []
    joined = []
    for is_scrap, same in groupby(tokens, lambda token: len(token.surface) == 1 and bool(_KANJI.match(token.surface))):
        scraps = list(same)
        if is_scrap and len(scraps) == 2 and not _starts_with_name(scraps, is_first=not segments):
            scraps = [Token("".join(scrap.surface for scrap in scraps), own_reading=reading_of(scraps))]
            joined.append(scraps[0].surface)
        segments += scraps
    return segments, joined


def _starts_with_name(pair: list[Token], is_first: bool) -> bool:
    """堺 of 堺市, and 森 of 森健太郎, must still be found."""
    return is_first and (is_proper(pair[0]) or pair[1].pos == _PLACE_SUFFIX)


def _whole_rows(job: Job) -> Iterator[tuple[str, ...]]:
    """A space separates segments. Lucene uses only their lengths, so a tab stands in for a space within one."""
    for word in job.words(_refusal):
        segment = word.surface.replace(" ", "\t")
        yield word.surface, segment, word.reading or segment, _PART_OF_SPEECH


def _refusal(word: Word) -> str | None:
    if "#" in word.surface or '"' in word.surface:
        return 'kuromoji cannot hold # or "'
    return "so short that an entry would cut longer words" if _SHORT_WORD.fullmatch(word.surface) else None
