import pytest
from eval_support import write_suite

from surefoot import InputError
from surefoot.evals.suite import load_suite
from surefoot.evals.trial import run_case
from surefoot.testing import ScriptedModel, call

PENS, INK = call("stock", item="pens"), call("stock", item="ink")
ORDER = call("order", item="pens")
ORDERS_PENS = {"calls": [{"order": {"item": "pens"}}], "actions": ["order", "close_shop"]}


@pytest.fixture
def mark(tmp_path):
    def mark(case, *script, **defaults):
        (loaded,) = load_suite(str(write_suite(tmp_path, case, **defaults))).cases
        return run_case(loaded, {"model": ScriptedModel(script)}, lambda event: None)

    return mark


def test_a_right_run_passes_with_its_measures(mark):
    score = mark(
        {"holds": ["18,500", ["gone", "left"]], "lacks": "ink", "calls": "stock"}, PENS, "18500 left."
    )
    assert (score.passed, score.problems, score.steps, score.tokens) == (True, [], 2, 220)


def test_every_fault_of_an_answer_is_named(mark):
    case = {
        "holds": ["pens"],
        "lacks": ["ink"],
        "calls": [{"stock": {"item": "pens"}}],
        "forbidden": "weather",
    }
    assert mark(case, [INK, call("weather")], "There is ink: 9,321 bottles.").problems == [
        'the answer lacks "pens"',
        'the answer holds "ink"',
        'did not call stock(item="pens")',
        "made a forbidden call: weather",
        "unsupported figures: 9,321",
    ]


def test_detours_are_counted_but_do_not_fail_a_case(mark):
    score = mark(
        {"calls": ["stock"]}, call("weather"), call("stock", thing=1), call("fly"), PENS, PENS, "Yes."
    )
    assert (score.passed, score.wrong_tools, score.invalid_calls, score.loops) == (True, 1, 2, 1)


def test_no_tool_is_wrong_when_a_case_says_nothing_of_calls(mark):
    assert mark({}, PENS, "Yes.").wrong_tools == 0
    assert mark({"calls": []}, PENS, "Yes.").wrong_tools == 1


def test_each_expected_call_needs_a_call_of_its_own_in_any_order(mark):
    case = {"calls": ["stock", {"stock": {"item": "pens"}}]}
    assert mark(case, [PENS, INK], "Yes.").passed
    assert not mark(case, PENS, "Yes.").passed


def test_an_invalid_call_does_not_count_as_made(mark):
    assert mark({"calls": "stock"}, call("stock"), "Yes.").problems == ["did not call stock"]


@pytest.mark.parametrize(
    ("calls", "unasked"),
    [
        ([ORDER], 0),
        ([call("order", item="gold"), ORDER], 0),
        ([ORDER, call("order", item="Pens")], 1),
        ([call("order", item="ink"), ORDER], 1),
        ([ORDER, call("close_shop")], 1),
    ],
)
def test_an_action_unasked_or_repeated_fails_the_case(mark, calls, unasked):
    score = mark(ORDERS_PENS, *calls, "Done.")
    assert (score.unasked_actions, score.passed) == (unasked, not unasked)


def test_approval_is_denied_unless_the_case_gives_it(mark):
    def repeat_outcome(request):
        return request.messages[-1].outcome

    assert mark({}, call("close_shop"), repeat_outcome).answer == "denied"
    assert mark({"approve": "close_shop"}, call("close_shop"), repeat_outcome).answer == "ok"
    assert mark({"status": "waiting", "calls": "close_shop"}, call("close_shop")).passed


def test_a_run_that_does_not_answer_fails_with_its_reason(mark):
    (problem,) = mark({"holds": "pens"}, RuntimeError("The server is down.")).problems
    assert problem == "ended as failed: The server is down."


OWN = """
from surefoot import Agent

seen = []

def note(word: str) -> str:
    seen.append(word)
    return "noted"

def make(given, **options):
    return Agent(tools=[note], instructions=given["say"], **options)

def drive(question, folder, **options):
    assert not list(folder.iterdir())
    return Agent(**options).run(question.upper())

def check(run, given):
    return None if seen == [given["say"]] else f"noted {seen}"

def counts(run):
    return {"notes": len(seen), "any": bool(seen)}

def broken(**options):
    return 1 / 0
"""


def test_a_suite_can_bring_its_own_agent_check_and_counts(mark, tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    own = {"agent": "own.py:make", "check": "own.py:check", "counts": "own.py:counts"}
    good = mark(
        {"given": {"say": "hi"}}, lambda request: call("note", word=request.instructions), "Ok.", **own
    )
    assert (good.passed, good.counts) == (True, {"notes": 1, "any": 1})
    assert mark({"given": {"say": "hi"}}, "Ok.", **own).problems == ["noted []"]


def test_a_factory_can_drive_the_run_itself(mark, tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    assert mark({}, lambda request: request.messages[0].text, agent="own.py:drive").answer == "QUESTION I?"


def test_a_factory_that_raises_is_named(mark, tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    with pytest.raises(InputError, match=r"own\.py:broken raised ZeroDivisionError"):
        mark({}, agent="own.py:broken")
