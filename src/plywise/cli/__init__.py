"""The `plywise` command. Each subcommand parses, calls the library and renders."""


def main() -> None:
    # Imported here so that `plywise-uci`, which lives in this package, starts without Typer.
    from plywise.cli.app import run

    run()
