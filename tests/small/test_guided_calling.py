"""Guided calling, on a toy model that makes the mistakes of a small one."""

from dataclasses import replace

import pytest
from pydantic import BaseModel
from toy_engine import PlainToy, Toy, agent, calls

from surefoot import Due, Tool, ToolError, tool

both_engines = pytest.mark.parametrize("engine", [Toy, PlainToy])


def find_boat(name: str) -> dict:
    """Find a boat by name."""
    if name != "Heron":
        raise ToolError(f"No boat is called {name}.")
    return {"boat_id": "K-71", "colour": "green"}


def get_mooring(boat_id: str, season: int | None = None, verbose: bool = False) -> dict:
    """Get the berth of a boat."""
    return {"berth": 409}


def sell_boat(boat_id: str) -> str:
    """Sell a boat."""
    return "Sold."


TOOLS = find_boat, get_mooring, sell_boat
FIND = "find_boat", {"name": "Heron"}
MOOR = "get_mooring", {"boat_id": "K-71"}
SELL = "sell_boat", {"boat_id": "K-71"}


def made(run):
    return [(call.name, call.arguments) for call in run.calls]


@both_engines
def test_a_lookup_is_answered_in_a_streamed_prompt_without_tools(engine):
    toy = engine({"Heron": calls(*FIND)}, ["Heron is green."])
    events = list(agent(toy, *TOOLS, instructions="Be nautical.").stream("What colour is Heron?"))
    assert [event.text for event in events if event.type == "text_delta"] == ["Heron", " is", " green."]
    assert (events[-1].status, events[-1].steps) == ("answered", 2)
    assert all(part in toy.prompts[-1] for part in ("green", "Be nautical.", events[0].today))
    assert "sell_boat" not in toy.prompts[-1]


@both_engines
def test_several_calls_go_out_together_but_none_twice(engine):
    tern = "find_boat", {"name": "Tern"}
    run = agent(engine({"Tern": calls(*FIND, *tern, *FIND)}), *TOOLS).run("Are Heron and Tern here?")
    assert made(run) == [FIND, tern] and {call.step for call in run.calls} == {1}


def test_a_second_call_is_made_though_the_model_would_rather_stop():
    tern = "find_boat", {"name": "Tern"}
    toy = Toy({"Tern": {calls(*FIND): 0.7, calls(*FIND, *tern): 0.3}})
    assert made(agent(toy, *TOOLS).run("Are Heron and Tern here?")) == [FIND, tern]


@pytest.mark.parametrize("wrong", ["B-123", "Heron"])
def test_an_identifier_is_fetched_before_it_is_used(wrong):
    first = {calls("get_mooring", {"boat_id": wrong}): 0.95, calls(*FIND): 0.05}
    toy = Toy({"Heron": first, "K-71": calls(*MOOR)}, ["Berth 409."])
    assert made(agent(toy, *TOOLS).run("Where is Heron?")) == [FIND, MOOR]


def test_a_made_up_figure_in_the_draft_leads_to_the_missing_call_and_is_never_shown():
    toy = Toy({"Heron": calls(*FIND), "K-71": calls(*MOOR)}, ["It is at 12.", "It is at 409."])
    events = list(agent(toy, *TOOLS).stream("Where is Heron?"))
    assert [event.name for event in events if event.type == "call_started"] == ["find_boat", "get_mooring"]
    assert "".join(event.text for event in events if event.type == "text_delta") == "It is at 409."


@both_engines
@pytest.mark.parametrize(
    ("question", "kept"),
    [("Where is K-71?", {}), ("Where was K-71 in 2024? Be verbose.", {"season": 2024, "verbose": True})],
)
def test_options_stay_only_if_they_were_mentioned(engine, question, kept):
    toy = engine({"K-71": calls("get_mooring", {"boat_id": "K-71", "season": 2024, "verbose": True})})
    assert agent(toy, get_mooring).run(question).calls[0].arguments == {"boat_id": "K-71", **kept}


@both_engines
def test_an_invented_identifier_is_never_acted_on_unless_the_checks_are_off(engine):
    def sold(**options):
        toy = engine({"Sell": calls(*SELL)})
        return made(agent(toy, sell_boat, options=options).run("Sell my boat."))

    assert sold() == [] and sold(call_checks=False) == [SELL]


