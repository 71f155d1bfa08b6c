"""Advisories, licences, the policy, --since, and the forms of the result."""

import json
import os
import re
import shlex
from pathlib import Path

import jsonschema
import pytest
import yaml
from click.testing import CliRunner
from markdown_it import MarkdownIt
from vet_helpers import all_facts, day, facts, git, healthy, vet, write
from vet_services import flaw

from surefoot.cli import main
from surefoot.testing import call

ROOT = Path(__file__).parents[2]
GATE = ("--deps", ".", "--facts")


def lock(**versions):
    """`web` is direct and brings in the rest, but for `tester`, which is for development."""
    inner = {name: "*" for name in versions if name not in ("web", "tester")}
    packages = {"": {"name": "shop", "dependencies": {"web": "*"}, "devDependencies": {"tester": "*"}}}
    packages |= {f"node_modules/{name}": {"version": version} for name, version in versions.items()}
    packages["node_modules/web"]["dependencies"] = inner
    write({"package-lock.json": {"lockfileVersion": 3, "packages": packages}})


def policy(text):
    write({"surefoot-vet.toml": text})


def failures(*arguments):
    result = vet(*GATE, "--json", *arguments)
    found = [
        (each["package"], finding["id"] or finding["check"])
        for each in json.loads(result.stdout)
        for finding in each["findings"]
        if finding["fails"]
    ]
    assert result.exit_code == (5 if found else 0)
    return found


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, github):
    monkeypatch.chdir(tmp_path)
    github.projects = {"acme/lib": healthy(), "acme/old": healthy(commits=[900], releases={"0.1": 950})}
    for name in ("web", "leaf", "tester"):
        github.publish(f"npm:{name}", "acme/lib", ["1.0.0", "1.2.0", "2.0.0"])
    github.publish("npm:old", "acme/old")
    github.flaws["leaf", "1.2.0"] = [flaw("GHSA-1", "leaf", "1.10.0", severity="HIGH", aliases=["CVE-1"])]
    lock(web="1.0.0", leaf="1.2.0")


def test_advisory_stands_beside_the_level_and_fails_only_by_the_policy():
    shown = vet(*GATE)
    assert shown.exit_code == 0
    assert "npm:leaf 1.2.0 (via shop > web, package-lock.json:" in shown.stdout
    assert "GHSA-1 (high): A flaw in leaf. Fixed in 1.10.0." in shown.stdout
    assert {each["level"] for each in all_facts("--deps", ".")} == {"Well maintained"}
    assert failures("--fail-severity", "critical") == failures("--fail-below", "well-maintained") == []
    assert (
        failures("--fail-severity", "high") == failures("--fail-severity", "Moderate") == [("leaf", "GHSA-1")]
    )


def test_advisories_are_paged_merged_by_alias_and_given_the_next_fix(github):
    github.flaws, github.osv_page = {}, 2
    github.publish("pypi:Py_Lib", "acme/lib", ["1.9"])
    python = {"ecosystem": "PyPI"}
    github.flaws["py-lib", "1.9"] = [
        flaw("PYSEC-1", "py-lib", "1.10", aliases=["CVE-1"], **python),
        flaw("GHSA-gone", "py-lib", severity="CRITICAL", withdrawn="2020-01-01T00:00:00Z", **python),
        flaw("GHSA-1", "Py.Lib", "1.2", "2.1", "1.10", severity="MODERATE", aliases=["CVE-1"], **python),
        flaw("MAL-1", "py-lib", **python),
        flaw("GHSA-2", "other", "3.0", severity="LOW", **python),
    ]
    found = [
        (e["id"], e["aliases"], e["severity"], e["fixed"]) for e in facts("pypi:Py_Lib==1.9")["advisories"]
    ]
    assert found == [
        ("MAL-1", [], "critical", None),
        ("GHSA-1", ["CVE-1", "PYSEC-1"], "medium", "1.10"),
        ("GHSA-2", [], "low", None),
    ]


@pytest.mark.parametrize(
    ("vector", "severity"),
    [
        ("CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H", "critical"),
        ("CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H", "high"),
        ("CVSS:3.0/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N", "medium"),
        ("CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:L/I:N/A:N", "low"),
        ("CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N", "unrated"),
    ],
)
def test_advisory_with_no_rating_is_rated_by_its_vector_or_fails_any_threshold(github, vector, severity):
    github.flaws["leaf", "1.2.0"] = [flaw("X-1", "leaf") | {"severity": [{"type": "CVSS", "score": vector}]}]
    assert facts("npm:leaf@1.2.0")["advisories"][0]["severity"] == severity
    assert bool(failures("--fail-severity", "critical")) == (severity in ("critical", "unrated"))


