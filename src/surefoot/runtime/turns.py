"""Taking one turn of a model: fitting the window, retrying, and reading the calls out of the reply."""

import asyncio
import json
import random
import time
from dataclasses import replace

from surefoot import guides
from surefoot.core.errors import ModelError
from surefoot.core.events import Event, ModelAsked, ModelReplied, Notice, TextDelta
from surefoot.core.files import label
from surefoot.core.messages import Reply, Request, ToolCall
from surefoot.decide import routing, window
from surefoot.decide.actions import AskModel, Role
from surefoot.models import sight
from surefoot.models.base import Backend
from surefoot.models.text_calls import recover
from surefoot.runtime.session import Session
from surefoot.tools.argument_repair import parse_json


async def take_turn(action: AskModel, session: Session) -> None:
    """Journal the model's reply, or how the run goes on without one. Raises `ModelError` if it cannot."""
    tries = 0
    while True:
        tries += 1
        try:
            return await _ask(action, session)
        except ModelError as error:
            state, rules = session.state, session.rules
            if error.fault == "files" and _can_spare_files(action.role, session):
                session.refusing.add(action.role)
                continue
            delay = routing.retry_delay(error, tries, state, rules, session.seconds_left)
            if delay is None:
                record = (
                    window.halve(state)
                    if error.fault == "overflow"
                    else routing.recovery(error, action.role, state, rules)
                )
                if record is None:
                    raise
                return await session.record(record)
            session.emit(
                Notice(text=f"{session.journal.secrets.scrub(str(error))} Trying again in {delay:.2g} s.")
            )
            await asyncio.sleep(delay * random.uniform(1, 1.2))


def _can_spare_files(role: Role, session: Session) -> bool:
    """Whether a request held other files than those of the person's latest message."""
    messages = session.state.history.messages
    has_others = len(sight.files_in(messages)) > len(sight.latest_message(messages).files)
    return has_others and role not in session.refusing


def _without_unseen_files(request: Request, role: Role, session: Session) -> Request:
    backend = session.backends[role]
    others = () if role in session.refusing else backend.media_types
    messages, hidden = sight.for_model(request.messages, backend, others)
    for file in hidden:
        if (text := f"{backend.name} cannot see {label(file)}, and is told so.") not in session.noticed:
            session.noticed.add(text)
            session.emit(Notice(text=text))
    return replace(request, messages=messages)


async def _ask(action: AskModel, session: Session) -> None:
    backend, request = session.backends[action.role], action.request
    if action.role not in session.prepared and guides.needs_model(backend, request):
        with session.clock_stopped():
            await guides.prepare(backend, request.tools, session.emit)
        session.prepared.add(action.role)
    if trim := window.fit(session.state, session.rules, backend.window):
        await session.record(trim)
    request = replace(request, messages=tuple(session.state.history.messages))
    if session.state.has_files:
        request = _without_unseen_files(request, action.role, session)
    growing = None
    if request.output is not None and session.caught_up:
        from surefoot.runtime.partial_output import PartialReader

        growing = PartialReader()

    def emit(event: Event) -> None:
        if not isinstance(event, TextDelta):
            session.emit(event)
        elif request.purpose != "calls":
            session.emit(event)
            if growing and (grown := growing.add(event.text)):
                session.emit(grown)

    session.emit(ModelAsked(step=session.state.steps + 1, model=backend.name))
    began = time.monotonic()
    try:
        async with asyncio.timeout(session.seconds_left) as limit:
            reply = await guides.take_turn(backend, request, emit)
    except TimeoutError:
        if limit.expired():
            return  # The loop sees next that the time is up.
        raise
    if growing and (grown := growing.read()):
        session.emit(grown)
    await session.record(_record_of(reply, request, backend, time.monotonic() - began, session))


def _record_of(
    reply: Reply, request: Request, backend: Backend, seconds: float, session: Session
) -> ModelReplied:
    may_call = request.tools and request.purpose != "answer" and reply.stop_reason != "refusal"
    if (
        may_call
        and not (reply.calls or reply.guided)
        and (written := recover(reply.text, session.rules.tools.keys()))
    ):
        calls = tuple(replace(call, recovered=True) for call in written)
        reply = replace(reply, text="", calls=calls)
    numbered = enumerate(reply.calls, len(session.state.earlier_calls) + len(session.state.calls) + 1)
    return ModelReplied(
        step=session.state.steps + 1,
        model=backend.name,
        text=reply.text,
        calls=tuple(_parsed(call, f"call_{number}") for number, call in numbered),
        stop_reason="tool_calls" if reply.calls and reply.stop_reason == "end" else reply.stop_reason,
        usage=reply.usage,
        cost_usd=backend.cost(reply.usage),
        seconds=round(seconds, 4),
        opaque=reply.opaque,
        handed_over=request.purpose == "calls" and not reply.calls,
        choices=reply.choices,
        memo=reply.memo,
    )


def _parsed(call: ToolCall, call_id: str) -> ToolCall:
    text = call.arguments if isinstance(call.arguments, str) else json.dumps(call.arguments, default=str)
    value = {} if text.strip() in ("", "null") else parse_json(text)
    if isinstance(value, str):  # Some servers encode the arguments twice.
        value = parse_json(value)
    return replace(call, id=call_id, arguments=value if isinstance(value, dict) else text)