@both_engines
def test_a_result_does_not_set_off_an_action(engine):
    toy = engine({"Heron": calls(*FIND), "K-71": calls(*SELL)}, ["I do not know."])
    assert SELL not in made(agent(toy, *TOOLS).run("What is Heron worth?"))


@both_engines
def test_a_call_written_in_the_answer_cannot_get_round_the_checks(engine):
    toy = engine({"Heron": calls(*FIND)}, [calls(*SELL)])
    assert SELL not in made(agent(toy, *TOOLS).run("What colour is Heron?"))


def test_a_question_about_an_action_does_not_run_it():
    toy = Toy({"K-71": {calls(*SELL): 0.9, calls(*MOOR): 0.1}})
    assert made(agent(toy, *TOOLS).run("Did we sell K-71?")) == [MOOR]


@both_engines
def test_an_action_that_was_asked_for_runs_once_even_after_thanks(engine):
    toy = engine({"Heron": calls(*FIND, *SELL), "K-71": calls(*SELL)})
    seller = agent(toy, *TOOLS)
    run = seller.resume(seller.run("Get rid of Heron.").id, "Thanks!")
    assert made(run) == [FIND, SELL] and [call.step for call in run.calls] == [1, 2]


@pytest.mark.parametrize(
    ("message", "sold"),
    [
        ("Could you please sell K-71?", True),
        ("I no longer want K-71.", True),
        ("Check the berth of K-71 and then sell it.", True),
        ("Verkaufe K-71.", True),
        ("How do I sell K-71?", False),
        ("Should I sell K-71?", False),
        ("Show me K-71.", False),
        ("K-71 is mine. Don't sell it.", False),
        ("Wurde K-71 verkauft?", False),
    ],
)
def test_an_action_needs_a_message_that_asks_for_it(message, sold):
    assert bool(agent(Toy({"K-71": calls(*SELL)}), sell_boat).run(message).calls) == sold


def test_an_amount_that_nobody_named_is_asked_for():
    def pay_fee(boat_id: str, amount: float) -> str:
        """Pay a mooring fee."""

    run = agent(Toy({"K-71": calls("pay_fee", {"boat_id": "K-71", "amount": 300})}), pay_fee).run(
        "Pay for K-71"
    )
    assert not run.calls and "without the amount" in run.answer


@pytest.mark.parametrize("result", [None, [], "No boat named Tern.", {"error": "no such boat"}])
def test_a_miss_is_reported_by_code_and_not_turned_into_a_claim(result):
    def find_boat(name: str) -> object:
        """Find a boat."""
        return result

    toy = Toy({"Tern": calls("find_boat", {"name": "Tern"})}, ["Tern has sunk."])
    assert agent(toy, find_boat).run("Is Tern afloat?").answer.startswith("I could not find")


@pytest.mark.parametrize(("nearly", "tries"), [(0.3, 2), (0.05, 1)])
def test_after_a_miss_the_tool_that_was_nearly_chosen_is_tried(nearly, tries):
    def read_register(name: str) -> str:
        """Read an entry of the register."""
        return "Built in Hull."

    tern, entry = ("find_boat", {"name": "Tern"}), ("read_register", {"name": "Tern"})
    toy = Toy({"Tern": {calls(*tern): 1 - nearly, calls(*entry): nearly}})
    assert made(agent(toy, find_boat, read_register).run("How old is Tern?")) == [tern, entry][:tries]


def test_an_action_that_returns_nothing_is_reported_as_done():
    def sell_boat(boat_id: str) -> None:
        """Sell a boat."""

    run = agent(Toy({"K-71": calls(*SELL)}, ["Nothing came back."]), sell_boat).run("Sell K-71.")
    assert run.answer == "Done: Sell boat (K-71)."


def test_the_model_is_given_dates_in_words_and_codes_as_they_are():
    def find_boat(name: str) -> dict:
        """Find a boat."""
        return {"built": "2019-11-21", "hull": "H-2019-11-21", "lot": "2019-40-40"}

    toy = Toy({"Heron": calls(*FIND)}, ["On November 21, 2019."])
    assert not agent(toy, find_boat).run("When was Heron built?").unsupported
    assert all(part in toy.prompts[-1] for part in ('"November 21, 2019"', "H-2019-11-21", "2019-40-40"))


