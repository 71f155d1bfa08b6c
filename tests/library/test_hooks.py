import asyncio
import logging
import time
from dataclasses import replace

import pytest
from click.testing import CliRunner

from surefoot import Agent, Context, InputError, Tool, ToolError, tool
from surefoot.cli import main
from surefoot.testing import ScriptedModel, call


def paying(**options):
    paid = []

    @tool(**options)
    def pay(ctx: Context[dict], amount: int = 500) -> str:
        """Pay."""
        paid.append(amount)
        ctx.state["total"] = ctx.state.get("total", 0) + amount
        return f"Paid {amount} by card 4111."

    return pay, paid


def test_instructions_are_written_for_each_message_and_kept_for_its_resumes():
    written = []

    async def instructions(ctx):
        written.append(ctx.messages[-1])
        return f"Serve {ctx.deps}. The fee is 35."

    model = ScriptedModel([call("pay"), "The fee is 35.", "Bye."])
    agent = Agent(model, [paying(approval=True)[0]], instructions)
    agent.run("Pay", "r", deps="Acme")
    agent.approve("r")
    assert agent.resume("r", deps="other").unsupported == []
    agent.run("Pay", "r", deps="other")
    agent.resume("r", "Thanks", deps="Birch")
    assert [request.instructions[:10] for request in model.requests] == [
        "Serve Acme",
        "Serve Acme",
        "Serve Birc",
    ]
    assert written == ["Pay", "Thanks"]


def test_instructions_that_are_not_text_start_nothing():
    agent = Agent(ScriptedModel([]), instructions=lambda ctx: None)
    with pytest.raises(InputError, match="must return text, not NoneType"):
        agent.run("Go", "r")
    with pytest.raises(InputError, match="no run"):
        agent.get("r")


def test_approval_function_sees_validated_arguments_with_defaults_and_the_calls_before():
    pay, paid = paying(approval=lambda given, ctx: given["amount"] + ctx.state.get("total", 0) > ctx.deps)
    agent = Agent(
        ScriptedModel([[call("pay", amount="60"), call("pay", amount=60), call("pay")], "Done."]), [pay]
    )
    run = agent.run("Pay", deps=100)
    assert (paid, [one.id for one in run.pending]) == ([60], ["call_2", "call_3"])

    agent.approve(run.id, "call_2", by="maria")
    assert agent.resume(run.id, deps=10_000).status == "waiting"
    agent.deny(run.id, reason="Too much.", by="tom")
    run = agent.resume(run.id, deps=100)
    assert (paid, [one.by for one in agent.get(run.id).calls]) == ([60, 60], [None, "maria", "tom"])


def test_command_records_who_decided():
    agent = Agent(ScriptedModel([call("pay")]), [paying(approval=True)[0]])
    run = agent.run("Pay")
    CliRunner().invoke(main, ["approve", run.id])
    assert agent.get(run.id).calls[0].by == "ana"
    assert "Approved pay (ana)" in CliRunner().invoke(main, ["log", run.id]).output


def fail(*_):
    raise KeyError("card 4111")


def miss(*_):
    raise ToolError("Closed today.")


@pytest.mark.parametrize(
    ("of_tool", "of_agent", "outcome", "told"),
    [
        ({}, {"before_call": lambda call, ctx: "Closed today."}, "denied", "Closed today."),
        ({"approval": True}, {"before_call": lambda call, ctx: False}, "denied", "not allowed"),
        ({}, {"before_call": miss}, "denied", "Closed today."),
        ({}, {"before_call": fail}, "error", "before_call failed with KeyError"),
        ({"approval": fail}, {}, "error", "approval failed with KeyError"),
    ],
)
def test_call_that_a_hook_refuses_or_fails_on_is_not_run_nor_put_to_a_person(
    of_tool, of_agent, outcome, told
):
    pay, paid = paying(**of_tool)
    run = Agent(ScriptedModel([call("pay"), "Sorry."]), [pay], **of_agent).run("Pay")
    assert (run.status, run.calls[0].outcome, paid) == ("answered", outcome, [])
    assert told in run.calls[0].result


def test_before_call_has_the_last_word_after_an_approval():
    pay, paid = paying(approval=True)
    agent = Agent(ScriptedModel([call("pay"), "Sorry."]), [pay], before_call=lambda call, ctx: ctx.deps)
    run = agent.run("Pay")
    agent.approve(run.id)
    assert (agent.resume(run.id, deps="The account is frozen.").calls[0].outcome, paid) == ("denied", [])


