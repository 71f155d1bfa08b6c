import pytest

from surefoot import Agent, checklist_tools
from surefoot.apps.ask.agent import ask_options
from surefoot.testing import ScriptedModel, call


def plan(*descriptions):
    return call("create_checklist", descriptions=list(descriptions))


def tick(index, notes="done"):
    return call("mark_complete", index=index, completion_notes=notes)


@pytest.fixture
def make(tmp_path):
    def make(*script, **options):
        return Agent(
            model=ScriptedModel(script), home=tmp_path / "home", **options or {"tools": checklist_tools()}
        )

    return make


def test_both_tools_return_the_whole_list(make):
    run = make(plan("Wash"), plan("Dry"), tick(2, "On the line"), tick(1), "All done.").run("Laundry.")
    assert run.calls[1].result == "1. [ ] Wash\n2. [ ] Dry"
    assert run.calls[2].result == "1. [ ] Wash\n2. [x] Dry: On the line"
    assert run.state["checklist"][1] == {"description": "Dry", "done": True, "notes": "On the line"}


@pytest.mark.parametrize("index", [0, -1, 3])
def test_a_wrong_index_is_told_the_right_range(make, index):
    run = make(plan("Wash", "Dry"), tick(index), [tick(1), tick(2)], "All done.").run("Laundry.")
    assert run.calls[1].outcome == "miss" and "from 1 to 2" in run.calls[1].result


def test_ticking_before_planning_says_what_to_call(make):
    assert "create_checklist" in make(tick(1), "Sorry.").run("Laundry.").calls[0].result


def test_a_ten_item_plan_with_work_for_each_item_stays_within_the_default_limit(make):
    work = [step for n in range(1, 11) for step in (call("calculate", expression=f"{n} * {n}"), tick(n))]
    script = [plan(*(f"Square {n}" for n in range(1, 11))), *work, "Squared."]
    run = make(*script, **ask_options(plan=True)).run("Square the numbers.")
    assert (run.status, run.steps) == ("answered", 22)


def test_ticking_one_item_again_and_again_earns_no_more_steps(make):
    run = make(plan("Wash"), *(tick(1, f"try {n}") for n in range(40))).run("Laundry.")
    assert run.status == "limit" and run.steps < 25


def test_the_list_survives_a_resume_by_another_agent(make):
    first = make(plan("Wash", "Dry"), tick(1), tools=checklist_tools(), max_steps=1).run("Laundry.")
    run = make([tick(1), tick(2)], "All done.").resume(first.id)
    assert [item["done"] for item in run.state["checklist"]] == [True, True]


@pytest.mark.parametrize("options", [{"tools": checklist_tools()}, ask_options(), ask_options(plan=True)])
def test_an_answer_with_open_items_is_sent_back_once_for_a_reason(make, options):
    agent = make(plan("Wash", "Dry"), tick(1), "Finished.", "It is raining, so it cannot dry.", **options)
    run = agent.run("Laundry.")
    assert (run.status, run.answer) == ("answered", "It is raining, so it cannot dry.")


def test_a_figure_in_the_models_own_notes_is_not_evidence(make):
    assert make(plan("Weigh"), tick(1, "987 kg"), "It is 987 kg.").run("Weight?").unsupported == ["987"]


def test_a_figure_computed_from_an_assumption_is_not_a_checked_fact(make):
    script = [
        plan("Estimate the distance", "Calculate the hours"),
        [call("assume", quantity="distance", value=240, unit="km"), tick(1)],
        [call("calculate", expression="240 / 16"), tick(2)],
        "Assuming 240 km, it takes 15 hours at 16 km/h.",
    ]
    run = make(*script, **ask_options(plan=True)).run("How long to cycle to the coast at 16 km/h?")
    assert set(run.assumed) == set(run.unsupported) == {"240", "15"}
    assert run.state["assumptions"] == {"distance": "240 km"}


def test_a_figure_computed_from_the_question_is_checked(make):
    run = make(call("calculate", expression="37 * 41"), "It is 1,517.", **ask_options()).run("37 times 41?")
    assert run.unsupported == []


def test_a_model_that_answers_without_the_plan_it_was_asked_for_is_told_to_make_one(make):
    run = make("Soon.", plan("Think"), tick(1), "Later.", **ask_options(plan=True)).run("When?")
    assert run.answer == "Later."


def test_a_strong_model_pays_for_no_reminder_to_search_or_plan(make, tmp_path):
    (tmp_path / "hello.txt").write_text("Hello")
    run = make("Hello.", **ask_options(notes=tmp_path / "hello.txt")).run("Hello")
    assert (run.status, run.steps) == ("answered", 1)
