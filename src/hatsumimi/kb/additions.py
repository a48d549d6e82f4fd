"""Names to add, from a user's table."""

from pathlib import Path

from hatsumimi.categories import Categories
from hatsumimi.errors import HatsumimiError
from hatsumimi.kb.records import Addition
from hatsumimi.kb.spellings import checked_about, checked_name, checked_reading
from hatsumimi.sources import read_table

LIST_SEPARATOR = "|"

_COLUMNS = {
    "name": ("surface", "word", "名前", "名称", "単語", "表記", "見出し語"),
    "category": ("type", "カテゴリ", "カテゴリー", "分類", "種類"),
    "reading": ("kana", "yomi", "読み", "よみ", "ヨミ", "読み方", "ふりがな", "フリガナ"),
    "variants": ("aliases", "別名", "別表記"),
    "categories": (),
    "status": (),
    "about": (),
}


def checked(addition: Addition, categories: Categories) -> Addition:
    """The addition as it will be stored. A category may be given by its Japanese label."""
    category = addition.category.strip()
    if category not in categories:
        alike = [known.key for known in categories if category.lower() in (known.key.lower(), known.ja.lower())]
        category = categories[alike[0] if category and alike else category].key
    reading = checked_reading(addition.reading) if addition.reading else None
    variants, excluded = (tuple(map(checked_name, names)) for names in (addition.variants, addition.excluded))
    about = addition.about and checked_about(addition.about)
    return Addition(checked_name(addition.name), category, reading, variants, about, excluded)


def read_additions(
    path: Path | str, categories: Categories, default_category: str | None = None, encoding: str | None = None
) -> list[Addition]:
    """Rows of name, category, reading and variants; also what `export csv` writes. Rejected rows are passed over."""
    additions = []
    for line, cells in read_table(path, _COLUMNS, encoding=encoding):
        if cells["status"] == "rejected":
            continue
        # The main category leads the list, so a changed `category` cell replaces it.
        senses = [cells["category"] or default_category, *_items(cells["categories"])[1:]]
        try:
            for sense in senses:
                if not sense:
                    raise HatsumimiError("no category; fill the category column, or give --category")
                variants, about = _items(cells["variants"]), cells["about"] or None
                addition = Addition(cells["name"], sense, cells["reading"], variants, about)
                additions.append(checked(addition, categories))
        except HatsumimiError as error:
            raise HatsumimiError(f"{path}:{line}: {error}") from None
    if not additions:
        raise HatsumimiError(f"{path}: no names; give rows of name, category and, if known, reading")
    return additions


def _items(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, cell.split(LIST_SEPARATOR))))
