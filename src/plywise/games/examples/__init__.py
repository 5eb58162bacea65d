"""Two games written as a user would write them, on the public protocol alone."""

from plywise.base.entry import Entry
from plywise.games.custom import teaching

CONNECT4 = Entry(
    name="connect4",
    title="Connect Four",
    sample="4453",
    abilities={
        "notation": "plywise.games.custom.notation:ClassNotation",
        "position": "plywise.games.examples.connect4:ConnectFour",
        "benchmark": "plywise.games.examples.benchmark:ConnectFourBenchmark",
        **teaching.ABILITIES,
    },
    options=teaching.OPTIONS,
)

PIG = Entry(
    name="pig",
    title="Pig",
    sample="62-71 18 0",
    abilities={
        "notation": "plywise.games.custom.notation:ClassNotation",
        "position": "plywise.games.examples.pig:Pig",
        **teaching.ABILITIES,
    },
    options=teaching.OPTIONS,
)
