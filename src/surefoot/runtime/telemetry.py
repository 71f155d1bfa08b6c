"""OpenTelemetry spans in the GenAI semantic conventions, derived from a run's events."""

import json
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from surefoot.core import events
from surefoot.core.messages import Usage

if TYPE_CHECKING:
    from opentelemetry.trace import Span

_CAPTURE_CONTENT = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_PROVIDERS = {
    "openai-chat": "openai",
    "local": "llama.cpp",
    "gemini": "gcp.gemini",
    "azure": "azure.ai.openai",
    "bedrock": "aws.bedrock",
    "vertex": "gcp.vertex_ai",
}
_FINISH_REASONS = {"end": "stop", "tool_calls": "tool_call", "length": "length", "refusal": "content_filter"}
_FAILED_OUTCOMES = ("invalid", "error", "timeout", "unknown")


def observer(run_id: str, model_name: str) -> Callable[[events.Event], None] | None:
    """What turns one drive's events into spans, or None in a program that does not trace."""
    if "opentelemetry.trace" not in sys.modules:
        return None
    from opentelemetry import trace

    if isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider | trace.NoOpTracerProvider):
        return None
    return _Spans(run_id, model_name).observe


class _Spans:
    def __init__(self, run_id: str, model_name: str, above: "Span | None" = None) -> None:
        from opentelemetry import trace

        self._trace = trace
        self._tracer = trace.get_tracer("surefoot")
        self._run_id, self._model_name = run_id, model_name
        setting = os.environ.get(_CAPTURE_CONTENT, "").lower()
        self._captures = setting in ("true", "span_only", "span_and_event")
        self._run: Span | None = None
        self._request: Span | None = None
        self._calls: dict[str, Span] = {}
        self._above = above  # The call that a sub-agent's run works for.
        self._children: dict[str, _Spans] = {}
        self._usage = Usage()
        self._unsent: list[dict[str, Any]] = []  # What the next request adds to the conversation.

    def observe(self, event: events.Event) -> None:
        match event:
            case events.ChildEvent():
                if isinstance(event.event, events.RunStarted | events.RunResumed):
                    model = getattr(event.event, "model", "")
                    self._children[event.child] = _Spans(event.child, model, self._calls.get(event.call_id))
                if child := self._children.get(event.child):
                    child.observe(event.event)
            case events.RunStarted():
                self._start_run(event.question)
                self._content(self._run, "system_instructions", _text_parts(event.instructions))
            case events.RunResumed():
                self._start_run(event.message)
            case events.ModelAsked():
                self._start_request(event.model)
            case events.ModelReplied():
                self._end_request(event)
            case events.Nudged():
                self._unsent.append(_message("user", event.text))
            case events.CallStarted():
                self._calls[event.call_id] = span = self._start_call(event.call_id, event.name)
                self._content(span, "tool.call.arguments", event.arguments)
            case events.CallFinished():
                self._end_call(event)
            case events.RunStopped():
                self._end_run(event)

    def _start(self, operation: str, subject: str, attributes: dict[str, Any]) -> "Span":
        return self._tracer.start_span(
            f"{operation} {subject}",
            context=self._trace.set_span_in_context(above) if (above := self._run or self._above) else None,
            kind=self._trace.SpanKind.CLIENT if operation == "chat" else self._trace.SpanKind.INTERNAL,
            attributes={
                "gen_ai.operation.name": operation,
                "gen_ai.conversation.id": self._run_id,
                **attributes,
            },
        )

    def _end(self, span: "Span", error: str | None = None) -> None:
        # The error's own words could quote content, so only its kind is recorded.
        if error:
            span.set_attribute("error.type", error)
            span.set_status(self._trace.StatusCode.ERROR)
        span.end()

    def _content(self, span: "Span | None", name: str, value: Any) -> None:
        if self._captures and span and value:
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            span.set_attribute(f"gen_ai.{name}", text)

    def _start_run(self, message: str | None) -> None:
        attributes = {
            "gen_ai.agent.name": "surefoot",
            **(_model_attributes(self._model_name) if self._model_name else {}),
        }
        self._run = self._start("invoke_agent", "surefoot", attributes)
        self._unsent = [_message("user", message)] if message else []
        self._content(self._run, "input.messages", self._unsent)

    def _end_run(self, stop: events.RunStopped) -> None:
        for unfinished in filter(None, [self._request, *self._calls.values()]):
            self._end(unfinished, None if stop.status == "waiting" else stop.status)
        if self._run:
            self._run.set_attributes({"surefoot.run.status": stop.status, **_usage_attributes(self._usage)})
            answer = stop.answer and [_message("assistant", stop.answer) | {"finish_reason": "stop"}]
            self._content(self._run, "output.messages", answer)
            self._end(self._run, None if stop.status in ("answered", "waiting") else stop.status)

    def _start_request(self, model_name: str) -> "Span":
        if self._request:
            self._end(self._request, "no_reply")
        attributes = _model_attributes(model_name)
        self._request = self._start("chat", attributes["gen_ai.request.model"], attributes)
        self._content(self._request, "input.messages", self._unsent)
        return self._request

    def _end_request(self, reply: events.ModelReplied) -> None:
        span = self._request or self._start_request(reply.model)
        reason = _FINISH_REASONS.get(reply.stop_reason, reply.stop_reason)
        span.set_attributes({"gen_ai.response.finish_reasons": [reason], **_usage_attributes(reply.usage)})
        if reply.cost_usd is not None:
            span.set_attribute("surefoot.cost_usd", reply.cost_usd)
        message: dict[str, Any] = _message("assistant", reply.text) | {"finish_reason": reason}
        message["parts"] += [
            {"type": "tool_call", "id": call.id, "name": call.name, "arguments": call.arguments}
            for call in reply.calls
        ]
        self._content(span, "output.messages", [message])
        self._end(span)
        self._request, self._unsent = None, []
        self._usage += reply.usage

    def _start_call(self, call_id: str, name: str) -> "Span":
        attributes = {
            "gen_ai.tool.name": name,
            "gen_ai.tool.call.id": call_id,
            "gen_ai.tool.type": "function",
        }
        return self._start("execute_tool", name, attributes)

    def _end_call(self, call: events.CallFinished) -> None:
        # A call that was invalid or denied has a result but never started.
        span = self._calls.pop(call.call_id, None) or self._start_call(call.call_id, call.name)
        span.set_attribute("surefoot.call.outcome", call.outcome)
        self._content(span, "tool.call.result", call.result)
        self._end(span, call.outcome if call.outcome in _FAILED_OUTCOMES else None)
        part = {"type": "tool_call_response", "id": call.call_id, "response": call.result}
        self._unsent.append({"role": "tool", "parts": [part]})


def _model_attributes(model_name: str) -> dict[str, str]:
    provider, _, model = model_name.partition(":")
    return {
        "gen_ai.provider.name": _PROVIDERS.get(provider, provider),
        "gen_ai.request.model": model or provider,
    }


def _usage_attributes(usage: Usage) -> dict[str, int]:
    return {
        "gen_ai.usage.input_tokens": usage.prompt_tokens,  # The conventions count cached tokens in.
        "gen_ai.usage.output_tokens": usage.output_tokens,
        "gen_ai.usage.cache_read.input_tokens": usage.cache_read_tokens,
        "gen_ai.usage.cache_write.input_tokens": usage.cache_write_tokens,
    }


def _text_parts(text: str) -> list[dict[str, Any]]:
    return [{"type": "text", "content": text}] if text else []


def _message(role: str, text: str) -> dict[str, Any]:
    return {"role": role, "parts": _text_parts(text)}
