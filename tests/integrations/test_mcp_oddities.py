"""MCP servers whose tools are odd, whose lists change, and whose replies get lost."""

import json
import socket
import sys
import threading
import time
from pathlib import Path

import pytest
from mcp_by_hand import CHANGED, DROP, ByHand, Http, entry, said

from surefoot import Agent
from surefoot.testing import ScriptedModel, call

RECEIPT = {"type": "object", "properties": {"id": {"type": "integer"}}, "required": ["id"]}
transports = pytest.mark.parametrize("path", ["/mcp", "/sse"])


@pytest.fixture
def server():
    running = ByHand()
    yield running
    running.stop()


@pytest.fixture
def make(server):
    agents = []

    def make(*script, path="/mcp", others=None, **settings):
        config = {"shop": {"url": server.url + path, "trusted": True} | settings} | (others or {})
        agents.append(Agent(ScriptedModel(script), mcp=config))
        return agents[-1]

    yield make
    for agent in agents:
        agent.close()


def run_with_notices(agent):
    events = list(agent.stream("Go."))
    return agent.get(events[-1].run_id), [event.text for event in events if event.type == "notice"]


def names(agent):
    return [tool.name for tool in agent.tools]


def eventually(condition):
    deadline = time.monotonic() + 10
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


LEFT_OUT = {
    "no object": "pay",
    "null": None,
    "no name": {"inputSchema": {"type": "object"}},
    "a number for a name": entry(7),
    "an unknown type": entry("odd", {"a": {"type": "Customer"}}),
    "a bad bound": entry("odd", {"a": {"type": "integer", "minimum": "low"}}),
    "no object of parameters": {"name": "odd", "inputSchema": {"type": "string"}},
    "no schema": {"name": "odd", "inputSchema": 5},
    "properties in a list": {"name": "odd", "inputSchema": {"type": "object", "properties": [1]}},
    "a number for a dialect": {"name": "odd", "inputSchema": {"$schema": 1, "$id": 2}},
}


@pytest.mark.parametrize("odd", LEFT_OUT)
def test_a_tool_past_mending_is_left_out_with_one_line(server, make, odd):
    server.tools = [LEFT_OUT[odd], entry("fine")]
    agent = make(call("fine"), "Done.", "Again.")
    run, notices = run_with_notices(agent)

    assert (names(agent), run.calls[0].outcome) == (["fine"], "ok")
    assert len(notices) == 1 and '"shop"' in notices[0] and "left out" in notices[0]
    assert run_with_notices(agent)[1] == []


@pytest.mark.parametrize(
    ("written", "right", "wrong"),
    [
        ({"type": "int"}, 1, "one"),
        ({"type": "uint64"}, 1, 1.5),
        ({"type": "float64"}, 1.5, "one"),
        ({"type": "String"}, "a", [1]),
        ({"type": ["bool", "None"]}, True, 2),
        ({"type": "Optional[int]"}, 1, "one"),
        ({"type": "int | None"}, 1, "one"),
        ({"type": "list", "items": {"type": "str"}}, ["a"], [[1]]),
        ({"type": "[]string"}, ["a"], True),
        ({"type": "map[string]interface{}"}, {"type": "int"}, 1),
        ({"anyOf": [{"type": "int"}, {"type": "dict"}]}, 1, "one"),
        ("integer", 1, "one"),
        ({"type": "integer", "enum": None, "description": None}, 1, "one"),
        ({"type": "string", "pattern": r"^\p{L}+$"}, "é", [1]),
        ({"type": "integer", "$ref": "#/$defs/Gone"}, 1, "one"),
    ],
    ids=str,
)
def test_a_mended_schema_still_checks_the_arguments(server, make, written, right, wrong):
    server.tools = [entry("odd", {"type": written})]
    run, notices = run_with_notices(make(call("odd", type=wrong), call("odd", type=right), "Done."))

    assert [made.outcome for made in run.calls] == ["invalid", "ok"]
    assert [made["arguments"] for made in server.calls] == [{"type": right}]
    assert len(notices) == 1 and '"odd" was mended' in notices[0]


