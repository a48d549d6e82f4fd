"""The tables that `names.japanese` reads kanji with."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from hatsumimi.names.japanese import HAS_KANJI, Kind, Reader, ReadWord, contexts, stored, words_of
from hatsumimi.names.kana import KANJI, sound
from hatsumimi.names.latin import by_romaji
from hatsumimi.names.legal_forms import READINGS, legal_name
from hatsumimi.names.reading import guess_reading, listing_key
from recipe.name_tables.alignment import align
from recipe.name_tables.sources import Listed, headwords

Votes = defaultdict[str, Counter[str]]

_JAPANESE = re.compile(f"[{KANJI}ぁ-ゖァ-ヺー]+")
_LONGEST = 20
_SAFE_CHANCE = 0.6


def reading_tables(listed: Sequence[Listed]) -> tuple[dict[str, str], dict[str, str]]:
    """Names that the words alone would misread, and the words."""
    rows = [row for row in map(_cleaned, listed) if 0 < len(row.name) <= _LONGEST and not row.name.isascii()]
    whole = [row for row in rows if row.role not in ("surname", "given")]
    parts, people = _name_parts(rows, whole)
    words = parts | _words_in_context(whole, people) | _given_name_kanji(rows)
    return _exceptions(whole, words, people), words


def _cleaned(row: Listed) -> Listed:
    legal = legal_name(row.name)
    form = READINGS.get(legal.form, "")
    reading = (
        row.reading.replace("キカイシャ", "キガイシャ").removeprefix(form).removesuffix(form) if form else row.reading
    )
    return row._replace(name=listing_key(legal.bare if form else row.name), reading=reading)


def _best(votes: Counter[str]) -> tuple[str, float]:
    return max(votes.items(), key=lambda vote: (vote[1], vote[0]))


def _name_parts(rows: Sequence[Listed], whole: Sequence[Listed]) -> tuple[dict[str, str], set[str]]:
    """Surnames and given names, counted in the full names that divide into them; and those full names."""
    votes: Votes = defaultdict(Counter)
    for name, reading, role, trust in rows:
        if role in ("surname", "given") and HAS_KANJI.search(name):
            votes[f"{role}:{name}"][reading] += trust / 10
    people, counted = set(), []
    for name, reading, role in sorted({row[:3] for row in whole if row.role in ("person", "") and len(row.name) <= 7}):
        for cut in (2, 1, 3, 4):
            surname, given = f"surname:{name[:cut]}", f"given:{name[cut:]}"
            heads = [head for head in votes.get(surname, ()) if reading.startswith(head) and name[cut:]]
            tails = [reading[len(head) :] for head in heads]
            known = [tail for tail in tails if tail in votes.get(given, ())]
            if not known and role == "person" and cut > 1:
                known = [tail for tail in tails if align(name[cut:], tail)]
            if known and (role == "person" or len(name) > 2):
                people.add(name)
                counted += [(name, surname, reading.removesuffix(known[0])), (name, given, known[0])]
                break
    for _, key, reading in set(counted):
        if HAS_KANJI.search(key):
            votes[key][reading] += 1
    table = {}
    for key, readings in votes.items():
        (reading, count), total = _best(readings), readings.total()
        table[key] = stored(reading, count / (total + 0.05), min(int(math.log2(1 + total)), 9))
    return table, people


def _words_in_context(whole: Sequence[Listed], people: set[str]) -> dict[str, str]:
    votes: Votes = defaultdict(Counter)
    examples = []
    for name, reading, is_place in sorted({(row.name, row.reading, row.role == "place") for row in whole}):
        if len(name) > 1 and name not in people and _JAPANESE.fullmatch(name) and (sounds := align(name, reading)):
            examples += _examples(words_of(name), sounds, "place" if is_place else "thing")
    for keys, reading, _ in examples:
        for key in filter(None, keys):
            votes[key][reading] += 1
    # From the general to the particular, a key is kept only if it changes what the kept ones say.
    table: dict[str, str] = {}
    for level in (4, 3, 2, 1, 0):
        for keys, _, usual in examples:
            if not (key := keys[level]) or key not in votes:
                continue
            readings = votes.pop(key)
            (reading, count), total = _best(readings), readings.total()
            fallback = next((table[key] for key in keys[max(level + 1, 2) :] if key in table), usual)
            chance = int(fallback[-2]) / 10 + 0.05 if fallback[:-2] == reading else 0.15
            value = stored(reading, (count + chance * 0.7) / (total + 0.7))
            is_news = value[:-2] != fallback[:-2] or abs(int(value[-2]) - int(fallback[-2])) > 1
            if is_news and (total > 1 or usual[:-2] == "" or (level < 2 and len(keys[4]) == 1)):
                table[key] = value
    return table


def _examples(words: list[ReadWord], sounds: list[str], kind: Kind) -> Iterator[tuple[tuple[str, ...], str, str]]:
    start = 0
    for at, word in enumerate(words):
        reading = "".join(sounds[start : start + len(word.surface)])
        start += len(word.surface)
        if HAS_KANJI.search(word.surface):
            yield contexts(words, at, kind), reading, stored(word.reading, 0.95 if len(word.surface) > 1 else 0.7)


def _given_name_kanji(rows: Sequence[Listed]) -> dict[str, str]:
    """How each kanji sounds at each place in a given name."""
    votes: Votes = defaultdict(Counter)
    for name, reading, role, _ in rows:
        if role == "given" and (sounds := align(name, reading)):
            for keys, part, _ in _examples([ReadWord(letter, "") for letter in name], sounds, "person"):
                votes[keys[2]][part] += 1
    return {key: stored(_best(counts)[0], _best(counts)[1] / (counts.total() + 0.5)) for key, counts in votes.items()}


def _exceptions(whole: Sequence[Listed], words: dict[str, str], people: set[str]) -> dict[str, str]:
    votes: defaultdict[str, Votes] = defaultdict(lambda: defaultdict(Counter))
    for name, reading, role, trust in whole:
        votes[name][role][reading] += trust
    common = {word for word, _, glosses in headwords("edict") if glosses[-1] == "(P)"}
    names: dict[str, str] = {}
    reader = Reader(names, words)

    def is_misread(name: str, reading: str, kind: Kind) -> bool:
        guess = guess_reading(name, kind, by_romaji, reader)
        return guess.chance < _SAFE_CHANCE or sound(guess.reading) != sound(reading)

    # Short names first, since longer ones are read with their help.
    for name in sorted(votes, key=lambda name: (len(name), name)):
        if len(name) == 1 or not (HAS_KANJI.search(name) or not _JAPANESE.fullmatch(name)):
            continue
        by_role = votes[name]
        everything = sum(by_role.values(), Counter[str]())
        pieces = words_of(name) if _JAPANESE.fullmatch(name) else []
        if len(pieces) == 1 and pieces[0].reading:
            everything[pieces[0].reading] += 20 if name in common else 2.5
        reading = _best(everything)[0]
        kinds: list[Kind] = ["thing", "place", *(["person"] if len(name) <= 7 else [])]
        # A surname alone is not read as the town or the word that is written so.
        if is_surname := f"surname:{name}" in words and name not in people:
            kinds = kinds[:2]
        if any(is_misread(name, reading, kind) for kind in kinds):
            is_part = bool(pieces) and len(pieces) > 1 and _may_be_part(name, reading, by_role, people)
            names[name if is_part else f"={name}"] = reading
        for kind in ("place", "person"):
            if by_role.get(kind) and not (kind == "person" and is_surname):
                own = _best(by_role[kind] + Counter({reading: 1.0}))[0]
                if is_misread(name, own, kind):
                    names[f"{kind}:{name}"] = own
    return names


def _may_be_part(name: str, reading: str, by_role: Votes, people: set[str]) -> bool:
    """Whether the name is read so inside longer names too. A title may read 本気 as マジ."""
    if re.search("^[ぁ-ゖ]|[ぁ-ゖ]$", name) and len(name) < 4:
        return False
    return len(name) > 3 or name in people or "word" in by_role or align(name, reading) is not None
