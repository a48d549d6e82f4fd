"""From a knowledge base to one file."""

import codecs
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from hatsumimi.errors import HatsumimiError
from hatsumimi.export import kuromoji, listings, mecab, opensearch, speech, sudachi, synonyms, unidic
from hatsumimi.export.harm import IsOrdinary
from hatsumimi.export.job import Job
from hatsumimi.export.targets import Target
from hatsumimi.export.words import LeftOut, Track
from hatsumimi.kb import Filter, KnowledgeBase
from hatsumimi.kb.knowledge_base import EVERYTHING
from hatsumimi.serialise import csv_lines

_WRITERS: dict[Target, Callable[[Job], bytes]] = {
    Target.MECAB: mecab.write_ipadic,
    Target.UNIDIC: unidic.write_unidic,
    Target.SUDACHI: sudachi.write_sudachi,
    Target.KUROMOJI: kuromoji.write_kuromoji,
    Target.SYNONYMS: synonyms.write_synonyms,
    Target.OPENSEARCH: opensearch.write_opensearch,
    Target.LINDERA: mecab.write_lindera,
    Target.OPENJTALK: speech.write_openjtalk,
    Target.IME: speech.write_ime,
    Target.JANOME: mecab.write_janome,
    Target.SPACY: listings.write_spacy,
    Target.CSV: listings.write_csv,
}


class Dictionary(Struct, frozen=True):
    target: Target
    content: bytes
    """Empty if there is nothing to export; an empty file crashes most consumers."""
    entries: int
    """Those that passed the filter."""
    left_out: list[LeftOut]

    def require_content(self) -> bytes:
        if self.content:
            return self.content
        if not self.entries:
            why = "no names to export; add or discover some, or loosen the filters"
        else:
            why = "no names to export: every one was left out"
        raise HatsumimiError(f"{why} (nothing was written)")

    def report(self) -> bytes:
        """What was left out and why, as CSV."""
        return codecs.BOM_UTF8 + csv_lines([("name", "reason"), *((left.name, left.reason) for left in self.left_out)])

    def save(self, path: Path) -> None:
        """Replace a file in one step, so that a consumer never reads half of it."""
        content = self.require_content()
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # A pipe or a device, which must not be replaced.
            return
        final = path.resolve()
        partial = final.with_name(f".{final.name}.{os.getpid()}.partial")
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if final.exists():
                shutil.copymode(final, partial)
            partial.replace(final)
        except OSError as error:
            raise HatsumimiError(f"{path}: {error.strerror}; give a file in a writable folder with room") from error
        finally:
            if partial.exists():
                partial.unlink()


def build_dictionary(
    kb: KnowledgeBase,
    target: Target | str,
    where: Filter = EVERYTHING,
    *,
    is_ordinary: IsOrdinary | None,
    whole: bool = False,
    dicdir: Path | None = None,
    track: Track = lambda batches, *_: batches,
) -> Dictionary:
    """Write the entries that pass a filter, never rejected ones, in a target's format.

    `is_ordinary` is the model's method of that name; None keeps the names that are also ordinary text.
    `whole` gives kuromoji and Sudachi no parts. `dicdir` is the folder of the UniDic that `unidic` is for.
    """
    if "rejected" in where.statuses:
        raise HatsumimiError("rejected names are never exported; ask for found or accepted ones")
    target = Target(target)
    where = replace(where, statuses=where.statuses or ("found", "accepted"))
    with kb.snapshot():
        job = Job(kb, where, kb.count(where), is_ordinary, whole, dicdir, track)
        content = _WRITERS[target](job) if job.count else b""
    return Dictionary(target, content, job.count, sorted(set(job.left_out)))
