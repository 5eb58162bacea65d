"""Writes a selection of the library as files that Plywise, and the game's other programs, read."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

from plywise.base.reviewer import reviewer_of
from plywise.errors import InputError
from plywise.study.coach.collection import Collection, is_built_in
from plywise.study.coach.selection import Selection

ARCHIVE = ".zip"


class Export:
    """One game's records are one file. Those of several games are an archive with a file each."""

    def __init__(self, collection: Collection, selection: Selection, annotated: bool) -> None:
        self._collection, self._selection, self._annotated = collection, selection, annotated
        families = collection.families(selection)
        if not families:
            raise InputError("no game in the library matches, so there is nothing to export")
        self.games: int = sum(family["games"] for family in families)
        self._files = {family["game"]: self._file_name(family["game"]) for family in families}
        self.name = f"games{ARCHIVE}" if families[1:] else self._files[families[0]["game"]]

    def _file_name(self, family: str) -> str:
        known = is_built_in(family)
        suffix = reviewer_of(self._collection.game(family)).suffix if known else ".txt"
        stem = re.sub(r"[^A-Za-z0-9]+", "-", family.rpartition(":")[2])
        return f"{stem}-games{suffix}"

    def write(self, file: BinaryIO, name: str) -> None:
        """`name` is the file's, and says whether it is an archive."""
        if name.lower().endswith(ARCHIVE):
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                for family, member in self._files.items():
                    with archive.open(member, "w") as inner:
                        inner.writelines(self._records(family))
        elif len(self._files) > 1:
            raise InputError(
                f"these are games of {', '.join(self._files)}; choose one, or export to a {ARCHIVE}"
            )
        else:
            file.writelines(self._records(*self._files))

    def _records(self, family: str) -> Iterator[bytes]:
        for text in self._collection.texts(replace(self._selection, game=family), self._annotated):
            yield f"{text.strip()}\n\n".encode()
