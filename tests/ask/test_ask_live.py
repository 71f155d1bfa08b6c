from pathlib import Path

import pytest

from surefoot import Agent
from surefoot.apps.ask.agent import ask_options

pytestmark = pytest.mark.live
NOTES = Path(__file__).parents[2] / "examples" / "notes"


def test_an_answer_over_notes_comes_from_a_search():
    run = Agent(model="local", **ask_options(notes=NOTES)).run("What should I pack for Kyiv?")
    assert (run.status, run.unsupported) == ("answered", [])
    assert any(call.name == "search_notes" and "warm coat" in call.result for call in run.calls)


def test_a_plan_comes_first_and_is_finished():
    run = Agent(model="local", **ask_options(plan=True)).run(
        "A train leaves Boston at 2:00 pm at 60 mph. Another leaves New York at 3:00 pm at 80 mph "
        "toward Boston. When do they meet?"
    )
    assert run.status == "answered" and run.calls[0].name == "create_checklist"
    assert all(item["done"] for item in run.state["checklist"])
