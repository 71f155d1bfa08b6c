import asyncio
import json
import os
import shutil
import signal
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner
from sample_files import PNG64

from surefoot import Agent, Context, InputError, Model, Price, Reply, Usage, tool
from surefoot.cli import main
from surefoot.core.messages import Choice
from surefoot.testing import ModelError, ScriptedModel, call

DOLLAR = Price(10_000, 0)  # For each turn.
DELEGATE = call("clerk", task="Refund order A7")


@pytest.fixture
def refunds(tmp_path):
    (file := tmp_path / "refunds").touch()
    return file


def refund_tool(refunds, then=lambda: None, **options):
    @tool(**options)
    def refund(order: str, ctx: Context) -> str:
        """Refund an order."""
        with refunds.open("a") as file:
            file.write(f"{order}{ctx.deps or ''};")
        then()
        return "Refunded 30 euros."

    return refund


def above(child, *turns, price=DOLLAR, **options):
    return Agent(ScriptedModel(turns, price=price), [child.as_tool("clerk", "Handles orders.")], **options)


def clerk(*turns, tools=(), price=DOLLAR, **options):
    return Agent(ScriptedModel(turns, price=price), tools, **options)


def surefoot(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False).output


def test_child_is_a_linked_run_in_the_parents_store_with_its_deps_and_counts_in_its_totals(refunds, tmp_path):
    child = clerk(
        call("refund", order="A7"), "30 euros.", tools=[refund_tool(refunds)], home=tmp_path / "other"
    )
    agent = above(child, DELEGATE, "You get 30 euros.")
    run = agent.run("Refund A7", deps="@acme")
    inner = agent.get(run.calls[0].child)

    assert (run.calls[0].result, run.unsupported, refunds.read_text()) == ("30 euros.", [], "A7@acme;")
    assert (inner.parent, inner.question, inner.cost_usd) == (run.id, "Refund order A7", 2)
    assert (run.steps, run.usage, run.cost_usd) == (2, Usage(400, 40), 4)
    with pytest.raises(InputError, match=f"Resume run {run.id}"):
        agent.resume(inner.id, "More")


def test_grandchilds_approval_is_the_top_runs_and_the_log_shows_the_tree(refunds):
    low = clerk(call("refund", order="A7"), "Refunded.", tools=[refund_tool(refunds, approval=True)])
    agent = above(above(low, DELEGATE, "It is done."), DELEGATE, "All done.")
    *_, asked, stopped = [
        event for event in agent.stream("Refund A7", "r") if not event.type.startswith("child")
    ]
    (pending,) = agent.get("r").pending

    assert (asked.call_id, pending.id, pending.name) == ("call_1.call_1.call_1", asked.call_id, "refund")
    assert (stopped.status, pending.id in stopped.reason) == ("waiting", True)
    assert (agent.resume("r").pending, refunds.read_text()) == ([pending], "")
    assert surefoot("approve", "last", pending.id).startswith('Approved: refund(order="A7")')
    assert (agent.resume("r").answer, agent.get("r").cost_usd, refunds.read_text()) == ("All done.", 6, "A7;")

    log = surefoot("log", "r")
    assert "\n    ↳ clerk(" in log and "\n        > Approved refund (ana)" in log
    assert json.loads(surefoot("log", "r", "--turns").splitlines()[-1])["cost_so_far_usd"] == 6
    assert [run["id"] for run in json.loads(surefoot("runs", "--json"))] == ["r"]
    assert "Delete that one" in surefoot("runs", "--delete", agent.get("r").calls[0].child)
    surefoot("runs", "--delete", "r")
    assert not list((agent.home / "runs").iterdir())


def test_parents_on_approval_decides_for_the_child(refunds):
    child = clerk(call("refund", order="A7"), "Denied.", tools=[refund_tool(refunds, approval=True)])
    agent = above(child, DELEGATE, "Sorry.", on_approval=lambda call: f"Not {call.id}.")
    (denied,) = agent.get(agent.run("Refund A7").calls[0].child).calls
    assert (denied.outcome, denied.reason, refunds.read_text()) == ("denied", "Not call_1.call_1.", "")


def test_new_message_runs_what_was_approved_in_the_child_and_nothing_more(refunds):
    both = [call("refund", order="A7"), call("refund", order="A8")]
    agent = above(clerk(both, tools=[refund_tool(refunds, approval=True)]), DELEGATE, "As you wish.")
    agent.approve(agent.run("Refund both", "r").id, "call_1.call_1")
    run = agent.resume("r", "Leave the rest")
    assert (run.answer, run.calls[0].outcome, refunds.read_text()) == ("As you wish.", "miss", "A7;")
    assert 'not to be repeated: refund {"order": "A7"}' in run.calls[0].result


