"""Fuzz the wikitext parser: `python fuzz/wikitext.py -max_total_time=600 -timeout=5` (needs atheris)."""

import sys

import atheris

import hatsumimi.training.examples  # noqa: F401  Numba cannot compile instrumented kernels, so they come first.

with atheris.instrument_imports(include=["hatsumimi"]):
    from hatsumimi.training.links import linked_sentences
    from hatsumimi.wikipedia.articles import Article
    from hatsumimi.wikipedia.hypernyms import hypernyms_of
    from hatsumimi.wikipedia.wikitext import to_prose

_PIECES = """
    [[ ]] [ ] {{ }} { } | = == === ''' '' {| |} |- ! * # : <ref> </ref> <ref/> <!-- --> <nowiki> </nowiki> <br> <table>
    </table> <math> <ſcore> </ < > &amp; &# &#x ; &#xD800; &#0; &#10; %E3 %00 _ ファイル: Category: en: wikt: http://a
    仮リンク lang lang-en ubl convert formatnum: label= 1= 要出典範囲 脚注 __TOC__
    星環堂 は、 とは 書店 の一つ のこと で、 である 。 、 ・ （ ） 「 」 架空の
"""
_MARKUP = [*_PIECES.split(), "\n", " ", "\u3000"]


def check(data: bytes) -> None:
    """Bytes above ASCII stand for pieces of markup, which random bytes would seldom spell."""
    wikitext = "".join(chr(byte) if byte < 128 else _MARKUP[byte % len(_MARKUP)] for byte in data)
    text, links = to_prose(wikitext)
    text.encode()
    done = 0
    for link in links:
        assert done <= link.start < link.end <= len(text) and link.target
        done = link.end
    for sentence in linked_sentences(Article("星環堂", (), text, links)):
        assert all(0 <= link.start < link.end <= len(sentence.text) for link in sentence.links)
    assert all(hypernyms_of(["星環堂"], [text])[0])


if __name__ == "__main__":
    hypernyms_of([""], [""])  # Compiling must not count as a slow input.
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
