"""How a project says that it is over or has moved, and when it last released."""

import pytest
from vet_helpers import facts, healthy, vet

GATE = ("--facts", "--fail-below", "at-risk")


@pytest.fixture(autouse=True)
def projects(github):
    github.projects["acme/oar"] = healthy()


@pytest.mark.parametrize("repository", ["acme/oar", None])
@pytest.mark.parametrize(
    ("target", "fields", "said"),
    [
        ("npm:oar", {"deprecated": "Use paddle."}, 'deprecated: "Use paddle."'),
        ("npm:oar", {"description": "[DEPRECATED] A client"}, "description says"),
        ("pypi:oar", {"yanked": True, "yanked_reason": "Broken."}, 'yanked: "Broken."'),
        ("pypi:oar", {"classifiers": ["Development Status :: 7 - Inactive"]}, "inactive"),
        ("pypi:oar", {"summary": "Deprecated, use paddle instead"}, "description says"),
        ("pypi:oar", {"description": "# oar\n\nThis package is no longer maintained."}, "description says"),
    ],
)
def test_package_that_is_over_is_discontinued_whatever_its_repository_does(
    github, repository, target, fields, said
):
    github.publish(target, repository, **fields)
    result = vet(target, *GATE)
    assert (result.exit_code, ": Discontinued\n" in result.stdout) == (5, True)
    assert said in result.stdout


def test_project_archived_on_pypi_is_discontinued(github):
    github.publish("pypi:oar", "acme/oar")
    github.statuses["oar"] = {"status": "archived"}
    assert facts("pypi:oar")["reason"] == "The registry marks the package as archived."
    github.routes["/simple/oar/"] = (200, {}, b"<html></html>")
    assert facts("pypi:oar", "--refresh")["confidence"] == "high"


@pytest.mark.parametrize(
    ("target", "fields", "said"),
    [("npm:oar", {"deprecated": "Leaks."}, "deprecated"), ("pypi:oar", {"yanked": True}, "was yanked")],
)
def test_withdrawn_version_fails_the_gate_and_leaves_the_level_alone(github, target, fields, said):
    github.publish(target, "acme/oar", {"1.0.0": fields, "2.0.0": {}})
    result = vet(f"{target}@1.0.0", *GATE)
    assert (result.exit_code, ": Well maintained\n" in result.stdout, said in result.stdout) == (
        5,
        True,
        True,
    )
    assert vet(f"{target}@2.0.0", *GATE).exit_code == 0
    assert "does not have version 3.0.0" in vet(f"{target}@3.0.0", *GATE).stdout


def test_version_that_could_not_be_read_does_not_pass(github):
    github.publish("npm:oar", "acme/oar", ["1.0.0", "2.0.0"])
    github.routes["/npm/oar/1.0.0"] = (500, {}, None)
    assert vet("npm:oar@1.0.0", *GATE).exit_code == 5
    github.routes["/npm/oar/1.0.0"] = (404, {}, None)
    assert vet("npm:oar@1.0.0", *GATE).exit_code == 0


@pytest.mark.parametrize(
    ("description", "ended"),
    [
        ("DEPRECATED A client for boats", True),
        ("⛔️ Deprecated - use paddle", True),
        ("A client for boats (unmaintained)", True),
        ("A client for boats. No longer maintained.", True),
        ("Finds deprecated calls in your code", False),
        ("Dead code finder", False),
        ("Paddle is deprecated, so this replaces it", False),
    ],
)
def test_end_is_seen_in_the_description(github, description, ended):
    github.projects["acme/oar"].details = {"description": description}
    assert (facts("acme/oar")["level"] == "Discontinued") == ended


USAGE = "# oar\n\nA client.\n\n## Use\n\n"
BADGE = "https://img.shields.io/badge"


