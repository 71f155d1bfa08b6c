import os
import sys

import pytest
from vet_helpers import STEADY, day, facts, git, healthy, repository, vet

from surefoot.apps.vet.suites.vet_forge import Issue


def test_figures_of_a_clone_match_git_log(tmp_path):
    sheet = facts(repository(tmp_path, tags={"v1.2.0": 40, "v1.1.0": 200, "nightly": 1}))
    logged = git(tmp_path, "log", "--no-merges", "--oneline", f"--since={day(364)}T00:00:00Z").splitlines()
    assert sheet["commits_last_year"] == len(logged) == 19
    assert (sheet["level"], sheet["days_since_commit"]) == ("Well maintained", 2)
    assert (sheet["release"], sheet["days_since_release"], sheet["open_issues"]) == ("v1.2.0", 40, None)
    assert (list(sheet["unknown"]), sheet["confidence"]) == (["issues"], "medium")


def test_as_of_leaves_out_what_came_later(tmp_path):
    sheet = facts(repository(tmp_path, [5, 400, 900], {"2.0": 5, "1.0": 400}), "--as-of", day(300))
    assert (sheet["days_since_commit"], sheet["commits_last_year"], sheet["release"]) == (100, 1, "1.0")


def test_commit_with_a_wrong_date_hides_no_others(tmp_path):
    assert facts(repository(tmp_path, [1, "1971-01-01T00:00:00Z", *STEADY]))["commits_last_year"] == 20


@pytest.mark.parametrize("name", ["folder", "file.txt", "missing"])
def test_path_that_is_no_repository_says_so(tmp_path, name):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file.txt").touch()
    result = vet(tmp_path / name, "--facts")
    assert result.exit_code == 0
    assert "Cannot assess" in result.stdout
    assert "is not a git repository" in result.stdout


def test_folder_in_a_repository_is_judged_by_its_own_commits_if_it_is_tracked(tmp_path):
    repository(tmp_path, files={"lib/code.py": ""})
    (tmp_path / "lib").mkdir()
    (tmp_path / "vendor").mkdir()
    sheet = facts(tmp_path / "lib")
    assert sheet["days_since_commit"] == STEADY[-1]
    assert sheet["flags"][0].startswith("Monorepo")
    assert "not a git repository" in facts(tmp_path / "vendor")["reason"]


def test_empty_clone_is_named_as_empty(tmp_path):
    assert "is empty" in facts(repository(tmp_path, []))["reason"]


def test_shallow_clone_is_named_and_is_not_too_new(tmp_path):
    git(tmp_path, "clone", "--depth=2", repository(tmp_path / "full", tags={"1.0": 30}).as_uri(), "cut")
    sheet = facts(tmp_path / "cut")
    assert (sheet["level"], sheet["confidence"], sheet["commits_capped"]) == (
        "Maintained, slowly",
        "low",
        True,
    )
    assert "shallow clone" in sheet["unknown"]["older commits"]
    assert "releases" in sheet["unknown"]


def test_newer_branch_is_flagged_but_leaves_the_level_alone(tmp_path):
    repository(tmp_path, [3, 800, 900])
    git(tmp_path, "branch", "next")
    git(tmp_path, "update-ref", "refs/heads/main", "main~1")
    sheet = facts(tmp_path)
    assert sheet["level"] == "Likely abandoned"
    assert f"Another branch, next, has a newer commit ({day(3)})." in sheet["flags"]


def test_remote_supplies_the_tracker_when_it_answers(tmp_path, github):
    repository(tmp_path, remote="git@github.com:acme/lib.git")
    unreached = facts(tmp_path)
    assert (unreached["level"], unreached["open_issues"]) == ("Well maintained", None)
    github.projects["acme/lib"] = healthy(issues=[Issue(5), Issue(6), Issue(7, pull=True)])
    assert facts(tmp_path, "--refresh")["open_issues"] == 2


def test_other_git_address_is_read_through_a_partial_clone(tmp_path, home):
    origin = repository(tmp_path / "origin", files={"README.md": "This project is unmaintained."})
    git(origin, "config", "uploadpack.allowFilter", "true")
    sheet = facts(origin.as_uri())
    assert (sheet["level"], sheet["commits_last_year"], sheet["open_issues"]) == ("Discontinued", 19, None)
    assert list(home.glob("cache/vet/clones/*/objects/pack/*.promisor"))
    git(origin, "tag", "v3.0")
    assert facts(origin.as_uri())["release"] is None
    assert facts(origin.as_uri(), "--refresh")["release"] == "v3.0"


def test_git_address_that_leads_nowhere_says_so(github):
    sheet = facts(f"{github.url.replace('127.0.0.1', 'user:hunter2@localhost')}/acme/none.git")
    assert "does not exist" in sheet["reason"]
    assert "hunter2" not in str(sheet)


@pytest.mark.skipif(sys.platform == "win32", reason="the traps are shell scripts")
def test_reading_a_clone_runs_nothing_that_it_configures(tmp_path):
    trap = tmp_path / "trap"
    trap.write_text(f"#!/bin/sh\ntouch {tmp_path / 'sprung'}\n")
    trap.chmod(0o755)
    origin = repository(
        tmp_path / "origin", files={"README.md": "Hello", ".gitattributes": "* diff=x filter=x"}
    )
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--no-checkout", "--filter=blob:none", origin.as_uri(), "clone")
    clone = tmp_path / "clone"
    signed = (
        git(clone, "cat-file", "commit", "HEAD") + "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n\nSigned\n"
    )
    git(
        clone,
        "update-ref",
        "HEAD",
        git(clone, "hash-object", "-w", "-tcommit", "--stdin", stdin=signed.encode()),
    )
    with (clone / ".git" / "config").open("a") as config:
        config.write(
            f"[core]\nfsmonitor={trap}\npager={trap}\nsshCommand={trap}\nalternateRefsCommand={trap}\n"
            f'[log]\nshowSignature=true\n[gpg]\nprogram={trap}\n[diff "x"]\ntextconv={trap}\n'
            f'[filter "x"]\nsmudge={trap}\nclean={trap}\n[remote "origin"]\nuploadpack={trap}\n'
            '[protocol "file"]\nallow=always\n'
        )
    sheet = facts(clone)
    assert sheet["level"] == "Well maintained"
    assert "README" in sheet["unknown"]
    assert not (tmp_path / "sprung").exists()
    git(clone, "log", "-1")
    assert os.path.exists(tmp_path / "sprung"), "the traps do work on an ordinary git command"
