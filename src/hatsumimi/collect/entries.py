"""From findings to entries: which are worth one, and what their documents say of them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from hatsumimi.collect.findings import Finding
from hatsumimi.discovery.description import hypernym_at, reading_at
from hatsumimi.kb import Collected
from hatsumimi.names import reading_of, usual_aliases

_ENDS_IN_KANJI = re.compile("..[一-鿿]{2}$")
# Whether the brackets do give another name is for the knowledge base to judge.
_GLOSS = r"[」』]? ?\((?:略称|通称|愛称|{}{{3,}}\))"
_KANA_GLOSS, _LATIN_GLOSS = (re.compile(_GLOSS.format(letters)) for letters in ("[ァ-ヺー・]", "[A-Za-z ]"))


def entries_for(findings: Iterable[Finding]) -> list[Collected]:
    """Most documents first. A name that the tokenizer leaves whole needs an entry only to carry its other names."""
    kept = [finding for finding in findings if finding.is_cut or _has_another_name(finding)]
    kept.sort(key=lambda finding: (-finding.documents, finding.name))
    short = _stopping_short([finding for finding in kept if finding.category == "person"])
    return [_entry(finding) for finding in kept if finding.name not in short]


def _stopping_short(people: Sequence[Finding]) -> set[str]:
    """霧ヶ瀬透 beside a 霧ヶ瀬透真 who is in as many documents: MeCab took the last kanji for a word."""
    documents = {person.name: person.documents for person in people}
    longer = (person for person in people if _ENDS_IN_KANJI.search(person.name))
    return {one.name[:-1] for one in longer if 0 < documents.get(one.name[:-1], 0) <= one.documents}


def _has_another_name(finding: Finding) -> bool:
    """Countries and towns are passed over: nearly every one has a longer form, as 東京 has."""
    if finding.kind == "term" or finding.category == "gpe":
        return False
    gloss = _KANA_GLOSS if finding.name.isascii() else _LATIN_GLOSS
    return bool(usual_aliases(finding.name, finding.category)) or any(gloss.match(at.after) for at in finding.places)


def _entry(finding: Finding) -> Collected:
    name = unicodedata.normalize("NFKC", finding.name)
    hypernyms = Counter(filter(None, map(hypernym_at, finding.places)))
    seen = next(filter(None, (reading_at(name, place) for place in finding.places)), None)
    reading = seen or reading_of(name, finding.category, quick=True)
    return Collected(
        name=finding.name,
        category=finding.category,
        score=finding.score,
        reading=reading,
        reading_source="seen" if seen else "guessed" if reading else None,
        hypernym=hypernyms.most_common(1)[0][0] if hypernyms else None,
        reasons=("collected", "term") if finding.kind == "term" else ("collected",),
    )
