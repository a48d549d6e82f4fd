"""A user's seed rules, and the category set that they make."""

from pathlib import Path

from hatsumimi.categories import OTHER, Categories, Category, Group, default_categories
from hatsumimi.errors import HatsumimiError
from hatsumimi.rules import Rules
from hatsumimi.sources import read_table
from hatsumimi.text.fold import fold

MOST_CATEGORIES = 250

_ROLES = {"hypernym": ("上位語",), "category": ("カテゴリ", "カテゴリー"), "group": ("kind", "type", "種別")}
_GROUPS: dict[Group, tuple[str, ...]] = {
    "person": ("人名", "人物"),
    "organisation": ("organization", "org", "組織"),
    "place": ("location", "地名", "場所"),
    "facility": ("施設",),
    "product": ("製品",),
    "event": ("イベント",),
    "term": ("用語",),
    "none": ("other", "なし"),
}
_GROUP_BY_WORD = {word: group for group, others in _GROUPS.items() for word in (group, *others)}


def read_rules(path: Path) -> tuple[Rules, Categories]:
    """Rows of hypernym, category and, if wanted, group. A default category keeps its group unless one is given."""
    rules: dict[str, str] = {}
    groups: dict[str, Group] = {}
    for line, cells in read_table(path, _ROLES, required=2):
        hypernym, key, word = fold(cells["hypernym"]), cells["category"], cells["group"]
        if not hypernym:
            raise HatsumimiError(f"{path}:{line}: {cells['hypernym']!r} has no letters; give a word as the hypernym")
        if rules.setdefault(hypernym, key) != key:
            raise HatsumimiError(f"{path}:{line}: {hypernym} is already {rules[hypernym]}; keep one rule for it")
        if not is_usable_key(key):
            raise HatsumimiError(f"{path}:{line}: the category {key!r} has a space or a comma; use _ in its place")
        if word:
            group = _GROUP_BY_WORD.get(fold(word))
            if group is None:
                raise HatsumimiError(f"{path}:{line}: unknown group {word!r}; use one of: {', '.join(_GROUPS)}")
            if groups.setdefault(key, group) != group:
                raise HatsumimiError(f"{path}:{line}: {key} is already of the group {groups[key]}; give it only one")
    keys = [key for key in dict.fromkeys(rules.values()) if key != OTHER]
    if not 0 < len(keys) <= MOST_CATEGORIES:
        raise HatsumimiError(f"{path}: {len(keys)} categories; give rules for 1 to {MOST_CATEGORIES}, besides `other`")
    if {*keys, OTHER} == set(default_categories().keys) and not groups:
        # In their own order, the default categories keep the bundled dictionary.
        return Rules(rules), default_categories()
    return Rules(rules), Categories(_category(key, groups.get(key)) for key in (*keys, OTHER))


def is_usable_key(key: str) -> bool:
    """Options take several keys with commas or spaces between them."""
    return key.replace(",", " ").replace("、", " ").split() == [key]


def _category(key: str, group: Group | None) -> Category:
    usual = default_categories()[key] if key in default_categories() else Category(key)
    return Category(key, usual.ja, group or usual.group, usual.covers)