def test_a_call_that_only_adds_an_option_takes_the_place_of_its_first_draft():
    fuller = "get_mooring", {"boat_id": "K-71", "season": 2024}
    assert made(agent(Toy({"K-71": calls(*MOOR, *fuller)}), get_mooring).run("K-71 in 2024?")) == [fuller]


@pytest.mark.parametrize(("seconds", "made_calls"), [(300, 1), (420, 0)])
def test_a_span_of_time_may_be_given_in_a_smaller_unit(seconds, made_calls):
    def set_timer(seconds: int) -> str:
        """Set a timer."""
        return "It is running."

    toy = Toy({"timer": calls("set_timer", {"seconds": seconds})})
    assert len(agent(toy, set_timer).run("Set a timer for 5 minutes.").calls) == made_calls


def test_a_guess_gives_way_to_a_close_second_choice_that_needs_none():
    def get_value(name: str, age: int) -> int:
        """Get the value of a hull."""

    toy = Toy({"Heron": {calls("get_value", {"name": "Heron", "age": 9}): 0.7, calls(*FIND): 0.3}})
    assert made(agent(toy, get_value, find_boat).run("Is Heron for sale?")) == [FIND]


def test_a_call_that_never_ends_gives_way_to_the_next_tool():
    class Runaway(Toy):
        async def extend(self, turns, opening, **settings):
            reply = await super().extend(turns, opening, **settings)
            return replace(reply, text=' {"season": 2000', cut=True) if "get_mooring" in opening else reply

    toy = Runaway({"Heron": {calls(*MOOR): 0.9, calls(*FIND): 0.1}}, ["Heron is green."])
    assert made(agent(toy, find_boat, get_mooring).run("What colour is Heron?")) == [FIND]


def test_a_result_that_the_answer_leaves_out_is_added():
    toy = Toy({"K-71": calls(*FIND, *MOOR)}, ["Heron is green."])
    answer = agent(toy, *TOOLS).run("What colour is Heron, and where is K-71?").answer
    assert answer == "Heron is green.\nGet mooring (K-71): berth: 409"


def test_a_later_call_is_held_to_the_identifiers_in_the_results():
    toy = Toy({"Heron": calls(*FIND, "get_mooring", {"boat_id": "B-123"}), "K-71": calls(*MOOR)})
    agent(toy, *TOOLS).run("Where is Heron?")
    assert toy.schemas[-1]["properties"]["boat_id"] == {"enum": ["K-71"]}


def test_nothing_else_is_tried_after_a_denial():
    toy = Toy({"Sell": calls(*SELL), "denied": calls(*MOOR)})
    run = agent(toy, tool(approval=True)(sell_boat), get_mooring, on_approval=lambda _: "Too cheap").run(
        "Sell K-71"
    )
    assert made(run) == [SELL] and "denied" in run.answer and "Too cheap" in run.answer


@pytest.mark.parametrize(
    ("doubt", "kind", "called"),
    [(0.001, "chat", True), (0.1, "lookup", True), (0.02, "chat", False), (0.3, "lookup", False)],
)
def test_the_models_doubt_decides_whether_to_call(doubt, kind, called):
    toy = Toy({"Heron": {calls(*FIND): 1 - 2 * doubt, calls(): doubt, "No.": doubt}}, kind=kind)
    assert bool(agent(toy, *TOOLS).run("What boat is Heron?").calls) == called


@pytest.mark.parametrize(("first", "called"), [(0.9, True), (0.4, False)])
def test_a_tool_that_shares_no_word_with_the_question_must_be_a_clear_first_choice(first, called):
    rest = (0.98 - first) / 2
    toy = Toy(
        {"Heron": {calls(*FIND): first, calls(*MOOR): rest, calls(*SELL): rest, calls(): 0.01, "No.": 0.01}}
    )
    assert bool(agent(toy, *TOOLS).run("Who has Heron?").calls) == called


def test_a_message_in_the_tools_own_words_needs_no_second_opinion():
    toy = Toy({"Heron": {calls(*FIND): 0.98, calls(): 0.01, "No.": 0.01}}, kind="chat")
    assert made(agent(toy, *TOOLS).run("Find the boat Heron."))[0] == FIND


