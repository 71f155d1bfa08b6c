"""`Agent`: the public face of the loop."""

import os
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, get_args

from surefoot.core.errors import InputError
from surefoot.core.events import Event, Notice
from surefoot.core.messages import ToolSpec, Usage
from surefoot.core.run import Run
from surefoot.decide.actions import Role
from surefoot.decide.rules import Grounding, Rules
from surefoot.models.base import Backend, Emit
from surefoot.models.model import Model
from surefoot.runtime import blocking, decisions, telemetry, threads
from surefoot.runtime.blocking import Caller
from surefoot.runtime.journal import Journal
from surefoot.runtime.launch import Order, launch, stream
from surefoot.runtime.runs import Runs, home_folder
from surefoot.runtime.secrets import Secrets
from surefoot.runtime.session import OnApproval, Session
from surefoot.runtime.stores.files import FileStore
from surefoot.runtime.user_code import UserCode
from surefoot.tools.schema import schema_of
from surefoot.tools.tool import Tool, as_tool

if TYPE_CHECKING:
    from pydantic import BaseModel

    from surefoot.tools.mcp import McpServers

Meta = Mapping[str, Any] | None


class Agent:
    """A model, its tools and its limits. It holds no run's state, so one agent serves many runs at once.

    Args:
        model: By default `SUREFOOT_MODEL`, else `local`.
        tools: Plain functions, `@tool` functions or `Tool` objects.
        instructions: The system prompt.
        fallback: The stronger model that a run moves to, for good, when the first one fails.
        tool_model: A small model that takes the tool steps; `model` then writes only the answer.
        max_steps: The model's turns for each message from the person.
        timeout: The seconds for each message, without waits for a person and downloads.
        max_cost: The US dollars for the whole run. Every model must have a known price.
        require: The tools that must be tried before an answer counts.
        grounding: What to do about figures that no source holds: `flag` them, have the model `repair`
            its answer, or nothing (`off`).
        check_answer: Given the answer and the run, returns a complaint for the model, or None.
        on_approval: Given a call, returns True to run it, False or a reason to deny it, or None to wait.
        output: A pydantic model that the answer must fit.
        mcp: The path of an `mcpServers` file, or the same as a mapping.
        home: The folder for journals. By default `SUREFOOT_HOME`, else the user's data folder.
    """

    def __init__(
        self,
        model: str | Model | None = None,
        tools: Iterable[Tool | Callable[..., Any]] = (),
        instructions: str | None = None,
        *,
        fallback: str | Model | None = None,
        tool_model: str | Model | None = None,
        max_steps: int = 15,
        timeout: float | None = None,
        max_cost: float | None = None,
        require: Iterable[str | Tool | Callable[..., Any]] = (),
        grounding: Grounding = "flag",
        check_answer: Callable[[str, Run], str | None] | None = None,
        on_approval: OnApproval | None = None,
        output: "type[BaseModel] | None" = None,
        mcp: str | os.PathLike[str] | Mapping[str, Any] | None = None,
        home: str | os.PathLike[str] | None = None,
    ) -> None:
        named: dict[Role, str | Model | None] = {
            "main": model or os.environ.get("SUREFOOT_MODEL") or "local",
            "tool_model": tool_model,
            "fallback": fallback,
        }
        self._models = {role: Model(m) if isinstance(m, str) else m for role, m in named.items() if m}
        self._home, self._on_approval = home_folder(home), on_approval
        self._runs = Runs(FileStore(self._home))
        if output and not hasattr(output, "model_json_schema"):
            raise InputError(f"output must be a pydantic model, but got {output!r}.")
        self._code = UserCode(_by_name(as_tool(tool) for tool in tools), check_answer, output)
        required = [require] if isinstance(require, str) else require
        self._rules = Rules(
            instructions=self._secrets().scrub(instructions or ""),
            tools=_specs(self._code),
            require=tuple(name if isinstance(name, str) else as_tool(name).name for name in required),
            max_steps=max_steps,
            timeout=timeout,
            max_cost=max_cost,
            grounding=grounding,
            output_name=output.__name__ if output else "",
            output_schema=schema_of(output) if output else None,
            fallback=self._models["fallback"].name if fallback else None,
            has_tool_model=bool(tool_model),
            consults_tools=any(tool.due or tool.conclude for tool in self._code.tools.values()),
            checks_answers=bool(check_answer or output),
        )
        _check(self._rules, all_tools=mcp is None)
        self._mcp = _servers(mcp) if mcp is not None else None
        self._with_mcp: tuple[Rules, UserCode] | None = None
        self._mcp_lock = threading.Lock()

    @property
    def home(self) -> Path:
        """The folder that holds this agent's runs."""
        return self._home

    @property
    def tools(self) -> list[Tool]:
        """Every tool, those of MCP servers too, which this starts."""
        return list(self._with_all_tools()[1].tools.values())

    def run(self, question: str, run_id: str | None = None, *, deps: Any = None, meta: Meta = None) -> Run:
        """Answer a question.

        Args:
            run_id: An id of your own. Using it again goes on with that run, and repeats no work.
            deps: Given to tools as `Context.deps`.
            meta: JSON values that are journalled, and come back as `run.meta`.
        """
        return blocking.block(partial(self._drive, _new(question, run_id, deps, meta)))

    async def arun(
        self, question: str, run_id: str | None = None, *, deps: Any = None, meta: Meta = None
    ) -> Run:
        """As `run`. Cancelling it leaves a run that can be resumed."""
        return await self._drive(_new(question, run_id, deps, meta))

    def stream(
        self, question: str, run_id: str | None = None, *, deps: Any = None, meta: Meta = None
    ) -> Generator[Event, None, None]:
        """As `run`, yielding events. The first and the last have the `run_id`."""
        return blocking.iterate(partial(self._stream, _new(question, run_id, deps, meta)))

    def astream(
        self, question: str, run_id: str | None = None, *, deps: Any = None, meta: Meta = None
    ) -> AsyncGenerator[Event, None]:
        """As `stream`, for `async for`."""
        return self._stream(_new(question, run_id, deps, meta))

    def resume(
        self, run_id: str, message: str | None = None, *, deps: Any = None, message_id: str | None = None
    ) -> Run:
        """Go on with a run from where it stopped, or with a follow-up message.

        Args:
            message_id: An id of your own. Sending it again gives that turn's result, or goes on with it.
        """
        return blocking.block(
            partial(self._drive, Order(run_id, message=message, deps=deps, message_id=message_id))
        )

    async def aresume(
        self, run_id: str, message: str | None = None, *, deps: Any = None, message_id: str | None = None
    ) -> Run:
        """As `resume`."""
        return await self._drive(Order(run_id, message=message, deps=deps, message_id=message_id))

    def stream_resume(
        self, run_id: str, message: str | None = None, *, deps: Any = None, message_id: str | None = None
    ) -> Generator[Event, None, None]:
        """As `resume`, yielding events."""
        return blocking.iterate(
            partial(self._stream, Order(run_id, message=message, deps=deps, message_id=message_id))
        )

    def astream_resume(
        self, run_id: str, message: str | None = None, *, deps: Any = None, message_id: str | None = None
    ) -> AsyncGenerator[Event, None]:
        """As `stream_resume`, for `async for`."""
        return self._stream(Order(run_id, message=message, deps=deps, message_id=message_id))

    def get(self, run_id: str) -> Run:
        """A stored run, as it stands."""
        return self._with_output(self._runs.get(run_id))

    def approve(self, run_id: str, call_id: str | None = None) -> None:
        """Say yes to a pending call, or to all of them. Nothing runs until `resume`."""
        decisions.decide(self._runs, run_id, call_id, approved=True)

    def deny(self, run_id: str, call_id: str | None = None, reason: str | None = None) -> None:
        """Say no to a pending call, or to all of them. The model is told the reason on `resume`."""
        decisions.decide(self._runs, run_id, call_id, approved=False, reason=reason)

    def resolve(self, run_id: str, call_id: str, *, happened: bool) -> None:
        """Settle a call whose outcome is `unknown`. If it did not happen, `resume` runs it again."""
        decisions.resolve(self._runs, run_id, call_id, happened=happened)

    def update_state(self, run_id: str, changes: Mapping[str, Any]) -> None:
        """Set keys of a stopped run's journalled state."""
        decisions.update_state(self._runs, run_id, changes)

    def close(self) -> None:
        """Stop this agent's MCP servers. It also happens when the process exits."""
        if self._mcp:
            self._mcp.close()
            self._with_mcp = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _stream(self, order: Order, caller: Caller | None = None) -> AsyncGenerator[Event, None]:
        return stream(partial(self._drive, order, caller))

    async def _drive(
        self,
        order: Order,
        caller: Caller | None = None,
        emit: Emit | None = None,
        caught_up: Callable[[], Awaitable[None]] | None = None,
    ) -> Run:
        if order.question is None:
            self._runs.require(order.run_id)
        journal = Journal(self._runs, order.run_id, self._secrets())
        backends = self._connect()
        rules, code = await threads.call(self._with_all_tools) if self._mcp else (self._rules, self._code)
        listeners = [each for each in (telemetry.observer(order.run_id, backends["main"].name), emit) if each]

        def tell(event: Event) -> None:
            for listener in listeners:
                listener(event)

        session = Session(
            journal=journal,
            rules=rules,
            code=code,
            backends=backends,
            deps=order.deps,
            on_approval=self._on_approval,
            emit=tell,
            caught_up=caught_up,
            caller=caller,
            refresh=self._refresh if self._mcp else None,
        )
        await launch(order, session)
        return self._with_output(journal.state.view())

    def _connect(self) -> dict[Role, Backend]:
        backends = {role: model._connect() for role, model in self._models.items()}
        for backend in backends.values() if self._rules.max_cost is not None else ():
            if backend.cost(Usage(1, 1)) is None:
                raise InputError(
                    f"max_cost cannot be kept: the price of {backend.name} is unknown. "
                    "Supply it with Model(price=) or --price, or leave max_cost out."
                )
        return backends

    def _secrets(self) -> Secrets:
        return Secrets(model.api_key for model in self._models.values())

    def _with_all_tools(self) -> tuple[Rules, UserCode]:
        with self._mcp_lock:
            if self._mcp and (not self._with_mcp or self._mcp.stale):
                code = replace(self._code, tools=_by_name([*self._code.tools.values(), *self._mcp.tools()]))
                rules = replace(self._rules, tools=_specs(code))
                _check(rules, all_tools=not self._with_mcp)
                self._with_mcp = rules, code
            return self._with_mcp or (self._rules, self._code)

    async def _refresh(self, session: Session) -> None:
        assert self._mcp
        known = None if self._mcp.stale else self._with_mcp
        session.rules, session.code = known or await threads.call(self._with_all_tools)
        for text in self._mcp.take_notices():
            session.emit(Notice(text=text))

    def _with_output(self, run: Run) -> Run:
        """An answer that was written for an earlier form of the `output` model has none."""
        if self._code.output and run.status == "answered" and run.answer:
            return replace(run, output=self._code.parse_output(run.answer)[0])
        return run