@pytest.mark.parametrize(
    ("path", "reply"),
    [
        ("querybatch", (500, {}, None)),
        ("querybatch", (429, {}, None)),
        ("querybatch", (200, {}, {})),
        ("querybatch", (200, {}, {"results": [{}]})),
        ("vulns/GHSA-1", (500, {}, None)),
    ],
)
def test_gate_does_not_pass_when_osv_fails(github, path, reply):
    github.routes[f"/osv/v1/{path}"] = reply
    assert "leaf" in dict(failures("--fail-severity", "critical"))


def test_package_with_no_locked_version_does_not_pass_for_free_of_advisories():
    write({"tool/package.json": {"dependencies": {"tester": "^1"}}})
    assert failures("--fail-severity", "critical") == [("tester", "advisory")]


@pytest.mark.parametrize(
    ("target", "fields", "licence"),
    [
        ("npm:x", {"license": "(mit OR apache-2.0)"}, "MIT OR Apache-2.0"),
        ("npm:x", {"license": None, "licenses": [{"type": "MIT"}, {"type": "ISC"}]}, "MIT OR ISC"),
        ("npm:x", {"license": "SEE LICENSE IN EULA.txt"}, None),
        ("npm:x", {"license": "UNLICENSED"}, None),
        ("npm:x", {"license": None}, "BSD-3-Clause"),
        ("pypi:x", {"license": "Apache License, Version 2.0"}, "Apache-2.0"),
        (
            "pypi:x",
            {"license": "Copyright…\n" * 90, "classifiers": ["License :: OSI Approved :: MIT License"]},
            "MIT",
        ),
        ("pypi:x", {"classifiers": ["License :: OSI Approved :: BSD License"]}, "BSD-3-Clause"),
        (
            "pypi:x",
            {"classifiers": ["License :: OSI Approved :: Mozilla Public License 2.0 (MPL 2.0)"]},
            "MPL-2.0",
        ),
        (
            "pypi:x",
            {"classifiers": ["License :: GNU General Public License v3 or later (GPLv3+)"]},
            "GPL-3.0-or-later",
        ),
        ("pypi:x", {"classifiers": ["License :: OSI Approved :: GNU General Public License (GPL)"]}, None),
        ("pypi:x", {"classifiers": ["License :: Other/Proprietary License"]}, None),
        ("pypi:x", {"license": "Proprietary, parts (MIT)"}, None),
        ("pypi:x", {"license": "Commercial use needs a fee (MIT)"}, None),
        ("pypi:x", {"classifiers": ["License :: Freeware", "License :: The Unlicense (Unlicense)"]}, None),
        ("pypi:x", {"classifiers": ["License :: Freeware", "License :: Other License (BSD)"]}, None),
        (
            "pypi:x",
            {"classifiers": ["License :: Historical Permission Notice and Disclaimer (HPND)"]},
            "HPND",
        ),
    ],
)
def test_licence_is_an_spdx_expression_or_unknown(github, target, fields, licence):
    github.projects["acme/lib"].details = {"license": {"spdx_id": "BSD-3-Clause"}}
    github.publish(target, "acme/lib", licence=None, **fields)
    assert facts(target)["licence"] == licence


@pytest.mark.parametrize(
    ("licence", "passes"),
    [
        ("GPL-3.0-only OR MIT", True),
        ("MIT AND GPL-3.0-only", False),
        ("GPL-3.0-only AND (MIT OR ISC)", False),
        ("GPL-3.0-only AND ISC OR MIT", True),
        ("Apache-2.0 WITH LLVM-exception", True),
        ("LGPL-2.1", True),
        ("Ours", False),
    ],
)
def test_licence_of_the_locked_version_is_held_to_the_list(github, licence, passes):
    github.publish("npm:leaf", "acme/lib", {"1.2.0": {"license": licence}, "2.0.0": {}})
    policy('licenses = ["mit", "Apache-2.0", "LGPL-2.1-only"]')
    assert failures() == ([] if passes else [("leaf", "licence")])


def test_policy_in_pyproject_is_found_from_below_and_a_flag_overrules_it():
    lock(web="1.0.0", old="1.0.0")
    write({"pyproject.toml": '[tool.surefoot.vet]\nfail-below = "At risk"'})
    Path("site").mkdir()
    Path("package-lock.json").rename("site/package-lock.json")
    assert vet("site/package-lock.json", "--facts").exit_code == 5
    assert failures("--fail-below", "likely-abandoned") == []


