"""The real programs that load the exports, behind one interface, for the tests and the benchmark."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

Spans = list[tuple[int, int]]

_HERE = Path(__file__).parent
_OLD_SUDACHI = os.environ.get("HATSUMIMI_SUDACHI_06_PYTHON", "")
_LUCENE_JARS = [
    str(jar)
    for part in ("core", "analyzers-common", "analyzers-kuromoji")
    for jar in Path(os.environ.get("HATSUMIMI_LUCENE_JARS", "/usr/share/java")).glob(f"lucene-{part}-8*.jar")
]


class Consumer(NamedTuple):
    target: str
    missing: str | None
    """Why it cannot run here."""
    tokenise: Callable[[Path | None, Sequence[str]], list[Spans]]
    """Each text's tokens, with an exported file or with none."""


def _run(command: Sequence[str | Path], request: str = "") -> str:
    done = subprocess.run(command, input=request, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        raise RuntimeError(done.stderr[-2000:])
    return done.stdout


def _spans(text: str, surfaces: Iterable[str]) -> Spans:
    spans, end = [], 0
    for surface in surfaces:
        start = text.index(surface, end)
        end = start + len(surface)
        spans.append((start, end))
    return spans


def mecab_tagger(package: str, export: Path | None) -> Any:
    import fugashi

    folder = Path(import_module(package).DICDIR)
    options = f'-r "{folder / "mecabrc"}" -d "{folder}"'
    if export:
        built = export.with_suffix(".dic")
        _run([sys.executable, "-c", "from fugashi.cli import build_dict as b; b()", "-d", folder, "-u", built, export])
        options += f' -u "{built}"'
    return fugashi.GenericTagger(options)


def _mecab(package: str, export: Path | None, texts: Sequence[str]) -> list[Spans]:
    tagger = mecab_tagger(package, export)
    return [_spans(text, (word.surface for word in tagger(text))) for text in texts]


def _janome(export: Path | None, texts: Sequence[str]) -> list[Spans]:
    from janome.tokenizer import Tokenizer

    tokenizer = Tokenizer(str(export or ""), udic_enc="utf8")
    return [_spans(text, tokenizer.tokenize(text, wakati=True)) for text in texts]


def _lindera(export: Path | None, texts: Sequence[str]) -> list[Spans]:
    import lindera

    ipadic = lindera.load_dictionary("embedded://ipadic")
    names = export and lindera.load_user_dictionary(str(export), ipadic.metadata())
    tokenizer = lindera.Tokenizer(ipadic, user_dictionary=names)
    return [_spans(text, (token.surface for token in tokenizer.tokenize(text))) for text in texts]


def _sudachi(python: str, export: Path | None, texts: Sequence[str], mode: str = "C") -> list[Spans]:
    answer = _run([python, _HERE / "run_sudachi.py", mode, *filter(None, [export])], json.dumps(list(texts)))
    return [[(start, end) for start, end in spans] for spans in json.loads(answer.splitlines()[-1])]


class Analyzer(NamedTuple):
    """kuromoji in Lucene, with or without the exported files."""

    dictionary: Path | None = None
    synonyms: Path | None = None
    mappings: Path | None = None
    filters: Sequence[str] = ("lowercase",)

    def search(self, documents: Sequence[str], queries: Sequence[str], *, phrase: bool = True) -> list[list[int]]:
        """The numbers of the documents that hold each query as a phrase, or else all of its words."""
        return self.run("phrase" if phrase else "words", [*documents, "", *queries])

    def run(self, job: str, lines: Iterable[str]) -> list[Any]:
        java = ["java", "-XX:TieredStopAtLevel=1", "-cp", os.pathsep.join(_LUCENE_JARS), _HERE / "Kuromoji.java"]
        command = [*java, job, *(file or "-" for file in self[:3]), *self.filters]
        return [json.loads(line) for line in _run(command, "".join(f"{line}\n" for line in lines)).splitlines()]


FILTERS = {
    "lower case": ("lowercase",),
    "usual": ("kuromoji_baseform", "cjk_width", "kuromoji_stemmer", "lowercase"),
    "stock": (
        "compounds", "kuromoji_baseform", "kuromoji_part_of_speech", "cjk_width", "ja_stop", "kuromoji_stemmer",
        "lowercase",
    ),
}  # fmt: skip
"""The stock ones are those of Elasticsearch's `kuromoji` analyzer."""


def _kuromoji(export: Path | None, texts: Sequence[str]) -> list[Spans]:
    return [[(start, end) for start, end in spans] for spans in Analyzer(export).run("tokenise", texts)]


def spacy_pipeline(export: Path | None) -> Any:
    import spacy

    nlp = spacy.blank("ja")
    if export:
        nlp.add_pipe("entity_ruler").from_disk(shutil.copyfile(export, export.with_suffix(".patterns.jsonl")))
    return nlp


def _spacy(export: Path | None, texts: Sequence[str]) -> list[Spans]:
    """An entity counts as one token."""
    nlp = spacy_pipeline(export)
    nlp.add_pipe("merge_entities")
    return [[(token.idx, token.idx + len(token)) for token in doc] for doc in nlp.pipe(texts)]


def _lacking(*packages: str) -> str | None:
    return next(
        (f"{name} is not installed; install hatsumimi[consumers]" for name in packages if not find_spec(name)), None
    )


_NO_SUDACHI = _lacking("sudachipy", "sudachidict_core")
_NO_OLD_SUDACHI = "set HATSUMIMI_SUDACHI_06_PYTHON to a Python with sudachipy 0.6 and sudachidict-core 20260723"
OPEN_JTALK_DICTIONARY = os.environ.get("OPEN_JTALK_DICT_DIR", "/var/lib/mecab/dic/open-jtalk/naist-jdic")
NO_OPEN_JTALK = _lacking("pyopenjtalk") or (
    None if Path(OPEN_JTALK_DICTIONARY).is_dir() else "needs open-jtalk-mecab-naist-jdic, or OPEN_JTALK_DICT_DIR"
)
_NO_LUCENE = "needs a JDK and Lucene 8 (Debian: default-jdk-headless, liblucene8-java; or set HATSUMIMI_LUCENE_JARS)"

CONSUMERS = {
    "mecab-ipadic": Consumer("mecab", None, partial(_mecab, "ipadic")),
    "mecab-unidic": Consumer("unidic", _lacking("unidic_lite"), partial(_mecab, "unidic_lite")),
    "sudachi-0.7": Consumer("sudachi", _NO_SUDACHI, partial(_sudachi, sys.executable)),
    "sudachi-0.6": Consumer("sudachi", None if _OLD_SUDACHI else _NO_OLD_SUDACHI, partial(_sudachi, _OLD_SUDACHI)),
    "janome": Consumer("janome", _lacking("janome"), _janome),
    "lindera": Consumer("lindera", _lacking("lindera"), _lindera),
    "kuromoji": Consumer("kuromoji", None if _LUCENE_JARS and shutil.which("javac") else _NO_LUCENE, _kuromoji),
    "spacy": Consumer("spacy", _lacking("spacy") or _NO_SUDACHI, _spacy),
}
