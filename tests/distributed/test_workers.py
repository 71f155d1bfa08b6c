import asyncio
import functools
import signal
import subprocess

import pytest
from chaos import FAULTS, Chaos
from click.testing import CliRunner
from fleet import Fleet
from sample_files import PNG
from servers import PASSWORD, free_port, sql, until

from surefoot import Agent, File, InputError
from surefoot.cli import main
from surefoot.runtime.stores.location import open_store
from surefoot.temporal import Client, Worker
from surefoot.testing import ScriptedModel, call

pytestmark = pytest.mark.live
KEEP_DELETED_ORDERS = """
CREATE TABLE kept AS TABLE surefoot.orders;
CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN INSERT INTO kept SELECT old.*; RETURN old; END';
CREATE TRIGGER keep AFTER DELETE ON surefoot.orders FOR EACH ROW EXECUTE FUNCTION keep()
"""


def in_loop(test):
    @functools.wraps(test)
    def run(**fixtures):
        asyncio.run(asyncio.wait_for(test(**fixtures), 240))

    return run


def surefoot(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def ask_temporal(fleet, *arguments):
    command = [fleet.temporal.program, "workflow", *arguments, "--address", fleet.temporal.address]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def fleet(tmp_path, database, temporal):
    with Fleet(tmp_path, database, temporal) as fleet:
        yield fleet


@in_loop
async def test_client_starts_follows_approves_and_follows_up(fleet):
    client, photo = await fleet.client(), File(PNG, "image/png")
    for _ in range(2):
        await client.start("clerk", "pay a, refund b", "r", meta={"note": f"\0 {PASSWORD}"}, files=[photo])
    assert (await client.get("r")).status == "running"
    assert PASSWORD not in str(sql(fleet.store, "SELECT * FROM surefoot.orders"))
    with pytest.raises(InputError, match="another question"):
        await client.start("clerk", "pay z", "r")

    first = fleet.add()
    events = [event.type async for event in client.events("r")]
    assert events[:4] == ["run_started", "model_replied", "call_started", "call_finished"]
    assert ((await client.wait("r")).status, fleet.items()) == ("waiting", ["a"])
    until(lambda: "COMPLETED" in ask_temporal(fleet, "describe", "-w", f"{fleet.queue}/r"))
    first.terminate()
    assert first.wait() == 0

    await client.approve("r", by="maria")
    with pytest.raises(InputError, match="no call that waits"):
        await client.approve("r")
    for _ in range(2):
        await client.resume("r", "pay c", message_id="m")
    fleet.add()
    assert (await anext(client.events("r", skip=len(events)))).by == "maria"
    run = await client.wait("r")
    assert (run.answer, len(run.messages), fleet.items()) == ("Done, with 1 files.", 2, ["a", "b", "c"])


@in_loop
async def test_temporal_is_told_only_the_id_and_status_even_of_a_run_that_is_refused(fleet):
    fleet.add()
    client = await fleet.client()
    await client.start("clerk", "pay a", "r", meta={"break": True})
    with pytest.raises(InputError, match="KeyError") as raised:
        await client.wait("r")
    await client.resume("r", "pay b")
    with pytest.raises(InputError, match="never began"):
        await client.wait("r")
    await client.start("clerc", "pay a", "s")
    with pytest.raises(InputError, match=r'no agent "clerc"\. They have clerk, desk'):
        await client.wait("s")
    await client.start("clerk", "pay a", "s")
    assert (await client.wait("s")).status == "answered"

    history = await client._temporal.get_workflow_handle(f"{fleet.queue}/r").fetch_history()
    payloads = {
        line.strip() for event in history.events for line in str(event).splitlines() if " data: " in line
    }
    assert payloads == {r'data: "\"r\""', r'data: "\"refused\""'}
    assert PASSWORD not in f"{history.events}{raised.value}{fleet.logs()}"


@in_loop
async def test_killed_workers_runs_are_taken_over_and_only_a_read_is_repeated(fleet):
    first, client = fleet.add(), await fleet.client()
    await client.start("desk", "pay slowly, pay b", "unsafe")
    await client.start("clerk", "look slowly", "read")
    until(lambda: len(fleet.items()) == 2)
    first.kill()
    (fleet.folder / "go").touch()
    fleet.add()
    assert (await client.wait("read")).status == "answered"
    [lost] = (await client.wait("unsafe")).pending
    assert (lost.id, lost.outcome) == ("call_1.call_1", "unknown")
    await client.resolve("unsafe", lost.id, happened=True)
    assert (await client.wait("unsafe")).status == "answered"
    assert [item for run_id, _, item, _ in fleet.effects() if run_id != "read"] == ["slowly", "b"]


@in_loop
async def test_worker_that_is_told_to_stop_finishes_its_call_and_starts_no_other(fleet):
    first, client = fleet.add(), await fleet.client()
    await client.start("desk", "pay slowly, pay b", "r")
    until(fleet.items)
    first.send_signal(signal.SIGTERM)
    second = fleet.add()
    assert first.poll() is None
    (fleet.folder / "go").touch()
    assert ((await client.wait("r")).status, first.wait()) == ("answered", 0)
    assert [effect[2:] for effect in fleet.effects()] == [["slowly", str(first.pid)], ["b", str(second.pid)]]


@in_loop
async def test_command_decides_and_resumes_with_no_word_to_temporal(fleet):
    fleet.add()
    client = await fleet.client()
    await client.wait(await client.start("desk", "refund a", "r"))
    assert "surefoot resume r --store URL" in surefoot("approve", "r", "--store", fleet.store).stderr
    assert "Leave out --model" in surefoot("resume", "r", "--store", fleet.store, "-m", "local").stderr
    resumed = surefoot("resume", "r", "--store", fleet.store)
    assert (resumed.exit_code, resumed.stdout, fleet.items()) == (0, "Done.\n", ["a"])


@in_loop
async def test_resume_that_is_tried_again_does_not_renew_the_limits_twice(fleet):
    fleet.add()
    client = await fleet.client()
    await client.wait(await client.start("hasty", "pay a, pay b, pay c", "r"))
    sql(fleet.store, KEEP_DELETED_ORDERS)
    await client.resume("r")
    assert ((await client.wait("r")).status, fleet.items()) == ("limit", ["a", "b"])
    # As if the worker had died between the run's stop and striking off the order.
    sql(
        fleet.store,
        "INSERT INTO surefoot.orders OVERRIDING SYSTEM VALUE TABLE kept; UPDATE surefoot.orders SET due = 0",
    )
    assert ((await client.wait("r")).status, fleet.items()) == ("limit", ["a", "b"])


@in_loop
async def test_run_that_keeps_killing_its_workers_is_set_aside(fleet):
    first, client = fleet.add(), await fleet.client()
    await client.start("clerk", "look fatally", "r")
    assert first.wait() == 9
    assert sql(fleet.store, "UPDATE surefoot.orders SET tries = tries + 9 RETURNING tries") == [(10,)]
    second = fleet.add()
    with pytest.raises(InputError, match="10 workers died"):
        await client.wait("r")
    assert ((await client.get("r")).status, second.poll()) == ("interrupted", None)


@in_loop
async def test_worker_serves_inside_a_program(database, temporal):
    def greet(name: str):
        return f"Hello, {name}."

    places = {"store": database, "temporal": temporal.address, "queue": "inside"}
    worker = Worker({"host": Agent(ScriptedModel([call("greet", name="Ana"), "Done."]), [greet])}, **places)
    serving, client = asyncio.create_task(worker.run()), await Client.connect(**places)
    history = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}]
    run = await client.wait(await client.start("host", "Greet Ana", history=history))
    worker.stop()
    await serving
    assert (run.calls[0].result, run.history[:2]) == ("Hello, Ana.", history)

    Agent(ScriptedModel(["Hi."]), store=database).run("Hi", "local")
    for run_id, complaint in {"local": "not started on a worker", "none": "There is no run"}.items():
        with pytest.raises(InputError, match=complaint):
            await client.resume(run_id)
    assert not open_store(database).exists("none")


def test_each_mistake_in_starting_a_worker_is_one_line(database, temporal, tmp_path, monkeypatch):
    (good := tmp_path / "good.py").write_text("from surefoot import Agent\nagent = Agent()")
    (empty := tmp_path / "empty.py").touch()
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "nowhere")
    served = [good, "--store", database, "--temporal"]
    for arguments, cause in [
        ([empty], "has no agent"),
        ([good], "Set SUREFOOT_STORE"),
        ([*served, f"127.0.0.1:{free_port()}"], "Connection refused"),
        ([*served, "http://127.0.0.1/"], "HOST:PORT"),
        ([*served, temporal.address], 'namespace "nowhere"'),
    ]:
        result = surefoot("worker", *map(str, arguments))
        assert (result.exit_code in (1, 2), result.output.count("\n")) == (True, 1)
        assert cause in result.output


@in_loop
async def test_no_effect_is_repeated_and_no_record_lost_through_every_fault(fleet, postgres):
    figures = await Chaos(fleet, postgres, runs=100, at_once=20, gap=2).play()
    assert figures["runs answered"] + figures["runs waiting"] == 100
    assert all(figures[fault] for fault in FAULTS)
