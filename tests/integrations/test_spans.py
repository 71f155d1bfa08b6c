import json

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from surefoot import Agent, Usage, tool
from surefoot.testing import Reply, ScriptedModel, call


@tool(effect="read")
def weather(city: str) -> str:
    """The weather in a city."""
    if city == "Atlantis":
        raise RuntimeError("Atlantis has sunk")
    return "drizzle"


@tool(approval=True)
def book(city: str) -> str:
    """Book a trip."""
    return "booked"


@pytest.fixture
def spans(monkeypatch):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    # set_tracer_provider works once in a process, and would leave the other tests traced.
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    return exporter.get_finished_spans


def agent_for(tmp_path, *script):
    return Agent(model=ScriptedModel(script), tools=[weather, book], instructions="Be terse.", home=tmp_path)


def operations(spans):
    return [span.attributes["gen_ai.operation.name"] for span in spans]


def test_requests_and_calls_are_children_of_the_run_which_is_a_child_of_the_callers_span(spans, tmp_path):
    with trace.get_tracer("app").start_as_current_span("handler") as outer:
        run = agent_for(tmp_path, call("weather", city="Oslo"), "Wet.").run("How is Oslo?")
    *children, root, _ = spans()
    assert operations([*children, root]) == ["chat", "execute_tool", "chat", "invoke_agent"]
    assert root.parent.span_id == outer.get_span_context().span_id
    assert {span.parent.span_id for span in children} == {root.context.span_id}
    assert root.attributes["gen_ai.conversation.id"] == run.id
    assert root.attributes["gen_ai.usage.input_tokens"] == run.usage.prompt_tokens
    assert children[1].name == "execute_tool weather"
    assert children[1].attributes["gen_ai.tool.call.id"] == run.calls[0].id


def test_cached_tokens_have_the_conventions_names(spans, tmp_path):
    agent_for(tmp_path, Reply("Hi.", usage=Usage(1, 2, 30, 400))).run("Hi.")
    for span in spans():
        assert {name: count for name, count in span.attributes.items() if ".usage." in name} == {
            "gen_ai.usage.input_tokens": 431,
            "gen_ai.usage.output_tokens": 2,
            "gen_ai.usage.cache_read.input_tokens": 30,
            "gen_ai.usage.cache_write.input_tokens": 400,
        }


def test_content_is_left_out_even_of_errors(spans, tmp_path):
    script = [call("weather", city="Oslo"), call("weather", city="Atlantis"), "Wet."]
    agent_for(tmp_path, *script).run("How is Oslo?")
    exported = "".join(span.to_json() for span in spans())
    assert not [word for word in ("Oslo", "Atlantis", "drizzle", "Wet", "terse") if word in exported]
    assert [span.attributes["error.type"] for span in spans() if not span.status.is_ok] == ["error"]


def test_content_is_recorded_when_asked_for(spans, tmp_path, monkeypatch):
    monkeypatch.setenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "true")
    agent_for(tmp_path, call("weather", city="Oslo"), "Wet.").run("How is Oslo?")
    first, lookup, last, _ = (span.attributes for span in spans())
    assert json.loads(first["gen_ai.input.messages"])[0]["parts"][0]["content"] == "How is Oslo?"
    assert json.loads(lookup["gen_ai.tool.call.arguments"]) == {"city": "Oslo"}
    assert lookup["gen_ai.tool.call.result"] == "drizzle"
    assert json.loads(last["gen_ai.output.messages"])[0]["parts"] == [{"type": "text", "content": "Wet."}]


def test_a_resumed_run_has_a_second_span_in_the_same_conversation(spans, tmp_path):
    agent = agent_for(tmp_path, call("book", city="Oslo"), "Booked.")
    run = agent.run("Book Oslo.")
    agent.approve(run.id)
    agent.resume(run.id)
    roots = [span.attributes for span in spans() if span.parent is None]
    assert [root["surefoot.run.status"] for root in roots] == ["waiting", "answered"]
    assert {root["gen_ai.conversation.id"] for root in roots} == {run.id}


def test_a_failed_request_ends_its_span_and_the_runs_as_errors(spans, tmp_path):
    agent_for(tmp_path, RuntimeError("down")).run("Hi.")
    assert operations(spans())[-2:] == ["chat", "invoke_agent"]
    assert not any(span.status.is_ok for span in spans())


def test_sub_agents_spans_lie_under_its_call(spans, tmp_path):
    child = agent_for(tmp_path, "Wet.").as_tool("forecaster", "Knows the weather.")
    Agent(ScriptedModel([call("forecaster", task="Oslo?"), "Wet."]), [child]).run("Oslo?")
    _, request, inner, delegated, _, outer = spans()
    chain = [request, inner, delegated, outer]
    assert operations(chain) == ["chat", "invoke_agent", "execute_tool", "invoke_agent"]
    assert [span.parent.span_id for span in chain[:-1]] == [span.context.span_id for span in chain[1:]]
