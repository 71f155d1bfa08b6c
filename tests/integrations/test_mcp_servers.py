import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from sample_files import PNG

from surefoot import Agent, InputError
from surefoot.testing import ScriptedModel, call

STDIO = {"command": sys.executable, "args": [str(Path(__file__).with_name("mcp_shop.py"))]}
SECRET = "sk-planted-0123456789"


@pytest.fixture(scope="module")
def http_shop():
    import uvicorn
    from mcp_shop import build

    app, seen = build().streamable_http_app(), []

    async def noting_headers(scope, receive, send):
        seen.append(dict(scope.get("headers", [])).get(b"authorization"))
        await app(scope, receive, send)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(noting_headers, log_config=None, timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", seen
        server.should_exit = True
        thread.join()


@pytest.fixture
def make(tmp_path):
    agents = []

    def make(servers, *script, **options):
        config = servers if isinstance(servers, Path) else {"mcpServers": servers}
        agents.append(Agent(model=ScriptedModel(script), mcp=config, home=tmp_path / "home", **options))
        return agents[-1]

    yield make
    for agent in agents:
        agent.close()


def is_alive(pid):
    try:
        os.kill(int(pid), 0)
    except ProcessLookupError:
        return False
    return True


def test_stdio_server_serves_several_runs_and_is_gone_after_close(make, tmp_path):
    config = tmp_path / "mcp.json"
    config.write_text(json.dumps({"mcpServers": {"shop": {**STDIO, "trusted": True}}}), encoding="utf-8-sig")
    agent = make(config, call("pid"), "Done.", call("pid"), "Done.")
    first, second = (agent.run("Which process?").calls[0].result for _ in range(2))
    assert first == second and is_alive(first)
    agent.close()
    assert not is_alive(first)


def test_http_tools_are_validated_and_their_errors_reach_the_model(make, http_shop):
    script = [call("add", a="many", b=2), call("add", a=40, b=2), call("price", item="tea"), "42."]
    run = make({"shop": {"url": http_shop[0], "trusted": ["add", "price"]}}, *script).run("Add.")
    assert [c.outcome for c in run.calls] == ["invalid", "ok", "miss"]
    assert run.calls[1].result == "42" and "We do not sell tea." in run.calls[2].result


def test_a_tool_that_is_not_trusted_waits_for_approval_even_if_it_claims_to_only_read(make, http_shop):
    agent = make({"shop": {"url": http_shop[0], "trusted": ["pid"]}}, call("add", a=1, b=2), "3.")
    run = agent.run("Add.")
    assert run.status == "waiting" and [c.name for c in run.pending] == ["add"]
    agent.approve(run.id)
    assert agent.resume(run.id).calls[0].result == "3"


def test_headers_take_variables_from_the_environment_and_stay_out_of_the_journal(
    make, http_shop, monkeypatch, tmp_path
):
    monkeypatch.setenv("SHOP_KEY", SECRET)
    server = {"url": http_shop[0], "headers": {"Authorization": "Bearer ${SHOP_KEY}"}}
    run = make({"shop": server}, "Hello.").run("Hi.")
    assert f"Bearer {SECRET}".encode() in http_shop[1]
    assert SECRET not in (tmp_path / "home" / "runs" / f"{run.id}.jsonl").read_text()


def test_two_servers_with_one_tool_name_are_both_named(make, http_shop):
    with pytest.raises(InputError, match=r'"one" and "two" both have a tool named "add"'):
        make({"one": {"url": http_shop[0]}, "two": {"url": http_shop[0]}}).run("Hi.")


def test_a_clash_with_a_local_tool_is_named(make, http_shop):
    def add(a: int) -> int:
        return a

    with pytest.raises(InputError, match="add"):
        make({"shop": {"url": http_shop[0]}}, tools=[add]).run("Hi.")


def test_trusting_a_tool_that_is_not_there_lists_those_that_are(make, http_shop):
    with pytest.raises(InputError, match=r'no tool "sum" to trust. It has: add, price'):
        make({"shop": {"url": http_shop[0], "trusted": ["sum"]}}).run("Hi.")


@pytest.mark.parametrize(
    ("server", "expected"),
    [
        ({"command": "no-such-program-here"}, r'"shop" did not start.*no-such-program-here'),
        (
            {"command": sys.executable, "args": ["-c", "raise SystemExit('no licence')"]},
            r'"shop".*no licence',
        ),
        ({"args": []}, 'needs either "command" or "url"'),
        ({"command": "x", "args": "a b"}, r'"args".*list'),
        ({"url": "shop.example"}, "must start with http"),
        ({"command": "x", "env": {"KEY": "${SUREFOOT_NOT_SET}"}}, "SUREFOOT_NOT_SET, which is not set"),
    ],
)
def test_a_server_that_cannot_start_is_explained(make, server, expected):
    with pytest.raises(InputError, match=expected):
        make({"shop": server}).run("Hi.")


def test_a_wrong_address_gives_the_http_status(make, http_shop):
    with pytest.raises(InputError, match="did not start: HTTP 404"):
        make({"shop": {"url": f"{http_shop[0]}/elsewhere"}}).run("Hi.")


def test_an_unreachable_server_is_explained_without_its_address(make):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{bound.getsockname()[1]}/mcp?key={SECRET}"
        with pytest.raises(InputError, match='"shop" did not start') as raised:
            make({"shop": {"url": url}}).run("Hi.")
    assert SECRET not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "expected"), [("{,}", "not JSON.*line 1"), ("[]", "does not list MCP servers")]
)
def test_a_bad_file_is_explained(make, tmp_path, text, expected):
    (tmp_path / "mcp.json").write_text(text)
    with pytest.raises(InputError, match=expected):
        make(tmp_path / "mcp.json").run("Hi.")