@pytest.mark.parametrize("found", [{"id": "S-4"}, {"skipper_id": "S-4"}])
def test_a_chain_of_three_goes_by_way_of_the_middle_link(found):
    def find_skipper(name: str) -> object:
        """Find a skipper by name."""
        return found

    def list_vessels(skipper_id: str) -> dict:
        """List what a skipper sails."""
        return {"boat_id": "K-71"}

    skipper, vessels = ("find_skipper", {"name": "Ann"}), ("list_vessels", {"skipper_id": "S-4"})
    first = {calls("get_mooring", {"boat_id": "B-123"}): 0.9, calls(*skipper): 0.1}
    toy = Toy({"Ann": first, "S-4": calls(*vessels), "K-71": calls(*MOOR)}, ["Berth 409."])
    run = agent(toy, find_skipper, list_vessels, get_mooring).run("Which berth has Ann?")
    assert made(run) == [skipper, vessels, MOOR]


@pytest.mark.parametrize(
    ("error", "status", "tries"), [(OSError("down"), "limit", 2), (KeyError("Heron"), "answered", 1)]
)
def test_a_broken_tool_is_tried_again_and_ends_the_run_at_a_limit(error, status, tries):
    @tool(effect="read")
    def find_boat(name: str) -> str:
        """Find a boat."""
        raise error

    run = agent(Toy({"Heron": calls(*FIND)}), find_boat).run("Where is Heron?")
    assert (run.status, len(run.calls)) == (status, tries)


@both_engines
def test_a_required_tool_is_called_before_the_answer(engine):
    toy = engine({"find_boat": calls(*FIND)})
    assert made(agent(toy, *TOOLS, require=["find_boat"]).run("Tell me of Heron.")) == [FIND]


def test_a_call_that_code_has_settled_and_a_conclusion_need_no_request():
    def due(run):
        return None if run.calls else Due("", {"name": "Heron"}, now=True)

    toy = Toy({})
    run = agent(toy, tool(due=due, conclude=lambda run: "All done.")(find_boat)).run("Go.")
    assert (made(run), run.answer, toy.prompts) == ([FIND], "All done.", [])


def test_a_letter_is_written_as_prose_from_the_due_prompt_alone():
    @tool(due=lambda run: None if run.calls else Due("Write to Ann.", {"to": "ann"}, now=True))
    def draft(to: str, body: str) -> str:
        """Draft a letter."""
        return "Kept."

    letter = "Dear Ann,\n\n" + 'a "word" ' * 60 + "\nBo"
    toy = Toy({}, [letter, "Done."])
    run = agent(toy, draft).run("Chase everyone.")
    assert run.calls[0].arguments == {"to": "ann", "body": letter} and "Chase" not in toy.prompts[0]


def test_a_complaint_reaches_the_next_answer():
    toy = Toy({}, ["Ahoy.", "Hello."])
    run = agent(toy, check_answer=lambda answer, run: "No sea talk." if "Ahoy" in answer else None).run("Hi")
    assert run.answer == "Hello." and "No sea talk." in toy.prompts[-1]


def test_typed_output_and_the_cap_are_honoured():
    class Boat(BaseModel):
        colour: str

    assert agent(Toy({}, ['{"colour": "green"}']), output=Boat).run("Colour?").output == Boat(colour="green")
    assert agent(Toy({}, ["One two three."]), cap=2).run("Count.").incomplete


def test_a_follow_up_sees_the_earlier_talk_and_its_identifiers():
    toy = Toy({"Heron": calls(*FIND), "berth": calls(*MOOR)}, ["Heron is green.", "409."])
    harbour = agent(toy, *TOOLS)
    run = harbour.resume(harbour.run("What colour is Heron?").id, "And its berth?")
    assert made(run) == [FIND, MOOR] and "Heron is green." in toy.prompts[-1]


def test_many_tools_and_a_huge_result_are_fitted_to_the_window():
    def read_log(name: str) -> str:
        """Read the log of a boat."""
        return "First entry. " + "ё" * 15_000

    others = [
        Tool(
            name=f"crm.export_{n}",
            description="Export rows. " * 30,
            parameters={"type": "object"},
            function=lambda: "",
        )
        for n in range(200)
    ]
    toy = Toy({"Heron": calls("read_log", {"name": "Heron"})}, window=2048)
    run = agent(toy, *others, read_log).run("What is in the log of Heron?")
    assert run.status == "answered" and "First entry." in toy.prompts[-1] and "[cut]" in toy.prompts[-1]
