"""Run one case on one configuration, and mark it."""

import contextlib
import inspect
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from surefoot import Agent, Event, InputError, Run, Tool
from surefoot.evals.case import Case, Reference
from surefoot.evals.scoring import Score, score
from surefoot.evals.suite import Suite, suggest
from surefoot.tools.python_files import load_module, load_tools

DENIAL = "The user said no."


class _Code:
    """A case's own Python files. Each is run afresh, and once, so a check sees what that case's tools did."""

    def __init__(self, case: Case, folder: Path) -> None:
        self._offered = {"question": case.question, "given": case.given, "folder": folder}
        self._modules = {path: load_module(path) for path in {reference.path for reference in case.functions}}

    def function(self, reference: Reference) -> Callable[..., Any]:
        found: Callable[..., Any] | None = getattr(self._modules[reference.path], reference.name, None)
        if not callable(found):
            known = [
                name
                for name, value in vars(self._modules[reference.path]).items()
                if inspect.isfunction(value)
            ]
            raise InputError(
                f'{reference.path} has no function "{reference.name}". {suggest(reference.name, known)}'
            )
        if inspect.iscoroutinefunction(found):
            raise InputError(f'{reference.path}: "{reference.name}" is async. Make it a plain function.')
        return found

    def call(self, reference: Reference, *args: Any, **kwargs: Any) -> Any:
        function = self.function(reference)
        named = inspect.signature(function).parameters
        try:
            return function(*args, **kwargs, **{k: v for k, v in self._offered.items() if k in named})
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"{reference.path}:{reference.name} raised {type(error).__name__}: {error}. "
                "Correct it, and run the same command again."
            ) from error


def case_tools(case: Case) -> list[Tool]:
    return [tool for path in case.tools for tool in load_tools(path)]


def check_names(suite: Suite) -> None:
    """Refuse, before any model is paid, a function or a tool that is named and does not exist."""
    for case in {tuple(case.functions): case for case in suite.cases}.values():
        code = _Code(case, Path())
        for reference in case.functions:
            code.function(reference)
    paths = {path for case in suite.cases for path in case.tools}
    known = {tool.name for path in paths for tool in load_tools(path)}
    for case in (case for case in suite.cases if not case.agent):
        patterns = (*case.calls, *case.allowed, *case.forbidden)
        for name in (*(pattern.name for pattern in patterns), *case.actions, *case.approve):
            if name not in known and name != "*":
                raise InputError(
                    f'{suite.path}, case "{case.id}": no tool is called "{name}". {suggest(name, known)}'
                )


def run_case(case: Case, options: Mapping[str, Any], watch: Callable[[Event], None]) -> Score:
    """`options` are the `Agent`'s, and `watch` is shown the events of the question's run."""
    with tempfile.TemporaryDirectory(prefix="surefoot-eval-", ignore_cleanup_errors=True) as folder:
        code = _Code(case, Path(folder))
        if case.agent:
            made = code.call(case.agent, **options)
        else:
            made = Agent(tools=case_tools(case), instructions=case.instructions, **options)
        if not isinstance(made, Agent | Run):
            raise InputError(
                f'Case "{case.id}": "agent" must return an Agent or a Run, but gave {made!r:.60}.'
            )
        run = made if isinstance(made, Run) else _drive(made, case, watch)
        complaints = _complaints(code.call(case.check, run)) if case.check else []
        return score(case, run, complaints, _counts(case, code.call(case.counts, run)) if case.counts else {})


def is_approved(case: Case, name: str) -> bool:
    return bool({name, "*"} & set(case.approve))


def _drive(agent: Agent, case: Case, watch: Callable[[Event], None]) -> Run:
    with contextlib.closing(agent):
        run: Run | None = None
        for message in (*case.earlier, case.question):
            stream = agent.stream_resume(run.id, message) if run else agent.stream(message)
            with contextlib.closing(stream) as events:
                run_id = next(events).to_dict()["run_id"]
                for event in events:
                    watch(event)
            run = _decide(agent, case, agent.get(run_id))
        assert run
        return run


def _decide(agent: Agent, case: Case, run: Run) -> Run:
    while case.status != "waiting" and run.pending and all(c.outcome == "pending" for c in run.pending):
        for call in run.pending:
            if is_approved(case, call.name):
                agent.approve(run.id, call.id)
            else:
                agent.deny(run.id, call.id, reason=DENIAL)
        run = agent.resume(run.id)
    return run


def _complaints(verdict: Any) -> list[str]:
    if isinstance(verdict, bool | None):
        return ["the check returned False"] if verdict is False else []
    return [str(item) for item in (verdict if isinstance(verdict, list | tuple) else [verdict]) if item]


def _counts(case: Case, counts: Any) -> dict[str, float]:
    if not isinstance(counts, Mapping) or not all(
        isinstance(value, int | float) for value in counts.values()
    ):
        raise InputError(
            f'Case "{case.id}": "counts" must return a dict of numbers, but gave {counts!r:.60}.'
        )
    return {str(name): value + 0 for name, value in counts.items()}  # Adding 0 makes 1 of True.