def test_a_disabled_server_is_not_started(make):
    assert make({"shop": {"command": "no-such-program-here", "disabled": True}}, "Hello.").run("Hi.").answer


@pytest.mark.slow
def test_a_server_that_dies_mid_call_leaves_it_unknown_and_is_started_again(make):
    server = {**STDIO, "trusted": True, "env": {"SHOP_KEY": SECRET}}
    agent = make({"shop": server}, call("crash"), call("add", a=1, b=2), "3.")
    run = agent.run("Crash.")
    assert (run.status, run.calls[0].outcome) == ("waiting", "unknown")
    assert '"shop" stopped during this call' in run.calls[0].result
    assert "out of memory" in run.calls[0].result and SECRET not in run.calls[0].result
    agent.resolve(run.id, run.calls[0].id, happened=True)
    assert agent.resume(run.id).calls[1].result == "3"


@pytest.mark.slow
def test_a_server_that_died_while_idle_is_started_again_without_any_doubt(make):
    agent = make({"shop": {**STDIO, "trusted": True}}, call("pid"), "Done.", call("add", a=1, b=2), "3.")
    os.kill(int(agent.run("Which process?").calls[0].result), signal.SIGKILL)
    assert agent.run("Add.").calls[0].result == "3"


@pytest.mark.slow
def test_a_busy_server_is_gone_when_a_program_ends_without_closing(tmp_path):
    program = f"""
from surefoot import Agent
from surefoot.testing import ScriptedModel, call
model = ScriptedModel([call("pid"), "Done.", call("stall")])
agent = Agent(model=model, mcp={{"shop": {STDIO!r} | {{"trusted": True}}}}, home={str(tmp_path)!r}, timeout=2)
print(agent.run("Which process?").calls[0].result)
agent.run("Stall.")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    assert not is_alive(done.stdout)


def test_each_server_has_its_own_tools_prefix_effects_and_time_limit(make, http_shop):
    shop = {"url": http_shop[0], "trusted": True}
    servers = {
        "uk": shop
        | {"prefix": "uk_", "only": ["add", "uk_stall"], "effects": {"stall": "read"}, "timeoutSeconds": 0.5},
        "fr": shop | {"without": ["crash", "stall", "pid"], "effects": {"*": "idempotent"}, "tools": ["*"]},
    }
    agent = make(servers, call("uk_stall"), call("add", a=1, b=2), "Done.")
    assert {tool.name: (tool.effect, tool.timeout) for tool in agent.tools} == {
        "uk_add": ("read", 0.5),
        "uk_stall": ("read", 0.5),
        "add": ("idempotent", 60),
        "price": ("idempotent", 60),
    }
    assert [one.outcome for one in agent.run("Go").calls] == ["timeout", "ok"]


@pytest.mark.parametrize(
    ("setting", "told"),
    [
        ({"only": ["ad"]}, 'no tool "ad" for "only". It has: add, '),
        ({"without": ["crush"]}, 'no tool "crush" for "without"'),
        ({"effects": {"add": "safe"}}, "\"effects\": Input should be 'read'"),
        ({"prefix": "a b"}, '"prefix"'),
        ({"timeoutSeconds": 0}, '"timeoutSeconds"'),
    ],
)
def test_mistyped_setting_is_named(make, http_shop, setting, told):
    with pytest.raises(InputError, match=told):
        make({"shop": {"url": http_shop[0]} | setting}).run("Go")


def test_one_process_serves_many_runs_at_once_and_its_image_reaches_the_model():
    def reply(request):
        if not request.calls:
            return [call("pid"), call("photo")]
        return f"{request.calls[0].result} {request.messages[-1].files[0].data == PNG}"

    async def serve():
        servers = {"shop": STDIO | {"trusted": True, "env": {"SHOP_PHOTO": PNG.hex()}}}
        async with Agent(ScriptedModel(reply), mcp=servers, instructions=lambda ctx: ctx.deps) as agent:
            return await asyncio.gather(*(agent.arun("Go", deps=f"Shop {n}") for n in range(10)))

    runs = asyncio.run(serve())
    ((pid, seen),) = {tuple(run.answer.split()) for run in runs}
    assert (seen, is_alive(pid), runs[0].calls[1].result) == ("True", False, "The front.\n[File: image/png]")
