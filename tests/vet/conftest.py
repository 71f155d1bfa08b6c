import pytest
from vet_helpers import Server


@pytest.fixture(autouse=True)
def github(monkeypatch):
    """An invented GitHub, which also stands in for the package registries."""
    with Server() as server:
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        monkeypatch.setenv("PIP_INDEX_URL", f"{server.url}/simple")
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", f"{server.url}/npm")
        yield server


@pytest.fixture
def elsewhere():
    with Server() as server:
        yield server
