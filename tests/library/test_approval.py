import asyncio
import threading

import pytest

from surefoot import Agent, InputError, OutcomeUnknown, Tool, ToolError, tool
from surefoot.testing import ScriptedModel, call


@pytest.fixture
def sent():
    return []


@pytest.fixture
def send(sent):
    @tool(approval=True)
    def send(to: str):
        sent.append(to)

    return send


TWO = [call("send", to="ana"), call("send", to="ben")]


def test_calls_become_pending_together_also_after_a_crash_between_them(send, home):
    agent = Agent(ScriptedModel([TWO]), [send])
    agent.run("Go", "r")
    journal = home / "runs" / "r.jsonl"
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:3]))
    assert (len(agent.get("r").pending), len(agent.resume("r").pending)) == (1, 2)


def test_reader_who_masks_an_event_does_not_change_what_runs(send, sent):
    for event in Agent(ScriptedModel([TWO, "Done."]), [send], on_approval=lambda call: True).stream("Go"):
        if event.type == "approval_requested":
            event.to_dict()["arguments"]["to"] = "***"
    assert sent == ["ana", "ben"]


def test_only_the_approved_call_runs_and_only_once(send, sent):
    run = Agent(ScriptedModel([TWO]), [send]).run("Go")
    assert (run.status, [c.arguments["to"] for c in run.pending]) == ("waiting", ["ana", "ben"])

    model = ScriptedModel(["Done."])
    later = Agent(model, [send])
    later.deny(run.id, run.pending[0].id, reason="She has paid.")
    later.approve(run.id)
    assert sent == []
    later.resume(run.id)
    assert [c.outcome for c in later.resume(run.id).calls] == ["denied", "ok"]
    assert sent == ["ben"]
    assert "She has paid." in model.requests[0].messages[-2].text


def test_resume_without_a_decision_runs_nothing(send, sent):
    agent = Agent(ScriptedModel([TWO]), [send])
    assert agent.resume(agent.run("Go").id).status == "waiting"
    assert sent == []


def test_yes_does_not_cover_the_same_call_made_again(send, sent):
    agent = Agent(ScriptedModel([TWO[0], TWO[0]]), [send])
    agent.approve(agent.run("Go", "r").id)
    assert (agent.resume("r").status, sent) == ("waiting", ["ana"])


def test_yes_does_not_cover_arguments_that_now_read_differently(sent):
    def pay(kind):
        schema = {"type": "object", "properties": {"to": {"type": kind}}}
        return Tool("pay", "", schema, lambda to: sent.append(to), approval=True)

    agent = Agent(ScriptedModel([call("pay", to="007")]), [pay("string")])
    agent.approve(agent.run("Go", "r").id)
    run = Agent(ScriptedModel([]), [pay("integer")]).resume("r")
    assert (run.status, run.pending[0].arguments, sent) == ("waiting", {"to": 7}, [])


def test_calls_after_a_pending_one_wait_for_it(send, sent):
    note = tool(lambda text: sent.append(text), name="note")
    script = [[call("note", text="before"), TWO[0], call("note", text="after")], "Done."]
    agent = Agent(ScriptedModel(script), [send, note])
    agent.approve(agent.run("Go", "r").id)
    assert sent == ["before"]
    agent.resume("r")
    assert sent == ["before", "ana", "after"]


def test_new_message_skips_undecided_calls_but_not_approved_ones(send, sent):
    model = ScriptedModel([TWO, "Fine."])
    agent = Agent(model, [send])
    agent.approve(agent.run("Go", "r").id, "call_1")
    run = agent.resume("r", "Leave Ben out")
    assert ([c.outcome for c in run.calls], sent) == (["ok", "skipped"], ["ana"])
    assert model.requests[1].messages[-1].text == "Leave Ben out"


@pytest.mark.parametrize(
    ("decision", "outcome"), [(True, "ok"), (False, "denied"), ("Too soon.", "denied"), (None, "pending")]
)
def test_callback_decides(send, decision, outcome):
    async def later(call):
        return decision

    for callback in (later, lambda call: decision):
        run = Agent(ScriptedModel([TWO[0], "Done."]), [send], on_approval=callback).run("Go")
        assert run.calls[0].outcome == outcome


