"""For Elasticsearch, OpenSearch and Solr: kuromoji's user dictionary, and a synonym file."""

import re
from collections import defaultdict
from functools import partial

from hatsumimi.export.job import Job
from hatsumimi.export.words import Word, csv_text
from hatsumimi.text.fold import fold

_SHORT_WORD = re.compile("[A-Za-z]{1,4}|[ァ-ヺー]{1,3}")
_SYNONYM_SYNTAX = re.compile(r"[,\\#]|=(?=>)")


def write_kuromoji(job: Job) -> bytes:
    words = job.words(partial(_refusal, whole=job.whole))
    rows = []
    for word, parts in zip(words, job.segments(words), strict=True):
        segments, readings = [part.surface for part in parts], [part.reading or part.surface for part in parts]
        rows.append((word.surface, _spaced(segments), _spaced(readings), "カスタム名詞"))
    return csv_text(rows)


def _spaced(segments: list[str]) -> str:
    """A space separates segments. Lucene uses only their lengths, so a tab stands in for a space within one."""
    return " ".join(segment.replace(" ", "\t") for segment in segments)


def _refusal(word: Word, whole: bool) -> str | None:
    if "#" in word.surface or '"' in word.surface:
        return 'kuromoji cannot hold # or "'
    if not whole and any(map(str.isspace, word.surface)):
        return "kuromoji holds a name with a space only with --whole"
    # A kuromoji entry has no cost and always wins: Sora would cut Soracom.
    if len(word.tokens) == 1 and _SHORT_WORD.fullmatch(word.surface):
        return "one token in kuromoji already, and an entry would cut longer words"
    return None


def write_synonyms(job: Job) -> bytes:
    """A line for each name with several spellings; an abbreviation joins its full form's line."""
    statuses = job.kb.keys()
    words = job.words()
    names = {fold(word.surface): word.entry.name for word in words}
    lines: dict[str, set[str]] = defaultdict(set)
    for word in words:
        full_form = word.entry.full_form
        if full_form and statuses.get(fold(full_form)) != "rejected":
            lines[names.get(fold(full_form), full_form)].add(word.surface)
        else:
            lines[word.entry.name].add(word.surface)
    held_back = {left.name for left in job.left_out}
    groups = ([name, *sorted(others - {name})] for name, others in sorted(lines.items()))
    kept = ([_escaped(term) for term in group if term not in held_back] for group in groups)
    return "".join(f"{', '.join(terms)}\n" for terms in kept if len(terms) > 1).encode()


def _escaped(term: str) -> str:
    return _SYNONYM_SYNTAX.sub(r"\\\g<0>", " ".join(term.split()))
