"""`Agent`: the public face of the loop."""

import os
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import GenericAlias
from typing import TYPE_CHECKING, Any, Generic, Self

from surefoot.core.errors import InputError, JournalError
from surefoot.core.events import Event
from surefoot.core.generics import Deps, Output
from surefoot.core.history import RESULT_LIMIT
from surefoot.core.messages import Usage
from surefoot.core.run import Run
from surefoot.decide.actions import Role
from surefoot.decide.rules import Grounding, Rules
from surefoot.models.base import Backend, Emit
from surefoot.models.model import Model
from surefoot.runtime import blocking, decisions, telemetry, threads
from surefoot.runtime.blocking import Caller
from surefoot.runtime.children import AgentTool, relay
from surefoot.runtime.journal import Journal
from surefoot.runtime.launch import launch, stream
from surefoot.runtime.order import Files, History, Meta, Order, follow, start
from surefoot.runtime.runs import Runs
from surefoot.runtime.secrets import Secrets
from surefoot.runtime.session import Parent, Session
from surefoot.runtime.stores.listing import Moment, Query, RunSummary
from surefoot.runtime.stores.location import home_folder, open_store
from surefoot.runtime.toolbox import McpConfig, Toolbox
from surefoot.runtime.user_code import AfterCall, BeforeCall, Instructions, OnApproval, UserCode
from surefoot.tools.tool import UNDECLARED, Approval, Tool, as_tool

if TYPE_CHECKING:
    from typing_extensions import TypeForm

    from surefoot.tools.output import OutputType


