"""A program written against a release keeps working: nothing in surface.txt may go."""

from pathlib import Path

from released.surface import surface

RELEASED = set(Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines())


def test_every_released_name_flag_option_and_route_stands():
    assert sorted(RELEASED - surface()) == []


def test_a_released_function_asks_for_no_new_argument():
    def named(kind, facts):
        return {fact.split()[1] for fact in facts if fact.startswith(f"{kind} ")}

    today, old_arguments = surface(), named("argument", RELEASED)
    old_functions = {argument.partition("(")[0] for argument in old_arguments}
    required = named("argument", today) - named("optional", today) - old_arguments
    assert [one for one in required if one.partition("(")[0] in old_functions] == []
