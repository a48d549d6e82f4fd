"""The list of targets. It imports none of their writers, so that the command's help stays quick."""

import json
import shlex
from enum import StrEnum
from typing import Literal, NamedTuple

Language = Literal["sh", "python", "text"]


class Target(StrEnum):
    MECAB = "mecab"
    UNIDIC = "unidic"
    SUDACHI = "sudachi"
    OPENSEARCH = "opensearch"
    KUROMOJI = "kuromoji"
    SYNONYMS = "synonyms"
    LINDERA = "lindera"
    JANOME = "janome"
    SPACY = "spacy"
    OPENJTALK = "openjtalk"
    IME = "ime"
    CSV = "csv"


class Use(NamedTuple):
    consumer: str
    file_name: str
    language: Language
    lines: str

    def install(self, file: str | None = None) -> str:
        """Lines that put the file to work. They can be run again, and beside any other target's."""
        file = file or self.file_name
        quoted = {"sh": shlex.quote(file), "python": json.dumps(file, ensure_ascii=False), "text": file}
        return self.lines.replace("FILE", quoted[self.language])


NEEDED_SUFFIXES = {Target.JANOME: ".csv", Target.LINDERA: ".csv", Target.SPACY: ".jsonl"}

# A binary is built beside the old one and then moved, since a running tokenizer has the old one mapped.
_MECAB = """\
fugashi-build-dict -d "$(python -c 'import ipadic; print(ipadic.DICDIR)')" -u names-ipadic.new FILE &&
  mv names-ipadic.new names-ipadic.dic
# fugashi.GenericTagger(f"{ipadic.MECAB_ARGS} -u names-ipadic.dic")"""
_UNIDIC = """\
system=$(python -c 'import fugashi; print(fugashi.Tagger().dictionary_info[0]["filename"])') &&
  fugashi-build-dict -d "$(dirname "$system")" -u names-unidic.new FILE && mv names-unidic.new names-unidic.dic
# fugashi.Tagger("-u names-unidic.dic")"""
_SUDACHI = """\
system=$(python -c 'import sys; from importlib.util import find_spec as f
found = f("sudachidict_core") or f("sudachidict_full") or f("sudachidict_small")
print((found or sys.exit("first: pip install sudachipy sudachidict-core")).submodule_search_locations[0])') &&
  rm -f names-sudachi.new && sudachipy ubuild -s "$system/resources/system.dic" -o names-sudachi.new FILE &&
  mv names-sudachi.new names-sudachi.dic
# In sudachi.json, with that system dictionary: "userDict": ["names-sudachi.dic"]"""
# An index must keep the dictionary that it was built with, so these two are named after their content.
_OPENSEARCH = """\
index=${SEARCH_URL:?the address of your cluster}/posts-$(cksum < FILE | cut -d' ' -f1)
curl -fsI -o /dev/null "$index" ||
  curl -sS --fail-with-body -X PUT -H 'Content-Type: application/json' --data-binary @FILE "$index"
# It needs the analysis-kuromoji plugin. Then reindex into it."""
_KUROMOJI = """\
cp -v FILE "${ES_PATH_CONF:?the config folder}/kuromoji-$(cksum < FILE | cut -d' ' -f1).csv"
# Tokenizer of a new index: {"type": "kuromoji_tokenizer", "discard_compound_token": true, "user_dictionary": that}"""
_SYNONYMS = """\
cp FILE "${ES_PATH_CONF:?the config folder}/names-synonyms.txt"
# Last filter of the search analyzer: {"type": "synonym_graph", "synonyms_path": "names-synonyms.txt"}"""
_LINDERA = """\
import lindera

ipadic = lindera.load_dictionary("embedded://ipadic")  # or the folder of one
tokenizer = lindera.Tokenizer(ipadic, user_dictionary=lindera.load_user_dictionary(FILE, ipadic.metadata()))"""
_JANOME = """\
from janome.tokenizer import Tokenizer

tokenizer = Tokenizer(FILE, udic_enc="utf8")"""
_SPACY = """\
import spacy

nlp = spacy.blank("ja")  # or your own pipeline
nlp.add_pipe("entity_ruler").from_disk(FILE)"""
_OPENJTALK = """\
import os

import pyopenjtalk

pyopenjtalk.mecab_dict_index(FILE, "names-openjtalk.new")
os.replace("names-openjtalk.new", "names-openjtalk.dic")
pyopenjtalk.update_global_jtalk_with_user_dict("names-openjtalk.dic")"""
_IME = "辞書ツール > 管理 > 新規辞書にインポート: FILE (UTF-8)"

USES = {
    Target.MECAB: Use("MeCab with IPADIC", "names-ipadic.csv", "sh", _MECAB),
    Target.UNIDIC: Use("MeCab with UniDic", "names-unidic.csv", "sh", _UNIDIC),
    Target.SUDACHI: Use("Sudachi 0.6 and 0.7", "names-sudachi.csv", "sh", _SUDACHI),
    Target.OPENSEARCH: Use("index settings for OpenSearch and Elasticsearch", "names-index.json", "sh", _OPENSEARCH),
    Target.KUROMOJI: Use("kuromoji in Elasticsearch, OpenSearch and Solr", "names-kuromoji.csv", "sh", _KUROMOJI),
    Target.SYNONYMS: Use("synonyms for Elasticsearch, OpenSearch and Solr", "names-synonyms.txt", "sh", _SYNONYMS),
    Target.LINDERA: Use("Lindera with IPADIC", "names-lindera.csv", "python", _LINDERA),
    Target.JANOME: Use("Janome", "names-janome.csv", "python", _JANOME),
    Target.SPACY: Use("spaCy's EntityRuler", "names.jsonl", "python", _SPACY),
    Target.OPENJTALK: Use("speech with Open JTalk", "names-openjtalk.csv", "python", _OPENJTALK),
    Target.IME: Use("Mozc and Google 日本語入力", "names-ime.txt", "text", _IME),
    Target.CSV: Use("spreadsheets", "names.csv", "sh", "hatsumimi kb add --file FILE --db other.db"),
}
