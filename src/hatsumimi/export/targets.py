"""The list of targets. It imports none of their writers, so that the command's help stays quick."""

from enum import StrEnum
from typing import NamedTuple


class Target(StrEnum):
    MECAB = "mecab"
    UNIDIC = "unidic"
    SUDACHI = "sudachi"
    KUROMOJI = "kuromoji"
    SYNONYMS = "synonyms"
    JANOME = "janome"
    SPACY = "spacy"
    CSV = "csv"


class Use(NamedTuple):
    consumer: str
    file_name: str
    install: str
    """Lines that put a file of that name to work."""


NEEDED_SUFFIXES = {Target.JANOME: ".csv", Target.SPACY: ".jsonl"}

_MECAB_BUILD = """fugashi-build-dict -d "$(python -c 'import {0}; print({0}.DICDIR)')" -u names.dic {1}
# fugashi.{2} -u names.dic")"""

USES = {
    Target.MECAB: Use(
        "MeCab with IPADIC",
        "names-ipadic.csv",
        _MECAB_BUILD.format("ipadic", "names-ipadic.csv", 'GenericTagger(f"{ipadic.MECAB_ARGS}'),
    ),
    Target.UNIDIC: Use(
        "MeCab with UniDic 2.1.2 (unidic-lite)",
        "names-unidic.csv",
        _MECAB_BUILD.format("unidic_lite", "names-unidic.csv", 'Tagger(f"-d {unidic_lite.DICDIR}'),
    ),
    Target.SUDACHI: Use(
        "Sudachi 0.6 and 0.7",
        "names-sudachi.csv",
        "sudachipy ubuild -o names.dic names-sudachi.csv \\\n"
        """  -s "$(python -c 'import sudachidict_core as d; print(d.__path__[0])')/resources/system.dic"\n"""
        '# In sudachi.json: "userDict": ["names.dic"]',
    ),
    Target.KUROMOJI: Use(
        "kuromoji in Elasticsearch, OpenSearch and Solr",
        "names-kuromoji.csv",
        'cp names-kuromoji.csv "$ES_PATH_CONF"/\n'
        '# Tokenizer: {"type": "kuromoji_tokenizer", "user_dictionary": "names-kuromoji.csv"}; then reindex.',
    ),
    Target.SYNONYMS: Use(
        "the synonym filters of Elasticsearch, OpenSearch and Solr",
        "names-synonyms.txt",
        'cp names-synonyms.txt "$ES_PATH_CONF"/\n'
        '# Search filter: {"type": "synonym_graph", "synonyms_path": "names-synonyms.txt", "lenient": true}',
    ),
    Target.JANOME: Use("Janome", "names-janome.csv", 'janome.tokenizer.Tokenizer("names-janome.csv", udic_enc="utf8")'),
    Target.SPACY: Use("spaCy's EntityRuler", "names.jsonl", 'nlp.add_pipe("entity_ruler").from_disk("names.jsonl")'),
    Target.CSV: Use("spreadsheets", "names.csv", "hatsumimi kb add --file names.csv --db other.db"),
}
