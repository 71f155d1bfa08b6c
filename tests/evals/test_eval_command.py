import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from eval_support import columns, evaluate, write_suite

from surefoot.cli import main
from surefoot.evals import runner
from surefoot.testing import call

YES = {"holds": "yes"}


def test_the_report_has_every_measure_and_each_failure_names_its_run(tmp_path, chat_server):
    chat_server.script(call("stock", item="pens"), "Yes.", "No \x1b[2J[bold]way.")
    result = evaluate(write_suite(tmp_path, YES, YES), "--price", "1,10")
    rows = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    for row in ("Passed 1/2", "95% interval 9-91%", "Loops 0", "Tokens per case 165", "Cost in all $0.00060"):
        assert row in rows
    assert r"answer: No \x1b[2J[bold]way." in rows
    assert "counting" not in result.stdout
    assert "2/2 FAIL c2" in result.stderr
    run_id = result.stdout.split("surefoot log ")[1].split()[0]
    assert "Question II?" in CliRunner().invoke(main, ["log", run_id]).stdout


def test_configurations_run_side_by_side_each_at_its_own_cost(tmp_path, chat_server):
    def reply(body):
        return "Yes." if body["messages"][-1]["role"] == "tool" else call("weather")

    chat_server.default = reply
    alone, helped = columns(
        write_suite(tmp_path, YES),
        *("--tool-model", "none", "--tool-model", "openai-chat:small"),
        *("--price", "10,0", "--price", "openai-chat:small=1,0"),
    )
    assert (alone["name"], helped["name"]) == (
        "openai-chat:test",
        "openai-chat:test, tool model openai-chat:small",
    )
    assert alone["summary"]["cost_usd"] == pytest.approx(0.002)
    assert helped["summary"]["cost_usd"] == pytest.approx(0.0012)


def test_options_reach_the_model_and_an_unknown_price_stays_unknown(tmp_path, chat_server):
    chat_server.default = "Yes."
    (column,) = columns(write_suite(tmp_path, YES), "--option", "temperature=0.5")
    assert chat_server.requests[0]["temperature"] == 0.5
    assert column["summary"]["cost_usd"] is None


def test_parts_and_tags_are_reported_apart_and_can_be_selected(tmp_path, chat_server):
    chat_server.default = "Yes."
    suite = write_suite(tmp_path, {"part": "a", "tags": "x"}, {"part": "b", "holds": "no"}, {"part": "b"})
    (column,) = columns(suite)
    assert {part: summary["success"] for part, summary in column["parts"].items()} == {"a": 1, "b": 0.5}
    assert column["tags"]["x"]["cases"] == 1
    assert [case["case"] for case in columns(suite, "--tag", "x")[0]["cases"]] == ["c1"]
    assert [case["case"] for case in columns(suite, "--case", "c3")[0]["cases"]] == ["c3"]


@pytest.mark.parametrize(
    ("threshold", "status"), [("50%", 0), ("0.5", 0), ("51", 5), ("0.9", 5), ("most", 2)]
)
def test_a_threshold_sets_the_exit_status(tmp_path, chat_server, threshold, status):
    chat_server.script("Yes.", "No.")
    assert evaluate(write_suite(tmp_path, YES, YES), "--fail-below", threshold).exit_code == status


def test_compare_shows_what_changed_case_by_case(tmp_path, chat_server):
    saved = tmp_path / "before.json"
    chat_server.script("Yes.", "No.", "Yes.", "No.", "Yes.", "Yes.", "Yes.")
    evaluate(write_suite(tmp_path, YES, YES, YES), "--save", saved)
    report = evaluate(write_suite(tmp_path, YES, YES, YES, YES), "--compare", saved).stdout
    changes = report.split("since the saved result")[1]
    assert "Success: 2/3, 67% (21-94%) -> 3/4, 75% (30-95%)" in changes
    assert 'broke c1: the answer lacks "yes"  surefoot log' in changes
    assert ("fixed c2" in changes, "new   c4" in changes) == (True, True)
    assert not re.search(r"\bc3\b", changes)  # A run's random id may hold those two characters.


def test_a_result_of_format_1_can_be_compared(tmp_path, chat_server):
    chat_server.default = "No."
    (column,) = columns(write_suite(tmp_path, YES), "--compare", Path(__file__).with_name("result-1.json"))
    assert [(each["case"], each["change"]) for each in column["comparison"]["changes"]] == [("c1", "broke")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--compare", "gone.json"], "gone.json cannot be read"),
        (["--compare", "suite.yaml"], "is not a result of surefoot eval"),
        (["--compare", "newer.json"], "from a newer surefoot"),
        (["--save", "gone/result.json"], "there is no folder gone"),
        (["--save", "suite.yaml"], "must end in .json"),
        (["--model", "local", "--model", "gpt"], '"gpt" is not a model name'),
        (["--case", "c11"], 'Did you mean "c1"?'),
        (["--option", "hot"], "is not KEY=VALUE"),
    ],
)
def test_bad_flags_are_refused_before_any_request(tmp_path, chat_server, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "newer.json").write_text(json.dumps({"format": 99}))
    result = evaluate(write_suite(tmp_path, YES), *arguments)
    assert (result.exit_code, chat_server.requests) == (2, [])
    assert message in result.stderr


@pytest.fixture
def interrupted(tmp_path, chat_server, monkeypatch, home):
    """A suite of three cases, stopped in the third with half a line written."""
    run_case = runner.run_case

    def stop_at_third(case, *rest):
        if case.id == "c3":
            raise KeyboardInterrupt
        return run_case(case, *rest)

    chat_server.default = "Yes."
    suite = write_suite(tmp_path, YES, YES, YES)
    with monkeypatch.context() as patch:
        patch.setattr(runner, "run_case", stop_at_third)
        assert evaluate(suite).exit_code == 130
    with next((home / "evals").iterdir()).open("a") as file:
        file.write('\n["0:')
    chat_server.requests.clear()
    return suite


def test_an_interrupted_evaluation_continues_and_a_finished_one_starts_again(interrupted, chat_server):
    assert columns(interrupted)[0]["summary"]["passed"] == 3
    assert len(chat_server.requests) == 1
    columns(interrupted)
    assert len(chat_server.requests) == 4


@pytest.mark.parametrize("flags", [["--fresh"], ["--model", "openai-chat:other"], ["--max-steps", "3"]])
def test_other_settings_do_not_continue_it(interrupted, chat_server, flags):
    columns(interrupted, *flags)
    assert len(chat_server.requests) == 3


def test_a_case_edited_since_the_interruption_runs_again(interrupted, chat_server, tmp_path):
    (column,) = columns(write_suite(tmp_path, {"holds": "no"}, YES, YES))
    assert (len(chat_server.requests), column["summary"]["passed"]) == (2, 2)


def test_a_model_that_cannot_be_reached_stops_the_evaluation_and_spoils_no_score(tmp_path, chat_server):
    suite = write_suite(tmp_path, *[YES] * 6)
    chat_server.script("Yes.", 401, 401, 401)
    result = evaluate(suite)
    assert (result.exit_code, result.stdout, len(chat_server.requests)) == (1, "", 4)
    chat_server.default = "Yes."
    assert columns(suite)[0]["summary"]["passed"] == 6
    assert len(chat_server.requests) == 9


@pytest.mark.live
def test_a_shipped_case_is_measured_on_the_embedded_model():
    (column,) = columns("general", "--case", "shop-stock")
    (case,) = column["cases"]
    assert (case["status"], case["invalid_calls"], case["cost_usd"]) == ("answered", 0, 0)
    assert case["tokens"] > 0
