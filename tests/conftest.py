import ipaddress
import os
import signal
import socket
from pathlib import Path

import pytest
import servers
from huggingface_hub import constants
from hypothesis import HealthCheck, settings
from scripted_server import ChatServer

from surefoot.guides.small import meaning

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=HealthCheck,
)
settings.load_profile("quick")

# A background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

SHARED = Path(__file__).parents[2] / "shared"
OWN_SETTINGS = ("SUREFOOT_MODEL", "OPENAI_", "ANTHROPIC_", "OLLAMA_", "GITHUB_", "GITEA_", "GITLAB_")
OWN_SETTINGS += ("AWS_", "AZURE_", "GOOGLE_", "GEMINI_", "CLOUD_ML_", "SUREFOOT_STORE", "TEMPORAL_", "PG")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has a SUREFOOT_HOME of its own, and none of the developer's keys or addresses."""
    for name in list(os.environ):
        if name.startswith(OWN_SETTINGS):
            monkeypatch.delenv(name)
    folder = tmp_path_factory.mktemp("home")
    # The clouds' SDKs would look for credentials in the developer's files, and at a metadata address.
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "GOOGLE_APPLICATION_CREDENTIALS"):
        monkeypatch.setenv(name, str(folder / "none"))
    monkeypatch.setenv("LOGNAME", "ana")
    monkeypatch.setenv("SUREFOOT_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def loopback_only(request, monkeypatch):
    """Only live tests, which may download the model, can look up another host."""
    look_up = socket.getaddrinfo

    def guarded(host, *args, **kwargs):
        name = host.decode() if isinstance(host, bytes) else host
        if name not in (None, "localhost") and not is_loopback(name):
            raise socket.gaierror(socket.EAI_NONAME, f"tests stay on loopback, but this one wanted {name}")
        return look_up(host, *args, **kwargs)

    if not request.node.get_closest_marker("live"):
        monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture(autouse=True)
def no_encoder(request, monkeypatch, tmp_path_factory):
    """Outside the live tests the guide has no encoder, even where the developer has downloaded it."""
    if not request.node.get_closest_marker("live"):
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path_factory.getbasetemp() / "hub"))
        monkeypatch.setattr(meaning, "_loaded", [])


@pytest.fixture(autouse=True)
def cache(request, tmp_path_factory, monkeypatch):
    """Only the live tests share the real one, for the model."""
    if not request.node.get_closest_marker("live"):
        monkeypatch.setenv("SUREFOOT_CACHE", str(folder := tmp_path_factory.mktemp("cache")))
        return folder
    return None


def is_loopback(name):
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("other people's recordings are not in ../shared")
    return SHARED


@pytest.fixture
def chat_server(monkeypatch):
    """A scripted server that answers for `openai-chat:test`, which is also made the default model."""
    with ChatServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("SUREFOOT_MODEL", server.model)
        yield server


def serve(server, *modules):
    for module in modules:
        pytest.importorskip(module)
    try:
        with server:
            yield server
    except servers.Missing as missing:
        pytest.skip(str(missing))


@pytest.fixture(scope="session")
def postgres():
    yield from serve(servers.Postgres(), "psycopg", "psycopg_pool")


@pytest.fixture(scope="session")
def pgbouncer(postgres):
    yield from serve(servers.PgBouncer(postgres))


@pytest.fixture(scope="session")
def temporal():
    yield from serve(servers.Temporal(), "temporalio")


@pytest.fixture
def new_database(postgres):
    """Gives the URL of an empty database. Afterwards it is dropped, and its pool closed."""
    from surefoot.runtime.stores.postgres import database

    yield postgres.database
    while database._pools:
        database._pools.popitem()[1].close()
    postgres.drop_databases()


@pytest.fixture
def database(new_database):
    return new_database()


@pytest.fixture
def short_lease(postgres, monkeypatch):
    monkeypatch.setattr("surefoot.runtime.stores.postgres.writer.LEASE", 1.0)


@pytest.fixture(
    params=["files", *(pytest.param(name, marks=pytest.mark.live) for name in ("postgres", "pgbouncer"))]
)
def store(request, home):
    """What to give as `store=`, for each kind that there is."""
    if request.param == "files":
        return str(home)
    request.getfixturevalue("new_database")
    return request.getfixturevalue(request.param).database()
