import pytest

from surefoot import Agent, InputError, Price, ToolError, Usage, tool
from surefoot.testing import ModelError, ScriptedModel, call

OUTAGE = ModelError("Overloaded.", "outage", retry_after=0)


@tool(effect="read")
def look(key: int):
    if key == 404:
        raise ToolError("No such key.")
    return 1 // key


@tool(approval=True)
def send(): ...


def strong(*script):
    return ScriptedModel(script, name="strong", price=Price(10, 100))


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ([call("look", key="x")], "invalid arguments for look"),
        ([call("peek")], "unknown tool peek"),
        ([call("look", key=0)], "tool error in look"),
        ([call("look", key=1)] * 3, "a loop"),
        ([OUTAGE] * 3, "outage: Overloaded."),
        ([ModelError("Bad call.", "garbled")], "could not be parsed"),
        (["", ""], "empty replies"),
    ],
)
def test_failure_moves_the_run_to_the_fallback_for_good(script, reason):
    agent = Agent(ScriptedModel(script), [look], fallback=strong("Rescued.", "Still here."))
    events = list(agent.stream("Go", run_id="r"))
    [move] = [event for event in events if event.type == "escalated"]
    assert move.model == "strong"
    assert reason in move.reason
    assert events[-1].answer == "Rescued."
    assert agent.resume("r", "And now?").answer == "Still here."


def test_miss_or_denial_is_no_reason_to_move():
    cheap = ScriptedModel([call("look", key=404), call("send"), "Cheap."])
    run = Agent(cheap, [look, send], fallback=strong(), on_approval=lambda call: False).run("Go")
    assert run.answer == "Cheap."


def test_each_model_pays_its_own_price():
    cheap = ScriptedModel([call("peek")], price=Price(1, 2))
    run = Agent(cheap, [look], fallback=strong(call("look", key=1), "1")).run("Go")
    assert run.usage == Usage(input_tokens=300, output_tokens=30)
    assert run.cost_usd == pytest.approx((100 * 1 + 10 * 2 + 200 * 10 + 20 * 100) / 1e6)


def test_tool_model_calls_and_the_main_model_answers():
    small, main = ScriptedModel([call("look", key=1), "A rough answer."]), strong("A fine answer.")
    events = list(Agent(main, [look], tool_model=small).stream("Go"))
    assert [event.text for event in events if event.type == "text_delta"] == ["A fine answer."]
    assert [message.text for message in main.requests[0].messages] == ["Go", "", "1"]
    assert (events[-1].steps, events[-1].usage.input_tokens) == (2, 300)


def test_outage_is_retried_then_fails_and_resumes():
    agent = Agent(ScriptedModel([OUTAGE, call("look", key=1), *[OUTAGE] * 4, "Back."]), [look])
    run = agent.run("Go")
    assert (run.status, run.reason) == ("failed", "Overloaded.")
    resumed = agent.resume(run.id)
    assert (resumed.answer, len(resumed.calls)) == ("Back.", 1)


def test_wait_past_the_time_limit_is_not_begun():
    run = Agent(ScriptedModel([ModelError("Slow down.", "outage", retry_after=90)]), timeout=60).run("Go")
    assert (run.status, run.reason) == ("failed", "Slow down.")


def test_unparsable_call_is_retried_a_bounded_number_of_times():
    model = ScriptedModel(lambda request: ModelError("error parsing tool call", "garbled"))
    assert (Agent(model, [look]).run("Go").status, len(model.requests)) == ("failed", 3)


def test_cost_limit_covers_the_whole_run():
    agent = Agent(strong(*(call("look", key=n) for n in range(1, 9))), [look], max_cost=0.005)
    run = agent.run("Go")
    assert (run.status, run.steps) == ("limit", 3)
    assert agent.resume(run.id).steps == 3


def test_unknown_price_is_never_zero_and_cannot_be_limited():
    assert Agent(ScriptedModel(["Hi."], price=None)).run("Go").cost_usd is None
    with pytest.raises(InputError, match="price of scripted is unknown"):
        Agent(strong("Hi."), fallback=ScriptedModel([], price=None), max_cost=1).run("Go")


@pytest.mark.parametrize("fault", ["outage", "fatal"])
def test_the_fallback_takes_over_from_a_tool_model_that_is_down(fault):
    down = ScriptedModel(lambda request: ModelError("Down.", fault, retry_after=0))
    ping = tool(lambda: "pong", name="ping")
    agent = Agent(ScriptedModel([]), [ping], tool_model=down, fallback=ScriptedModel([call("ping"), "Up."]))
    assert agent.run("Go").answer == "Up."
