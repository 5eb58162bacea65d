"""Lists what programs may rely on, one fact a line. `python surface.py` prints the list."""

import dataclasses
import inspect

import typer

import plywise
from plywise.cli import app as cli
from plywise.cli.uci import settings
from plywise.web.app import create_app

POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


def arguments(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        at = f" at {place}" if parameter.kind in POSITIONAL else ""
        yield f"argument {name}({parameter.name}){at}"
        if parameter.default is not parameter.empty or parameter.kind in VARIADIC:
            yield f"optional {name}({parameter.name})"


def library():
    for name in plywise.__all__:
        yield f"name {name}"
        value = getattr(plywise, name)
        if inspect.isfunction(value):
            yield from arguments(name, value)
        elif inspect.isclass(value) and issubclass(value, Exception):
            yield from (f"base {name}({base.__name__})" for base in value.__mro__[1:-2])
        elif inspect.isclass(value):
            yield from members(name, value)


def members(name, cls):
    if name != "Game":
        yield from arguments(name, cls)
    if dataclasses.is_dataclass(cls):
        yield from (f"member {name}.{field.name}" for field in dataclasses.fields(cls))
    for member, value in inspect.getmembers(cls):
        if not member.startswith("_"):
            yield f"member {name}.{member}"
            if inspect.isfunction(value):
                yield from arguments(f"{name}.{member}", value)


def commands():
    for name, command in typer.main.get_command(cli.build()).commands.items():
        yield f"command {name}"
        positional = [one for one in command.params if one.param_type_name == "argument"]
        yield from (f"operand {name} {place}" for place in range(len(positional)))
        for option in command.params:
            if option not in positional:
                yield from (f"flag {name} {flag}" for flag in option.opts + option.secondary_opts)


def uci_options():
    for line in settings.declarations():
        yield line.partition(" default ")[0]


def routes():
    description = create_app().openapi()
    for path, methods in description["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            yield f"route {route}"
            yield from (f"query {route} {one['name']}" for one in operation.get("parameters", ()))
    for name, schema in description["components"]["schemas"].items():
        yield from (f"key {name}.{key}" for key in schema.get("properties", ()))


def surface():
    return {*library(), *commands(), *uci_options(), *routes()}


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
