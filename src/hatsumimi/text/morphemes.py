"""MeCab with IPADIC, a batch at a time, into flat arrays."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hatsumimi.text.arrays import Bytes1d, Chars1d, Ints1d, Keys1d
from hatsumimi.text.characters import SPACE, SYMBOL, TABLE_SIZE, Characters, characters
from hatsumimi.text.keys import EMPTY_KEY, extend_key
from hatsumimi.text.mecab import tagger
from hatsumimi.text.native import Array, helper, kernel
from hatsumimi.text.normalise import NEWLINE, decode, normalise

JOINED, AFTER_SPACE, AFTER_SENTENCE, AFTER_NEWLINE = range(4)
"""What stands between a token and the one before it. A text's first token is `AFTER_NEWLINE`."""

# MeCab is quadratic on a long run of one script, so it gets pieces: whole sentences where there are any.
_PIECE_SOFT_LIMIT, _PIECE_HARD_LIMIT = 192, 512
# MeCab prints several times faster than Python can walk its nodes.
_FORMAT = '-F"%pL %h " -U"%pL %h " -E";"'
# Within a phrase, @ may mean "at" or belong to a name: ライブ@Zepp, 新作は@cosmeで. An honorific makes it an address.
_AT_A_NAME = (
    r"(?:(?<=[ァ-ー一-鿿]@)[A-Za-z]+(?![!-~]| ?(?:さん|さま|様|氏|くん|君|ちゃん|先生))"
    r"|(?<=[はがのにでをもと]@)[A-Za-z]+[でにのを](?!す))"
)
_NEVER_A_NAME = re.compile(
    r"https?://(?:_\(|[!-'*-~]|\)(?=[!-~]))+|pic\.twitter\.com/[!-~]+"
    r"|www\.(?<!wwww\.)[A-Za-z0-9-]{1,63}\.[A-Za-z0-9][!-~]*"  # but not laughter: www...
    rf"|@(?:(?<![A-Za-z0-9]@)(?!{_AT_A_NAME})[A-Za-z0-9_](?:[A-Za-z0-9_.@-]*[A-Za-z0-9_])?"
    r"|[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]+)+"  # a mail address, unlike IDOLM@STER
    r"|(?<!\S@)[^\s@]{1,20}(?= ))"
    r"|:(?<![A-Za-z]:)(?=[0-9_+-]{0,8}[a-z])[a-z0-9_+-]{2,40}:"
)
_MAILBOX = re.compile(r"[A-Za-z0-9_.+-]*\Z")
_LONGEST_MAILBOX = 64
_FULL_STOP, _COMMA, _SPACE, _PIECE_END, _ZERO = map(ord, "。、 ;0")


class Morphemes(NamedTuple):
    """A batch of texts. Unlike in MeCab's own output, each symbol is a token by itself."""

    chars: Chars1d
    """Normalised code points of all texts; URLs, @mentions and emoji codes are blanked with newlines."""
    origin: Ints1d
    """For each of `chars`, the offset in its own text as given."""
    first_token: Ints1d
    """Each text's first token, and the number of tokens."""
    start: Ints1d
    """Each token's place in `chars`."""
    end: Ints1d
    pos: Bytes1d
    gap: Bytes1d
    key: Keys1d


def analyse(texts: Sequence[str]) -> Morphemes:
    chars, origin, first_char = normalise(texts)
    joined = _blank_non_names(chars)
    cuts = _cut_pieces(chars, first_char)
    parse = tagger(_FORMAT).parse
    printed = "".join([parse(joined[start:end]) for start, end in pairwise(cuts.tolist())])
    digits = np.frombuffer(printed.encode(), dtype=np.uint8)
    return Morphemes(chars, origin, *_read_tokens(digits, cuts, chars, first_char, characters()))


def surfaces(morphemes: Morphemes) -> list[str]:
    """Every token's normalised string; for code off the hot path."""
    joined = decode(morphemes.chars)
    return [joined[start:end] for start, end in zip(morphemes.start.tolist(), morphemes.end.tolist(), strict=True)]


def _blank_non_names(chars: Chars1d) -> str:
    joined = decode(chars)
    found = list(_NEVER_A_NAME.finditer(joined))
    for match in found:
        start = match.start()
        if joined[start] == "@" and (mailbox := _MAILBOX.search(joined, max(start - _LONGEST_MAILBOX, 0), start)):
            start = mailbox.start()
        chars[start : match.end()] = NEWLINE
    return decode(chars) if found else joined


@kernel
def _cut_pieces(chars: Chars1d, first_char: Ints1d) -> Array:
    cuts = np.empty(len(first_char) + len(chars) // _PIECE_SOFT_LIMIT, np.int32)
    cuts[0] = count = 0
    for text in range(1, len(first_char)):
        end = first_char[text]
        while cuts[count] < end:
            limit = min(end, cuts[count] + _PIECE_HARD_LIMIT)
            cut, pause = min(limit, cuts[count] + _PIECE_SOFT_LIMIT), limit
            while cut < limit and chars[cut - 1] != NEWLINE and chars[cut - 1] != _FULL_STOP:
                if chars[cut - 1] == _COMMA or chars[cut - 1] == _SPACE:
                    pause = cut
                cut += 1
            count += 1
            cuts[count] = pause if cut == limit and limit < end else cut
    return cuts[: count + 1]


@helper
def script_of(code: int, script: Bytes1d) -> int:
    return int(script[code if code < TABLE_SIZE else TABLE_SIZE - 1])


@kernel
def _read_tokens(
    digits: Bytes1d, cuts: Ints1d, chars: Chars1d, first_char: Ints1d, table: Characters
) -> tuple[Array, Array, Array, Array, Array, Array]:
    first_token = np.empty(len(first_char), np.int32)
    start, end = np.empty(len(chars), np.int32), np.empty(len(chars), np.int32)
    pos_ids, gaps = np.empty(len(chars), np.uint8), np.empty(len(chars), np.uint8)
    keys = np.empty(len(chars), np.uint64)
    count = read = text = 0
    gap = AFTER_NEWLINE
    for piece in range(len(cuts) - 1):
        at = cuts[piece]
        if at == first_char[text]:
            first_token[text] = count
            text += 1
        while digits[read] != _PIECE_END:
            bytes_left = pos_id = 0
            while digits[read] != _SPACE:
                bytes_left = bytes_left * 10 + digits[read] - _ZERO
                read += 1
            read += 1
            while digits[read] != _SPACE:
                pos_id = pos_id * 10 + digits[read] - _ZERO
                read += 1
            read += 1
            in_word = False
            while bytes_left > 0:
                code = chars[at]
                bytes_left -= 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
                script = script_of(code, table.script)
                if script == SPACE:
                    gap = max(gap, AFTER_NEWLINE if code == NEWLINE else AFTER_SPACE)
                else:
                    if script == SYMBOL or not in_word:
                        start[count], gaps[count], keys[count] = at, gap, EMPTY_KEY
                        pos_ids[count] = table.symbol_pos[code] if script == SYMBOL else pos_id
                        gap = AFTER_SENTENCE if code == _FULL_STOP else JOINED
                        count += 1
                    end[count - 1] = at + 1
                    keys[count - 1] = extend_key(keys[count - 1], chars, at, at + 1, table.folded)
                in_word = script != SYMBOL and script != SPACE
                at += 1
        read += 1
        for trailing in range(at, cuts[piece + 1]):
            gap = max(gap, AFTER_NEWLINE if chars[trailing] == NEWLINE else AFTER_SPACE)
    first_token[text] = count
    return first_token, start[:count], end[:count], pos_ids[:count], gaps[:count], keys[:count]
