"""The one exception that users are meant to see."""


class HatsumimiError(Exception):
    """A fault that the user can mend. The message is one line: where, what, and the cure."""
