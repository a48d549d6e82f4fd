"""What a recipe file says. `recipe/recipe.toml` is the bundled model's."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from hatsumimi.errors import HatsumimiError
from hatsumimi.sources import read_text
from hatsumimi.training.recipe.files import Files, Finder
from hatsumimi.training.sentences import Scheme

LayerSize = Annotated[int, Meta(gt=0, multiple_of=32)]
FlagName = Literal["listed", "title", "common_word", "surname", "given_name", "proper"]


class Section(Struct, forbid_unknown_fields=True):
    pass


class Measured(Section):
    """Test sets. They are opened only to learn what to leave out."""

    ambiguous_words: Files
    """JSON Lines of `text`, `start` and `end`. The classifier gets no example of these words."""
    texts: Files
    """JSON Lines of `text`."""
    bio: Files


class Wikipedia(Section):
    dumps: Files
    hypernyms: Files
    articles: Files
    """JSON Lines of `title` and plain `text`."""
    titles: Files


class Written(Section):
    """`recipe/INSTRUCTIONS.md` gives each one's format."""

    senses: Files
    names: Files
    added_senses: Files
    signatures: Files


class NameList(Section):
    """A row's kind is matched by how it begins, in the order given; "" matches any."""

    file: Files
    format: Literal["table", "lines", "titles", "juman", "ipadic", "enamdict", "english"] = "table"
    """A table has a header, and a name and a kind in each row. Lines and titles have a name in the first column."""
    spelling: Literal["plain", "food", "drug", "company", "station"] = "plain"
    """How a table's row becomes the forms in which text uses it."""
    categories: dict[str, str] = {}
    coarse_categories: dict[str, str] = {}
    flags: dict[str, FlagName] = {}


class SentenceSet(Section):
    files: Files
    format: Literal["stockmark", "bio", "knp", "offsets", "marked"]
    scheme: Scheme
    types: dict[str, list[str]] = {}
    """For each of its own types, the categories that it may be; `group:NAME` stands for a whole group."""
    screened: bool = True
    """Leave out a sentence that shares a long stretch with a test sentence."""
    joins_lexicon: bool = False
    rehearsed: bool = False
    """The model carries these sentences; see `training.rehearsal`."""


class SpanSettings(Section):
    epochs: Annotated[int, Meta(gt=0)]
    width: LayerSize
    lstm_units: LayerSize


class Chat(Section):
    file: Files
    dialogues: int


class DetectorData(Section):
    streams: list[Files]
    chats: list[Chat]
    labels: Files
    stories: Files
    prior: Files
    known: Files
    titles: Files


class Recipe(Section):
    seed: int
    sources: str
    """The table of the files that come from elsewhere."""
    vectors: Files
    """A spaCy vocabulary."""
    ipadic: Files
    texts: Files
    """JSON Lines of `id` and `text`."""
    name_patterns: Files
    treebank: Files
    """In KNP's format, for the governing verb of the 2011 paper."""
    measured: Measured
    wikipedia: Wikipedia
    written: Written
    lists: list[NameList]
    sentences: list[SentenceSet]
    spans: SpanSettings
    detector: DetectorData
    least_term_score: float = 0.0
    """`tag` leaves out a term that scores less."""


class _Head(Struct):
    sources: str


def read_recipe(path: Path, data: Path | None = None) -> Recipe:
    """Every file is found and checked now, so that a slip costs no time."""
    try:
        table = tomllib.loads(read_text(path))
        finder = Finder(path.parent, path.parent / msgspec.convert(table, _Head).sources, data or path.parent)
        return msgspec.convert(table, Recipe, dec_hook=lambda _, patterns: finder.files(patterns))
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise HatsumimiError(f"{path}: {error}") from None