def test_preview_is_journalled_and_a_miss_asks_nobody():
    def preview(call, run):
        if call.arguments["number"] != 1:
            raise ToolError("No such draft.")
        return "Dear Ana"

    send = tool(lambda number: None, name="send", approval=True, preview=preview)
    agent = Agent(ScriptedModel([call("send", number=9), call("send", number=1)]), [send])
    run = agent.get(agent.run("Go").id)
    assert [(c.outcome, c.preview) for c in run.calls] == [("miss", None), ("pending", "Dear Ana")]


@pytest.mark.parametrize(("happened", "times"), [(True, 1), (False, 2)])
@pytest.mark.parametrize("fault", ["timeout", "lost touch"])
def test_unknown_outcome_waits_for_resolve(sent, happened, times, fault):
    @tool(timeout=0.1)
    async def pay():
        sent.append("paid")
        if len(sent) == 1 and fault == "timeout":
            await asyncio.Event().wait()
        if len(sent) == 1:
            raise OutcomeUnknown("The line dropped.")

    agent = Agent(ScriptedModel([call("pay"), "Done."]), [pay], on_approval=lambda call: True)
    run = agent.resume(agent.run("Go").id)
    assert (run.status, run.pending[0].outcome) == ("waiting", "unknown")
    with pytest.raises(InputError, match="use resolve"):
        agent.approve(run.id)
    agent.resolve(run.id, run.pending[0].id, happened=happened)
    assert (agent.resume(run.id).calls[0].outcome, len(sent)) == ("ok", times)


def test_reusing_a_run_id_repeats_no_work(send, sent):
    agent = Agent(ScriptedModel([TWO[0], "Done."]), [send], on_approval=lambda call: True)
    assert agent.run("Go", "r") == agent.run("Go", "r")
    assert list(agent.stream("Go", "r"))[-1].answer == "Done."
    assert sent == ["ana"]
    with pytest.raises(InputError, match="another question"):
        agent.run("Stop", "r")


def test_one_agent_serves_concurrent_runs():
    together = threading.Barrier(20)

    def echo(text: str):
        together.wait(20)
        return text

    def reply(request):
        return request.messages[-1].text if len(request.messages) > 1 else call("echo", text=request.run_id)

    async def main():
        agent = Agent(ScriptedModel(reply), [echo])
        return await asyncio.gather(*(agent.arun("Go", f"run{n}") for n in range(20)))

    assert [run.answer for run in asyncio.run(main())] == [f"run{n}" for n in range(20)]


@pytest.mark.parametrize(("effect", "status", "times"), [("read", "answered", 2), ("unsafe", "waiting", 1)])
def test_running_run_is_locked_and_a_cancelled_one_resumes(sent, effect, status, times):
    async def main():
        started = asyncio.Event()

        @tool(effect=effect)
        async def work():
            sent.append("worked")
            if not started.is_set():
                started.set()
                await asyncio.Event().wait()

        agent = Agent(ScriptedModel([call("work"), "Done."]), [work])
        task = asyncio.create_task(agent.arun("Go", "r"))
        await started.wait()
        assert agent.get("r").status == "running"
        with pytest.raises(InputError, match="already running"):
            await agent.aresume("r")
        task.cancel()
        await asyncio.wait([task])
        assert agent.get("r").status == "interrupted"
        return await agent.aresume("r")

    assert (asyncio.run(main()).status, len(sent)) == (status, times)


def test_stream_takes_no_action_after_its_reader_leaves(sent):
    agent = Agent(ScriptedModel([call("pay"), "Done."]), [tool(lambda: sent.append("paid"), name="pay")])
    for event in agent.stream("Go", "r"):
        if event.type == "model_replied":
            break
    assert (agent.get("r").status, sent) == ("interrupted", [])
    assert (agent.resume("r").status, sent) == ("answered", ["paid"])
