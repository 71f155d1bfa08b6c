import pytest
from vet_helpers import Server


@pytest.fixture(autouse=True)
def github(monkeypatch):
    """An invented GitHub, which also stands in for the package registries and OSV."""
    with Server() as server:
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        monkeypatch.setenv("PIP_INDEX_URL", f"{server.url}/simple")
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", f"{server.url}/npm")
        monkeypatch.setenv("OSV_API_URL", f"{server.url}/osv")
        yield server


@pytest.fixture
def elsewhere():
    with Server() as server:
        yield server