@pytest.mark.parametrize(
    ("readme", "ended"),
    [
        ("# oar\n\n[![x](http://unmaintained.tech/badge.svg)](http://unmaintained.tech/)", True),
        ("# oar ![](https://www.repostatus.org/badges/latest/abandoned.svg)", True),
        (f'<p><img src="{BADGE}/Maintained%3F-no-red.svg"></p>\n\nA client.', True),
        (f"# oar\n\n![s]({BADGE}/project_status-end--of--life-red)", True),
        (f"oar\n===\n\n|s|\n\nA client.\n\nUse\n---\n\n.. |s| image:: {BADGE}/status-deprecated-red", True),
        ("# oar\n\n![m](https://img.shields.io/maintenance/no/2019)", True),
        (f"# oar\n\n![m]({BADGE}/Maintained%3F-yes-green.svg) ![p]({BADGE}/python_2-deprecated-red)", False),
        (f"# oar\n\n| old | ![s]({BADGE}/status-deprecated-red) |", False),
        (f"{USAGE}![s]({BADGE}/status-deprecated-red)", False),
        ("# oar\n\n> [!IMPORTANT]\n> This project will no longer be maintained.", True),
        (
            "# oar\n\nA client.\n\n> [!Important]\n> ## End\n> oar is no longer under active development.",
            True,
        ),
        (f"{USAGE}> [!IMPORTANT]\n> oar has been discontinued.", True),
        (f"{USAGE}> [!CAUTION]\n> **No longer maintained.**", True),
        (f"{USAGE}.. warning::\n\n   The project is no longer receiving updates.", True),
        (f"{USAGE}> [!WARNING]\n> Deprecated: use `row`.", False),
        (f"{USAGE}> [!IMPORTANT]\n> This module is deprecated.", False),
    ],
)
def test_end_is_seen_in_a_badge_or_an_alert(github, readme, ended):
    github.projects["acme/oar"].files = {"README.md": readme}
    assert (facts("acme/oar")["level"] == "Discontinued") == ended


NINES = {f"v9.{minor}.0": 1000 - minor for minor in range(100, 0, -1)}


@pytest.mark.parametrize("token", ["", "ghp_secret"])
@pytest.mark.parametrize(
    ("tags", "newest"),
    [
        (NINES | {"v10.0.0": 20}, "v10.0.0"),
        ({"v2015.1": 4000, "v3.1.0": 20, "v3.0.0": 300}, "v3.1.0"),
        ({"v2026.1": 20, "v3.1.0": 900}, "v2026.1"),
        ({"v15.1": 4000, "old-lib-7.0": 3000, "v3.1.0": 20}, "v3.1.0"),
        ({"v2.0.0": 900, "v1.9.1": 20, "v1.9.0": 990}, "v1.9.1"),
    ],
)
def test_newest_tag_is_found_by_date(github, monkeypatch, token, tags, newest):
    monkeypatch.setenv("GITHUB_TOKEN", token)
    github.projects["acme/oar"] = healthy(releases={}, tags=tags)
    sheet = facts("acme/oar")
    assert (sheet["release"], sheet["days_since_release"], sheet["confidence"]) == (newest, 20, "high")


@pytest.mark.parametrize(
    "tags",
    [{f"v9.{minor}": 2000 - minor for minor in range(600)}, {f"part{n}x-1.0": 900 + n for n in range(9)}],
)
def test_newest_tag_is_unknown_where_there_are_too_many_to_date(github, tags):
    github.projects["acme/oar"] = healthy(releases={}, tags=tags | {"v0.1": 20})
    sheet = facts("acme/oar")
    assert (sheet["release"], list(sheet["unknown"]), sheet["confidence"]) == (None, ["releases"], "medium")


@pytest.mark.parametrize("target", ["pypi:oar", "npm:oar"])
@pytest.mark.parametrize("releases", [{}, {"0.1.0": 900}])
def test_registry_dates_a_release_that_has_no_tag(github, target, releases):
    github.projects["acme/oar"] = healthy(releases=releases)
    github.publish(target, "acme/oar", {"0.1.0": {"age": 900}, "0.2.0": {"age": 800}})
    sheet = facts(target)
    assert (sheet["release"], sheet["days_since_release"], sheet["level"]) == ("0.2.0", 800, "At risk")


@pytest.mark.parametrize(
    ("words", "archived", "name", "level"),
    [
        ("This project has moved to https://github.com/new/oar.", True, "new/oar", "Well maintained"),
        (
            "This repository is deprecated. Moved to https://github.com/new/oar",
            False,
            "new/oar",
            "Well maintained",
        ),
        (
            "This project is deprecated. Moved to https://github.com/new/oar",
            False,
            "acme/oar",
            "Discontinued",
        ),
        ("This project has moved to https://github.com/new/none.", True, "acme/oar", "Discontinued"),
        ("This project has moved to https://github.com/new/none.", False, "acme/oar", "Cannot assess"),
        ("This project has moved to https://github.com/new/back.", False, "acme/oar", "Cannot assess"),
        ("This project has moved to http://localhost/new/oar.", False, "acme/oar", "Cannot assess"),
    ],
)
def test_move_is_followed_and_told(github, words, archived, name, level):
    github.projects = {
        "acme/oar": healthy(commits=[900], files={"README.md": words}, details={"archived": archived}),
        "new/oar": healthy(),
        "new/back": healthy(files={"README.md": "Moved to https://github.com/acme/oar"}),
    }
    sheet = facts("acme/oar")
    assert (sheet["name"], sheet["level"]) == (name, level)
    assert "says that it has moved to" in " ".join([sheet["reason"], *sheet["flags"]])