def test_before_call_is_asked_once_for_each_of_several_reads():
    asked = []

    async def odd_only(call, ctx):
        asked.append(call.arguments["amount"])
        return call.arguments["amount"] % 2 == 1

    pay, paid = paying(effect="read")
    model = ScriptedModel([[call("pay", amount=n) for n in (1, 2, 3)], "Done."])
    asyncio.run(Agent(model, [pay], before_call=odd_only).arun("Go"))
    assert (asked, sorted(paid)) == ([1, 2, 3], [1, 3])


@pytest.mark.parametrize(
    ("hook", "told"),
    [
        (lambda call, ctx: call.result.replace("4111", "****"), "by card ****"),
        (lambda call, ctx: setattr(call, "result", "Paid by card."), "Paid by card."),
        (lambda call, ctx: replace(call, result="Paid by card."), "Paid by card."),
        (fail, "its result is withheld"),
    ],
)
def test_what_after_call_takes_out_reaches_no_model_event_or_journal(hook, told, home, caplog):
    caplog.set_level(logging.CRITICAL, "surefoot")
    model = ScriptedModel([call("pay"), "Paid."])
    agent = Agent(model, [paying()[0]], after_call=hook)
    events = [event.to_dict() | {"at": 0, "seconds": 0} for event in agent.stream("Pay", "r")]
    assert (agent.get("r").calls[0].outcome, told in model.requests[1].messages[-1].text) == ("ok", True)
    assert "call_1" not in agent.get("r").calls[0].result
    assert "card 4111" not in f"{events} {(home / 'runs' / 'r.jsonl').read_text()}"


def test_max_result_sets_what_the_model_sees_and_what_backs_its_answer():
    def rows():
        return f"{'x' * 30_000} 4817"

    tools = [Tool("short", function=rows), Tool("long", function=rows, max_result=40_000)]
    model = ScriptedModel([call("short"), "4817", call("long"), "4817"], context_window=100_000)
    agent = Agent(model, tools, max_result=100)
    assert agent.run("Go", "r").unsupported == ["4817"]
    assert agent.resume("r", "More").unsupported == []
    short, long = (message.text for message in model.requests[-1].messages if hasattr(message, "call"))
    assert (short.index("\n"), long, agent.get("r").calls[0].result) == (100, rows(), rows())


def test_call_is_not_started_once_before_call_has_used_up_the_time():
    pay, paid = paying()
    agent = Agent(ScriptedModel([call("pay")]), [pay], before_call=lambda *_: time.sleep(0.5), timeout=0.5)
    run = agent.run("Pay")
    assert (run.status, run.calls[0].outcome, paid) == ("limit", "pending", [])


def test_approval_function_is_asked_again_after_a_read_has_changed_the_state():
    @tool(effect="read", approval=True)
    def read_mail(ctx: Context) -> None:
        ctx.state["untrusted"] = True

    pay, paid = paying(approval=lambda given, ctx: "untrusted" in ctx.state)
    model = ScriptedModel([[call("read_mail"), call("pay")]])
    run = Agent(model, [read_mail, pay], on_approval=lambda call: call.name == "read_mail" or None).run("Go")
    assert ([one.name for one in run.pending], paid) == (["pay"], [])


@pytest.mark.parametrize(
    ("deps", "message", "outcome"),
    [(None, None, "ok"), ("Frozen.", None, "denied"), (None, "Well?", "skipped")],
)
def test_idempotent_call_that_was_cut_short_is_never_said_not_to_have_happened(deps, message, outcome):
    keys = []

    @tool(effect="idempotent", approval=lambda given, ctx: bool(keys))
    def pay(ctx: Context) -> None:
        keys.append(ctx.call_id)
        if len(keys) == 1:
            raise KeyboardInterrupt

    agent = Agent(ScriptedModel([call("pay"), "Done."]), [pay], before_call=lambda call, ctx: ctx.deps)
    with pytest.raises(KeyboardInterrupt):
        agent.run("Pay", "r")
    (paid,) = agent.resume("r", message, deps=deps).calls
    assert (paid.outcome, "may have taken effect" in paid.result) == (outcome, outcome != "ok")