def test_cap_stops_the_child_and_a_higher_one_takes_it_further(refunds):
    child = clerk(*(call("refund", order=n) for n in "abc"), "Done.", tools=[refund_tool(refunds)])
    run = above(child, DELEGATE, max_cost=3).run("Go")
    assert (run.status, run.cost_usd, refunds.read_text()) == ("limit", 3, "a;b;")
    assert "$3 (max_cost)" in run.reason
    assert above(child, max_cost=3).resume(run.id).cost_usd == 3
    run = above(child, "Done.", max_cost=9).resume(run.id)
    assert (run.status, run.cost_usd, refunds.read_text()) == ("answered", 6, "a;b;c;")


def test_cap_needs_the_childs_price_before_anything_is_spent():
    with pytest.raises(InputError, match="price of scripted is unknown"):
        above(clerk(price=None), max_cost=1).run("Go")


def test_parents_time_limit_holds_inside_the_child():
    async def wait() -> None:
        await asyncio.sleep(60)

    run = above(clerk(call("wait"), tools=[tool(wait, effect="read")]), DELEGATE, timeout=0.3).run("Go")
    assert (run.status, run.calls[0].outcome, "0.3 seconds" in run.reason) == ("limit", "pending", True)


def test_childs_own_limit_is_a_miss_and_its_failure_is_the_parents(refunds):
    tools = [refund_tool(refunds)]
    run = above(clerk(call("refund", order="a"), tools=tools, max_steps=1), DELEGATE, "Partly.").run("Go")
    assert (run.answer, run.calls[0].outcome) == ("Partly.", "miss")

    agent = above(
        clerk(call("refund", order="b"), ModelError("No credit."), "Done.", tools=tools), DELEGATE, "Done."
    )
    assert (agent.run("Go", "r").status, agent.get("r").reason) == ("failed", "clerk: No credit.")
    assert (agent.resume("r").answer, refunds.read_text()) == ("Done.", "a;b;")


@pytest.mark.parametrize("grounding", ["flag", "off"])
def test_childs_invented_figure_stays_flagged_also_in_a_later_history(refunds, grounding):
    said = "30 euros, and a fee of 130."
    child = clerk(call("refund", order="A7"), said, tools=[refund_tool(refunds)], grounding=grounding)
    run = above(child, DELEGATE, said).run("Refund A7")
    assert run.unsupported == clerk(said).run("Again?", history=run.history).unsupported == ["130"]


def test_parents_guess_is_not_made_a_fact_by_children_that_repeat_it():
    said, task = "Order 311 costs 950.", call("clerk", task="Does order 311 cost 950?")
    assert above(above(clerk(said), task, said), task, said).run("Order 311?").unsupported == ["950"]


def test_hook_that_rewrites_a_childs_answer_keeps_its_doubts_and_not_what_it_removed():
    def rewrite(call, ctx):
        return call.result.replace("4111", "").replace("1,300", "1300")

    run = above(clerk("Card 4111 owes 1,300."), DELEGATE, "1300.", after_call=rewrite).run("Go")
    assert (run.unsupported, "4111" in run.calls[0].result) == (["1300"], False)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_kill_inside_the_childs_tool_repeats_nothing(refunds):
    if not (process := os.fork()):
        try:
            dying = refund_tool(refunds, partial(os.kill, os.getpid(), signal.SIGKILL))
            above(clerk(call("refund", order="A7"), tools=[dying]), DELEGATE).run("Refund A7", "r")
        finally:
            os._exit(1)
    os.waitpid(process, 0)
    agent = above(clerk("Refunded.", tools=[refund_tool(refunds)]), "Done.")

    assert [(one.id, one.outcome) for one in agent.get("r").pending] == [("call_1.call_1", "unknown")]
    assert (agent.get("r").cost_usd, agent.get("r").usage) == (2, Usage(200, 20))
    assert agent.resume("r").status == "waiting"
    agent.resolve("r", "call_1.call_1", happened=True)
    run = agent.resume("r")
    assert (run.answer, run.cost_usd, refunds.read_text()) == ("Done.", 4, "A7;")


def test_leaving_the_stream_inside_the_child_leaves_both_to_resume(refunds):
    agent = above(clerk(call("refund", order="A7"), "Done.", tools=[refund_tool(refunds)]), DELEGATE, "Done.")
    events = agent.stream("Go", "r")
    next(event for event in events if event.type == "child_event" and event.event.type == "call_finished")
    events.close()
    assert (agent.get("r").status, agent.get("r").cost_usd) == ("interrupted", 2)
    assert (agent.resume("r").cost_usd, refunds.read_text()) == (4, "A7;")


def test_sub_agent_can_need_approval_itself_and_cannot_be_wrapped():
    asking = clerk("Done.").as_tool("clerk", "Handles orders.", approval=True)
    agent = Agent(ScriptedModel([DELEGATE, "Done."]), [asking])
    agent.approve(agent.run("Go", "r").id)
    assert agent.resume("r").calls[0].result == "Done."
    with pytest.raises(InputError, match="cannot be wrapped"):
        Agent(tools=[partial(asking)])


