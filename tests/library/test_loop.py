import asyncio
import datetime
import itertools
import json
import subprocess
import sys
import threading

import pytest
from pydantic import BaseModel

from surefoot import Agent, Context, Due, InputError, ToolError, tool
from surefoot.testing import ModelError, Reply, ScriptedModel, call


@tool(effect="read")
def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


def counting():
    numbers = itertools.count()
    return ScriptedModel(lambda request: call("add", a=next(numbers), b=1000))


def test_result_goes_back_to_the_model_with_todays_date():
    model = ScriptedModel([call("add", a=2, b=3), "It is 5."])
    run = Agent(model, [add], "Be brief.").run("What is 2 + 3?")
    assert (run.status, run.answer, run.reason, run.steps) == ("answered", "It is 5.", None, 2)
    assert [(c.step, c.name, c.result, c.outcome) for c in run.calls] == [(1, "add", "5", "ok")]
    assert model.requests[1].messages[-1].text == "5"
    assert model.requests[0].system == f"Be brief.\n\nToday's date is {datetime.date.today()}."


def test_every_way_of_running_gives_the_same_run():
    def agent():
        return Agent(ScriptedModel([call("add", a=2, b=3), "5"]), [add])

    async def inside_a_running_loop():
        streamed = [event async for event in agent().astream("Sum")]
        return agent().run("Sum").answer, (await agent().arun("Sum")).answer, streamed[-1].answer

    events = list(agent().stream("Sum"))
    assert asyncio.run(inside_a_running_loop()) == ("5", "5", "5")
    assert [json.loads(json.dumps(event.to_dict()))["type"] for event in events] == [
        *("run_started", "model_asked", "model_replied", "call_started", "call_finished"),
        *("model_asked", "text_delta", "model_replied", "run_stopped"),
    ]


@pytest.mark.parametrize(
    ("error", "outcome", "result"),
    [
        (ToolError("No such town."), "miss", "No such town."),
        (KeyError("town"), "error", "failed with KeyError: 'town'"),
        (SystemExit(2), "error", "SystemExit"),
        (StopIteration(), "error", "StopIteration"),
        (asyncio.CancelledError(), "error", "CancelledError"),
    ],
)
def test_failing_tool_comes_back_as_a_result(error, outcome, result):
    def fail():
        raise error

    run = Agent(ScriptedModel([call("fail"), "Sorry."]), [fail]).run("Go")
    assert (run.status, run.calls[0].outcome) == ("answered", outcome)
    assert result in run.calls[0].result


def test_unknown_tool_is_answered_with_the_real_ones():
    run = Agent(ScriptedModel([call("sum"), "Sorry."]), [add]).run("Go")
    assert (run.calls[0].outcome, run.calls[0].result) == (
        "invalid",
        'There is no tool named "sum". Call one of these: add.',
    )


def test_hanging_tools_time_out_without_stalling_the_others():
    never = threading.Event()

    @tool(effect="read", timeout=0.05)
    def block():
        never.wait()

    @tool(effect="idempotent", timeout=0.05)
    async def ignore_cancelling():
        try:
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            await asyncio.sleep(0.2)

    script = [[call("block"), call("add", a=1, b=1), call("ignore_cancelling")], "Done."]
    run = Agent(ScriptedModel(script), [block, add, ignore_cancelling]).run("Go")
    never.set()
    assert [c.outcome for c in run.calls] == ["timeout", "ok", "timeout"]


def test_reads_run_together_and_the_rest_in_order():
    together, written = threading.Barrier(40), []

    @tool(effect="read")
    def read():
        together.wait(20)
        return len(written)

    def write(n: int):
        written.append(n)

    script = [[call("write", n=1), call("write", n=2), *[call("read")] * 40, call("write", n=3)], "Done."]
    run = Agent(ScriptedModel(script), [read, write]).run("Go")
    assert written == [1, 2, 3]
    assert {c.result for c in run.calls if c.name == "read"} == {"2"}


async def count_to_three():
    for number in range(3):
        yield number


def cycle():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("make", "text"),
    [
        (lambda: b"caf\xc3\xa9 \xff", "café \ufffd"),
        (lambda: "half \ud83d", "half ?"),
        (lambda: {"on": datetime.date(2026, 9, 10), "ids": {7}}, '{"on": "2026-09-10", "ids": [7]}'),
        (lambda: {(1, 2): 3}, "{(1, 2): 3}"),
        (lambda: (n for n in range(3)), "[0, 1, 2]"),
        (lambda: sys, "<module 'sys' (built-in)>"),
        (lambda: datetime.date(2026, 9, 10), "2026-09-10"),
        (count_to_three, "[0, 1, 2]"),
        (cycle, "[[...]]"),
    ],
)
def test_any_result_becomes_text(make, text):
    run = Agent(ScriptedModel([call("get"), "Done."]), [tool(make, name="get")]).run("Go")
    assert (run.calls[0].outcome, run.calls[0].result) == ("ok", text)


