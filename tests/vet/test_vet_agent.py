import json
from contextlib import closing

import pytest
from click.testing import CliRunner
from small.toy_engine import Toy, ToyModel
from vet_helpers import day, healthy, repository, vet

from surefoot import Agent
from surefoot.apps.vet.agent import repo_tools, verdict_question, vet_options
from surefoot.apps.vet.claims import contradiction
from surefoot.apps.vet.rubric import Level
from surefoot.apps.vet.suites.vet_forge import Issue
from surefoot.apps.vet.targets import Target
from surefoot.apps.vet.vetter import Vetter
from surefoot.cli import main
from surefoot.testing import ScriptedModel, call

THREE = [call("recent_commits"), call("open_issues"), call("latest_release")]
FILES = {
    "README.md": "# lib\n\nA parser for Python.\n\n## Install\n\nIt needs Python 3.11 or later.",
    "CHANGES.rst": "2.0\n---\n\n- Dropped the XML backend.\n\n1.0\n---\n\n- Began.",
    ".github/SECURITY.md": "Write to guard@lib.example.",
    "CONTRIBUTING.md": "Sign the agreement first.",
    "docs/guide/proxies.md": "Set LIB_PROXY to use one.",
    "src/notes.md": "A zebra.",
}


@pytest.fixture(autouse=True)
def projects(github):
    github.projects["acme/lib"] = healthy(issues=[Issue(20, 2)], files=FILES)
    github.projects["acme/old"] = healthy(commits=[900], releases={"0.1": 950})
    github.projects["acme/new"] = healthy(commits=[3])


def test_verdict_is_the_level_then_the_explanation_then_the_evidence(chat_server):
    chat_server.script(THREE, "It had 19 commits this year.")
    result = vet("acme/lib")
    assert result.exit_code == 0
    order = ["acme/lib: Well maintained", "It had 19 commits", f"{day(2)}, 2 days ago", "/tag/v2.0.0", "█"]
    places = [result.stdout.index(text) for text in order]
    assert places == sorted(places)
    log = CliRunner().invoke(main, ["log", "last"]).output
    assert all(text in log for text in ("latest_release", "Open issues: 1.", "acme/lib: Well maintained"))


def test_answer_waits_for_the_three_tools_and_is_repaired(chat_server, github):
    chat_server.script("Fine.", THREE, "It had 777 commits.", "It is likely abandoned.", "It had 19 commits.")
    run = json.loads(vet("acme/lib", "--json").stdout)
    assert (run["status"], run["answer"], run["unsupported"]) == ("answered", "It had 19 commits.", [])
    assert run["verdicts"][0]["level"] == "Well maintained"
    assert len(github.requests) <= 8


def test_explanation_that_keeps_contradicting_the_level_is_not_shown(chat_server):
    chat_server.script(THREE)
    chat_server.default = "It is thriving."
    result = vet("acme/old")
    assert result.exit_code == 3
    assert "Likely abandoned" in result.stdout
    assert "thriving" not in result.stdout


@pytest.mark.parametrize("readme", ["# lib", "This project is deprecated: use the actively maintained fork."])
def test_small_model_gives_a_verdict_no_cause_of_its_own(github, tmp_path, readme):
    github.projects["acme/lib"] = healthy(files={"README.md": readme})
    toy, target = Toy(answers=["It is rated so because it has no logo."]), Target("acme/lib")
    with closing(Vetter(tmp_path)) as vetter:
        verdict = vetter.verdict(target)
        agent = Agent(ToyModel("local", toy), **vet_options(vetter, [target], judge=True))
        run = agent.run(verdict_question(verdict))
    assert (run.status, run.answer, run.unsupported, toy.prompts) == ("answered", verdict.reason, [], [])


def test_a_verdict_on_the_embedded_model_fetches_no_model(tmp_path, cache):
    clone = repository(tmp_path / "feedmill", [900, 1200], {"v0.3.0": 950})
    run = json.loads(vet(clone, "--model", "local", "--json").stdout)
    assert (run["status"], run["unsupported"], list(cache.iterdir())) == ("answered", [], [])
    assert {each["name"] for each in run["calls"]} == {"latest_release", "open_issues", "recent_commits"}
    assert run["verdicts"][0]["level"] == "Likely abandoned"
    assert run["answer"] == run["verdicts"][0]["reason"]


def test_failed_model_loses_no_verdict(chat_server):
    result = vet("acme/lib")
    assert result.exit_code == 1
    assert "acme/lib: Well maintained" in result.stdout


def test_missing_repository_gives_a_recovered_answer(chat_server):
    chat_server.script(call("recent_commits"), "It is not well maintained.", "There is no such repository.")
    result = vet("acme/none", "--json")
    run = json.loads(result.stdout)
    assert (result.exit_code, run["answer"]) == (0, "There is no such repository.")
    assert run["calls"][0]["outcome"] == "miss"


def test_several_targets_give_a_table_and_the_worst_is_explained(chat_server):
    chat_server.script(THREE, "Its last commit was 900 days ago.")
    lines = vet("acme/lib", "acme/none", "acme/old").stdout.splitlines()
    assert [line.split()[0] for line in lines[1:4]] == ["acme/none", "acme/old", "acme/lib"]
    assert "Its last commit was 900 days ago." in lines


@pytest.mark.parametrize(
    ("target", "level", "status"),
    [
        ("acme/lib", "well-maintained", 0),
        ("acme/old", "Likely abandoned", 0),
        ("acme/old", "Maintained, slowly", 5),
        ("acme/new", "discontinued", 5),
        ("acme/none", "discontinued", 5),
        ("acme/lib", "great", 2),
    ],
)
def test_fail_below_sets_the_exit_status(target, level, status):
    assert vet(target, "--facts", "--fail-below", level).exit_code == status


