"""Real replies of GitHub, each served in place of one reply about an invented project."""

import json
from pathlib import Path

import pytest
from vet_helpers import facts, healthy

from surefoot import Agent
from surefoot.apps.vet.agent import repo_tools
from surefoot.apps.vet.suites.vet_forge import Issue
from surefoot.testing import ScriptedModel, call

LIB = "/repos/acme/lib"


@pytest.fixture
def replay(shared, github):
    github.projects["acme/lib"] = healthy()

    def serve(name, path=None):
        text = (shared / "forges" / "github" / f"{name}.json").read_text()
        recording = json.loads(text.replace("https://api.github.com", github.url))
        headers = {key: value for key, value in recording["headers"].items() if key != "content-length"}
        body = recording.get("body")
        github.routes[path or recording["request"]["path"]] = (recording["status"], headers, body)
        if isinstance(body, dict) and "full_name" in body:
            github.projects[body["full_name"]] = healthy()
        return body

    return serve


def test_every_recording_is_used_here(shared):
    source = Path(__file__).read_text()
    assert [path.stem for path in shared.glob("forges/github/*.json") if f'"{path.stem}"' not in source] == []


@pytest.mark.parametrize(
    ("name", "level", "said"),
    [
        ("repo_archived", "Discontinued", "fork of hub4j/github-api"),
        ("repo_fork", "Well maintained", "fork of sigmavirus24/github3.py"),
        ("repo_issues_disabled", "Well maintained", "'open_issues': None"),
        ("repo_mirror", "Cannot assess", "mirror of https://gitlab.com/pycqa/flake8"),
        ("repo_404", "Cannot assess", "does not exist"),
        ("bad_credentials_401", "Cannot assess", "rejected the token"),
        ("rate_limit_403", "Cannot assess", "is spent. It resets within an hour"),
    ],
)
def test_repository(replay, monkeypatch, name, level, said):
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_secret")
    replay(name, LIB)
    sheet = facts("acme/lib")
    assert sheet["level"] == level
    assert said in str(sheet)


def test_renamed_repository_counts_its_issues_without_pull_requests(replay):
    replay("repo_renamed_301")
    replay("repo_renamed_target")
    replay("issues_open_with_prs", "/repos/betamaxpy/betamax/issues")
    sheet = facts("sigmavirus24/betamax")
    assert (sheet["name"], sheet["open_issues"]) == ("betamaxpy/betamax", 13)


def test_large_tracker_is_counted_by_search_or_else_by_subtracting_pull_requests(replay, github):
    replay("repo_normal")
    replay("issues_page_with_link", "/repos/rails/rails/issues")
    replay("search_issues_count", "/search/issues")
    assert facts("rails/rails")["open_issues"] == 553
    replay("rate_limit_403", "/search/issues")
    replay("pulls_open", "/repos/rails/rails/pulls")
    assert facts("rails/rails", "--refresh")["open_issues"] == 1476 - 3
    github.routes["/repos/rails/rails/pulls"] = (
        200,
        {"Link": '<https://x.example/?page=900>; rel="last"'},
        [{}],
    )
    assert facts("rails/rails", "--refresh")["open_issues"] == 1476 - 900


def test_comment_of_a_collaborator_is_a_reply(replay, github):
    replay("issue_comments", f"{LIB}/issues/comments")
    issue = {
        "number": 187,
        "state": "open",
        "created_at": "2014-01-05T01:00:00Z",
        "comments": 3,
        "user": None,
    }
    github.routes[f"{LIB}/issues"] = (200, {}, [issue])
    github.projects["acme/lib"] = healthy(commits=[20000], releases={}, issues=[Issue(1)])
    said = facts("acme/lib", "--as-of", "2014-02-01")["evidence"][-1]["text"]
    assert said.startswith("1 of 1 ")
    assert said.endswith("in 3 days")


@pytest.mark.parametrize(
    ("name", "as_of", "count", "following"),
    [
        ("commits_page_with_link", "2018-01-01", None, "/repositories/3710711/commits?per_page=25&page=2"),
        ("commits_count_per_page_1", "2026-02-20", 1, "/repositories/8514/commits?per_page=1&page=2"),
    ],
)
def test_commits_are_paged_by_the_link_as_given(replay, github, name, as_of, count, following):
    commits = replay(name, f"{LIB}/commits")
    sheet = facts("acme/lib", "--as-of", as_of)
    assert sheet["commits_last_year"] == (count or sum(len(each["parents"]) == 1 for each in commits))
    assert sheet["commits_capped"]
    assert following in github.asked


def test_release_is_dated_by_its_publication(replay, github):
    github.projects["acme/lib"] = healthy(commits=[20000], releases={})
    replay("release_latest", f"{LIB}/releases/latest")
    assert facts("acme/lib", "--as-of", "2014-11-30")["days_since_release"] == 1
    earlier = replay("releases_list", f"{LIB}/releases")[1]
    assert facts("acme/lib", "--as-of", "2014-11-28")["release"] == earlier["tag_name"]
    replay("releases_empty", f"{LIB}/releases")
    assert facts("acme/lib", "--as-of", "2014-11-28", "--refresh")["release"] is None


@pytest.mark.parametrize(
    ("name", "newest"), [("tags", "0.8.0"), ("tags_page_with_link", "stapler-parent-1.258")]
)
def test_highest_tag_stands_in_for_a_release(replay, github, name, newest):
    replay("release_latest_404", f"{LIB}/releases/latest")
    [commit] = [tag["commit"]["sha"] for tag in replay(name, f"{LIB}/tags") if tag["name"] == newest]
    github.routes[f"{LIB}/commits/{commit}"] = github.answer(f"{LIB}/commits/tagged12", {})
    sheet = facts("acme/lib")
    assert (sheet["release"], sheet["days_since_release"]) == (newest, 12)


def test_missing_readme_is_no_failure_but_a_reply_still_being_computed_is(replay):
    replay("readme_404", f"{LIB}/readme")
    replay("stats_202", f"{LIB}/issues")
    assert list(facts("acme/lib")["unknown"]) == ["issues"]


def test_unchanged_reply_comes_from_the_cache(replay, github):
    github.routes[LIB] = (200, {"ETag": '"1"'}, github.answer(LIB, {})[2])
    first = facts("acme/lib")
    replay("not_modified_304", LIB)
    assert facts("acme/lib", "--refresh") == first


def test_documents_are_found_beyond_the_listing(replay, github, home):
    replay("contents_root", f"{LIB}/contents")
    replay("readme", f"{LIB}/readme")
    guide = replay("community_profile", f"{LIB}/community/profile")["files"]["contributing"]["url"]
    github.projects["octokit/octokit.rb"] = healthy(files={"CONTRIBUTING.md": "Squash your commits."})
    searches = [call("project_docs", repo="acme/lib", query=query) for query in ("installation", "squash")]
    run = Agent(model=ScriptedModel([searches, "Done."]), tools=repo_tools(home)).run("Read acme/lib")
    assert "(README.rst:" in run.calls[0].result
    assert "Squash your commits." in run.calls[1].result
    assert guide.removeprefix(github.url) in github.asked
