"""The body that creates an index in OpenSearch or Elasticsearch, with every rule inline."""

import json
import unicodedata
from typing import Any

from hatsumimi.export.job import Job
from hatsumimi.export.kuromoji import choose_rows, rule_of
from hatsumimi.export.synonyms import rules_of
from hatsumimi.export.words import FULL_WIDTH

_FILTERS = ["kuromoji_baseform", "kuromoji_stemmer", "lowercase"]
"""None drops a word: a gap in a phrase would match any word, and a synonym with a gap is refused."""


def write_opensearch(job: Job) -> bytes:
    words = job.words()
    if not (words or job.everyday):
        return b""
    rows, harmful = choose_rows(job, words)
    job.left_out += harmful
    synonyms = rules_of(job, words, rows, for_any_analyzer=False)
    tokenizer: dict[str, Any] = {"type": "kuromoji_tokenizer", "mode": "search", "discard_compound_token": True}
    if rows:
        tokenizer["user_dictionary_rules"] = [",".join(rule_of(row)) for row in rows]
    filters = {"ja_names": {"type": "synonym_graph", "synonyms": synonyms}} if synonyms else {}
    analyzer = {"type": "custom", "char_filter": ["ja_width"], "tokenizer": "ja"}
    analysis = {
        "analyzer": {"ja": analyzer | {"filter": _FILTERS}, "ja_search": analyzer | {"filter": [*_FILTERS, *filters]}},
        "tokenizer": {"ja": tokenizer},
        "filter": filters,
        "char_filter": {"ja_width": {"type": "mapping", "mappings": _width_mappings()}},
    }
    mappings = {"properties": {"text": {"type": "text", "analyzer": "ja", "search_analyzer": "ja_search"}}}
    body = {"mappings": mappings, "settings": {"analysis": analysis}}
    return json.dumps(body, ensure_ascii=False, indent=1).encode() + b"\n"


def _width_mappings() -> list[str]:
    """Before the tokenizer, which cuts １０ and 10 differently. `icu_normalizer` would need another plugin."""
    kana = [chr(code) + mark for code in range(ord("｡"), ord("ﾝ") + 1) for mark in ("", "ﾞ", "ﾟ")]
    pairs = ((source, unicodedata.normalize("NFKC", source)) for source in (*map(chr, FULL_WIDTH.values()), *kana))
    return [f"{source}=>{to if to.isalnum() else rf'{chr(92)}u{ord(to):04x}'}" for source, to in pairs if len(to) == 1]