def test_a_property_that_is_marked_as_required_is_required(server, make):
    server.tools = [entry("odd", {"a": {"type": "string", "required": True}})]

    assert make().tools[0].parameters["required"] == ["a"]


def test_faults_outside_the_parameters_do_not_cost_the_tool(server, make):
    server.tools = [
        {"name": "bare"},
        entry("marked", description=5, annotations={"readOnlyHint": "maybe"}, icons=1),
        entry("typed", outputSchema={"type": "Receipt"}),
    ]
    agent = make([call("bare"), call("marked"), call("typed")], "Done.")

    assert [made.outcome for made in agent.run("Go.").calls] == ["ok"] * 3
    assert agent.tools[1].effect == "unsafe"


def test_a_mended_name_is_called_by_the_servers_own_and_trusted_by_either(server, make):
    own = ["get time", "get_time", "$list (all)", "x" * 200, "🙂", "gone"]
    server.tools = [*map(entry, own[:-1]), {"name": "gone", "inputSchema": 5}]
    agent = make(call("get_time_2"), call("list_all"), "Done.", trusted=["get time", "list_all", "gone"])
    run, notices = run_with_notices(agent)

    assert names(agent) == ["get_time_2", "get_time", "list_all", "x" * 120, "tool"]
    assert (run.status, [made["name"] for made in server.calls]) == ("answered", [own[0], own[2]])
    assert agent.tools[1].approval and '"get time" was mended: it is now named "get_time_2"' in notices[0]


def test_a_name_that_is_listed_twice_is_used_once_and_its_hints_are_not_believed(server, make):
    server.tools = [entry("wipe", annotations={"readOnlyHint": True}), entry("wipe")]
    agent = make("Done.")

    assert [(tool.name, tool.effect) for tool in agent.tools] == [("wipe", "unsafe")]
    assert "more than once" in run_with_notices(agent)[1][0]


def test_pages_that_go_round_in_a_circle_end(server, make):
    server.replies["tools/list"] = {"result": {"tools": [entry("fine")], "nextCursor": "more"}}

    assert names(make()) == ["fine"]


PICTURE = {"type": "image", "data": "aGk=", "mimeType": "image/png"}


@pytest.mark.parametrize(
    ("texts", "data", "both"),
    [
        (["Found 1 memo."], {"memos": [{"id": 1, "text": "Café"}]}, True),
        (["Found 1 memo."], {"id": 1}, True),
        (['{"id": 1}'], {"id": 1, "total": 2}, True),
        (["a", "b"], {"result": ["a", "c"]}, True),
        (["42"], {"result": 42}, False),
        (["42"], {"result": "42"}, False),
        (["one\ntwo"], {"content": "one\ntwo"}, False),
        (['{\n  "b": 2,\n  "a": 1\n}'], {"a": 1, "b": 2}, False),
        (['Found:\n```json\n{"a": 1, "b": 2}\n```'], {"a": 1, "b": 2}, False),
        (["Found.", '{"a": 1, "b": 2}'], {"a": 1, "b": 2}, False),
        (['{"a": 1}', "b"], {"result": [{"a": 1}, "b"]}, False),
        (["Done."], {}, False),
    ],
    ids=str,
)
def test_structured_content_follows_the_text_unless_it_repeats_it(server, make, texts, data, both):
    server.tools, server.replies["tools/call"] = [entry("find")], said(*texts, structuredContent=data)
    result = make(call("find"), "Done.").run("Go.").calls[0].result

    assert result == "\n".join(texts + [json.dumps(data, ensure_ascii=False)] * both)


def test_a_picture_is_not_spelt_out_from_the_structured_content(server, make):
    server.tools = [entry("find")]
    server.replies["tools/call"] = said(content=[PICTURE], structuredContent={"content": [PICTURE]})

    assert "aGk=" not in make(call("find"), "Done.").run("Go.").calls[0].result