@pytest.mark.parametrize("make", [lambda: "x" * 10**8, lambda: b"x" * 10**8, lambda: ["x" * 10**4] * 10**4])
def test_huge_result_is_cut_with_a_note(make, home):
    model = ScriptedModel([call("get"), "Done."])
    run = Agent(model, [tool(make, name="get")]).run("Go")
    seen = model.requests[1].messages[-1].text
    assert len(seen) < 21_000
    assert "cut to its first 20,000 characters" in seen
    assert (home / "runs" / f"{run.id}.jsonl").stat().st_size < 1_100_000


def test_step_limit_keeps_what_was_found_and_a_resume_renews_it():
    agent = Agent(counting(), [add], max_steps=3)
    run = agent.run("Go")
    assert (run.status, run.steps) == ("limit", 3)
    assert "step limit of 3" in run.reason
    assert "1002" in run.answer
    assert agent.resume(run.id).steps == 6


def test_progress_earns_more_steps():
    def work(n: int, ctx: Context):
        ctx.grant_steps(1)

    run = Agent(ScriptedModel([*(call("work", n=n) for n in range(5)), "Done."]), [work], max_steps=2).run(
        "Go"
    )
    assert run.status == "answered"


@pytest.mark.parametrize(("effect", "outcome"), [("read", "timeout"), ("unsafe", "unknown")])
def test_time_limit_cuts_a_tool_short(effect, outcome):
    async def hang():
        await asyncio.Event().wait()

    run = Agent(ScriptedModel([call("hang")]), [tool(hang, effect=effect)], timeout=0.4).run("Go")
    assert (run.status, run.calls[0].outcome) == ("limit", outcome)
    assert "time limit" in run.reason


@pytest.mark.parametrize("pattern", [[1], [1, 2], [1, 2, 3]])
def test_repeating_model_is_warned_then_stopped(pattern):
    model = ScriptedModel(call("add", a=a, b=0) for a in itertools.cycle(pattern))
    run = Agent(model, [add]).run("Go")
    assert (run.status, run.steps) == ("limit", len(pattern) + 4)
    assert "loop" in run.reason
    assert sum("repeating" in message.text for message in model.requests[-1].messages) == 1


def test_polling_whose_result_changes_is_no_loop():
    ticks = itertools.count()
    poll = tool(lambda: next(ticks), name="poll")
    assert Agent(ScriptedModel([*[call("poll")] * 9, "Done."]), [poll]).run("Go").status == "answered"


def test_answer_counts_only_after_required_tools_were_tried():
    model = ScriptedModel(["A guess.", call("add", a="x"), "Another.", call("add", a=1, b=1), "2"])
    assert Agent(model, [add], require=["add"]).run("Go").answer == "2"
    stubborn = Agent(ScriptedModel(lambda request: "No."), [add], require=[add]).run("Go")
    assert stubborn.status == "limit"
    assert "would not call add" in stubborn.reason


@pytest.mark.parametrize(("options", "steps"), [({}, 3), ({"waivable": True}, 2), ({"guided_only": True}, 1)])
def test_due_call_is_asked_for(options, steps):
    tidy = tool(lambda: None, name="tidy", due=lambda run: Due("Tidy up first.", **options))
    model = ScriptedModel(lambda request: "Done.")
    assert Agent(model, [tidy]).run("Go").steps == steps
    told = [message.text for message in model.requests[-1].messages[2::2]]
    assert told == ["Before you answer, call tidy. Tidy up first."] * (steps - 1)


def test_empty_reply_is_nudged_once_and_the_failure_can_be_resumed():
    agent = Agent(ScriptedModel(["", " ", "Here."]))
    run = agent.run("Go")
    assert (run.status, run.steps) == ("failed", 2)
    assert "empty reply" in run.reason
    assert agent.resume(run.id).answer == "Here."


def test_call_cut_off_by_the_cap_is_not_run():
    cut_off = Reply(calls=(call("add", a=1, b=1),), stop_reason="length")
    [skipped] = Agent(ScriptedModel([cut_off, "Sorry."]), [add]).run("Go").calls
    assert skipped.outcome == "skipped"
    assert "cut off" in skipped.result


def test_answer_cut_off_by_the_cap_is_incomplete_until_resumed():
    agent = Agent(ScriptedModel([Reply("It is", stop_reason="length"), "It is so."]))
    run = agent.run("Go")
    assert (run.status, run.incomplete, run.answer) == ("limit", True, "It is")
    assert agent.resume(run.id).answer == "It is so."