@pytest.mark.parametrize(
    ("exception", "age", "passes"),
    [
        ('advisory = "cve-1"', 0, True),
        ('package = "npm:leaf"\nversion = "1.2.0"', -9, True),
        ('package = "leaf"\ncheck = "advisory"', -9, True),
        ('package = "leaf"', 1, False),
        ('package = "pypi:leaf"', -9, False),
        ('package = "leaf"\nversion = "1.0.0"', -9, False),
        ('package = "leaf"\ncheck = "licence"', -9, False),
        ('package = "web"\nadvisory = "GHSA-1"', -9, False),
    ],
)
def test_exception_covers_what_it_names_until_its_day(exception, age, passes):
    policy(f'fail-severity = "low"\n[[exceptions]]\n{exception}\nreason = "Not reached."\nuntil = {day(age)}')
    result = vet(*GATE)
    assert result.exit_code == (0 if passes else 5)
    said = "Excepted until" if passes else "Its exception ended on" if age > 0 else "No finding needs the"
    assert said in result.stdout


def test_development_packages_and_excluded_files_are_left_out_by_name():
    lock(web="1.0.0", tester="9.9.9")
    write({"tests/samples/uv.lock": "broken"})
    policy('fail-below = "at-risk"\nskip-dev = true\nexclude = ["tests/*"]')
    result = vet(*GATE)
    assert result.exit_code == 0
    assert "only for development: npm:tester." in result.stdout
    assert "The policy excludes tests/samples/uv.lock." in result.stdout


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('\nfail-bellow = "at-risk"', "line 2: fail-bellow is not a setting here. Did you mean fail-below?"),
        ('fail-below = "good"', 'fail-below is "good", but must be one of well-maintained'),
        ('fail-severity = "severe"', "must be one of low, medium, high, critical"),
        ('licences = "MIT"', "licences must be a list"),
        ('licences = [\n"MIT",\n"BSD"]', 'line 3: "BSD" is not the SPDX identifier'),
        ('skip-dev = "no"', "must be true or false"),
        ('\n[[exceptions]]\npackage = "x"\nuntil = 2030-01-01', "line 2: the exception for x needs a reason"),
        ('[[exceptions]]\npackage = "x"\nreason = "y"', "and an end date"),
        ('[[exceptions]]\npackage = "x"\nreason = "y"\nuntil = "01/02/2030"', "Write it as a date"),
        ('[[exceptions]]\nreason = "y"\nuntil = 2030-01-01', "neither a package nor an advisory"),
        ("# To do", "the policy is empty"),
        ('fail-below = "at-risk"\n[tool.surefoot.vet]\nskip-dev = true', "line 1: fail-below is outside"),
        ('licences = ["MIT"]\nlicenses = ["ISC"]', "line 2: licences is set twice"),
        ("fail-below = at-risk", "line 1: this cannot be parsed"),
    ],
)
def test_mistyped_policy_is_refused_before_any_request(github, text, said):
    policy(text)
    result = vet(*GATE)
    assert (result.exit_code, github.requests) == (2, [])
    assert said in result.stderr


@pytest.mark.parametrize(
    "table", ["tool.surefoot", "tool.surefoot.vett", "tool.surefoot-vet", "surefoot.vet"]
)
def test_policy_under_a_mistyped_table_is_refused(table):
    write({"pyproject.toml": f'[{table}]\nfail-severity = "low"'})
    result = vet(*GATE)
    assert (result.exit_code, "[tool.surefoot.vet]" in result.stderr) == (2, True)


def test_earlier_day_does_not_revive_an_exception():
    policy(f'fail-severity = "low"\n[[exceptions]]\npackage = "leaf"\nreason = "Soon."\nuntil = {day(1)}')
    assert failures("--as-of", day(2)) == [("leaf", "GHSA-1")]


@pytest.mark.parametrize(
    ("events", "fixed"),
    [
        ([{"introduced": "0"}, {"fixed": "2.0.1"}], "2.0.1"),
        ([{"fixed": "2.0.1"}, {"introduced": "2.0.0"}], "1.3.0"),
        ([{"introduced": "1.3.0"}, {"last_affected": "1.4.0"}], None),
        ([{"introduced": "1.0.0"}], None),
    ],
)
def test_fixed_version_is_in_none_of_the_ranges(github, events, fixed):
    github.flaws["leaf", "1.2.0"] = [record := flaw("GHSA-1", "leaf", "1.3.0")]
    record["affected"][0]["ranges"].append({"type": "SEMVER", "events": events})
    assert facts("npm:leaf@1.2.0")["advisories"][0]["fixed"] == fixed


