"""Questions, with the real encoder and a toy model whose own answers are useless."""

import pytest
from click.testing import CliRunner
from harbour import Harbour
from toy_engine import Toy, agent, call, made

from surefoot import ToolError, tool
from surefoot.apps.ask.agent import ask_options
from surefoot.cli import main

pytestmark = pytest.mark.live


def ask(question, *wanted, bookings=4, **settings):
    return agent(Toy(*wanted, **settings), *Harbour(bookings).tools).run(question)


def test_a_tool_is_tried_though_the_model_would_decline():
    @tool(effect="read")
    def check_stock(product: str) -> str:
        """Look up how many of a product are in stock."""
        return "12 in stock"

    run = agent(Toy(), check_stock).run("How many kettles do we have?")
    assert made(run) == [("check_stock", {"product": "kettles"})] and "12 in stock" in run.answer


@pytest.mark.parametrize(
    ("question", "field", "is_answer"),
    [
        ("When is the ferry to Dover?", "time", True),
        ("When is the ferry to Dover?", "eta", True),
        ("Wann geht die Fähre nach Dover?", "starts_at", True),
        ("When is the ferry to Dover?", "created", False),
    ],
)
def test_when_finds_a_time_whose_name_fits_loosely(question, field, is_answer):
    @tool(effect="read")
    def next_ferry(port: str) -> dict:
        """Get the next ferry to a port."""
        return {"port": port, field: "16:05", "ship": "Gull"}

    run = agent(Toy(call("next_ferry", port="Dover")), next_ferry).run(question)
    assert "16:05" in run.answer and ("could not tell" not in run.answer) == is_answer


@pytest.mark.parametrize(("time", "is_dated"), [("16:05", False), ("2031-05-04 16:05", True)])
def test_a_lookup_asks_for_one_call_and_gives_todays_date_only_beside_another(time, is_dated):
    @tool(effect="read")
    def high_tide(harbour: str) -> dict:
        """Get the time of the next high tide in a harbour."""
        return {"harbour": harbour, "time": time}

    toy = Toy(call("high_tide", harbour="Cork"))
    agent(toy, high_tide).run("When is high tide in Cork?")
    _, wording = toy.prompts
    assert ("Today's date" in wording) == is_dated


@pytest.mark.parametrize(
    ("question", "holds", "lacks"),
    [
        ("Which customer has the highest balance?", ["Sam Reed", "620"], ["Nora"]),
        ("Which customers have a balance below 100?", ["Sam Ito", "Ivo Lenz"], ["Nora", "Reed"]),
        ("What is the total balance of the overdue customers?", ["1030"], ["1110"]),
        ("What is the average price of the bookings?", ["192.5"], []),
        ("How many customers are overdue?", [": 2"], ["Ivo"]),
        ("What is the difference between the balances of Nora Vale and Sam Ito?", ["330"], []),
        ("Give me the phone number of each customer", ["555-0171", "555-0174"], []),
        ("Welcher Kunde hat den höchsten Saldo?", ["Sam Reed"], ["Nora"]),
        ("Quelle est la réservation la moins chère ?", ["137"], ["174"]),
    ],
)
def test_code_computes_from_a_list(question, holds, lacks):
    run = ask(question)
    assert (run.status, run.unsupported) == ("answered", [])
    assert all(part in run.answer for part in holds) and not any(part in run.answer for part in lacks)


def test_a_thousand_rows_are_worked_on_whole_and_the_log_shows_how():
    run = ask("What is the total price of all bookings?", bookings=1000)
    total = sum(one["price"] for one in Harbour(1000).bookings)
    assert str(total) in run.answer and not run.unsupported
    log = " ".join(CliRunner().invoke(main, ["log", run.id]).output.split())
    assert f"+ 992 more = {total}" in log and "as ask" in log


def test_every_page_of_a_list_is_read():
    @tool(effect="read")
    def list_boats(cursor: str = "") -> dict:
        """List the boats."""
        page = int(cursor or 0)
        boats = [{"name": f"Tern {page}{n}", "length": 10 * page + n} for n in range(3)]
        return {"boats": boats, "next_cursor": str(page + 1) if page < 2 else None}

    assert "Tern 22" in agent(Toy(), list_boats).run("Which boat is the longest?").answer


@pytest.mark.parametrize(
    "result",
    [
        {"boats": [{"name": "Tern", "price": 5}, {"name": "Gull", "price": 7}], "has_more": True},
        [{"name": "Tern", "price": "$5"}, {"name": "Gull", "price": "€7"}],
        [{"name": "Tern", "colour": "red"}, {"name": "Gull", "colour": "blue"}],
    ],
    ids=["cut", "currencies", "no figures"],
)
def test_a_total_that_cannot_be_right_is_refused_with_what_was_found(result):
    boats = tool(lambda: result, name="list_boats", description="List the boats.", effect="read")
    run = agent(Toy(), boats).run("What is the total price of the boats?")
    assert run.status == "limit" and "Tern" in run.answer and "12" not in run.answer