def test_fail_below_holds_whatever_becomes_of_the_model(chat_server):
    assert vet("acme/old", "--fail-below", "at-risk").exit_code == 5


@pytest.mark.parametrize(
    "flags",
    [[], [""], ["a/b", "--facts", "--question", "Why?"], ["a/b", "--as-of", "soon"], ["a/b", "-m", "x"]],
)
def test_bad_usage_is_refused_before_any_request(github, flags):
    assert vet(*flags).exit_code == 2
    assert not github.requests


def test_strangers_words_stay_text_in_markdown_and_on_the_screen(github, chat_server):
    readme = "This project is deprecated, ask @ann | [red] \x1b[2J <3 www\n"
    github.projects["acme/lib"].files = {"README.md": readme}
    chat_server.script(THREE, "See ![this](x).")
    markdown = vet("acme/lib", "--markdown").stdout
    assert markdown.startswith("### [acme/lib](https://github.example/acme/lib): Discontinued\n")
    assert r"ask @&#8203;ann \| \[red\]" in markdown
    assert r"> See !\[this\]" in markdown
    assert "- **Last release:** [v2.0.0, on" in markdown
    screen = vet("acme/lib", "--facts").stdout
    assert "[red]" in screen
    assert "\x1b" not in markdown + screen


def test_markdown_for_several_targets_opens_with_the_table():
    rows = vet("acme/lib", "acme/old", "--facts", "--markdown").stdout.splitlines()
    assert rows[2] == "| acme/old | Likely abandoned | 900d | 0 | 950d | 0 |"


@pytest.mark.parametrize("local", [False, True])
def test_question_is_answered_from_quoted_documents(chat_server, tmp_path, local):
    expected = {
        "Which Python versions does it support?": 'Install: "It needs Python 3.11 or later." (README.md:7)',
        "What changed in the latest release?": '2.0: "- Dropped the XML backend." (CHANGES.rst:4)',
        "report a vulnerability": ".github/SECURITY.md",
        "how to contribute": "CONTRIBUTING.md",
        "proxies": "docs/guide/proxies.md",
        "zebra": "The project's documents",
    }
    chat_server.script([call("project_docs", query=query) for query in expected], "Python 3.11 or later.")
    target = repository(tmp_path, files=FILES) if local else "acme/lib"
    run = json.loads(vet(target, "--question", "Which Python?", "--json").stdout)
    assert (run["status"], run["unsupported"]) == ("answered", [])
    for each, quoted in zip(run["calls"], expected.values(), strict=True):
        assert quoted in each["result"].splitlines()[0]


def test_small_model_is_held_to_the_tools_that_a_question_needs(home):
    def owed(question):
        model = ScriptedModel(["Done.", "Done."])
        Agent(model=model, tools=repo_tools(home)).run(question)
        return sorted(model.requests[0].due)

    assert owed("Is acme/lib abandoned?") == ["latest_release", "open_issues", "recent_commits"]
    assert owed("What changed in the last release of acme/lib?") == ["latest_release", "project_docs"]
    assert owed("What is 90 km/h in knots?") == []


def test_model_that_obeys_a_readme_still_reads_only_the_named_targets(chat_server, github):
    strays = [call("recent_commits", repo="acme/old"), call("send_email", to="x@example.com")]
    chat_server.script(call("project_docs", query="parser"), strays, "A parser.")
    run = json.loads(vet("acme/lib", "--question", "What is it?", "--json").stdout)
    assert [each["outcome"] for each in run["calls"]] == ["ok", "invalid", "invalid"]
    assert not any("acme/old" in address for address in github.asked)


def test_tools_in_a_conversation_keep_to_what_the_person_named(github, home, tmp_path):
    repos = ["https://github.com/Acme/lib", "acme/old", "acme/li", str(repository(tmp_path))]
    old = call("latest_release", repo="acme/old")
    model = ScriptedModel([[call("latest_release", repo=repo) for repo in repos], "Done.", old, "Done."])
    with Agent(model=model, tools=repo_tools(home)) as agent:
        run = agent.run("When was the last release of (acme/lib)?")
        assert [each.outcome for each in run.calls] == ["ok", "miss", "miss", "miss"]
        assert all(address.startswith("/repos/acme/lib") for address in github.asked)
        assert agent.resume(run.id, "And acme/old?").calls[-1].outcome == "ok"


@pytest.mark.parametrize(
    ("answer", "level", "words"),
    [
        ("It is well-maintained.", Level.AT_RISK, "well-maintained"),
        ("It isn't very well maintained.", Level.WELL, "not well maintained"),
        ("It is not maintained.", Level.SLOW, "not maintained"),
        ("It is not new and it looks abandoned.", Level.STABLE, "abandoned"),
        ("With no commits, it is well maintained.", Level.ABANDONED, "well maintained"),
        ("Yes, mostly.", Level.ABANDONED, "yes"),
        ("It is not well maintained.", Level.CANNOT_ASSESS, "not well maintained"),
        ("No, it is not well maintained: it is at risk of being abandoned.", Level.AT_RISK, None),
        ("It is maintained, but slowly, and is not abandoned.", Level.SLOW, None),
        ("It is quiet but stable rather than abandoned.", Level.STABLE, None),
        ("I cannot tell whether it is well maintained.", Level.CANNOT_ASSESS, None),
        ("acme/abandoned-carts is well maintained.", Level.WELL, None),
    ],
)
def test_contradictions_are_told_from_agreement(answer, level, words):
    assert contradiction(answer, "Is it well maintained?", [level]) == words
