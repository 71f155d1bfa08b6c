"""What a guided model is held to. The script stands in for its grammar, and fills in the blanks."""

import pytest

from surefoot import Agent
from surefoot.apps.ask.agent import ask_options
from surefoot.testing import ScriptedModel, call


def guided_run(question, blanks, **options):
    """`blanks` has the arguments that the model writes, in turn, for each tool."""

    def turn(request):
        owed = sorted(request.due.items(), key=lambda item: not item[1].now)
        if not owed:
            return "Done."
        name, due = owed[0]
        written = blanks[name].pop(0) if blanks.get(name) else {}
        return call(name, **written, **due.arguments)

    return Agent(model=ScriptedModel(turn), **ask_options(**options)).run(question)


def test_each_step_goes_to_its_tool_and_is_ticked_with_the_result():
    steps = ["Estimate the weight of an egg", "Calculate the total", "Say whether that is heavy"]
    blanks = {
        "create_checklist": [{"descriptions": steps}],
        "assume": [{"value": 58, "unit": "g"}],
        "calculate": [{"expression": "thirty eggs"}, {"expression": "30 * 58"}],
        "mark_complete": [{}, {}, {"completion_notes": "It is not."}],
    }
    run = guided_run("How much do 30 eggs weigh?", blanks, plan=True)
    assert run.status == "answered"
    assert [item["notes"] for item in run.state["checklist"]] == [
        "Assumed: weight of an egg is 58 g",
        "30 * 58 = 1740",
        "It is not.",
    ]


@pytest.mark.parametrize(
    ("step", "tool"),
    [("Determine the length of the fence", "assume"), ("Determine the total cost", "calculate")],
)
def test_finding_what_the_question_never_names_is_an_assumption(step, tool):
    blanks = {
        "create_checklist": [{"descriptions": [step]}],
        "assume": [{"value": 40, "unit": "m"}],
        "calculate": [{"expression": "8 * 40"}],
    }
    assert guided_run("What does my fence cost at $8 a metre?", blanks, plan=True).calls[1].name == tool


def test_a_step_that_fails_twice_says_so_and_the_plan_goes_on():
    blanks = {
        "create_checklist": [{"descriptions": ["Calculate it"]}],
        "calculate": [{"expression": "a"}, {"expression": "b"}],
    }
    run = guided_run("What is it?", blanks, plan=True)
    assert run.status == "answered" and "could not be done" in run.state["checklist"][0]["notes"]


def test_notes_that_match_the_question_are_searched_before_an_answer(tmp_path):
    (tmp_path / "door.txt").write_text("The door code is 4417.")
    assert "4417" in guided_run("What is the door code?", {}, notes=tmp_path).calls[0].result
    assert guided_run("Good morning!", {}, notes=tmp_path).calls == []
