"""Names that the bundled table gives to one thing."""

from collections import defaultdict
from collections.abc import Iterator

from hatsumimi.names.catalogue import NameCatalogue, NameSense, linked, shared_posts
from hatsumimi.names.things import ThingLink
from hatsumimi.names.usual import WellKnownName, known_as


def usual_names(catalogue: NameCatalogue) -> Iterator[ThingLink]:
    found: defaultdict[int, list[tuple[bool, WellKnownName, NameSense]]] = defaultdict(list)
    for sense in catalogue.senses:
        meanings = known_as(sense.key, sense.category)
        plain_meanings = sum(not known.is_doubtful for known in meanings)
        for known in meanings:
            # A small 有限会社 may share a famous name.
            is_namesake = sense.legal_kind == "有限会社" or (len(catalogue.by_key[sense.key]) > 1 and not sense.posts)
            is_clear = not is_namesake and (
                (plain_meanings == 1 and not known.is_doubtful) or (known.is_main and len(meanings) == 1)
            )
            found[known.thing].append((is_clear, known, sense))
    for names in found.values():
        (is_clear, _, main), *others = sorted(names, key=lambda name: (not name[0], not name[1].is_main))
        for its_clear, known, sense in others:
            if sense.key != main.key:
                yield linked(
                    sense, main, "usual", 0.95 if is_clear and its_clear else _doubtful(known, sense, main, is_clear)
                )


def _doubtful(known: WellKnownName, sense: NameSense, main: NameSense, is_main_clear: bool) -> float:
    """For a name such as JAL or 日立, which may mean something else."""
    if sense.posts and main.posts:
        together = len(shared_posts(sense, main))
        return 0.92 if together >= 0.15 * len(sense.posts) and len(sense.key) > 1 else 0.7
    is_only_meaning = len(known_as(sense.key, sense.category)) == 1 and not sense.legal_kind
    return 0.9 if is_main_clear and is_only_meaning and len(sense.key) > 2 and sense.key.isascii() else 0.7
