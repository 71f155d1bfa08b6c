import asyncio
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner
from sample_files import PNG
from servers import PASSWORD, free_port, sql, until

from surefoot import Agent, InputError, JournalError, tool
from surefoot.cli import main
from surefoot.runtime.stores.location import open_store
from surefoot.testing import ScriptedModel, call

pytestmark = pytest.mark.live
HERE = Path(__file__).parent
MODULES = "surefoot.runtime.stores.postgres"


def paying(url, paid, pay=lambda: None, **options):
    def reply(request):
        return "Paid." if any(one.outcome == "ok" for one in request.calls) else call("pay")

    return Agent(
        ScriptedModel(reply), [tool(lambda: (paid.append(1), pay())[1], name="pay")], store=url, **options
    )


def surefoot(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture
def impatient(postgres, monkeypatch):
    monkeypatch.setattr(f"{MODULES}.writer.PATIENCE", 0.1)
    monkeypatch.setattr(f"{MODULES}.database.PATIENCE", 0.1)


def test_writer_that_lost_its_run_adds_nothing_and_frees_nothing(database):
    store = open_store(database)
    old = store.try_open("r")
    old.append('{"by":"old"}')
    sql(database, "UPDATE surefoot.runs SET held_until = 0")
    new = store.try_open("r")
    with pytest.raises(JournalError, match="taken over"):
        old.append('{"by":"old"}')
    old.close()
    assert store.is_held("r")
    new.append('{"by":"new"}')
    new.close()
    assert [json.loads(line)["by"] for line in store.lines("r")] == ["old", "new"]


def test_writer_of_a_deleted_run_cannot_write_to_a_new_one_of_that_name(database):
    store = open_store(database)
    old = store.try_open("r")
    sql(database, "UPDATE surefoot.runs SET held_until = 0")
    store.delete("r")
    new = store.try_open("r")
    with pytest.raises(JournalError, match="taken over"):
        old.put_file("0" * 64, b"x")
    new.close()


PAUSED = """
import os, signal, sys
from surefoot import Agent, tool
from surefoot.runtime.stores.postgres import writer
from surefoot.testing import ScriptedModel, call

def pause_once(self):  # The intent has been stored.
    writer.PostgresWriter.sync = lambda self: None
    os.kill(os.getpid(), signal.SIGSTOP)

writer.LEASE, writer.PostgresWriter.sync = 1.0, pause_once
pay = tool(lambda: print("PAID"), name="pay")
agent = Agent(ScriptedModel([call("pay"), "Paid."]), [pay], store=sys.argv[1])
if sys.argv[2:]:
    clerk = agent.as_tool("clerk", "Pays.")
    agent = Agent(ScriptedModel([call("clerk", task="Pay")]), [clerk], store=sys.argv[1])
run = agent.run("Pay", "r")
print(run.status, run.reason)
"""


@contextmanager
def replacing_a_paused_process(database, *arguments):
    """It is woken afterwards, and must neither pay nor write."""
    command = [sys.executable, "-c", PAUSED, database, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as paused:
        try:
            os.waitpid(paused.pid, os.WUNTRACED)
            until(lambda: not open_store(database).is_held("r"))
            yield
            before = sql(database, "SELECT * FROM surefoot.records ORDER BY 1, 2")
        finally:
            paused.send_signal(signal.SIGCONT)
        assert paused.stdout.read().startswith("failed Run r was taken over")
    assert sql(database, "SELECT * FROM surefoot.records ORDER BY 1, 2") == before


def test_process_that_is_paused_after_its_intent_does_not_start_the_call_once_replaced(database):
    agent = paying(database, paid := [])
    with replacing_a_paused_process(database):
        agent.resolve("r", agent.resume("r").pending[0].id, happened=False)
        assert (agent.resume("r").status, paid) == ("answered", [1])


def test_process_that_lost_a_run_does_not_take_up_its_sub_agent(database):
    clerk = paying(database, paid := [], max_steps=1).as_tool("clerk", "Pays.")
    with replacing_a_paused_process(database, "delegating"):
        run = Agent(ScriptedModel(["It is paid."]), [clerk], store=database).resume("r")
        assert (run.status, run.calls[0].outcome, paid) == ("answered", "miss", [1])


def test_call_does_not_start_while_the_database_is_away_and_the_run_resumes_later(
    postgres, database, impatient, short_lease
):
    paid = []
    try:
        run = paying(database, paid, before_call=lambda *_: postgres.crash()).run("Pay", "r")
        assert (run.status, paid) == ("failed", [])
        assert "Connection refused" in run.reason
        assert paying(database, paid).resume("r").status == "failed"
    finally:
        postgres.start()
    until(lambda: paying(database, paid).get("r").status == "interrupted")
    assert (paying(database, paid).resume("r").status, paid) == ("answered", [1])


def test_result_waits_out_a_restart_and_holds_up_no_other_task(postgres, database):
    async def meanwhile():
        run = asyncio.create_task(
            paying(database, paid := [], lambda: (postgres.crash(), down.set())).arun("Pay")
        )
        await asyncio.to_thread(down.wait)
        await asyncio.sleep(0.3)
        postgres.start()  # Never reached if the run's writing held the event loop.
        return (await run).status, paid

    down = threading.Event()
    assert asyncio.run(meanwhile()) == ("answered", [1])


def test_cancelled_run_is_freed_and_its_journal_is_whole(database):
    async def cancel_after(seconds, run_id):
        task = asyncio.create_task(agent.arun("Pay", run_id))
        await asyncio.sleep(seconds)
        task.cancel()
        await asyncio.wait([task])

    agent = paying(database, paid := [])
    for number in range(40):
        asyncio.run(cancel_after(number / 2000, run_id := f"r{number}"))
        assert not open_store(database).is_held(run_id)
        if (run := agent.run("Pay", run_id)).pending:
            agent.resolve(run_id, run.pending[0].id, happened=len(paid) > number)
        assert (agent.resume(run_id).status, len(paid)) == ("answered", number + 1)


def test_records_survive_a_crash_of_a_server_that_commits_lazily(postgres, database):
    sql(database, f"ALTER DATABASE {database.rpartition('/')[2]} SET synchronous_commit = off")
    paying(database, []).run("Pay", "r")
    postgres.crash()
    postgres.start()
    assert paying(database, []).get("r").status == "answered"


def test_processes_that_start_together_make_one_schema(database):
    with ThreadPoolExecutor(8) as pool:  # Each URL has connections of its own, as a process would.
        stores = [open_store(f"{database}?application_name=p{number}") for number in range(8)]
        assert list(pool.map(lambda store: store.recent(), stores)) == [[]] * 8
    assert sql(database, "SELECT version FROM surefoot.version") == [(1,)]


def test_run_is_paid_once_when_many_start_it_through_a_pooler(pgbouncer, new_database):
    async def together():
        runs = (agent.arun("Pay", f"r{number % 20}") for number in range(40))
        return await asyncio.gather(*runs, return_exceptions=True)

    agent = paying(pgbouncer.database(), paid := [])
    assert all(isinstance(run, InputError) or run.status == "answered" for run in asyncio.run(together()))
    assert (len(paid), len(agent.runs(status="answered", limit=50))) == (20, 20)


def test_schema_of_version_1_opens_and_its_run_goes_on(database):
    sql(database, (HERE / "schema-1.sql").read_text(encoding="utf-8"))
    refund = tool(lambda order: "Refunded.", name="refund", approval=True)
    billing = Agent(ScriptedModel(["I refunded it."]), [refund]).as_tool("billing", "Refunds.")
    agent = Agent(model := ScriptedModel(["It is on its way."]), [billing], store=database)
    assert [run.id for run in agent.runs(status="waiting", meta={"customer": 7})] == ["ticket"]
    agent.approve("ticket", "call_1.call_1")
    assert agent.resume("ticket").answer == "It is on its way."
    assert model.requests[0].messages[0].files[0].data == PNG
    from surefoot.runtime.stores.postgres.orders import Orders

    posted = Orders(open_store(database)).first("queued")
    assert (posted.agent, posted.order.question, posted.order.files[0].data) == ("desk", "And this?", PNG)


def test_new_schema_is_that_of_its_versions_sample(new_database):
    def shape(url):
        columns = (
            "SELECT table_name, column_name, data_type FROM information_schema.columns WHERE table_schema"
        )
        indexes = "SELECT indexdef FROM pg_indexes WHERE schemaname"
        return [sorted(sql(url, f"{query} = 'surefoot'")) for query in (columns, indexes)]

    open_store(new := new_database()).recent()
    [(version,)] = sql(new, "SELECT version FROM surefoot.version")
    sql(sample := new_database(), (HERE / f"schema-{version}.sql").read_text(encoding="utf-8"))
    assert shape(new) == shape(sample)


def test_each_mistake_is_one_line_with_its_cause_and_no_password(postgres, database, new_database):
    sql(database, "CREATE SCHEMA surefoot; CREATE TABLE surefoot.version AS SELECT 2 AS version")
    sql(database, f"CREATE ROLE guest LOGIN PASSWORD '{PASSWORD}'")
    here = f"127.0.0.1:{postgres.port}"
    for url, cause in {
        database: "newer surefoot",
        database.replace(PASSWORD, f"{PASSWORD}-no"): 'password authentication failed for user "ana"',
        database.replace(here, f"127.0.0.1:{free_port()}"): "Connection refused",
        postgres.url("nowhere"): 'database "nowhere" does not exist',
        new_database().replace("ana:", "guest:"): "permission denied",
        new_database("ENCODING LATIN1 TEMPLATE template0"): "encoding LATIN1",
        f"postgresql://ana@{here}/x?password={PASSWORD}": 'database "x" does not exist',
        f"postgresql://ana:a@{PASSWORD}@{here}/x": "URL cannot be read",
        f"postgresql://ana:a/{PASSWORD}@{here}/x": "URL cannot be read",
        f"postgresql://ana:%{PASSWORD}@{here}/x": "URL cannot be read",
        f"postgresql://ana:{PASSWORD}": "URL cannot be read",
        f"{database}?colour=red": "URL cannot be read",
    }.items():
        result = surefoot("runs", "--store", url)
        assert (result.exit_code in (1, 2), result.output.count("\n")) == (True, 1)
        assert cause in result.output
        assert PASSWORD not in result.output


def test_password_is_not_stored_even_when_a_tool_returns_it(database):
    agent = paying(database, [], lambda: f"The address is {database}")
    assert "[secret]" in agent.run(f"Use {PASSWORD}", "r", meta={"url": database}).calls[0].result
    assert PASSWORD not in str(
        [sql(database, f"SELECT * FROM surefoot.{name}") for name in ("runs", "records")]
    )


def test_runs_are_copied_once_with_their_files_children_and_times(database, home):
    shutil.copytree(HERE.parent / "library" / "samples" / "sub-agent", home / "runs")
    shutil.copy(HERE.parent / "project" / "released" / "f401cd0" / "killed.jsonl", home / "runs")
    (home / "runs" / "bad.jsonl").write_text("?\n")
    first, second = (surefoot("runs", "--copy-to", database, "--json") for _ in range(2))
    assert (first.exit_code, "bad.jsonl, line 1 is damaged" in first.stderr) == (1, True)
    assert (
        sorted(json.loads(first.stdout)["copied"])
        == sorted(json.loads(second.stdout)["present"])
        == ["killed", "r"]
    )

    (home / "runs" / "bad.jsonl").unlink()
    files, copy = Agent(ScriptedModel([])), Agent(ScriptedModel([]), store=database)
    assert files.runs() == copy.runs()
    assert [files.get(name).to_dict() for name in ("r", "killed")] == [
        copy.get(name).to_dict() for name in ("r", "killed")
    ]
    assert files.get("r").history == copy.get("r").history
    files.update_state("r", {"changed": True})
    assert "other records" in surefoot("runs", "--copy-to", database).stderr