def test_a_chain_and_a_follow_up_go_by_ids():
    office = agent(Toy(), *Harbour().tools)
    run = office.run("What is Nora Vale's phone number?")
    assert "555-0173" in run.answer
    assert "410" in office.resume(run.id, "What is her balance?").answer
    run = office.run("What is Nora Vale's phone number?")
    assert "555-0174" in office.resume(run.id, "And Ivo Lenz?").answer


@pytest.mark.parametrize(
    ("wording", "is_kept"),
    [("It is 555-0173.", True), ("It is 555-0199.", False), ("Ask Tom Bell for 555-0173.", False)],
)
def test_the_models_wording_stands_only_if_it_keeps_to_the_record(wording, is_kept):
    run = ask("What is Nora Vale's phone number?", answers=[wording])
    assert (run.answer == wording) == is_kept and "555-0173" in run.answer


@pytest.mark.parametrize("error", [ToolError("No such boat."), KeyError("Tern"), None])
def test_a_miss_is_reported_by_code_and_not_turned_into_a_claim(error):
    @tool(effect="read")
    def find_boat(name: str) -> None:
        """Find a boat."""
        if error:
            raise error

    run = agent(Toy(call("find_boat", name="Tern"), answers=["It sank."]), find_boat).run("Where is Tern?")
    assert run.status == "answered" and run.answer.startswith('I could not find "Tern"')


def test_small_talk_calls_nothing_though_the_model_would():
    assert ask("Good morning! How are you?", call("list_pumps")).calls == []


def test_a_word_problem_goes_through_calculate_and_an_estimate_shows():
    toy = Toy(answers=["egg_g = 58\ntotal_g = 30 * egg_g"])
    options = ask_options(plan=True)
    run = agent(toy, *options["tools"]).run("How much do 30 eggs weigh?")
    assert (run.answer, run.assumed) == ("Total g: 1740", ["1740"])
    assert [item["done"] for item in run.state["checklist"]] == [True, True]


def test_a_working_that_leaves_out_a_given_figure_is_not_passed_off():
    toy = Toy(answers=["price = 240 * 85 / 100"])
    question = "A coat costs $240. It is reduced by 15%, and delivery adds $13. What do I pay?"
    run = agent(toy, *ask_options()["tools"]).run(question)
    assert run.status == "limit" and "leaves out 13" in run.reason


def boats(question):
    @tool(effect="read")
    def boats_list(skipper: int | None = None) -> list:
        """The boats. skipper is a sailor id."""
        rows = [("Tern", "laid_up", 40, 3, 11), ("Gull", "at_sea", 70, 9, 12), ("Auk", "laid_up", 25, 5, 12)]
        return [
            dict(zip(("name", "state", "fee", "trips_this_month", "skipper"), row, strict=True))
            for row in rows
        ]

    @tool(effect="read")
    def sailors_get(id: int) -> dict:
        """One sailor."""
        return {"id": id, "name": {11: "Ana Roy", 12: "Bo Lind"}[id], "phone": f"555-01{id}"}

    return agent(Toy(), boats_list, sailors_get).run(question)


@pytest.mark.parametrize(
    ("question", "holds"),
    [
        ("What is the total fee of the laid up boats?", "65"),
        ("Which boat made the most trips this month?", "Gull"),
        ("What is the phone number of Tern's skipper?", "555-0111"),
    ],
)
def test_the_records_and_the_descriptions_say_how_a_question_is_read(question, holds):
    assert holds in boats(question).answer


def test_a_guess_at_a_field_shows():
    run = boats("Which boat is the best?")
    assert run.status == "limit" or "I may have misread this" in run.answer


@pytest.mark.parametrize(
    ("question", "result"), [("what is 2+2", "4"), ("wie viel ist 3*7?", "21"), ("(1,234 + 6) / 8", "155")]
)
def test_a_sum_that_is_written_out_goes_to_calculate_among_other_tools(question, result):
    run = agent(Toy(), *ask_options(tools=Harbour(4).tools)["tools"]).run(question)
    assert [name for name, _ in made(run)] == ["calculate"] and run.answer.endswith(f"= {result}")


def test_a_city_is_given_as_its_time_zone():
    @tool(effect="read")
    def get_current_time(timezone: str) -> dict:
        """Get the current time in a time zone."""
        return {"timezone": timezone, "time": "09:15"}

    run = agent(Toy(call("get_current_time", timezone="Lisbon")), get_current_time).run(
        "What time is it in Lisbon?"
    )
    assert ("get_current_time", {"timezone": "Europe/Lisbon"}) in made(run)
