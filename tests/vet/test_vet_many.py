"""Many packages: at once, in batches, each repository once, and past the quota."""

import threading
from types import SimpleNamespace

import pytest
from vet_helpers import all_facts, facts, healthy, repository, vet

from surefoot.apps.vet.limits import Service
from surefoot.apps.vet.suites.vet_forge import Issue

SPENT = (403, {"x-ratelimit-remaining": "0"}, {"message": "API rate limit"})
KINDS = [
    {},
    {"commits": [age // 2 for age in range(900)]},
    {"commits": [900], "releases": {"1.0": 900}, "issues": [Issue(400, 2), Issue(300, 1, pull=True)]},
    {"commits": [900], "releases": {"1.0": 900}, "issues": [Issue(400)]},
    {"issues": [Issue(30)] * 5 + [Issue(40, 1)]},
    {"issues": [Issue(age // 4) for age in range(90)]},
    {"releases": {}, "tags": {"v2015.1": 900, "v3.1.0": 20}},
    {"details": {"archived": True}},
    {"details": {"has_issues": False}},
    {"files": {"README.md": "This project is unmaintained."}},
    {"commits": [*range(150), 300], "authors": ["renovate[bot]"] * 150 + ["ann"]},
    {"commits": []},
]


@pytest.fixture
def packages(github):
    for number, kind in enumerate(KINDS):
        github.projects[f"acme/p{number}"] = healthy(**{"files": {"README.md": "A library."}} | kind)
        github.publish(f"npm:p{number}", f"acme/p{number}")
    github.publish("npm:gone", "acme/gone")
    return list(github.packages)


def test_batches_give_the_verdicts_that_the_rest_api_does(github, packages, monkeypatch):
    one_by_one = all_facts(*packages)
    assert not github.posts
    github.requests.clear()
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_secret")
    assert all_facts(*packages) == one_by_one
    assert len(github.posts) == 3
    unsettled = {address.split("/")[3].partition("?")[0] for address in github.asked if "/repos/" in address}
    assert unsettled == {"p5", "p10", "p11", "gone"}


@pytest.mark.parametrize(
    "reply",
    [
        (404, {}, {}),
        (502, {}, None),
        (200, {}, {"errors": [{"type": "RATE_LIMITED", "message": "Spent."}]}),
        (
            200,
            {},
            {"data": {"r0": {"issues": None}}, "errors": [{"type": "FORBIDDEN", "path": ["r0", "issues"]}]},
        ),
    ],
)
def test_failed_batch_is_made_up_for_by_the_rest_api(github, packages, monkeypatch, reply):
    expected = all_facts(*packages)
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_secret")
    github.routes["/graphql"] = reply
    assert all_facts(*packages) == expected


def test_server_with_no_graphql_is_asked_for_it_no_more(github, packages, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_secret")
    github.routes["/graphql"] = (404, {}, {})
    all_facts(*packages)
    assert len(github.posts) == 1


def test_repeat_asks_nothing(github, packages, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_secret")
    pinned = [f"{package}@1.0.0" for package in packages if package != "npm:p11"]
    first = all_facts(*pinned)
    github.requests.clear()
    github.posts.clear()
    assert all_facts(*pinned) == first
    assert (github.requests, github.posts) == ([], [])


def test_repository_is_read_once_for_all_its_packages_which_are_asked_for_at_once(github):
    github.projects["acme/mono"] = healthy()
    together = threading.Barrier(4, timeout=30)

    def meet(_):
        together.wait()

    for number in range(40):
        github.publish(f"npm:p{number}", "acme/mono")
        github.routes[f"/npm/p{number}/latest"] = meet
    shown = vet(
        *(f"{target}@1.0.0" for target in github.packages), "--facts", "--fail-below", "at-risk"
    ).stdout
    assert "40 Well maintained" in shown
    assert len(shown.splitlines()) < 10
    assert len(github.asked) == len(set(github.asked))
    assert len(github.posts) == 1


@pytest.fixture
def clones(github, tmp_path, monkeypatch):
    """Git finds the server's repositories in this folder."""
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.{tmp_path.as_uri()}/.insteadOf")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", f"{github.url}/")
    return tmp_path


def test_past_the_quota_a_clone_and_the_registry_give_the_verdict_with_low_confidence(github, clones):
    repository(clones / "acme/lib.git")
    repository(clones / "acme/over.git", files={"README.md": "This project is unmaintained."})
    for name in ("lib", "over", "gone"):
        github.publish(f"pypi:{name}", f"acme/{name}", age=30)
        github.routes[f"/repos/acme/{name}"] = SPENT
    gone, over, lib = all_facts(*github.packages)
    assert (lib["level"], lib["confidence"], lib["release"]) == ("Well maintained", "low", "1.0.0")
    assert "With GITHUB_TOKEN set, the limit is higher. A clone was read instead." in lib["unknown"]["issues"]
    assert (over["level"], gone["level"]) == ("Discontinued", "Cannot assess")
    assert sum("/repos/" in address for address in github.asked) == 1


def test_quota_that_ends_halfway_loses_neither_the_archiving_nor_the_readme(github, clones):
    repository(clones / "acme/lib.git", files={"README.md": "This project is unmaintained."})
    github.projects["acme/lib"] = healthy()
    github.routes["/repos/acme/lib/readme"] = SPENT
    sheet = facts("acme/lib")
    assert (sheet["level"], list(sheet["unknown"])) == ("Discontinued", ["issues"])


def test_request_that_fails_by_chance_is_made_again(github):
    github.projects["acme/lib"] = healthy()
    replies = [None, (503, {}, None)]
    github.routes["/repos/acme/lib"] = lambda _: replies.pop()
    assert facts("acme/lib")["level"] == "Well maintained"


def test_without_a_token_every_package_gets_a_verdict_and_the_quota_finishes_some(github, clones):
    quota = iter(range(60))
    names = [f"p{number}" for number in range(20)]
    origin = repository(clones / "origin")
    (clones / "acme").mkdir()
    for name in names:
        (clones / "acme" / f"{name}.git").symlink_to(origin)
        github.projects[f"acme/{name}"] = healthy()
        for path in ("", "/commits", "/releases/latest", "/tags", "/readme", "/issues"):
            github.routes[f"/repos/acme/{name}{path}"] = lambda _: (
                SPENT if next(quota, None) is None else None
            )
    sheets = all_facts(*github.projects)
    assert {sheet["level"] for sheet in sheets} == {"Well maintained"}
    assert {"high", "low"} <= {sheet["confidence"] for sheet in sheets}


def test_public_forge_is_kept_under_its_limit_for_a_minute():
    waits = []
    service = Service("api.github.com", "", SimpleNamespace(wait=waits.append))
    for _ in range(901):
        with service.turn():
            pass
    assert 800 < waits.count(0) <= 900
    assert waits[-1] > 0
