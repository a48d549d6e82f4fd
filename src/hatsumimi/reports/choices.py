"""What a caller chooses among. The command imports this for its help, so it imports nothing heavy."""

from enum import StrEnum

from hatsumimi.errors import HatsumimiError


class Section(StrEnum):
    TOP = "top"
    RISING = "rising"
    EMERGED = "emerged"
    WATCHED = "watched"
    CURVES = "curves"


class Language(StrEnum):
    JA = "ja"
    EN = "en"

    @classmethod
    def checked(cls, language: str) -> "Language":
        if language not in tuple(cls):
            raise HatsumimiError(f"unknown language {language!r}; use {' or '.join(cls)}")
        return cls(language)
