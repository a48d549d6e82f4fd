"""Page titles, as MediaWiki compares them."""

import re
import unicodedata
from functools import lru_cache
from urllib.parse import unquote

_QUALIFIED = re.compile(r"(.+?) ?\(([^()]+)\)")
_LIST = re.compile(r"(?:一覧|のリスト|年表)(?: ?\([^()]*\))?$|\(曖昧さ回避\)$")


@lru_cache(maxsize=1 << 16)
def normal_title(title: str) -> str:
    """The title that a link's target stands for: `new_york` is `New york`. Widths are not folded."""
    title = " ".join(unicodedata.normalize("NFC", unquote(title)).replace("_", " ").split()).lstrip(": ")
    return title[:1].upper() + title[1:]


def split_qualifier(title: str) -> tuple[str, str | None]:
    """`オアシス (バンド)` is the name オアシス with the qualifier バンド."""
    qualified = _QUALIFIED.fullmatch(title) if title.endswith(")") else None
    return (qualified[1], qualified[2]) if qualified else (title, None)


def is_list(title: str) -> bool:
    """Whether the title alone shows that the page lists things and describes none."""
    return _LIST.search(title) is not None
