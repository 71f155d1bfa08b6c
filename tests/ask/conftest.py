import pytest


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "notes").mkdir()
    return tmp_path / "notes"


@pytest.fixture(autouse=True)
def cache(request, tmp_path_factory, monkeypatch):
    """The live tests need the real one, for the model."""
    if not request.node.get_closest_marker("live"):
        monkeypatch.setenv("SUREFOOT_CACHE", str(path := tmp_path_factory.mktemp("cache")))
        return path
    return None
