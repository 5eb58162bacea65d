"""What the entry of a game declares, to learn its evaluation from its rules."""

from pathlib import Path

from plywise.base.entry import Option

_COMMANDS = ("analyse", "play", "match", "review")

ABILITIES = {
    "trainer": "plywise.games.custom.training:RulesTrainer",
    "trained_engine": "plywise.games.custom.trained:TrainedEngine",
}
OPTIONS = (
    Option(
        "games",
        int,
        None,
        "Games of self-play, instead of 10 minutes.",
        ("train",),
        bounds=(1, 10**10),
    ),
    Option("weights", Path, None, "Evaluation weights from `plywise train`.", _COMMANDS),
    Option(
        "trained",
        bool,
        True,
        "Use what training has taught the engine.",
        _COMMANDS,
    ),
)
