"""MeCab with IPADIC."""

import threading

import fugashi
import ipadic

_threads = threading.local()


def tagger(options: str = "") -> fugashi.GenericTagger:
    """This thread's tagger with these options of MeCab's, such as an output format. Threads cannot share one."""
    taggers = vars(_threads)
    if options not in taggers:
        taggers[options] = fugashi.GenericTagger(f"{ipadic.MECAB_ARGS} {options}")
    return taggers[options]
