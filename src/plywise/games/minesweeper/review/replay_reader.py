"""A script: reads a replay from standard input with ms-toollib, and prints its game as JSON.

It imports nothing of Plywise, so that it starts in a few hundredths of a second.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any

import ms_toollib

Video = Any
"""The library's stubs lack most of a video's attributes."""

COVERED, FLAGGED, MINE = 10, 11, -1
"""ms-toollib's codes for a cell."""
MAX_MEMORY_BYTES = 4 * 2**30


def actions_of(video: Video) -> Iterator[tuple[str, int, int, float]]:
    """What the buttons did. Most of a replay is the mouse moving, and clicks that did nothing."""
    started = None
    for event in video.events:
        if not (event.useful_level and event.event.is_mouse()):
            continue
        mouse = event.event.unwrap_mouse()
        row, column = mouse.y // video.pix_size, mouse.x // video.pix_size
        before = event.prior_game_board.game_board[row][column]
        if before == COVERED:
            verb = "flag" if mouse.mouse in ("rc", "pf", "r") else "open"
        else:
            verb = "clear" if before == FLAGGED else "chord"
        if started is None and verb == "open":
            started = event.time
        yield verb, row, column, 0.0 if started is None else max(0.0, event.time - started)


def main(kind: str) -> None:
    if sys.platform == "linux":  # A damaged count must not fill the machine's memory.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    video: Video = getattr(ms_toollib, f"{kind.capitalize()}Video")(
        raw_data=sys.stdin.buffer.read()
    )
    video.parse()
    video.analyse()
    video.current_time = video.video_end_time + 1
    game = {
        "player": video.player_identifier,
        "microseconds": video.start_time,
        "mines": [[cell == MINE for cell in row] for row in video.board],
        "clicks": video.cl,
        "actions": list(actions_of(video)),
    }
    print(json.dumps(game))


if __name__ == "__main__":
    main(sys.argv[1])
