"""Compiled functions against CPython, on generated values."""

import copy
import functools
import warnings
from contextlib import suppress

import pytest
from compiled_python import Box, CompiledFunctions, GaveUp, exactly
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_numpy_programs import NUMPY_PROGRAMS
from sample_programs import PYTHON_PROGRAMS, SAMPLES

from plywise.jit.frontend import canonical

PROGRAMS = PYTHON_PROGRAMS | NUMPY_PROGRAMS
SPECIALISED = (
    "any_operator integer_arithmetic slices list_methods ordering dict_methods set_methods "
    "closures control_flow exceptions patterns classes"
).split()


@functools.cache
def baseline(uses_numpy):
    return CompiledFunctions(NUMPY_PROGRAMS if uses_numpy else PYTHON_PROGRAMS, SAMPLES)


@functools.cache
def specialised():
    """To a few values of each function, so that many others surprise it."""
    compiled = CompiledFunctions(PYTHON_PROGRAMS, SAMPLES)

    def exercise(function):
        @settings(max_examples=4)
        @given(st.tuples(*PROGRAMS[function][0]))
        def call(arguments):
            for _ in range(10):
                with suppress(Exception):
                    compiled.call(function, *arguments)

        call()

    chosen = [one for one in PYTHON_PROGRAMS if one.__name__ in SPECIALISED]
    compiled.executable.specialise(lambda: [exercise(one) for one in chosen])
    return compiled


def compare(compiled, function, data):
    strategies, may_give_up = PROGRAMS[function]
    arguments = data.draw(st.tuples(*strategies))
    assert compiled.executable.obstacles == []
    try:
        with warnings.catch_warnings(action="ignore"):
            expected = function(*copy.deepcopy(arguments))
    except Exception as error:
        with pytest.raises((type(error), GaveUp)):
            compiled.call(function, *arguments)
        return
    try:
        result = compiled.call(function, *arguments)
    except GaveUp:
        if may_give_up:
            return
        raise
    assert exactly(result) == exactly(expected)
    assert compiled.last_key() == canonical.fingerprint(Box(expected))
    assert compiled.last_fields() == sorted(canonical.fields(Box(expected)))


@pytest.mark.parametrize("function", PROGRAMS, ids=lambda one: one.__name__)
@settings(max_examples=50)
@given(data=st.data())
def test_baseline_code_gives_cpythons_results(function, data):
    compare(baseline(function in NUMPY_PROGRAMS), function, data)


@pytest.mark.parametrize("name", SPECIALISED)
@settings(max_examples=40)
@given(data=st.data())
def test_specialised_code_gives_them_on_values_that_it_has_not_met(name, data):
    (function,) = [one for one in PYTHON_PROGRAMS if one.__name__ == name]
    compare(specialised(), function, data)
