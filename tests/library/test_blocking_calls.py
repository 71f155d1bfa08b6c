"""A blocking run behaves as a function call does."""

import asyncio
import signal
import sqlite3
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import httpx2
import pytest

from surefoot import Agent, Context, tool
from surefoot.testing import ScriptedModel, call

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"


@pytest.fixture
def db():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.row_factory = sqlite3.Row
        yield connection


def query(sql: str, context: Context):
    return context.deps.shop["db"].execute(sql)


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize("options", [{}, {"effect": "read"}, {"timeout": 30}])
def test_a_sqlite_connection_in_deps_works(db, options, streams):
    calls = [call("query", sql=f"SELECT {n} AS n") for n in (1, 2)]
    agent, deps = (
        Agent(ScriptedModel([calls, "Done."]), [tool(query, **options)]),
        SimpleNamespace(shop={"db": db}),
    )
    list(agent.stream("Go", "r", deps=deps)) if streams else agent.run("Go", "r", deps=deps)
    assert [one.result for one in agent.get("r").calls] == ['[{"n": 1}]', '[{"n": 2}]']


def test_tools_and_callbacks_run_on_the_callers_thread():
    seen = []

    def note(*_):
        seen.append(threading.get_ident())

    noted = tool(lambda: note(), name="note", approval=True, preview=note, due=note)
    model = ScriptedModel([call("note"), "Done."])
    Agent(model, [noted], check_answer=note, on_approval=lambda call: not note()).run("Go")
    assert len(seen) >= 5
    assert set(seen) == {threading.get_ident()}


def test_a_time_limit_interrupts_a_query_on_any_thread():
    def serve():
        with closing(sqlite3.connect(":memory:")) as db:
            model = ScriptedModel([call("query", sql=ENDLESS), call("query", sql="SELECT 1"), "Done."])
            agent = Agent(model, [tool(query, effect="read", timeout=0.5)])
            return agent.run("Go", deps=SimpleNamespace(shop={"db": db}))

    with ThreadPoolExecutor() as pool:
        assert [one.outcome for one in pool.submit(serve).result().calls] == ["timeout", "ok"]


@posix
def test_a_time_limit_interrupts_a_tool_that_must_stay_on_the_main_thread(db):
    hang = tool(lambda: db.execute("SELECT 1") and time.sleep(600), name="hang", timeout=0.05)
    assert Agent(ScriptedModel([call("hang")]), [hang]).run("Go").calls[0].outcome == "unknown"


@posix
def test_a_signal_that_ends_the_program_is_not_taken_for_the_tools_error():
    agent = Agent(
        ScriptedModel([call("pay")]), [tool(lambda: signal.raise_signal(signal.SIGTERM), name="pay")]
    )
    before = signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        with pytest.raises(SystemExit):
            agent.run("Go", "r")
    finally:
        signal.signal(signal.SIGTERM, before)
    assert (agent.get("r").status, agent.get("r").calls[0].outcome) == ("interrupted", "unknown")


class KeepsAlive(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


def test_one_async_client_serves_runs_in_turn_and_from_several_threads():
    async def fetch(context: Context):
        return (await context.deps.get("/")).status_code

    def run(_):
        return Agent(ScriptedModel([call("fetch"), "Done."]), [fetch]).run("Go", deps=client).calls[0].result

    with ThreadingHTTPServer(("127.0.0.1", 0), KeepsAlive) as server, ThreadPoolExecutor(3) as pool:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        client = httpx2.AsyncClient(base_url=f"http://127.0.0.1:{server.server_port}", verify=False)
        results = [run(0), run(1), *pool.map(run, range(6))]
        server.shutdown()
    assert results == ["204"] * 8


@pytest.mark.parametrize("is_async", [False, True])
def test_a_tool_can_make_a_blocking_run_of_its_own(is_async):
    async def inner():
        await asyncio.sleep(0)
        return "deep"

    def outer():
        return Agent(ScriptedModel([call("inner"), "Done."]), [inner]).run("Go").calls[0].result

    async def outer_async():
        return outer()

    nested = tool(outer_async if is_async else outer, name="outer")
    assert Agent(ScriptedModel([call("outer"), "Done."]), [nested]).run("Go").calls[0].result == "deep"


def test_an_async_tool_can_use_a_sqlite_connection_and_still_time_out(db):
    async def count(wait: float, context: Context):
        await asyncio.sleep(wait)
        return context.deps["db"].execute("SELECT 7").fetchone()[0]

    model = ScriptedModel([call("count", wait=600), call("count", wait=0), "Done."])
    deps = {**{n: [] for n in range(900)}, "db": db}
    run = Agent(model, [tool(count, effect="read", timeout=0.5)]).run("Go", deps=deps)
    assert ([one.outcome for one in run.calls], run.calls[1].result) == (["timeout", "ok"], "7")


def test_an_async_tool_never_begins_after_its_time_is_up():
    holding, release, paid = threading.Event(), threading.Event(), []

    async def hog():
        holding.set()
        release.wait()

    async def pay():
        paid.append(1)

    def run(function, **options):
        return Agent(ScriptedModel([call("go"), "Done."]), [tool(function, name="go", **options)]).run("Go")

    with ThreadPoolExecutor() as pool:
        pool.submit(run, hog)
        holding.wait()
        assert run(pay, timeout=0.05).status == "waiting"
        release.set()
    assert (run(pay).status, paid) == ("answered", [1])


@posix
@pytest.mark.parametrize("number", ["SIGINT", "SIGUSR1"])
def test_a_signal_that_a_tool_turns_into_an_error_still_stops_the_run(number):
    def out_of_time(*_):
        raise OverflowError

    def pay():
        try:
            signal.raise_signal(getattr(signal, number))
        except BaseException as error:
            raise RuntimeError("Aborted.") from error

    agent, before = Agent(ScriptedModel([call("pay")]), [pay]), signal.signal(signal.SIGUSR1, out_of_time)
    try:
        with pytest.raises((KeyboardInterrupt, OverflowError)):
            agent.run("Go", "r")
    finally:
        signal.signal(signal.SIGUSR1, before)
    assert agent.get("r").calls[0].outcome == "unknown"
