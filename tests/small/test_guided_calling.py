"""What the guide does without its encoder, which these tests cannot download."""

import pytest
from harbour import Harbour
from pydantic import BaseModel
from toy_engine import PlainToy, Toy, agent, call, made

from surefoot import Agent, Due, Tool, ToolError, tool
from surefoot.apps.ask.agent import ask_options
from surefoot.testing import ScriptedModel
from surefoot.testing import call as scripted

both_engines = pytest.mark.parametrize("engine", [Toy, PlainToy])
FIND = call("find_boat", name="Heron")


@tool(effect="read")
def find_boat(name: str, season: int | None = None) -> dict:
    """Find a boat by name."""
    if name not in ("Heron", "Tern"):
        raise ToolError(f"No boat is called {name}.")
    return {"boat_id": "K-71", "colour": "green", "berth": 409, "built": "2019-11-21"}


@both_engines
def test_a_lookup_is_worded_in_a_prompt_without_tools_and_the_missing_encoder_is_named(engine):
    toy = engine(FIND, answers=["Heron is at 409."])
    events = list(agent(toy, find_boat, instructions="Be nautical.").stream("Where is Heron?"))
    assert "".join(event.text for event in events if event.type == "text_delta") == "Heron is at 409."
    assert "every action waits" in next(event.text for event in events if event.type == "notice")
    assert all(part in toy.prompts[-1] for part in ("November 21, 2019", "Be nautical."))
    assert (events[-1].status, events[-1].steps) == ("answered", 2) and "<tools>" not in toy.prompts[-1]


@both_engines
def test_several_calls_go_out_together_but_none_twice(engine):
    tern = call("find_boat", name="Tern")
    run = agent(engine(FIND, tern, FIND), find_boat).run("Are Heron and Tern here?")
    assert made(run) == [FIND, tern] and {one.step for one in run.calls} == {1}


@pytest.mark.parametrize(("question", "kept"), [("Heron?", {}), ("Heron in 2024?", {"season": 2024})])
def test_a_lookups_options_stay_only_if_they_were_mentioned(question, kept):
    run = agent(Toy(call("find_boat", name="Heron", season=2024)), find_boat).run(question)
    assert run.calls[0].arguments == {"name": "Heron", **kept}


@both_engines
def test_every_action_waits_for_a_person_and_then_runs_once_as_written(engine):
    harbour = Harbour()
    office = agent(engine(call("pay", customer_id=73, amount=50, dry_run=True)), *harbour.tools)
    run = office.run("Try paying 50 to customer 73")
    assert (run.status, harbour.done) == ("waiting", []) and "encoder" in run.reason
    office.approve(run.id)
    assert office.resume(run.id).answer.startswith("Ran pay") and harbour.done == [("pay", 73, 50, True)]


def test_a_denial_is_reported_with_its_reason():
    harbour = Harbour()
    office = agent(Toy(call("cancel_booking", number=2)), *harbour.tools, on_approval=lambda _: "Too soon")
    answer = office.run("Cancel booking 2").answer
    assert answer.startswith("Did not run") and "Too soon" in answer and not harbour.done


def test_an_action_that_another_model_began_is_not_made_again():
    harbour = Harbour()
    cancel = tool(harbour.cancel_booking, approval=True)
    first = Agent(ScriptedModel([scripted("cancel_booking", number=2)]), [cancel])
    run = first.run("Cancel booking 2")
    first.approve(run.id)
    run = agent(Toy(call("cancel_booking", number=2)), cancel).resume(run.id)
    assert (run.status, harbour.done) == ("answered", [("cancel", 2)])


def test_a_call_written_in_the_answer_is_not_run():
    written = '<tool_call>[{"name": "find_boat", "arguments": {"name": "Tern"}}]</tool_call>'
    assert made(agent(Toy(FIND, answers=[written]), find_boat).run("Where is Heron?")) == [FIND]


def test_a_broken_tool_ends_the_run_at_a_limit():
    @tool(effect="read")
    def find_boat(name: str) -> str:
        """Find a boat."""
        raise OSError("The register is down")

    run = agent(Toy(FIND), find_boat).run("Where is Heron?")
    assert run.status == "limit" and "The register is down" in run.reason


@both_engines
def test_a_required_tool_is_called_before_the_answer(engine):
    tide = tool(lambda: "High at noon.", name="get_tide", effect="read")
    run = agent(engine(FIND), find_boat, tide, require=["get_tide"]).run("Tell me of Heron.")
    assert made(run) == [FIND, ("get_tide", {})]


def test_a_call_that_code_has_settled_and_a_conclusion_need_no_request():
    def due(run):
        return None if run.calls else Due("", {"name": "Heron", "season": 2030}, now=True)

    toy = Toy()
    run = agent(toy, tool(due=due, conclude=lambda run: "All done.")(find_boat.function)).run("Go.")
    assert (made(run), run.answer, toy.prompts) == (
        [call("find_boat", name="Heron", season=2030)],
        "All done.",
        [],
    )


def test_a_letter_is_written_as_prose_from_the_due_prompt_alone():
    def due(run):
        return None if run.calls else Due("Write to Ann.", {"to": "ann"}, now=True)

    @tool(due=due)
    def draft(to: str, body: str) -> str:
        """Draft a letter."""
        return "Kept."

    letter = "Dear Ann,\n\n" + 'a "word" ' * 60 + "\nBo"
    toy = Toy(answers=[letter, "Done."])
    run = agent(toy, draft).run("Chase everyone.")
    assert made(run) == [("draft", {"to": "ann", "body": letter})] and "Chase" not in toy.prompts[0]


def test_a_complaint_reaches_the_next_answer():
    toy = Toy(answers=["Ahoy.", "Hello."])
    run = agent(toy, check_answer=lambda answer, run: "No sea talk." if "Ahoy" in answer else None).run("Hi")
    assert run.answer == "Hello." and "No sea talk." in toy.prompts[-1]


def test_typed_output_and_the_cap_are_honoured():
    class Boat(BaseModel):
        colour: str

    toy = Toy(FIND, answers=['{"colour": "green"}'])
    assert agent(toy, find_boat, output=Boat).run("Heron?").output == Boat(colour="green")
    assert "409" in toy.prompts[-1]
    assert agent(Toy(answers=["One two three."], cap=2)).run("Count.").incomplete


def test_talk_sees_the_earlier_talk():
    toy = Toy(answers=["Ahoy, Ann.", "Ann."])
    talker = agent(toy)
    talker.resume(talker.run("I am Ann.").id, "Who am I?")
    assert "I am Ann.\nAhoy, Ann.\nWho am I?" in toy.prompts[-1]


def test_many_tools_and_a_huge_result_are_fitted_to_the_window():
    @tool(effect="read")
    def read_log(name: str) -> str:
        """Read the log of a boat."""
        return "First entry. " + "ё" * 15_000

    others = [
        Tool(f"crm.export_{n}", "Export rows. " * 30, {"type": "object"}, lambda: "") for n in range(200)
    ]
    toy = Toy(call("read_log", name="Heron"), window=2048)
    run = agent(toy, *others, read_log).run("What is in the log of Heron?")
    assert run.status == "answered" and "First entry." in toy.prompts[-1] and "[cut]" in toy.prompts[-1]


def test_notes_that_match_the_question_are_searched_before_an_answer(tmp_path):
    (tmp_path / "door.txt").write_text("The door code is 4417.")
    run = agent(Toy(), *ask_options(notes=tmp_path)["tools"]).run("What is the door code?")
    assert any("4417" in one.result for one in run.calls)