class Agent(Generic[Deps, Output]):
    """A model, its tools and its limits. It holds no run's state, so one agent serves many runs at once.

    Args:
        model: By default `SUREFOOT_MODEL`, else `local`.
        tools: Plain functions, `@tool` functions or `Tool` objects.
        instructions: The system prompt, or a function of the `Context` that writes it for each message.
        fallback: The stronger model that a run moves to, for good, when the first one fails.
        tool_model: A small model that takes the tool steps; `model` then writes only the answer.
        max_steps: The model's turns for each message from the person.
        timeout: The seconds for each message, without waits for a person and downloads.
        max_cost: The US dollars for the whole run. Every model must have a known price.
        max_result: The characters of a tool's result that the model sees.
        require: The tools that must be tried before an answer counts.
        grounding: What to do about figures that no source holds: `flag` them, have the model `repair`
            its answer, or nothing (`off`).
        check_answer: Given the answer and the run, returns a complaint for the model, or None.
        on_approval: Given a call, returns True to run it, False or a reason to deny it, or None to wait.
        before_call: Given a call and the `Context`, returns a reason to refuse it, or None.
        after_call: Given a finished call and the `Context`, returns a result in place of its own, or None.
        output: The type that the answer must fit: any that pydantic validates.
        mcp: The path of an `mcpServers` file, or the same as a mapping.
        home: The folder for journals. By default `SUREFOOT_HOME`, else the user's data folder.
        store: A `postgresql://` URL, to keep the journals there instead. Unless `home` is given, the
            default is `SUREFOOT_STORE`.
    """

    if not TYPE_CHECKING:  # `Generic` would refuse `Agent[Deps]`, whose output is left to its default.
        __class_getitem__ = classmethod(GenericAlias)

    def __init__(
        self,
        model: str | Model | None = None,
        tools: Iterable[Tool | Callable[..., Any]] = (),
        instructions: str | Instructions[Deps] | None = None,
        *,
        fallback: str | Model | None = None,
        tool_model: str | Model | None = None,
        max_steps: int = 15,
        timeout: float | None = None,
        max_cost: float | None = None,
        max_result: int = RESULT_LIMIT,
        require: Iterable[str | Tool | Callable[..., Any]] = (),
        grounding: Grounding = "flag",
        check_answer: Callable[[str, Run[Output]], str | None] | None = None,
        on_approval: OnApproval | None = None,
        before_call: BeforeCall[Deps] | None = None,
        after_call: AfterCall[Deps] | None = None,
        output: "type[Output] | TypeForm[Output] | None" = None,
        mcp: McpConfig | None = None,
        home: str | os.PathLike[str] | None = None,
        store: str | os.PathLike[str] | None = None,
    ) -> None:
        named: dict[Role, str | Model | None] = {
            "main": model or os.environ.get("SUREFOOT_MODEL") or "local",
            "tool_model": tool_model,
            "fallback": fallback,
        }
        self._models = {role: Model(m) if isinstance(m, str) else m for role, m in named.items() if m}
        self._home = home_folder(home)
        self._runs = Runs(open_store(store, home))
        self._output = None if output is None else _output_type(output)
        own = list(map(as_tool, tools))
        self._keys = [model.api_key for model in self._models.values()]
        self._keys += [key for tool in own if isinstance(tool, AgentTool) for key in tool.keys]
        secrets = self._secrets(self._runs.store.passwords)
        required = [require] if isinstance(require, str) else require
        rules = Rules(
            instructions="" if callable(instructions) else secrets.scrub(instructions or ""),
            require=tuple(name if isinstance(name, str) else as_tool(name).name for name in required),
            max_steps=max_steps,
            timeout=timeout,
            max_cost=max_cost,
            max_result=max_result,
            grounding=grounding,
            output_name=self._output.name if self._output else "",
            output_schema=self._output.schema if self._output else None,
            fallback=self._models["fallback"].name if fallback else None,
            has_tool_model=bool(tool_model),
            checks_answers=bool(check_answer or self._output),
        )
        code = UserCode(
            check_answer=check_answer,
            output=self._output,
            instructions=instructions if callable(instructions) else None,
            on_approval=on_approval,
            before_call=before_call,
            after_call=after_call,
        )
        self._toolbox = Toolbox(rules, code, own, mcp)

    @property
    def home(self) -> Path:
        """The folder that holds this agent's runs, unless they are in another `store`."""
        return self._home

    @property
    def tools(self) -> list[Tool]:
        """Every tool, those of MCP servers too, which this starts."""
        return list(self._toolbox.current()[1].tools.values())

    def run(
        self,
        question: str,
        run_id: str | None = None,
        *,
        deps: Deps | None = None,
        meta: Meta = None,
        history: History = None,
        files: Files = None,
    ) -> Run[Output]:
        """Answer a question.

        Args:
            run_id: An id of your own. Using it again goes on with that run, and repeats no work.
            deps: Given to tools and hooks as `Context.deps`.
            meta: JSON values that are journalled, and come back as `run.meta`.
            history: Earlier turns as Chat Completions dicts, such as another run's `history`.
            files: Images and PDFs that go with the question, as paths or `File`s.
        """
        return blocking.block(partial(self._drive, start(question, run_id, deps, meta, history, files)))

    async def arun(
        self,
        question: str,
        run_id: str | None = None,
        *,
        deps: Deps | None = None,
        meta: Meta = None,
        history: History = None,
        files: Files = None,
    ) -> Run[Output]:
        """As `run`. Cancelling it leaves a run that can be resumed."""
        return await self._drive(start(question, run_id, deps, meta, history, files))

    def stream(
        self,
        question: str,
        run_id: str | None = None,
        *,
        deps: Deps | None = None,
        meta: Meta = None,
        history: History = None,
        files: Files = None,
    ) -> Generator[Event, None, None]:
        """As `run`, yielding events. The first and the last have the `run_id`."""
        return blocking.iterate(partial(self._stream, start(question, run_id, deps, meta, history, files)))

    def astream(
        self,
        question: str,
        run_id: str | None = None,
        *,
        deps: Deps | None = None,
        meta: Meta = None,
        history: History = None,
        files: Files = None,
    ) -> AsyncGenerator[Event, None]:
        """As `stream`, for `async for`."""
        return self._stream(start(question, run_id, deps, meta, history, files))

    def resume(
        self,
        run_id: str,
        message: str | None = None,
        *,
        deps: Deps | None = None,
        message_id: str | None = None,
        files: Files = None,
    ) -> Run[Output]:
        """Go on with a run from where it stopped, or with a follow-up message and its files.

        Args:
            message_id: An id of your own. Sending it again gives that turn's result, or goes on with it.
        """
        return blocking.block(partial(self._drive, follow(run_id, message, deps, message_id, files)))

    async def aresume(
        self,
        run_id: str,
        message: str | None = None,
        *,
        deps: Deps | None = None,
        message_id: str | None = None,
        files: Files = None,
    ) -> Run[Output]:
        """As `resume`."""
        return await self._drive(follow(run_id, message, deps, message_id, files))

    def stream_resume(
        self,
        run_id: str,
        message: str | None = None,
        *,
        deps: Deps | None = None,
        message_id: str | None = None,
        files: Files = None,
    ) -> Generator[Event, None, None]:
        """As `resume`, yielding events."""
        return blocking.iterate(partial(self._stream, follow(run_id, message, deps, message_id, files)))

    def astream_resume(
        self,
        run_id: str,
        message: str | None = None,
        *,
        deps: Deps | None = None,
        message_id: str | None = None,
        files: Files = None,
    ) -> AsyncGenerator[Event, None]:
        """As `stream_resume`, for `async for`."""
        return self._stream(follow(run_id, message, deps, message_id, files))

    def get(self, run_id: str) -> Run[Output]:
        """A stored run, as it stands."""
        return self._with_output(self._runs.get(run_id))

    def runs(
        self,
        *,
        status: str | None = None,
        meta: Meta = None,
        since: Moment = None,
        before: Moment = None,
        limit: int = 20,
        after: str | None = None,
    ) -> list[RunSummary]:
        """A page of the store's runs, whichever agent made them, from the one that changed last.

        Args:
            meta: Keys and values that the run's `meta` must all have.
            since: With `before`, bounds on when it last changed: a `datetime`, or Unix time.
            after: The `cursor` of the last run of the page before.
        """
        if not (isinstance(limit, int) and limit > 0):
            raise InputError(f"limit must be a whole number above 0, not {limit!r:.60}.")
        return self._runs.summaries(limit, Query.checked(status, meta, since, before, after))

    def approve(self, run_id: str, call_id: str | None = None, *, by: str | None = None) -> None:
        """Say yes to a pending call, or to all of them. `by` names who did. Nothing runs until `resume`."""
        decisions.decide(self._runs, run_id, call_id, approved=True, by=by)

    def deny(
        self, run_id: str, call_id: str | None = None, reason: str | None = None, *, by: str | None = None
    ) -> None:
        """Say no to a pending call, or to all of them. The model is told the reason on `resume`."""
        decisions.decide(self._runs, run_id, call_id, approved=False, reason=reason, by=by)

    def resolve(self, run_id: str, call_id: str, *, happened: bool) -> None:
        """Settle a call whose outcome is `unknown`. If it did not happen, `resume` runs it again."""
        decisions.resolve(self._runs, run_id, call_id, happened=happened)

    def update_state(self, run_id: str, changes: Mapping[str, Any]) -> None:
        """Set keys of a stopped run's journalled state."""
        decisions.update_state(self._runs, run_id, changes)

    def as_tool(
        self, name: str, description: str, *, approval: Approval = False, max_result: int | None = None
    ) -> Tool:
        """This agent as a tool of another, which hands it a `task` and reads its answer.

        Each call is a run of its own, with the other's `deps` and within the other's limits on cost and time.
        """
        reads = not self._toolbox.servers and all(tool.effect == "read" for tool in self.tools)
        return AgentTool(
            name,
            description,
            self._child_session,
            partial(self._connect, needs_prices=True),
            self._keys,
            effect="read" if reads else UNDECLARED,
            approval=approval,
            max_result=max_result,
        )

    def close(self) -> None:
        """Stop this agent's MCP servers. It also happens when the process exits."""
        self._toolbox.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        """Start the MCP servers, so that a service learns of a broken one before its first request."""
        await self._toolbox.load()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await threads.call(self.close)

    def _stream(self, order: Order, caller: Caller | None = None) -> AsyncGenerator[Event, None]:
        return stream(partial(self._drive, order, caller))

    async def _drive(
        self,
        order: Order,
        caller: Caller | None = None,
        emit: Emit | None = None,
        caught_up: Callable[[], Awaitable[None]] | None = None,
    ) -> Run[Output]:
        session = await self._launch(order, self._runs, caller, emit, caught_up)
        run = session.state.view()
        if any(slot.call.child for slot in session.state.open_slots):
            with suppress(JournalError):
                run = await session.reach(partial(self._runs.view, session.state))
        return self._with_output(run)

    async def _launch(
        self,
        order: Order,
        runs: Runs,
        caller: Caller | None = None,
        emit: Emit | None = None,
        caught_up: Callable[[], Awaitable[None]] | None = None,
    ) -> Session:
        journal = Journal(runs, order.run_id, self._secrets(runs.store.passwords))
        session = await self._session(order, journal, emit, caller=caller, caught_up=caught_up)
        await launch(order, session)
        return session

    async def _child_session(self, order: Order, parent: Parent) -> Session:
        above = parent.session
        journal = Journal(above.journal.runs, order.run_id, self._secrets(above.journal.secrets.values))
        emit = partial(relay, parent=parent, run_id=order.run_id)
        return await self._session(
            order, journal, emit, caller=above.caller, caught_up=above.caught_up, parent=parent
        )

    async def _session(self, order: Order, journal: Journal, emit: Emit | None, **links: Any) -> Session:
        backends = self._connect(needs_prices=self._toolbox.rules.max_cost is not None)
        rules, code = await self._toolbox.load()
        # A sub-agent's spans are made by its parent, from the events that it passes up.
        spans = None if "parent" in links else telemetry.observer(order.run_id, backends["main"].name)
        listeners = [each for each in (spans, emit) if each]

        def tell(event: Event) -> None:
            for listener in listeners:
                listener(event)

        refresh = self._toolbox.refresh if self._toolbox.servers else None
        return Session(
            journal=journal,
            rules=rules,
            code=code,
            backends=backends,
            deps=order.deps,
            emit=tell,
            refresh=refresh,
            **links,
        )

    def _connect(self, *, needs_prices: bool) -> dict[Role, Backend]:
        backends = {role: model._connect() for role, model in self._models.items()}
        for backend in backends.values() if needs_prices else ():
            if backend.cost(Usage(1, 1)) is None:
                raise InputError(
                    f"max_cost cannot be kept: the price of {backend.name} is unknown. "
                    "Supply it with Model(price=) or --price, or leave max_cost out."
                )
        for tool in self._toolbox.code.tools.values() if needs_prices else ():
            if isinstance(tool, AgentTool):
                tool.check_prices()
        return backends

    def _secrets(self, others: Iterable[str] = ()) -> Secrets:
        return Secrets([*others, *self._keys])

    def _with_output(self, run: Run) -> Run[Output]:
        """An answer that was written for an earlier form of the `output` type has none."""
        if self._output and run.status == "answered" and run.answer:
            return replace(run, output=self._output.parse(run.answer)[0])
        return run


def _output_type(kind: object) -> "OutputType":
    from surefoot.tools.output import OutputType

    return OutputType(kind)
