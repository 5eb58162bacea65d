"""`plywise serve`: the web app."""

from contextlib import suppress
from typing import Annotated

import typer


def serve(
    game: Annotated[
        str | None, typer.Argument(help="A game to open first, or FILE.py:CLASS for your own.")
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="The port. By default, the first free one from 8642."),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    player: Annotated[
        list[str] | None,
        typer.Option(help="A further opponent, as `match` names one: FILE.py:NAME or uci:PATH."),
    ] = None,
) -> None:
    """Start the web app: play, analyse, review and look inside the search."""
    from plywise import games
    from plywise.web import server
    from plywise.web.app import create_app

    featured = games.find(game) if game else None
    with server.listen(port) as listener:
        app = create_app(featured, players=player or ())
        if notice := app.state.services.notice:
            typer.echo(f"Warning: {notice}", err=True)
        address = f"http://{server.HOST}:{listener.getsockname()[1]}/"
        typer.echo(f"Plywise is at {address} (Ctrl-C stops it)")
        if not no_browser:
            server.open_browser(address)
        with suppress(KeyboardInterrupt):
            server.Server(app).run([listener])