def _new(question: str, run_id: str | None, deps: Any, meta: Meta) -> Order:
    return Order(os.urandom(6).hex() if run_id is None else run_id, question or "", deps=deps, meta=meta)


def _servers(config: str | os.PathLike[str] | Mapping[str, Any]) -> "McpServers":
    from surefoot.tools.mcp import McpServers

    return McpServers(config)


def _by_name(tools: Iterable[Tool]) -> dict[str, Tool]:
    named: dict[str, Tool] = {}
    for tool in tools:
        if named.setdefault(tool.name, tool) is not tool:
            raise InputError(f'Two tools are named "{tool.name}". Rename one of them, or leave it out.')
    return named


def _specs(code: UserCode) -> dict[str, ToolSpec]:
    return {name: tool._signature.spec for name, tool in code.tools.items()}


def _check(rules: Rules, *, all_tools: bool) -> None:
    if rules.grounding not in get_args(Grounding):
        raise InputError(f'grounding must be "flag", "repair" or "off", but got {rules.grounding!r}.')
    timeout = 1 if rules.timeout is None else rules.timeout
    for name, value in (("max_steps", rules.max_steps), ("timeout", timeout)):
        if not (isinstance(value, int | float) and value > 0):
            raise InputError(f"{name} must be a number above 0, but got {value!r}.")
    if rules.max_cost is not None and not rules.max_cost >= 0:
        raise InputError(f"max_cost must be 0 or more, but got {rules.max_cost}.")
    if all_tools and (missing := [name for name in rules.require if name not in rules.tools]):
        raise InputError(
            f'require names "{missing[0]}", but the tools are: {", ".join(rules.tools) or "none"}.'
        )
