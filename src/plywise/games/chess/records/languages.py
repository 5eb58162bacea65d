"""The letters for the pieces in other languages, in which programs and people also write PGN."""

import re
from collections.abc import Iterable

ENGLISH = "English"
_LETTERS = {
    ENGLISH: "K Q R B N",
    "German": "K D T L S",  # Also Danish, Norwegian, Swedish and Croatian.
    "Spanish or Italian": "R D T A C",
    "French": "R D T F C",
    "Portuguese": "R D T B C",
    "Dutch": "K D T L P",
    "Romanian": "R D T N C",
    "Polish": "K H W G S",
    "Czech": "K D V S J",
    "Hungarian": "K V B F H",
    "Finnish": "K D T L R",
    "Icelandic": "K D H B R",
    "Estonian": "K L V O R",
    "Turkish": "Ş V K F A",
    "Indonesian": "R M B G K",
    "Russian": "Кр Ф Л С К",
    "Ukrainian": "Кр Ф Т С К",
}
_LATIN_LOOKALIKES = {"Kp": "Кр", "Кp": "Кр", "Kр": "Кр", "K": "К", "C": "С", "T": "Т"}
_CYRILLIC_LOOKALIKES = str.maketrans("асехО", "acexO")
_PIECE = re.compile(r"^(?:[KК][pр]|[A-ZА-ЯŞ])(?=[-x:×a-h1-8]*[a-h][1-8])|(?<=[18=(/])[A-ZА-ЯŞ]")


def _table(letters: str) -> dict[str, str]:
    table = dict(zip(letters.split(), "KQRBN", strict=True))
    return {latin: table[own] for latin, own in _LATIN_LOOKALIKES.items() if own in table} | table


_TO_ENGLISH = {language: _table(letters) for language, letters in _LETTERS.items()}


def candidates(words: Iterable[str]) -> list[str]:
    """The languages that have every piece letter in these moves."""
    used = {one for word in words for one in _PIECE.findall(word.translate(_CYRILLIC_LOOKALIKES))}
    return [language for language, table in _TO_ENGLISH.items() if used <= table.keys()]


def in_english(word: str, language: str) -> str:
    if language == ENGLISH and word.isascii():
        return word
    table, word = _TO_ENGLISH[language], word.translate(_CYRILLIC_LOOKALIKES)
    return _PIECE.sub(lambda letter: table.get(letter[0], letter[0]), word)
