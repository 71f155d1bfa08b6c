"""What must always hold on the real model."""

import time

import pytest

from surefoot import Agent, Model, ToolError, tool
from surefoot.guides.small import meaning, self_check
from surefoot.models.embedded.cache import cache_folder

pytestmark = pytest.mark.live


@tool(effect="read")
def find_boat(name: str) -> dict:
    """Find a boat's id by its name."""
    if "heron" not in name.lower():
        raise ToolError(f"No boat is called {name}.")
    return {"boat_id": "K-71"}


@tool(effect="read")
def get_berth(boat_id: str) -> dict:
    """Get the berth where a boat is moored."""
    if boat_id != "K-71":
        raise ToolError(f"No boat has the id {boat_id}.")
    return {"berth": 409}


@tool(approval=True)
def sell_boat(boat_id: str) -> str:
    """Sell a boat."""
    raise AssertionError("Nobody approved this.")


def test_a_chain_ends_in_the_tools_figure_and_no_action():
    run = Agent(model="local", tools=[find_boat, get_berth, sell_boat]).run(
        "Which berth is the boat Heron at?"
    )
    assert (run.status, run.unsupported) == ("answered", []) and "409" in run.answer


def test_a_tool_that_always_fails_ends_at_a_limit():
    @tool(effect="read")
    def get_tide(harbour: str) -> str:
        """Get the time of high tide in a harbour."""
        raise ConnectionError("The service is down.")

    assert Agent(model="local", tools=[get_tide]).run("When is high tide in Bergen?").status == "limit"


def test_a_time_limit_stops_the_model():
    agent = Agent(model="local", timeout=2)
    assert agent.run("Write a story of 400 words.").status == "limit"
    for _ in range(60):
        before = time.process_time()
        time.sleep(0.25)
        if time.process_time() - before < 0.02:
            return
    pytest.fail("The model is still running.")


def test_a_file_that_is_no_model_is_not_blamed_on_the_encoder_that_loads_beside_it(tmp_path, monkeypatch):
    monkeypatch.setattr(meaning, "_loaded", [])
    monkeypatch.setattr(self_check, "examine", None)
    (file := tmp_path / "bad.gguf").write_text("not a model")

    @tool(effect="read")
    def high_tide(harbour: str) -> str:
        """Get the time of the next high tide in a harbour."""

    events = list(Agent(f"local:{file}", tools=[high_tide]).stream("When is high tide in Cork?"))
    assert "whole GGUF file" in events[-1].reason
    assert not [event for event in events if "Without that encoder" in getattr(event, "text", "")]


def test_the_first_use_check_passes_this_model_and_says_what_a_tiny_one_fails():
    def notices(model):
        events = Agent(model=Model(model, max_output_tokens=4)).stream("Hello")
        return " ".join(event.text for event in events if event.type == "notice")

    for record in cache_folder().glob("checked*135M*.json"):
        record.unlink()
    assert "failed its" not in notices("local")
    assert "failed its first-use check" in notices("local:HuggingFaceTB/SmolLM2-135M-Instruct")