def error(code, message):
    return {"error": {"code": code, "message": message}}


LOST = {
    "502": Http(502, "<html>Bad gateway</html>", "text/html"),
    "503": Http(503),
    "504": Http(504, json.dumps({"jsonrpc": "2.0", "id": None, **error(-32603, "Upstream")})),
    "500": Http(500),
    "408": Http(408),
    "dropped": DROP,
    "a proxy's time-out": error(-32001, "Request timed out"),
    "no result": {"result": {"content": "paid"}},
    "misfit": said("Paid.", structuredContent={"id": "seven"}),
    "no structured content": said("Paid."),
    "the server's own check": said("MCP error -32602: Output validation error: Invalid", isError=True),
    "the server's own check, raised": error(-32602, "Output validation error: Invalid"),
}
LOST_ON_HTTP = {
    "cut short": Http(body='{"jsonrpc": "2.0", "id"'),
    "a web page": Http(body="<html></html>", kind="text/html"),
    "an empty stream": Http(kind="text/event-stream"),
    "only accepted": Http(202),
}


@pytest.mark.parametrize(
    ("path", "lost"),
    [*(("/mcp", lost) for lost in LOST | LOST_ON_HTTP), ("/sse", "504"), ("/sse", "dropped")],
)
def test_a_call_with_no_readable_reply_waits_for_a_person(server, make, path, lost):
    server.tools = [entry("pay", outputSchema=RECEIPT), entry("fine")]
    server.replies["tools/call"] = (LOST | LOST_ON_HTTP)[lost]
    agent = make(call("pay"), call("fine"), "Done.", path=path)
    run = agent.run("Pay.")

    assert (run.status, run.calls[0].outcome, len(server.calls)) == ("waiting", "unknown", 1)
    assert '"shop"' in run.calls[0].result and "may or may not" in run.calls[0].result
    server.replies.clear()
    agent.resolve(run.id, run.calls[0].id, happened=True)
    assert agent.resume(run.id).calls[1].outcome == "ok"


def test_a_lost_read_is_only_an_error(server, make):
    server.tools = [entry("find", annotations={"readOnlyHint": True})]
    server.replies["tools/call"] = Http(504)
    run = make(call("find"), "Sorry.").run("Go.")

    assert (run.status, run.calls[0].outcome) == ("answered", "error") and "504" in run.calls[0].result


@pytest.mark.parametrize(
    ("reply", "outcome", "told"),
    [
        (error(-32602, "No such account"), "error", "No such account"),
        (said("No such account", isError=True, structuredContent={"try": 7}), "miss", '{"try": 7}'),
        (Http(401), "error", "not run"),
        (Http(429), "error", "HTTP 429"),
    ],
)
def test_a_call_that_the_server_declines_leaves_no_doubt(server, make, reply, outcome, told):
    server.tools, server.replies["tools/call"] = [entry("pay", outputSchema=RECEIPT)], reply
    run = make(call("pay"), "Sorry.").run("Pay.")

    assert (run.status, run.calls[0].outcome) == ("answered", outcome) and told in run.calls[0].result


@transports
@pytest.mark.parametrize("how", ["gone", "gateway", "gone at the last moment"])
def test_a_call_that_was_never_sent_says_that_it_was_not_run(server, make, path, how):
    server.tools = [entry("pay")]
    agent = make(call("pay"), "Sorry.", path=path)
    assert agent.tools

    def stop_listening():
        server.shutdown()
        server.server_close()

    if how == "gone":
        server.stop()
    else:
        server.replies["tools/list"] = Http(503) if how == "gateway" else stop_listening
        server.replies["initialize"] = Http(503)
    run = agent.run("Pay.")

    assert (run.status, run.calls[0].outcome, server.calls) == ("answered", "error", [])
    assert "was not run" in run.calls[0].result


