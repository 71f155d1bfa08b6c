"""A real Gitea server, filled through its API. SUREFOOT_TEST_GITEA or PATH gives the program."""

import getpass
import json
import os
import shutil
import socket
import subprocess
import time
from base64 import b64encode

import httpx2
import pytest
from vet_helpers import STEADY, day, facts, git, repository, vet

from surefoot.testing import call

pytestmark = pytest.mark.live

PASSWORD = "only-for-this-test"
LATER = day(-20)  # Issues can only be opened now, and count once they are 14 days old.
SETTINGS = """RUN_USER = {user}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[migrations]
ALLOW_LOCALNETWORKS = true
[log]
LEVEL = Error
"""


class Gitea:
    def __init__(self, url, folder, client):
        self.url, self.folder, self.client = url, folder, client

    def api(self, path, user="owner", method="POST", **body):
        reply = self.client.request(method, f"{self.url}/api/v1{path}", json=body, auth=(user, PASSWORD))
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def create(self, name, commits=STEADY, private=False, **contents):
        self.api("/user/repos", name=name, private=private, default_branch="main")
        if commits:
            address = self.url.replace("//", f"//owner:{PASSWORD}@") + f"/owner/{name}.git"
            git(repository(self.folder / name, commits, **contents), "push", "--tags", address, "main")
            until(lambda: not self.api(f"/repos/owner/{name}", method="GET")["empty"])
        return f"{self.url}/owner/{name}"


def until(condition):
    deadline = time.monotonic() + 60
    while True:
        try:
            if condition():
                return
        except (httpx2.TransportError, AssertionError):
            pass
        assert time.monotonic() < deadline, "Gitea did not get there in time"
        time.sleep(0.2)


@pytest.fixture(scope="module")
def gitea(tmp_path_factory):
    program = os.environ.get("SUREFOOT_TEST_GITEA") or shutil.which("gitea")
    if not program:
        pytest.skip("gitea is not on PATH, and SUREFOOT_TEST_GITEA is not set")
    folder = tmp_path_factory.mktemp("gitea")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "app.ini").write_text(SETTINGS.format(user=getpass.getuser(), port=port))
    command = [program, "--work-path", folder, "--config", folder / "app.ini"]
    subprocess.run([*command, "migrate"], check=True, capture_output=True)
    owner = ["--username=owner", f"--password={PASSWORD}", "--email=owner@example.com", "--admin"]
    subprocess.run([*command, "admin", "user", "create", *owner], check=True, capture_output=True)
    with (
        subprocess.Popen([*command, "web"], stdout=subprocess.DEVNULL) as server,
        httpx2.Client(timeout=60) as client,
    ):
        try:
            found = Gitea(f"http://127.0.0.1:{port}", folder / "sources", client)
            until(lambda: found.api("/version", method="GET"))
            visitor = {"email": "visitor@example.com", "password": PASSWORD, "must_change_password": False}
            found.api("/admin/users", username="visitor", **visitor)
            yield found
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def busy(gitea):
    files = {"README.md": "# busy\n\nIt needs Python 3.11.", "docs/proxy.md": "Set BUSY_PROXY."}
    url = gitea.create("busy", [*range(3, 360, 3), 500], tags={"v1.0.0": 500}, files=files)
    repo = "/repos/owner/busy"
    gitea.api(f"{repo}/releases", tag_name="v1.1.0", target_commitish="main")
    for number in range(1, 6):
        gitea.api(f"{repo}/issues", "visitor", title=f"Question {number}")
    for number in [1] * 51 + [2, 3]:  # More than one page.
        gitea.api(f"{repo}/issues/{number}/comments", body="Thanks.")
    gitea.api(f"{repo}/issues/4/comments", "visitor", body="Anyone?")
    gitea.api(f"{repo}/issues/1", method="PATCH", state="closed")
    gitea.api(f"{repo}/forks", "visitor")
    for branch in ("merged", "waiting"):
        content = b64encode(b"x").decode()
        gitea.api(f"/repos/visitor/busy/contents/{branch}.txt", "visitor", content=content, new_branch=branch)
        gitea.api(f"{repo}/pulls", "visitor", title=branch, head=f"visitor:{branch}", base="main")
    until(lambda: gitea.api(f"{repo}/pulls/6/merge", Do="merge") is None)
    return url


