"""The errors that Plywise raises on purpose. Each message says what is wrong and what is right."""


class PlywiseError(Exception):
    """A fault to be shown as one message, with no traceback."""


class InputError(PlywiseError, ValueError):
    """Something that the user gave cannot be used."""


class PositionError(InputError):
    """A position is malformed or impossible."""


class MoveError(InputError):
    """A move cannot be played."""


class MalformedMoveError(MoveError):
    """The text is no move in this game's notation."""


class IllegalMoveError(MoveError):
    """The rules forbid the move here."""


class AmbiguousMoveError(MoveError):
    """The text fits more than one legal move."""


class LimitError(InputError):
    """The input is past one of the stated limits."""


class RulesError(PlywiseError):
    """A game's own code breaks the Game protocol."""


class StorageError(PlywiseError):
    """A file or database cannot be read or written."""


class WorkerError(PlywiseError):
    """Workers cannot be reached, or keep dying."""


class RulesWarning(UserWarning):
    """A user's game runs, but slower or weaker than it could."""
