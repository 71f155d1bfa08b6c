import json

import pytest
from vet_helpers import STEADY, facts, healthy, repository

from surefoot.apps.vet import notices
from surefoot.apps.vet.history import is_bot
from surefoot.apps.vet.suites.vet_forge import Issue
from surefoot.apps.vet.versions import is_mature, version_of

OLD = [900, 1200]
MONTHLY = [30 * month for month in range(3, 12)]
IGNORED = [Issue(20 + age) for age in range(3)]
ANSWERED = [Issue(30, reply=1), Issue(40, pull=True, open=False, merged=2)]


@pytest.mark.parametrize(
    ("project", "level"),
    [
        ({"commits": [90, 91, 92, 364, *MONTHLY[1:]], "releases": {"1.0": 365}}, "Well maintained"),
        ({"commits": [90, 91, 92, 365, *MONTHLY[1:]]}, "Maintained, slowly"),
        ({"commits": [91, 92, 93, 364, *MONTHLY[1:]]}, "Maintained, slowly"),
        ({"commits": [*range(1, 30), 500]}, "Maintained, slowly"),
        ({"releases": {"1.0": 366}}, "Maintained, slowly"),
        ({"releases": {}}, "Well maintained"),
        ({"releases": {"1.0": 900}, "tags": {"1.1": 40}}, "Well maintained"),
        ({"commits": [365, 900], "releases": {"0.1": 730}}, "Maintained, slowly"),
        ({"releases": {"0.1": 731}}, "At risk"),
        ({"commits": [730, 900], "releases": {}}, "At risk"),
        ({"commits": OLD, "releases": {"0.9": 730}}, "At risk"),
        ({"commits": OLD, "releases": {"0.9": 900}}, "Likely abandoned"),
        ({"commits": OLD, "releases": {"1.0": 900}, "issues": [Issue(400, 2)] * 5}, "Quiet but stable"),
        ({"commits": OLD, "releases": {"1.0": 900}, "issues": [Issue(400, 2)] * 6}, "Likely abandoned"),
        ({"commits": OLD, "releases": {"1.0": 900}, "issues": [Issue(91)]}, "Likely abandoned"),
        ({"commits": OLD, "releases": {"1.0": 900}, "details": {"has_issues": False}}, "Likely abandoned"),
        ({"commits": list(range(1, 90))}, "Too new"),
        ({"commits": [1, 90]}, "Maintained, slowly"),
        ({"issues": IGNORED + ANSWERED}, "Maintained, slowly"),
        ({"issues": IGNORED + ANSWERED, "commits": [100, 500]}, "At risk"),
        ({"issues": [*IGNORED, *ANSWERED, Issue(50, reply=3)]}, "Well maintained"),
        (
            {"issues": [*IGNORED, Issue(30), Issue(13), Issue(181), Issue(50, association="OWNER")]},
            "Well maintained",
        ),
    ],
)
def test_level_follows_the_rubric_at_its_edges(github, project, level):
    github.projects["acme/lib"] = healthy(**project)
    assert facts("acme/lib")["level"] == level


def test_bots_and_merges_are_no_sign_of_life(tmp_path):
    commits = [(1, "ann", True), *((age, "dependabot[bot]", False) for age in STEADY), 800, 900, 950]
    sheet = facts(repository(tmp_path, commits, tags={"v0.4": 850}))
    assert (sheet["level"], sheet["days_since_commit"], sheet["commits_last_year"]) == (
        "Likely abandoned",
        800,
        0,
    )
    assert "Bots made more of the year's commits (19) than people (0)." in sheet["flags"]