def test_advisory_that_cannot_be_read_is_not_rated_by_its_alias(github):
    github.flaws["leaf", "1.2.0"].append(flaw("GHSA-2", "leaf", severity="LOW", aliases=["GHSA-1"]))
    github.routes["/osv/v1/vulns/GHSA-1"] = (500, {}, None)
    assert failures("--fail-severity", "high") == [("leaf", "GHSA-1")]


def test_repositorys_licence_does_not_stand_in_for_a_version_that_is_gone(github):
    github.projects["acme/lib"].details = {"license": {"spdx_id": "MIT"}}
    assert facts("npm:leaf@9.9.9")["licence"] is None


def test_version_that_a_mirror_does_not_describe_is_not_taken_for_undeprecated(github):
    github.routes["/npm/leaf/1.2.0"] = github.routes["/npm/leaf"] = (404, {}, None)
    assert failures("--fail-below", "at-risk") == [("leaf", "deprecated")]


@pytest.mark.parametrize("form", [(), ("--json",), ("--markdown",), ("--sarif", "-")])
def test_half_a_character_in_a_lock_file_is_no_crash(form):
    lock(web="1.0.0", **{"a\ud800": "1.0.0", "leaf": "\ud800"})
    assert vet(*GATE, "--fail-below", "at-risk", *form).exit_code == 5


def commit(*branch):
    git(".", "add", ".")
    git(".", "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-qm", "Change")
    git(".", "checkout", "-q", *branch)


def test_since_judges_only_what_the_branch_changed(github):
    git(".", "init", "-q", "-b", "main")
    lock(web="1.0.0", leaf="1.0.0", old="1.0.0")
    write({"go.mod": "module shop"})
    policy('fail-below = "at-risk"\nfail-severity = "high"')
    commit("main")
    git(".", "branch", "work")
    lock(web="1.0.0", leaf="1.0.0")
    commit("work")
    assert "The gate passes: nothing has changed." in vet("--deps", ".", "--since", "main").stdout
    assert not github.requests
    lock(web="1.0.0", leaf="1.2.0", old="1.0.0")
    assert failures("--since", "main") == [("leaf", "GHSA-1")]
    write({"go.mod": "module shop\nrequire x v1"})
    assert ("go.mod", "level") in failures("--since", "main")
    refused = vet(*GATE, "--since", "origin/none")
    assert (refused.exit_code, "names no commit" in refused.stderr) == (2, True)


def test_since_judges_a_package_that_is_newly_shipped():
    git(".", "init", "-q", "-b", "main")
    Path("package-lock.json").unlink()
    write({"package.json": {"devDependencies": {"old": "1.0.0"}}})
    commit("main")
    write({"package.json": {"dependencies": {"old": "1.0.0"}}})
    assert failures("--since", "HEAD", "--fail-below", "at-risk") == [("old", "level")]


def test_since_judges_a_package_from_another_index_and_what_it_cannot_compare():
    def locked(host):
        entry = {"version": "1.0.0", "resolved": f"https://{host}/old/-/old-1.0.0.tgz"}
        return {"package-lock.json": {"lockfileVersion": 3, "packages": {"node_modules/old": entry}}}

    git(".", "init", "-q", "-b", "main")
    write({**locked("one.example"), "pyproject.toml": '[project]\ndynamic = ["dependencies"]'})
    commit("main")
    write(locked("two.example"))
    assert set(dict(failures("--since", "HEAD", "--fail-below", "at-risk"))) == {"old", "pyproject.toml"}


def test_gate_is_explained_by_the_model_and_keeps_its_status_on_resume(chat_server):
    lock(web="1.0.0", old="1.0.0")
    three = [call("recent_commits"), call("open_issues"), call("latest_release")]
    chat_server.script(three, "Its last commit was 900 days ago.", "Yes.")
    result = vet("--deps", ".", "--fail-below", "at-risk")
    assert result.exit_code == 5
    assert "Its last commit was 900 days ago." in result.stdout
    assert result.stdout.endswith("The gate fails on 1 of 2 packages.\n")
    assert CliRunner().invoke(main, ["resume", "last", "Sure?"]).exit_code == 5


