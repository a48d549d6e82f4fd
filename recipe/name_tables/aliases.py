"""The usual aliases of well-known things, and the initials that Japanese words lend to acronyms."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from hatsumimi.names.japanese import HAS_KANJI
from hatsumimi.names.kana import IS_READING, plain
from hatsumimi.names.legal_forms import without_legal_form
from hatsumimi.names.spelling import spelling_key
from recipe.name_tables.sources import headwords, sudachi_words, written

_GROUPS = {
    "企業名": "company", "組織名": "organisation", "大学名": "organisation", "商品": "product", "国名": "place",
    "地名": "place", "人名": "person",
}  # fmt: skip
_ORGANISATION = re.compile(".{3}(?:研究所|協会|学会|機構|機関|連盟|連合会?|委員会|協議会|省|庁|公庫|基金)$")
_SMALL_WORD = re.compile("an?|the|o[fnr]|to|and|for|in|a[st]|b[ey]|with|one's|some.+|etc|esp|.|'.*")


def alias_rows(synonyms: Path) -> list[list[str]]:
    """Rows of a kind of thing, its main name and its aliases. `?` marks a name that often means something else."""
    rows = [[kind, *names] for kind, *names in written("aliases")]
    row_of = {spelling_key(name): row for row in rows for name in row[1:] if name[0] != "?"}
    main_of = {spelling_key(row[1].lstrip("?")): row for row in rows}
    for kind, *names in _sudachi_rows(synonyms):
        keys = [spelling_key(name.lstrip("?")) for name in names]
        row = row_of.get(keys[0]) or main_of.get(keys[0])
        if row is None or (row[0] in ("place", "person")) != (kind in ("place", "person")):
            rows.append(row := [kind])
        have = {spelling_key(name.lstrip("?")) for name in row[1:]}
        row += [
            name for key, name in dict(zip(keys, names, strict=True)).items() if key not in have and key not in row_of
        ]
    return [row for row in rows if len(row) > 2]


def _sudachi_rows(synonyms: Path) -> Iterator[list[str]]:
    """One lexeme's forms, less former names and mistakes. The other lexemes of a group are only near in meaning."""
    words = {
        spelling_key(w.surface)
        for w in sudachi_words()
        if w.part_of_speech[1] in ("地名", "人名") and HAS_KANJI.search(w.surface)
    }
    for group in json.loads(synonyms.read_text("utf-8")):
        lexemes = defaultdict(list)
        for item in group["items"]:
            if item["gokeiSyubetsu"] in ("代表語", "対訳", "別称") and item["expandControl"] < 2:
                lexemes[item.get("vocabularyNumber")].append(item)
        for items in lexemes.values():
            by_ending = "organisation" if _ORGANISATION.search(items[0]["midashi"]) else None
            if kind := next((_GROUPS[field] for field in items[0]["bunya"] if field in _GROUPS), by_ending):
                names = [without_legal_form(plain(item["midashi"].replace("\\u002C", ","))) for item in items]
                is_doubtful = [
                    item["expandControl"] or (kind not in ("place", "person") and at and spelling_key(name) in words)
                    for at, (item, name) in enumerate(zip(items, names, strict=True))
                ]
                yield [kind, *("?" * bool(doubt) + name for doubt, name in zip(is_doubtful, names, strict=True))]


def initials_table() -> dict[str, str]:
    """The first letters of a word's English glosses: 協会 gives a, o and s."""
    initials = defaultdict(set)
    for word, _, glosses in headwords("edict"):
        if (
            len(word) <= 10
            and (HAS_KANJI.search(word) or IS_READING.fullmatch(word))
            and not re.search("[ぁ-ゖ]", word)
        ):
            english = re.findall("[a-z']+", re.sub(r"\([^()]*\)", "", " ".join(glosses[:4])).lower())
            if len(word) <= 4 or IS_READING.fullmatch(word):
                initials[word] |= {one[0] for one in english[:6] if not _SMALL_WORD.fullmatch(one)}
    for word, letters in written("initials"):
        initials[word] |= set(letters)
    return {word: "".join(sorted(letters)) for word, letters in initials.items() if letters}