def on_gitea(target, *flags):
    return facts(target, "--forge", "gitea", "--as-of", LATER, *flags)


def test_issues_pull_requests_and_releases_are_read(busy):
    sheet = on_gitea(f"{busy}/src/branch/main")
    assert (sheet["level"], sheet["confidence"], sheet["open_issues"]) == ("Well maintained", "high", 4)
    assert (sheet["release"], sheet["days_since_release"], sheet["days_since_commit"]) == ("v1.1.0", 20, 20)
    assert sheet["evidence"][-1]["text"].startswith("4 of 7 recent issues and pull requests got a reply")
    assert all(httpx2.get(each["url"], follow_redirects=True).is_success for each in sheet["evidence"])


def test_api_partial_clone_and_local_clone_agree(busy, tmp_path):
    git(tmp_path, "clone", busy, "busy")
    sheets = [on_gitea(busy), on_gitea(tmp_path / "busy"), facts(f"{busy}.git", "--as-of", LATER)]
    assert [sheet["commits_last_year"] for sheet in sheets] == [115] * 3
    assert [sheet["open_issues"] for sheet in sheets] == [4, 4, None]


def test_documents_are_searched(busy, chat_server):
    chat_server.script([call("project_docs", query="python"), call("project_docs", query="proxy")], "Done.")
    run = json.loads(vet(busy, "--forge", "gitea", "--question", "What?", "--json").stdout)
    assert [each["result"].split()[-1] for each in run["calls"]] == ["(README.md:3)", "(docs/proxy.md:1)"]


def test_ignored_outsiders_lower_the_level(gitea):
    url = gitea.create("deaf")
    for _ in range(5):
        gitea.api("/repos/owner/deaf/issues", "visitor", title="Help")
    assert on_gitea(url)["level"] == "Maintained, slowly"


def test_renamed_archived_and_forked_repositories_and_disabled_issues(gitea):
    url = gitea.create("before", [900, 1000], tags={"0.3": 1000})
    gitea.api("/repos/owner/before/forks", "visitor")
    gitea.api("/repos/owner/before", method="PATCH", name="after", has_issues=False)
    sheet = on_gitea(url)
    assert (sheet["name"], sheet["level"], sheet["release"]) == ("owner/after", "Likely abandoned", "0.3")
    assert "disabled" in sheet["unknown"]["issues"]
    assert "It is a fork of owner/after." in on_gitea(f"{gitea.url}/visitor/before")["flags"]
    gitea.api("/repos/owner/after", method="PATCH", archived=True)
    assert on_gitea(url, "--refresh")["level"] == "Discontinued"


def test_mirror_names_its_real_home(gitea, busy):
    gitea.api("/repos/migrate", clone_addr=f"{busy}.git", repo_name="copy", mirror=True)
    assert f"owner/copy is a mirror of {busy}.git" in on_gitea(f"{gitea.url}/owner/copy")["reason"]


def test_empty_missing_and_private_repositories_and_tokens(gitea, monkeypatch):
    assert "is empty" in on_gitea(gitea.create("empty", commits=[]))["reason"]
    assert "does not exist" in on_gitea(f"{gitea.url}/owner/none")["reason"]
    private = gitea.create("private", private=True)
    assert "is private" in on_gitea(private)["reason"]
    monkeypatch.setenv("GITEA_URL", gitea.url)
    monkeypatch.setenv("GITEA_TOKEN", gitea.api("/users/owner/tokens", name="vet", scopes=["all"])["sha1"])
    assert facts(private)["level"] == "Well maintained"
    monkeypatch.setenv("GITEA_TOKEN", "0" * 40)
    assert "rejected the token in GITEA_TOKEN" in facts(private)["reason"]
