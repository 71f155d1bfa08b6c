import json

import pytest
from vet_helpers import all_facts, day, facts, healthy, vet

from surefoot.apps.vet.suites.vet_forge import Issue
from surefoot.testing import call

API = "/api/v4/projects/group%2Fteam%2Flib"
ISSUES = [Issue(20, 2), Issue(30), Issue(40, 4, pull=True), Issue(50, pull=True, open=False, merged=6)]


@pytest.fixture
def gitlab(elsewhere, monkeypatch):
    monkeypatch.setenv("GITLAB_URL", elsewhere.url)
    elsewhere.projects["group/team/lib"] = healthy(
        issues=ISSUES, files={"README.md": "It needs Python 3.11."}
    )
    elsewhere.lib = f"{elsewhere.url}/group/team/lib"
    return elsewhere


@pytest.mark.parametrize("token", ["", "glpat-secret"])
def test_project_in_a_subgroup_is_judged_with_its_tracker(gitlab, monkeypatch, token):
    monkeypatch.setenv("GITLAB_TOKEN", token)
    sheet = facts(f"{gitlab.lib}/-/tree/main")
    assert (sheet["name"], sheet["level"], sheet["confidence"]) == (
        "group/team/lib",
        "Well maintained",
        "high",
    )
    assert (sheet["commits_last_year"], sheet["release"], sheet["open_issues"]) == (19, "v2.0.0", 2)
    said = "3 of 4 recent issues and pull requests got a reply or a merge, typically in 4 days"
    assert sheet["evidence"][-1]["text"] == said
    assert sheet["evidence"][0]["url"].startswith(f"{gitlab.lib}/-/commit/")
    assert {sent.get("Authorization", "") for _, sent in gitlab.requests} == {token and f"Bearer {token}"}


def test_server_named_by_its_kind_gets_no_token(gitlab, monkeypatch):
    monkeypatch.delenv("GITLAB_URL")
    monkeypatch.setenv("GITLAB_TOKEN", "glpat-secret")
    assert facts(gitlab.lib, "--forge", "gitlab")["open_issues"] == 2
    assert not any("Authorization" in sent for _, sent in gitlab.requests)
    monkeypatch.setenv("GITLAB_CI", "true")
    monkeypatch.setenv("CI_SERVER_URL", gitlab.url)
    facts(gitlab.lib)
    assert "Authorization" in gitlab.requests[-1][1]


def test_archiving_is_seen_without_a_token_or_else_is_unknown(gitlab):
    gitlab.projects["group/team/lib"].details = {"archived": True}
    assert facts(gitlab.lib)["level"] == "Discontinued"
    gitlab.routes["/api/graphql"] = (403, {}, {})
    assert list(facts(gitlab.lib, "--refresh")["unknown"]) == ["archiving"]


def test_commits_are_paged_and_a_release_still_to_come_is_not_counted(gitlab):
    gitlab.projects["group/team/lib"] = healthy(commits=[*range(250), 400], releases={"3.0": -5, "2.0": 30})
    sheet = facts(gitlab.lib)
    assert (sheet["commits_last_year"], sheet["release"]) == (250, "2.0")
    assert facts(gitlab.lib, "--as-of", day(200))["commits_last_year"] == 51


@pytest.mark.parametrize(
    ("project", "level", "said"),
    [
        ({"commits": []}, "Cannot assess", "is empty"),
        ({"details": {"issues_enabled": False}}, "Well maintained", "Issues are disabled"),
        ({"issues": [Issue(30)] * 6}, "Maintained, slowly", "6 of 6"),
        (
            {"commits": [900], "releases": {"1.0": 900}, "issues": [Issue(400)]},
            "Likely abandoned",
            "1 left open",
        ),
        ({"commits": [900], "releases": {"1.0": 900}}, "Quiet but stable", "Open issues: 0"),
        ({"files": {"README.md": "This project is deprecated."}}, "Discontinued", "README.md says"),
    ],
)
def test_each_kind_of_project_is_told_apart(gitlab, project, level, said):
    gitlab.projects["group/team/lib"] = healthy(**project)
    shown = vet(gitlab.lib, "--facts").stdout
    assert f": {level}\n" in shown
    assert said in shown


def test_comments_with_no_events_are_not_taken_for_silence(gitlab):
    gitlab.projects["group/team/lib"] = healthy(issues=[Issue(30, 1)] * 6)
    gitlab.routes[f"{API}/events"] = (200, {}, [])
    sheet = facts(gitlab.lib)
    assert (sheet["level"], list(sheet["unknown"])) == ("Well maintained", ["replies"])


def test_missing_renamed_and_limited_projects_are_told_apart(gitlab):
    gitlab.routes["/api/v4/projects/group%2Fold"] = (301, {"Location": f"{gitlab.url}{API}"}, None)
    gitlab.routes["/api/v4/projects/group%2Fbusy"] = (
        429,
        {"Retry-After": "58", "RateLimit-Remaining": "0"},
        b"Retry later",
    )
    none, busy, old = all_facts(*(f"{gitlab.url}/group/{name}" for name in ("none", "old", "busy")))
    assert "does not exist" in none["reason"]
    assert "Try again in 58 seconds. With GITLAB_TOKEN set" in busy["reason"]
    assert old["flags"] == ["Renamed: group/old is now group/team/lib."]


def test_project_that_left_github_is_followed_to_gitlab(github, gitlab):
    home = gitlab.lib.replace("http:", "https:")
    github.projects["acme/lib"] = healthy(details={"archived": True, "description": f"Moved to {home}"})
    github.publish("pypi:lib", "acme/lib")
    sheet = facts("pypi:lib")
    assert (sheet["name"], sheet["level"], sheet["open_issues"]) == ("group/team/lib", "Well maintained", 2)
    assert sheet["moved"].endswith(f"moved to {home}, which was assessed in its place.")


def test_documents_are_searched(gitlab, chat_server):
    chat_server.script(call("project_docs", query="Python"), "Python 3.11.")
    run = json.loads(vet(gitlab.lib, "--question", "Which Python?", "--json").stdout)
    assert "(README.md:1)" in run["calls"][0]["result"]