def test_refusal_is_asked_again_on_resume():
    agent = Agent(ScriptedModel([Reply("No.", stop_reason="refusal"), "Done."]))
    assert agent.run("Go", "r").status == "failed"
    assert agent.resume("r").answer == "Done."


def test_side_effect_is_not_called_a_failure_when_its_state_cannot_be_saved():
    def send(ctx: Context):
        ctx.state["sent"] = object()
        return "Sent."

    run = Agent(ScriptedModel([call("send"), "Done."]), [send]).run("Go")
    assert (run.calls[0].outcome, run.state) == ("ok", {})
    assert run.calls[0].result.startswith("Sent.\n[Its changes to Context.state were not saved")


def test_callers_mistake_leaves_the_journal_usable():
    with pytest.raises(InputError, match="meta must hold JSON"):
        Agent(ScriptedModel([])).run("Go", "r", meta={"user": object()})
    with pytest.raises(InputError, match="check_answer must return"):
        Agent(ScriptedModel(["Done."]), check_answer=lambda answer, run: True).run("Go", "r")
    assert Agent(ScriptedModel([])).resume("r").answer == "Done."


def test_program_exits_cleanly_with_a_stream_half_read():
    program = (
        "import surefoot, surefoot.testing as t; "
        "events = surefoot.Agent(t.ScriptedModel(['Done.'])).stream('Go', 'r'); next(events)"
    )
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert Agent().get("r").reason == "The run was cancelled."


def test_call_written_as_text_is_recovered_but_not_one_in_prose():
    written = '{"name": "add", "arguments": {"a": 1, "b": 2}}'
    run = Agent(ScriptedModel([written, f"You could send {written} to do that."]), [add]).run("Go")
    assert [(c.result, c.recovered) for c in run.calls] == [("3", True)]


def test_check_answer_sends_its_complaint_to_the_model():
    def polite(answer, run):
        return None if "please" in answer else "Say please."

    model = ScriptedModel(["Pay.", "Pay, please."])
    assert Agent(model, check_answer=polite).run("Go").answer == "Pay, please."
    assert model.requests[1].messages[-1].text == "Say please."
    assert Agent(ScriptedModel(lambda request: "Pay."), check_answer=polite).run("Go").status == "limit"


class Town(BaseModel):
    name: str
    people: int


def test_output_is_validated_with_bounded_retries():
    agent = Agent(
        ScriptedModel(['{"name": "Ely"}', '```json\n{"name": "Ely", "people": 9}\n```']), output=Town
    )
    run = agent.run("Go")
    assert run.output == agent.get(run.id).output == Town(name="Ely", people=9)
    assert run.to_dict()["output"] == {"name": "Ely", "people": 9}
    failed = Agent(ScriptedModel(lambda request: "Ely"), output=Town).run("Go")
    assert (failed.status, failed.output, failed.steps) == ("failed", None, 3)


def page_reader(size):
    return tool(lambda page: f"{page} " + "x" * size, name="read", effect="read")


@pytest.mark.parametrize(("steps", "size"), [(12, 2000), (150, 50), (3, 19_000)])
def test_history_stays_in_the_window_with_the_task_and_whole_steps(steps, size):
    model = ScriptedModel([*(call("read", page=n) for n in range(steps)), "Done."], context_window=2000)
    run = Agent(model, [page_reader(size)], max_steps=200).run("The task")
    assert run.status == "answered"
    assert all(len(c.result) > size for c in run.calls)
    for number, request in enumerate(model.requests[1:]):
        made = [c.id for message in request.messages for c in getattr(message, "calls", ())]
        assert made == [message.call.id for message in request.messages if hasattr(message, "call")]
        assert request.messages[0].text.startswith("The task")
        assert request.messages[-1].text.startswith(f"{number} " + "x" * min(size, 1000))
        assert sum(len(message.text) for message in request.messages) < 2000 * 3


def test_overflow_reported_by_the_server_is_trimmed_or_fails_clearly():
    too_long = ModelError("The prompt is too long.", "overflow")
    model = ScriptedModel([call("read", page=1), too_long, "Done."])
    assert Agent(model, [page_reader(9000)]).run("Go").status == "answered"
    assert len(model.requests[2].messages[-1].text) < 4600
    assert Agent(ScriptedModel(lambda request: too_long)).run("Go").reason == "The prompt is too long."


def test_check_answer_gets_the_parsed_output_and_an_older_answer_still_opens():
    from pydantic import create_model

    seen, count = [], create_model("Count", n=int)
    agent = Agent(
        ScriptedModel(['{"n": 1}']), output=count, check_answer=lambda _, run: seen.append(run.output)
    )
    assert [agent.run("Go", "r").output] == seen == [count(n=1)]
    later = Agent(ScriptedModel([]), output=create_model("Count", n=int, unit=str)).get("r")
    assert (later.answer, later.output) == ('{"n": 1}', None)