@pytest.mark.parametrize(
    ("name", "days_since_commit", "commits", "days_since_tag", "level"),
    [
        ("pallets__click", 2, 282, 0, "Well maintained"),
        ("pallets__flask", 9, 67, 58, "Well maintained"),
        ("python-attrs__attrs", 1, 144, 142, "Well maintained"),
        ("hukkin__tomli", 20, 25, 20, "Well maintained"),
        ("benjaminp__six", 87, 10, 533, "Maintained, slowly"),
        ("asottile__cfgv", 52, 4, 52, "Maintained, slowly"),
        ("docopt__docopt", 928, 0, 4037, "Likely abandoned"),
        ("request__request", 1506, 0, 2057, "Discontinued"),
        ("pycrypto__pycrypto", 793, 0, 3810, "Discontinued"),
    ],
)
def test_real_history_gets_its_level(
    shared, tmp_path, name, days_since_commit, commits, days_since_tag, level
):
    history = json.loads((shared / "forges" / "histories" / f"{name}.json").read_text())
    rows = [(committed, author, merge) for committed, _, author, merge in history["commits"]]
    root = (min(when for _, when in history["tags"]), "founder", False)
    readme = "This project is deprecated." if history["readme_says_deprecated"] else "A library."
    repository(tmp_path, [*rows, root, root], dict(history["tags"]), {"README.md": readme})
    sheet = facts(tmp_path, "--as-of", history["snapshot_taken_date"])
    assert sheet["level"] == level
    assert sheet["commits_last_year"] == commits
    # The table counts whole days from the hour of its snapshot, and we count calendar days.
    assert sheet["days_since_commit"] - days_since_commit in (0, 1)
    assert sheet["days_since_release"] - days_since_tag in (0, 1)
    assert ("One person wrote 88% of the year's commits." in sheet["flags"]) == (name == "hukkin__tomli")


@pytest.mark.parametrize(
    ("readme", "quoted"),
    [
        ("# Deprecated!\n\nAs of May, oar is fully deprecated.", "Deprecated!"),
        (
            "# oar\n\nA client. As of May 2020, oar is fully deprecated.",
            "As of May 2020, oar is fully deprecated.",
        ),
        (
            "# Oar 2.x is unmaintained, obsolete, and unsafe.",
            "Oar 2.x is unmaintained, obsolete, and unsafe.",
        ),
        (
            "oar\n===\n\n.. warning::\n   This package is no longer\n   maintained.",
            "This package is no longer maintained.",
        ),
        (
            "# oar\r\n\r\n> [!WARNING]\r\n> ⚠️ **DEPRECATED**: use [paddle](https://x.example).",
            "DEPRECATED: use paddle.",
        ),
        ("# oar [UNMAINTAINED]\n\nA client.", "oar [UNMAINTAINED]"),
        (
            "# oar\n\nA client.\n\n## Status\n\nThe project has been discontinued.",
            "The project has been discontinued.",
        ),
        (
            "# oar\n\nText.\n\n## Help\n\nI am no longer maintaining this library.",
            "I am no longer maintaining this library.",
        ),
        ("<h1>oar</h1>\n\n<p>This repository is <b>archived</b>.</p>", "This repository is archived ."),
        ("# oar\n\nThis project is deprecated for good.", "This project is deprecated for good."),
        ("# oar\n\nThe `--fast` option is deprecated.", None),
        ("# oar\n\nPython 2 support in this project is deprecated.", None),
        ("# oar\n\nA client.\n\n## Deprecated\n\n- `row()`", None),
        ("# oar\n\nDeprecated: the `legacy` option goes away soon.", None),
        ("# oar\n\nA client.\n\n## oar.compat\n\nThis module is deprecated.", None),
        ("# oar\n\noar 1.x is no longer supported.", None),
        ("# oar\n\nA fork of paddle. The project is abandoned, so we took over.", None),
        ("# oar\n\nThis project is not deprecated. This library is dead simple.", None),
        ("# oar\n\nThis project is not maintained by Acme Inc.", None),
        ("# oar\n\nThis library is no longer supported on Windows XP.", None),
        ("# oar\n\n```\nThis package is deprecated.\n```", None),
        ("# oar\n\nAbandoned carts, found and recovered.", None),
    ],
)
def test_only_the_projects_own_end_is_a_notice(readme, quoted):
    assert notices.discontinued(readme, "oar", major=2) == quoted


def test_versions_are_told_from_other_tags_and_ordered():
    ordered = [
        "v0.1.6",
        "0.8.0",
        "1.0rc1",
        "lib-1.0",
        "go1.2",
        "@acme/x@1.10.0",
        "v2",
        "REL_16_1",
        "2024-01-31",
    ]
    assert sorted(set(ordered), key=version_of) == ordered
    assert [is_mature(tag) for tag in ordered[:4]] == [False, False, False, True]
    assert not any(map(version_of, ["latest", "nightly-2025.1.2", "backup-1.2", "fix-123", "stable"]))


def test_bots_are_told_from_people():
    assert all(map(is_bot, ["renovate[bot]", "Renovate Bot", "semantic-release-bot", "GitHub Actions"]))
    assert not any(map(is_bot, ["Ann Talbot", "abbot", "Botond", "Borsos"]))
