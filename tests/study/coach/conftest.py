import pytest


@pytest.fixture(autouse=True)
def library(tmp_path, monkeypatch):
    """A library of its own for each test. Compiled code stays where it is."""
    monkeypatch.setattr("plywise.paths.data_folder", lambda: tmp_path / "home")
    return tmp_path / "home" / "library.sqlite"
