import warnings

import pytest


def test_a_deprecation_in_our_own_code_fails_the_tests():
    with pytest.raises(DeprecationWarning):
        warnings.warn_explicit("old", DeprecationWarning, "text.py", 1, module="plywise.text")