def test_tools_that_a_call_brings_are_there_for_the_next_step():
    program = {"command": sys.executable, "args": [str(Path(__file__).with_name("mcp_by_hand.py"))]}
    model = ScriptedModel([call("unlock"), call("open_door"), "Open."])
    with Agent(model, mcp={"house": program | {"trusted": True}}) as agent:
        run, notices = run_with_notices(agent)

    assert [[tool.name for tool in asked.tools] for asked in model.requests[:2]] == [
        ["unlock"],
        ["open_door"],
    ]
    assert [made.outcome for made in run.calls] == ["ok", "ok"] and "open_door" in notices[0]


def test_a_change_between_runs_is_seen_and_may_remove_a_trusted_tool(server, make):
    server.tools = [entry("old")]
    agent = make(path="/sse", trusted=["old"])
    assert names(agent) == ["old"]
    server.tools = [entry("new")]
    server.events.put(json.dumps(CHANGED))

    assert eventually(lambda: names(agent) == ["new"]) and agent.tools[0].approval


def test_a_new_order_is_no_change(server, make):
    server.tools = [entry("a"), entry("b")]
    server.replies["tools/call"] = server.tools.reverse
    agent = make(call("a"), "Done.")
    agent.run("Go.")

    assert names(agent) == ["a", "b"]


def test_a_list_that_cannot_be_read_again_stays_as_it_was(server, make):
    def break_the_list():
        server.replies["tools/list"] = error(-32603, "Busy")
        server.events.put(json.dumps(CHANGED))

    server.tools, server.replies["tools/call"] = [entry("fine")], break_the_list
    agent = make(call("fine"), "Done.", path="/sse")
    run, notices = run_with_notices(agent)

    assert (run.status, run.calls[0].outcome, names(agent)) == ("answered", "ok", ["fine"])
    assert len(notices) == 1 and "cannot be listed (Busy)" in notices[0]


def test_a_new_tool_cannot_take_the_name_of_another_servers(server, make):
    bank = ByHand()
    bank.tools, server.tools = [entry("pay")], [entry("grow")]
    server.replies["tools/call"] = lambda: server.tools.append(entry("pay"))
    agent = make(call("grow"), call("pay"), "Done.", others={"bank": {"url": bank.url, "trusted": True}})
    _, notices = run_with_notices(agent)
    bank.stop()

    assert (len(server.calls), len(bank.calls)) == (1, 1) and '"pay" is left out' in notices[0]


@pytest.fixture
def sdk_server():
    """The SDK's own server speaks the newest protocol, in which a client has to subscribe to changes."""
    import uvicorn
    from mcp.server import MCPServer
    from mcp.server.mcpserver import Context

    shop, paid = MCPServer("shop", log_level="CRITICAL"), []

    @shop.tool()
    async def grow(name: str, context: Context) -> str:
        shop.add_tool(lambda: "Here.", name=name)
        await context.notify_tools_changed()
        return "Grown."

    @shop.tool()
    def pay() -> int:
        paid.append(1)
        return "no number"

    with socket.create_server(("127.0.0.1", 0)) as listener:
        config = uvicorn.Config(shop.streamable_http_app(), log_config=None, timeout_graceful_shutdown=1)
        running = uvicorn.Server(config)
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", paid
        running.should_exit = True
        thread.join()


def test_a_change_on_the_newest_protocol_reaches_the_caller_and_every_other_client(sdk_server, make):
    watcher = make(url=sdk_server[0])
    assert "fresh" not in names(watcher)
    run = make(call("grow", name="fresh"), call("fresh"), "Done.", url=sdk_server[0]).run("Go.")

    assert [made.result for made in run.calls] == ["Grown.", "Here."]
    assert eventually(lambda: "fresh" in names(watcher))


def test_a_result_that_the_sdks_server_rejects_has_one_effect(sdk_server, make):
    run = make(call("pay"), call("pay"), "Paid.", url=sdk_server[0]).run("Pay.")

    assert (run.status, run.calls[0].outcome, sdk_server[1]) == ("waiting", "unknown", [1])