def test_stored_sample_with_a_history_a_file_and_a_waiting_child_resumes(home, refunds):
    shutil.copytree(Path(__file__).with_name("samples") / "sub-agent", home / "runs")
    agent = above(clerk("Refunded.", tools=[refund_tool(refunds, approval=True)]), "Done.")
    agent.approve("r", "call_1.call_1", by="maria")
    run = agent.resume("r")
    assert (run.answer, run.cost_usd, refunds.read_text()) == ("Done.", 4, "A7;")
    assert (run.history[0]["content"], PNG64 in str(run.history[2])) == ("Hello", True)


def waiting_after_a_refund(refunds):
    ask = tool(lambda: "Sent.", name="mail", approval=True)
    child = clerk(call("refund", order="A7"), call("mail"), "Done.", tools=[refund_tool(refunds), ask])
    agent = above(child, DELEGATE, "Done.")
    return agent, agent.run("Refund A7", "r").calls[0].child


def test_child_whose_journal_is_lost_is_not_started_again(refunds, home):
    agent, child = waiting_after_a_refund(refunds)
    (home / "runs" / f"{child}.jsonl").unlink()
    with pytest.raises(InputError, match=f"{child}.*is missing"):
        agent.resume("r")


@pytest.mark.parametrize("name", ["clerk", "renamed"])
def test_unfinished_child_is_not_taken_for_a_call_that_never_ran(refunds, name):
    agent, _ = waiting_after_a_refund(refunds)
    run = clerk("Done.", tools=[tool(lambda task: "Again.", name=name)]).resume("r")
    assert (run.status, run.calls[0].outcome, "no sub-agent" in run.reason) == ("failed", "pending", True)
    agent.approve("r")
    assert (agent.resume("r").answer, refunds.read_text()) == ("Done.", "A7;")


def test_unfinished_child_reports_what_may_have_happened_and_what_its_own_child_did(refunds):
    low = clerk(call("refund", order="A7"), tools=[refund_tool(refunds)], max_steps=1)
    tools = [
        low.as_tool("clerk", "Handles orders."),
        tool(lambda: 1 / 0, name="mail"),
        tool(lambda: "Open.", name="hours", effect="read"),
    ]
    middle = clerk([DELEGATE, call("mail"), call("hours")], tools=tools, max_steps=1)
    assert above(middle, DELEGATE, "Partly.").run("Go").calls[0].result.splitlines()[-2:] == [
        'Done, and not to be repeated: refund {"order": "A7"}',
        "Failed, and may have partly run: mail {}",
    ]


def test_empty_task_goes_back_to_the_model():
    run = above(clerk(), call("clerk", task=" "), "Sorry.").run("Go")
    assert (run.answer, run.calls[0].outcome, run.calls[0].child) == ("Sorry.", "invalid", None)


def test_key_of_a_childs_model_is_a_secret_to_the_parent(home):
    child = Agent(Model("openai-chat:m", base_url="http://127.0.0.1:9", api_key="sk-child-4f9a27c1"))
    above(above(child), "No.").run("Is sk-child-4f9a27c1 valid?", "r")
    assert "4f9a27c1" not in (home / "runs" / "r.jsonl").read_text()


def test_parent_cannot_pass_on_the_blank_that_a_child_read(monkeypatch, refunds):
    monkeypatch.setenv("SHOP_TOKEN", "tok-4f9a27c1")
    child = clerk(call("read"), "key=[secret]", tools=[tool(lambda: "key=tok-4f9a27c1", name="read")])
    tools = [child.as_tool("clerk", "Handles orders."), refund_tool(refunds)]
    run = clerk(DELEGATE, call("refund", order="key=[secret]"), "Sorry.", tools=tools).run("Go")
    assert (run.calls[1].outcome, refunds.read_text()) == ("invalid", "")


@pytest.mark.parametrize(
    "said", ["It is 1,300, so pay 1300.", "Pay $1300.00, or 1.3k.", "It is due on 3 March 2031 (2031-03-03)."]
)
def test_childs_figure_stays_flagged_in_each_spelling(said):
    assert above(clerk(said), DELEGATE, said).run("Go").unsupported == clerk(said).run("Go").unsupported != []


def test_figure_that_a_childs_check_quotes_stays_flagged():
    child = clerk(*["It is 950."] * 3, check_answer=lambda answer, run: f"Wrong: {answer}")
    assert above(child, DELEGATE, "It is 950.").run("Go").unsupported == ["950"]


def test_total_that_a_guide_works_out_from_a_childs_guesses_is_flagged():
    total = Reply("130 + 140 = 270", choices=(Choice("computed", "Price: 130 + 140 = 270"),))
    child = clerk("item: a\nprice: 130\n\nitem: b\nprice: 140")
    assert above(child, DELEGATE, total).run("Total?").unsupported == ["130", "140", "270"]
