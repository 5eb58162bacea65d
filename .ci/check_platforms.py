"""Tries the wheel on Windows and on ARM Linux, both emulated. Run it on demand: it is slow.

Usage: check_platforms.py [windows] [arm]. On x86-64 Linux it needs micromamba, and Debian's wine64
and qemu-user-static. Each platform's own Python analyses every game through the library, and must
give the move and the node count that this machine gives.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON = "3.13"
DEPTHS = {"chess": 8, "tictactoe": 9, "backgammon": 2, "fanorona": 4, "minesweeper": 2}
PROBE = f"""
import json, platform, plywise
samples = {{game["game"]: game["sample"] for game in plywise.list_games()}}
found = {{}}
for game, depth in {DEPTHS}.items():
    answer = plywise.analyse(game, samples[game], depth=depth).to_json()
    found[game] = [answer["best"], answer.get("nodes")]
print(json.dumps([platform.system(), platform.machine(), found]))
"""


def run(*command, **environment):
    words = [str(word) for word in command]
    # Python under Wine starts only if all three of its streams are pipes.
    pipes = {"input": "", "capture_output": True, "text": True}
    done = subprocess.run(words, env=os.environ | environment, **pipes)
    if done.returncode:
        sys.exit(f"{words[0]} failed:\n{done.stderr}")
    return done.stdout


def fetch_python(folder, platform, *packages):
    create = ["micromamba", "create", "-q", "-y", "--platform", platform, "-c", "conda-forge"]
    versions = {"CONDA_OVERRIDE_WIN": "10", "CONDA_OVERRIDE_GLIBC": "2.28"}
    run(*create, "-p", folder, f"python={PYTHON}", *packages, **versions)


def install(wheel, folder, *platforms):
    """This machine's pip unpacks the wheels, those of another platform too."""
    foreign = [f"--platform={platform}" for platform in platforms]
    foreign += [f"--python-version={PYTHON}"] if platforms else []
    options = ["--quiet", "--no-compile", "--only-binary=:all:", "--target", folder]
    run(sys.executable, "-m", "pip", "install", *options, *foreign, wheel)


def native(wheel, folder):
    install(wheel, folder / "packages")
    places = {"PYTHONPATH": str(folder / "packages"), "PLYWISE_HOME": str(folder / "home")}
    return run(sys.executable, "-c", PROBE, **places)


def windows(wheel, folder):
    fetch_python(folder, "win-64")
    install(wheel, folder / "Lib" / "site-packages", "win_amd64")
    (folder / "DLLs" / "_wmi.pyd").unlink()  # Wine lacks the queries that it makes.
    (folder / "probe.py").write_text(PROBE)
    return run(
        *("wine", folder / "python.exe", folder / "probe.py"),
        WINEPREFIX=str(folder / "wine"),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml=",  # Wine's C library lacks some maths.
        PYTHONPATH="",
        PLYWISE_HOME="C:\\plywise",
    )


def arm(wheel, folder):
    fetch_python(folder, "linux-aarch64", "sysroot_linux-aarch64=2.28", "libstdcxx")
    tags = [f"manylinux{tag}_aarch64" for tag in ("2014", "_2_17", "_2_27", "_2_28")]
    install(wheel, folder / "packages", *tags)
    sysroot = folder / "aarch64-conda-linux-gnu" / "sysroot"
    return run(
        *("qemu-aarch64-static", "-cpu", "neoverse-n1", "-L", sysroot),
        *(folder / "bin" / f"python{PYTHON}", "-c", PROBE),
        PYTHONPATH=str(folder / "packages"),
        PLYWISE_HOME=str(folder / "home"),
    )


def main(names):
    platforms = {"windows": windows, "arm": arm}
    if unknown := set(names) - set(platforms):
        sys.exit(f"{unknown.pop()} is no platform; choose from {', '.join(platforms)}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "--wheel-dir", folder, ROOT)
        (wheel,) = folder.glob("*.whl")
        *_, expected = json.loads(native(wheel, folder / "native"))
        differs = False
        for platform in names or platforms:
            system, machine, found = json.loads(platforms[platform](wheel, folder / platform))
            for game, answer in found.items():
                note = "as here" if answer == expected[game] else f"but {expected[game]} here"
                print(f"{system} on {machine}, {game}: {answer}, {note}", flush=True)
            differs |= found != expected
    sys.exit(differs)


if __name__ == "__main__":
    main(sys.argv[1:])
