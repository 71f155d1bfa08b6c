import os
import time

import pytest
from vet_helpers import all_facts, day, facts, healthy, vet

from surefoot.apps.vet.addresses import parse_address
from surefoot.apps.vet.suites.vet_forge import Issue

SPENT = (
    403,
    {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1798200000"},
    {"message": "API rate limit"},
)
BUSY = {"commits": [age // 10 for age in range(5000)], "issues": [Issue(age // 2, 0) for age in range(600)]}


@pytest.mark.parametrize(
    "pasted",
    [
        "acme/lib/",
        "github.com/acme/lib",
        "https://www.github.com/acme/lib/",
        "https://github.com/acme/lib.git",
        "https://github.com/acme/lib/tree/main/src",
        "https://github.com/acme/lib/actions?query=x#top",
        "git@github.com:acme/lib.git",
        "ssh://git@github.com:22/acme/lib.git",
        "git+https://github.com/acme/lib.git@v1",
    ],
)
def test_address_is_read_as_people_paste_it(github, pasted):
    github.projects["acme/lib"] = healthy()
    sheet = facts(pasted)
    assert (sheet["target"], sheet["name"], sheet["level"]) == (pasted, "acme/lib", "Well maintained")


def test_pages_of_other_forges_are_cut_from_an_address():
    assert parse_address("https://codeberg.org/a/b/src/branch/main").clone_url == "https://codeberg.org/a/b"
    assert parse_address("https://gitlab.com/a/b/c/-/tree/main").clone_url == "https://gitlab.com/a/b/c"
    assert not any(map(parse_address, ["ext::sh -c x", "ssh://-oProxyCommand=x/a", "C:/code", "http://[x/a"]))


@pytest.mark.parametrize(
    "project",
    [
        {},
        BUSY,
        BUSY | {"releases": {}, "tags": {"3.0": 200, "2.0": 400}},
        {"releases": {"1.0": 900}, "tags": {"1.1": 9}, "issues": [Issue(age, 1) for age in range(20, 60)]},
    ],
)
def test_verdict_takes_eight_requests_at_most_and_a_repeat_none(github, project):
    github.projects["acme/lib"] = healthy(**project)
    first = facts("acme/lib")
    assert (first["level"], first["open_issues"]) == ("Well maintained", len(project.get("issues", [])))
    assert len(github.requests) <= 8
    assert all("User-Agent" in sent and "X-GitHub-Api-Version" in sent for _, sent in github.requests)
    github.requests.clear()
    assert facts("acme/lib") == first
    assert not github.requests


def test_capped_count_is_flagged_and_unread_months_are_not_zero(github):
    github.projects["acme/lib"] = healthy(**BUSY)
    sheet = facts("acme/lib")
    assert (sheet["commits_last_year"], sheet["commits_capped"]) == (100, True)
    assert "capped (100+)" in sheet["flags"][0]
    assert list(sheet["commits_by_month"].values())[:10] == [None] * 10


def test_spare_requests_go_to_the_rest_of_the_year(github):
    github.projects["acme/lib"] = healthy(commits=[*range(250), 400])
    assert facts("acme/lib")["commits_last_year"] == 250


def test_people_are_found_behind_a_flood_of_bots(github):
    authors = ["renovate[bot]"] * 250 + ["ann"]
    github.projects["acme/lib"] = healthy(commits=[*range(250), 300], authors=authors)
    assert facts("acme/lib")["days_since_commit"] == 300


def test_busy_young_project_is_too_new(github):
    github.projects["acme/lib"] = healthy(commits=[age // 10 for age in range(600)])
    assert facts("acme/lib")["level"] == "Too new"


def test_as_of_reaches_back_past_later_releases(github):
    github.projects["acme/lib"] = healthy(releases={"2.0": 30, "1.0": 300}, tags={"1.1": 250})
    sheet = facts("acme/lib", "--as-of", day(100))
    assert (sheet["release"], sheet["days_since_release"], sheet["days_since_commit"]) == ("1.1", 150, 2)


def test_replies_to_outsiders_are_counted_and_timed(github):
    issues = [
        Issue(20, 2),
        Issue(30, 4),
        Issue(40),
        Issue(50, pull=True, open=False, merged=9),
        Issue(9, pull=True),
    ]
    github.projects["acme/lib"] = healthy(issues=issues)
    sheet = facts("acme/lib")
    assert sheet["open_issues"] == 3
    said = "3 of 4 recent issues and pull requests got a reply or a merge, typically in 4 days"
    assert sheet["evidence"][-1]["text"] == said


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ((404, {}, {}), "does not exist"),
        ((451, {}, {"block": {"reason": "dmca"}}), "legal reasons"),
        ((403, {}, {"block": {"reason": "tos"}}), "terms of service"),
        ((401, {}, {}), "rejected the token in GITHUB_TOKEN"),
        (SPENT, "resets at 12:00 UTC on 2026-12-25"),
        ((429, {"retry-after": "90"}, {}), "Try again in 90 seconds"),
        ((502, {}, None), "HTTP 502"),
        ((200, {}, ["not", "a", "repository"]), "not in the form of its API"),
        ((301, {"Location": "/repos/acme/lib"}, None), "redirects in circles"),
    ],
)
def test_each_refusal_is_told_apart(github, monkeypatch, reply, said):
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_secret")
    github.routes["/repos/acme/lib"] = reply
    sheet = facts("acme/lib")
    assert (sheet["level"], sheet["commits_last_year"], sheet["open_issues"]) == ("Cannot assess", None, None)
    assert said in sheet["reason"]


@pytest.mark.parametrize(
    ("project", "level", "said"),
    [
        ({"details": {"archived": True}}, "Discontinued", "is archived"),
        ({"commits": []}, "Cannot assess", "is empty"),
        ({"details": {"fork": True, "parent": {"full_name": "up/lib"}}}, "Well maintained", "fork of up/lib"),
        ({"details": {"has_issues": False}}, "Well maintained", "Issues are disabled"),
        (
            {"details": {"mirror_url": "https://github.com/up/lib"}},
            "At risk",
            "mirror of https://github.com/up/lib",
        ),
        (
            {"files": {"README.md": "This project has moved to https://github.com/up/lib."}},
            "At risk",
            "has moved to https://github.com/up/lib, which was assessed in its place",
        ),
        (
            {"files": {"README.md": "Moved to https://github.example/Acme/lib"}},
            "Well maintained",
            "steady development",
        ),
    ],
)
def test_each_kind_of_repository_is_told_apart(github, project, level, said):
    github.projects = {
        "acme/lib": healthy(**project),
        "up/lib": healthy(commits=[400], releases={"0.1": 400}),
    }
    shown = vet("acme/lib", "--facts").stdout
    assert f": {level}\n" in shown
    assert said in shown


def test_rename_is_followed_once_and_named(github):
    github.projects["acme/lib"] = healthy()
    github.routes["/repos/acme/old"] = (301, {"Location": "/repos/acme/lib"}, None)
    assert facts("acme/old")["flags"] == ["Renamed: acme/old is now acme/lib."]
    assert sum("old" in address for address in github.asked) == 1


@pytest.mark.parametrize(
    ("path", "key"), [("issues", "open_issues"), ("releases/latest", "days_since_release")]
)
def test_failed_source_is_unknown_and_is_asked_again(github, path, key):
    github.projects["acme/lib"] = healthy()
    github.routes[f"/repos/acme/lib/{path}"] = (500, {}, None)
    sheet = facts("acme/lib")
    assert (sheet[key], sheet["level"], sheet["confidence"], sheet["flags"]) == (
        None,
        "Well maintained",
        "medium",
        [],
    )
    github.routes.clear()
    assert facts("acme/lib")[key] is not None


def test_comments_that_failed_are_not_taken_for_silence(github):
    github.projects["acme/lib"] = healthy(issues=[Issue(30, 1)] * 6)
    github.routes["/repos/acme/lib/issues/comments"] = (500, {}, None)
    sheet = facts("acme/lib")
    assert (sheet["level"], list(sheet["unknown"])) == ("Well maintained", ["replies"])


def test_spent_quota_keeps_finished_verdicts_and_stops_asking(github):
    github.projects = {name: healthy() for name in ("acme/a", "acme/b", "acme/c")}
    github.routes["/repos/acme/b/commits"] = SPENT
    sheets = {sheet["target"]: sheet for sheet in all_facts(*github.projects)}
    assert sheets["acme/a"]["level"] == "Well maintained"
    assert all("resets at 12:00 UTC" in sheets[name]["reason"] for name in ("acme/b", "acme/c"))
    assert "/repos/acme/c" not in github.asked


def test_short_pause_is_obeyed(github):
    github.projects["acme/lib"] = healthy()
    replies = [None, (403, {"retry-after": "0"}, {})]
    github.routes["/repos/acme/lib"] = lambda _: replies.pop()
    assert facts("acme/lib")["level"] == "Well maintained"


def test_token_goes_only_to_its_own_forge(github, elsewhere, monkeypatch, home):
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_secret\n")
    github.projects["acme/lib"] = elsewhere.projects["acme/lib"] = healthy()
    github.routes["/repos/acme/lib/readme"] = (302, {"Location": f"{elsewhere.url}/readme"}, None)
    first = github.answer("/repos/acme/lib/commits?per_page=1", {})[2]
    onward = {"Link": f'<{elsewhere.url}/repos/acme/lib/commits>; rel="next"'}
    github.routes["/repos/acme/lib/commits"] = (200, onward, first)
    github.requests.clear()
    all_facts("acme/lib", f"{elsewhere.url}/acme/lib", "--forge", "github")
    assert {sent["Authorization"] for _, sent in github.requests} == {"Bearer ghp_secret"}
    assert {"/readme", "/repos/acme/lib/commits", "/api/v3/repos/acme/lib"} <= set(elsewhere.asked)
    assert not any("Authorization" in sent for _, sent in elsewhere.requests)
    assert not any(b"ghp_secret" in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_cache_is_checked_after_an_hour_and_survives_damage(github, home):
    github.projects["acme/lib"] = healthy()
    _, _, body = github.answer("/repos/acme/lib", {})
    unchanged, whole = (304, {}, None), (200, {"ETag": '"1"'}, body)
    github.routes["/repos/acme/lib"] = lambda sent: unchanged if "If-None-Match" in sent else whole
    first = facts("acme/lib")
    stored = list(home.glob("cache/vet/replies/*"))
    for path in stored:
        os.utime(path, (time.time() - 3601,) * 2)
    github.requests.clear()
    assert facts("acme/lib") == first
    assert github.requests[0][1]["If-None-Match"] == '"1"'
    for path in stored:
        path.write_text('{"status": 2')
    assert facts("acme/lib") == first
