"""Short forms that no post spells out: initials, a product without its maker, a surname."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from hatsumimi.names.catalogue import NameCatalogue, NameSense, linked, may_be_one, shared_posts
from hatsumimi.names.japanese import HAS_KANJI, reader
from hatsumimi.names.kana import katakana, likeness
from hatsumimi.names.latin import is_common_word
from hatsumimi.names.short_forms import initials
from hatsumimi.names.spelling import bare_key, usual_kanji
from hatsumimi.names.things import ThingLink
from hatsumimi.names.usual import known_as

_ENDINGS = {
    "ホールディングス": "HD", "フィナンシャルグループ": "FG", "高等学校": "高校", "高等専門学校": "高専", "大学": "大",
    "総合研究所": "総研", "原子力発電所": "原発", "信用金庫": "信金", "労働組合": "労組",
}  # fmt: skip
_ENDING = re.compile(f"(?<=..)(?:{'|'.join(_ENDINGS)})\\Z")
_MODEL = re.compile(r"[A-Za-z]{3,}.*[0-9]|[A-Za-z]+-?[0-9]")
_FOREIGN_NAME = re.compile(r"([ァ-ヴー]{2,}|[A-Z][a-z]+)[・= ](?:[^・= ]+[・= ])?([ァ-ヴー]{2,}|[A-Z][a-z]+)")
_MOST_RIVALS = 8
_WELL_USED = 5
_RARE_SURNAME, _COMMON_SURNAME = 3, 6


def regular_short_forms(catalogue: NameCatalogue) -> Iterator[ThingLink]:
    longs = defaultdict(list)
    for sense in catalogue.senses:
        if ending := _ENDING.search(sense.name):
            for short in catalogue.named(sense.name[: ending.start()] + _ENDINGS[ending[0]]):
                yield linked(short, sense, "clipped", 0.93 if may_be_one(short, sense) else 0.6)
        elif sense.name.isascii() and (letters := initials(sense.name)) in catalogue.by_key:
            longs[catalogue.by_key[letters][0]].append(sense)
    for short, senses in longs.items():
        for long in senses if len(senses) <= _MOST_RIVALS and short.name.isupper() else ():
            together = len(shared_posts(short, long))
            if together or (len(senses) == 1 and not short.posts):
                yield linked(short, long, "initials", 0.92 if together >= max(3, 0.2 * len(short.posts)) else 0.6)


def without_makers(catalogue: NameCatalogue) -> Iterator[ThingLink]:
    """Firefly for Adobe Firefly, and Opus 4.6 for Claude Opus 4.6; but not Llama for Code Llama."""
    longs: defaultdict[NameSense, list[tuple[str, NameSense]]] = defaultdict(list)
    posts_of: defaultdict[str, set[int]] = defaultdict(set)
    for sense in catalogue.senses:
        first, _, rest = sense.name.partition(" ")
        if sense.posts:
            posts_of[_maker_key(first)].update(sense.posts)
        for short in catalogue.named(rest)[:1] if rest and not rest[0].isdigit() else ():
            if (
                may_be_one(short, sense)
                and sense.group not in ("person", "place")
                and not short.legal_kind
                and first not in rest
            ):
                longs[short].append((first, sense))
    for short, candidates in longs.items():
        makers = [
            (first, long) for first, long in candidates if _is_company(catalogue, first) or _is_family(first, short)
        ]
        rivals = {long for _, long in makers} | {long for _, long in candidates if len(long.posts) >= _WELL_USED}
        uses = sum(len(long.posts) or 1 for long in rivals)
        for first, long in makers[:_MOST_RIVALS]:
            if (len(long.posts) or 1) >= 0.8 * uses:
                score = _maker_score(short, long, posts_of[_maker_key(first)], first)
            else:
                score = 0.5 if len(long.posts) >= 0.3 * uses else 0.0
            if score:
                yield linked(short, long, "without_maker", score)


def _maker_key(word: str) -> str:
    """The same for Google and グーグル."""
    key = bare_key(word)
    return next(
        (f"#{known.thing}" for known in known_as(key) if known.kind == "company" and not known.is_doubtful), key
    )


def _is_company(catalogue: NameCatalogue, word: str) -> bool:
    return _maker_key(word)[:1] == "#" or any(sense.category == "corporation" for sense in catalogue.named(word))


def _is_family(word: str, short: NameSense) -> bool:
    return bool(_MODEL.match(short.name)) and word.isalpha() and not is_common_word(word)


def _maker_score(short: NameSense, long: NameSense, makers_posts: Set[int], maker: str) -> float:
    is_model = bool(_MODEL.match(short.name))
    is_common = short.thing.is_ordinary or all(map(is_common_word, short.name.split())) or len(short.key) < 4
    if not (short.posts and long.posts):
        return 0.9 if is_model and not (short.posts or long.posts) else 0.0 if is_common else 0.7
    # The posts of the long form itself show nothing, unless the short one stands in them too.
    near = len(short.posts & makers_posts)
    share = near / (len(short.posts) + 0.5)
    if share >= (0.55 if is_common and not is_model else 0.35) and (
        near > 1 or is_model or (" " in short.name and not is_common)
    ):
        return 0.93 if short.group == long.group or near > 2 else 0.7
    return 0.6 if share >= 0.15 and not is_common else 0.0


def surnames(catalogue: NameCatalogue) -> Iterator[ThingLink]:
    bearers: defaultdict[NameSense, list[NameSense]] = defaultdict(list)
    for sense in catalogue.senses:
        if surname := _surname(sense):
            for short in catalogue.named(surname):
                if short.group == "person" or (short.group is None and not short.posts):
                    bearers[short].append(sense)
    for short, people in bearers.items():
        full = max(people, key=lambda person: (len(shared_posts(short, person)), len(person.posts)))
        if score := _surname_score(short, full, people):
            yield linked(short, full, "surname", score)


def _surname(sense: NameSense) -> str:
    if sense.group not in ("person", None) or sense.category not in ("person", None):
        return ""
    if foreign := _FOREIGN_NAME.fullmatch(sense.name):
        return foreign[2] if sense.group or not sense.name.isascii() else ""
    name = sense.name.replace(" ", "").translate(usual_kanji())
    if 2 < len(name) <= 7 and HAS_KANJI.match(name) and (sense.group or reader().is_full_name(name)):
        return sense.name.partition(" ")[0] if " " in sense.name else name[: reader().surname_length(name)]
    return ""


def _surname_score(short: NameSense, full: NameSense, people: Sequence[NameSense]) -> float:
    if not (short.posts and full.posts):
        return 0.6 if len(people) == 1 and len(short.key) > 1 else 0.0
    rivals = sum(len(person.posts) for person in people if not _is_respelling(person, full))
    if rivals > 0.15 * len(full.posts):
        return 0.5 if rivals < len(full.posts) and shared_posts(short, full) else 0.0
    together = len(shared_posts(short, full))
    share = together / len(short.posts)
    # Headlines seldom have both forms. Then the surname must be rare, and the one who bears it much in the news.
    is_in_the_news = len(full.posts) >= max(3, len(short.posts) / 4) and not rivals and not short.thing.is_ordinary
    weight = reader().surname_weight(short.name.translate(usual_kanji()))
    if not HAS_KANJI.match(short.name):
        is_sure = share >= 0.1 or (is_in_the_news and len(short.key) >= 5 and not short.key.isascii())
    elif len(short.key) == 1 or weight >= _COMMON_SURNAME:
        is_sure = share >= 0.8 and together >= 3
    else:
        is_sure = share >= 0.25 or (is_in_the_news and weight <= _RARE_SURNAME)
    return 0.92 if is_sure else 0.65


def _is_respelling(person: NameSense, full: NameSense) -> bool:
    """ジェンスン and ジェンセン are no two people, nor is a name that the tagger cut short or ran on."""
    if person.key in full.key or full.key in person.key:
        return True
    given = [katakana(sense.name.partition("・")[0]) for sense in (person, full) if "・" in sense.name]
    return len(given) == 2 and likeness(*given) >= 0.7