HOSTILE = "[x](https://a.example) <img src=x> `c` | **b** @ann #1 _www.b.example {0}\n# h \x1b[2J"


@pytest.fixture
def troubled(github):
    lock(web="1.0.0", leaf="1.2.0", old="1.0.0", **{"<b>|[n](u)": "1.0.0"})
    github.flaws["leaf", "1.2.0"][0]["summary"] = HOSTILE
    github.publish("npm:web", "acme/lib", {"1.0.0": {"deprecated": HOSTILE, "license": HOSTILE}, "2.0.0": {}})
    exception = f'[[exceptions]]\npackage = "old"\nreason = "Soon gone."\nuntil = {day(-9)}'
    policy(f'fail-below = "at-risk"\nfail-severity = "high"\nlicences = ["MIT"]\n{exception}')


def test_markdown_leads_with_the_outcome_and_keeps_strangers_words_as_text(troubled):
    page = vet(*GATE, "--markdown").stdout
    assert page.startswith("### The gate fails on 3 of 4 packages.\n")
    html = MarkdownIt("commonmark").enable("table").render(page)
    assert "&lt;img src=x&gt; `c` | **b**" in html
    assert not re.search(r"<img|<b>|<h1|@ann|#1\b|www\.b|https://a\.example|\x1b", html)
    assert "<td>Excepted</td>" in html


def test_no_line_of_markdown_is_a_quick_action_of_gitlab():
    write({"pylock.toml": 'lock-version = "1.0"\n[[packages]]\nname = "x"\nvcs = {path = "/close"}'})
    assert not re.search(r"(?m)^/", vet("pylock.toml", "--facts", "--markdown").stdout)


def test_markdown_for_many_findings_fits_in_a_comment(github):
    records = [flaw(f"GHSA-{number}", "leaf", severity="LOW", summary="|" * 200) for number in range(130)]
    github.flaws["leaf", "1.2.0"] = records
    page = vet(*GATE, "--markdown").stdout
    assert len(page) < 65_536
    assert "more lines do not fit" in page


def test_sarif_places_each_finding_in_the_lock_file(troubled):
    result = vet(*GATE, "--markdown", "--sarif", "vet.sarif")
    assert (result.exit_code, result.stdout[:3]) == (5, "###")
    log = json.loads(Path("vet.sarif").read_text())
    assert log == json.loads(vet(*GATE, "--sarif", "-").stdout)
    [run] = log["runs"]
    results = {(each["message"]["text"].split()[0], each["ruleId"]): each for each in run["results"]}
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == {rule for _, rule in results}
    flawed, excepted = results["npm:leaf", "GHSA-1"], results["npm:old", "level"]
    place = flawed["locations"][0]["physicalLocation"]
    line = Path(place["artifactLocation"]["uri"]).read_text().splitlines()[place["region"]["startLine"] - 1]
    assert (flawed["level"], line.strip()) == ("error", '"node_modules/leaf": {')
    assert r"\[x\](https://a.example)" in flawed["message"]["text"]
    assert "{{0}}" in flawed["message"]["text"]
    assert (excepted["level"], excepted["suppressions"][0]["kind"]) == ("note", "external")


def test_sarif_is_valid_by_its_schema(troubled):
    if not (path := os.environ.get("SUREFOOT_TEST_SARIF_SCHEMA")):
        pytest.skip("SUREFOOT_TEST_SARIF_SCHEMA names no copy of the SARIF 2.1.0 schema")
    schema = json.loads(Path(path).read_bytes())
    for arguments in (GATE, ("acme/old", "--facts"), ("acme/lib", "--facts")):
        jsonschema.validate(json.loads(vet(*arguments, "--sarif", "-").stdout), schema)


@pytest.mark.parametrize(
    "path", ["examples/ci/github-actions.yml", "examples/ci/gitlab-ci.yml", "docs/vet.md"]
)
def test_ci_example_runs_the_gate(path):
    text = (ROOT / path).read_text(encoding="utf-8")
    assert yaml.safe_load(text.split("```")[1].removeprefix("yaml") if path.endswith(".md") else text)
    git(".", "init", "-q", "-b", "main")
    commit("main")
    lock(web="1.0.0", old="1.0.0")
    command = re.search(r"surefoot vet (--deps[^>|\n]*)", text.replace("\\\n", ""))[1]
    assert vet(*shlex.split(re.sub(r"\$\{\w+:\+.*?\}", "--since main", command))).exit_code == 5
