"""What the routes share for the life of the server."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from fastapi import Depends
from starlette.requests import HTTPConnection

from plywise import games, text
from plywise.base.entry import Entry, Option
from plywise.base.game_type import GameType
from plywise.errors import InputError, StorageError
from plywise.game import Json
from plywise.study.library import Database, Library
from plywise.study.library.analyses import Analyses
from plywise.study.library.uploads import Uploads
from plywise.web.events import Events
from plywise.web.programs import Programs
from plywise.web.referee import Referee
from plywise.web.searches import Searches
from plywise.web.upload_reviews import UploadReviews

WEB_COMMANDS = ("play", "analyse", "review")


class Services:
    def __init__(
        self, database: Path, featured: GameType | None, players: Sequence[str] = ()
    ) -> None:
        self.featured = featured
        """The game named on the command line: the only way in for a user's own code."""
        self.notice: str | None = None
        """Why games are not being kept, if they are not."""
        self.programs = Programs(players)
        self.events = Events()
        self.searches = Searches()
        self.database = self._open(database)
        self.library = Library(self.database)
        self.analyses = Analyses(self.database)
        self.uploads = Uploads(self.database)
        self.upload_reviews = UploadReviews(self.uploads, self.searches, self.events, featured)
        self.referee = Referee(self.library, self.game, self.events)

    def _open(self, database: Path) -> Database:
        try:
            return Database(database)
        except StorageError as error:
            self.notice = f"{error}. Games played now last only until Plywise closes."
            self._spare_folder = tempfile.TemporaryDirectory(prefix="plywise-")
            return Database(Path(self._spare_folder.name, database.name))

    def entries(self) -> list[Entry]:
        built_in = games.entries()
        if self.featured and self.featured.entry not in built_in:
            return [self.featured.entry, *built_in]
        return built_in

    def game(self, name: str) -> GameType:
        """The game that a request names. No name from a request ever loads code."""
        if self.featured and name == self.featured.name:
            return self.featured
        if ".py" in name.lower():
            raise InputError(
                f"{text.quoted(name)} is not being served; a game of your own must be named when "
                "the server starts: plywise serve FILE.py:CLASS"
            )
        return games.built_in(name)


def offered_options(entry: Entry) -> list[Option]:
    """The options that a page may set: never a path."""
    return [
        option
        for option in entry.options
        if option.kind in (bool, int, float, str) and set(option.commands) & set(WEB_COMMANDS)
    ]


def checked_options(game: GameType, command: str, given: Json) -> Json:
    offered = [option.name for option in offered_options(game.entry) if command in option.commands]
    for name in given.keys() - offered:
        takes = ", ".join(offered) or "none"
        raise InputError(f"{game.name} has no option {text.quoted(name)} here; it takes {takes}")
    return game.options(command, given)


async def _shared(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


Shared = Annotated[Services, Depends(_shared)]
