"""The process in which one game's engines are measured. It prints one line of JSON."""

import json
import sys
from dataclasses import asdict

from plywise import games, jit


def peak_memory_mb() -> float | None:
    """None where the system does not tell."""
    if sys.platform == "win32":
        return None
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return round(peak / (2**20 if sys.platform == "darwin" else 2**10), 1)


def main(name: str) -> None:
    compiles: list[str] = []
    with jit.on_compile(lambda kernel, begins: compiles.append(kernel)):
        measured = [
            asdict(one) | {"speed": one.work / max(one.seconds, 1e-9)}
            for one in games.built_in(name).benchmark().measure()
        ]
    figures = {"measurements": measured, "peak_memory_mb": peak_memory_mb()}
    print(json.dumps(figures | {"compiled": bool(compiles)}))


if __name__ == "__main__":
    main(sys.argv[1])
