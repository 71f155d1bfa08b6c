"""Driving a run from the command line, the same way whether it is new or resumed.

The module of a command that runs an agent has these hooks:

- `build(options) -> Setup` makes the agent's parts. `options` are the command's own flags as JSON values,
  with absolute paths: never a file's contents, the environment or a secret. They are journalled in the
  run's `meta`, and `surefoot resume` calls `build` with them again.
- `report(run) -> None`, if there is one, prints what follows the answer, such as a table. It has only the
  run to go by, since `surefoot log` calls it too. It is not called under `--json`.
- `toolset(value) -> Setup`, in an app, gives its tools to `ask` and `chat`. `value` is that of its flag.
  `toolset_report(run)`, if there is one, is then their `report`.
"""

import os
import sys
from collections.abc import Callable, Generator, Mapping
from contextlib import closing, redirect_stdout, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NoReturn, Self

import click

from surefoot.core.errors import InputError, JournalError
from surefoot.core.events import Event, RunResumed, RunStarted, RunStopped
from surefoot.core.run import Call, Run
from surefoot.core.state import State
from surefoot.launcher import environment, stored_runs
from surefoot.launcher.commands import FAILED, INTERRUPTED, LIMIT, WAITING
from surefoot.launcher.options import Settings, print_json
from surefoot.runtime.secrets import Secrets

if TYPE_CHECKING:
    from surefoot.agent import Agent

Dialogue = Callable[["Agent", Run, Call], bool]
"""Asks the person about one call that waits for approval. It runs only at a terminal.

It records the answer with `agent.approve` or `agent.deny`, perhaps after `agent.update_state`, and returns
True. It returns False to stop there, which leaves the run waiting.
"""

EXIT_STATUSES = {"limit": LIMIT, "waiting": WAITING, "interrupted": INTERRUPTED}
_CHANGED = "changed_flags"  # The key in a run's state for flags that overrule those in its `meta`.


@dataclass
class Setup:
    """What `build` returns.

    Attributes:
        agent: Keyword arguments for `Agent`. The shared flags overrule them, `max_steps` for one, but
            an app that names a `model` gets no model from the flags.
        deps: What the tools get as `Context.deps`.
        dialogues: By tool name, what is asked in place of the plain yes or no.
        exit_status: The status to exit with after an answer, such as `BELOW_THRESHOLD`.
    """

    agent: dict[str, Any]
    deps: Any = None
    dialogues: Mapping[str, Dialogue] = field(default_factory=dict)
    exit_status: Callable[[Run], int] = lambda run: 0


def run_command(command: str, question: str, options: Mapping[str, Any], settings: Settings) -> NoReturn:
    """Build the command's agent, run it on the screen, print the result and exit with its status."""
    settings.check_model_names()
    with Session(command, options, settings) as session:
        session.exit(session.ask(question))


class Session:
    """A command's agent, and the screen that it runs on."""

    def __init__(self, command: str, options: Mapping[str, Any], settings: Settings) -> None:
        self.command, self.options = command, dict(options)
        settings.agent_options()  # A mistyped model is reported before the slow part.
        with redirect_stdout(sys.stderr):
            self.setup: Setup = stored_runs.hook(command, "build")(self.options)
        self.settings, self.agent = settings.pinned(), self._agent_for(settings)
        self._run_id: str | None = None
        self._asked: str | None = None  # The call that the person last had before them.

    @classmethod
    def of(cls, run: Run, changes: Settings, options: Mapping[str, Any] | None = None) -> Self:
        """The session that a stored run was last in, with any flags that have changed since."""
        if not (command := stored_runs.command_of(run)):
            raise InputError(f"Run {run.id} was started by a program. Continue it there, with Agent.resume.")
        flags = Secrets().reveal({**_flags_of(run), "folder": run.meta["folder"]}, run.id)
        settings = changes.over(flags["settings"]).pinned()
        changes.check_model_names(settings.model, settings.fallback, settings.tool_model)
        environment.return_to(flags["folder"], None if changes.env_file else settings.env_file)
        return cls(command, options or flags["options"], settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.agent.close()

    def change(self, settings: Settings) -> None:
        """Use other settings from now on."""
        agent = self._agent_for(settings)
        self.agent.close()
        self.settings, self.agent = settings.pinned(), agent

    def ask(self, question: str) -> Run:
        """Start a run, and see it through. Ctrl-C gives a run whose status is `interrupted`."""
        meta = {"command": self.command, "folder": os.getcwd(), **self._flags()}
        return self._drive(self.agent.stream(question, deps=self.setup.deps, meta=meta), None)

    def resume(self, run: Run, message: str | None = None) -> Run:
        """Take a run further, as `ask` does."""
        run = self._drive(self.agent.stream_resume(run.id, message, deps=self.setup.deps), run)
        if self._flags() != _flags_of(run):
            with suppress(InputError, JournalError):  # A full disk has been reported already.
                self.agent.update_state(run.id, {_CHANGED: self._flags()})
        return run

    def show(self, run: Run) -> None:
        """Print the result, and why the run stopped."""
        from surefoot.terminal import ending
        from surefoot.terminal.console import stderr, stdout

        if self.settings.as_json:
            print_json(run.to_dict(), indent=None if self.command == "chat" else 2)
        else:
            # What an earlier answer assumed is repeated only if this one rests on it.
            state = run.state if run.assumed or len(run.messages) == 1 else {}
            ending.show_answer(stdout(), stderr(), run, state)
            stored_runs.report(run)
        ending.show_status(stderr(), run)

    def exit(self, run: Run) -> NoReturn:
        """Print the result and what to do next, and exit with the run's status."""
        from surefoot.terminal import ending
        from surefoot.terminal.console import stderr

        self.show(run)
        if run.meta:  # Otherwise not even its start could be saved.
            stored_runs.show_next(run, asked=self._asked)
        ending.show_totals(stderr(), run)
        click.get_current_context().exit(self.status_of(run))

    def status_of(self, run: Run) -> int:
        return (
            self.setup.exit_status(run) if run.status == "answered" else EXIT_STATUSES.get(run.status, FAILED)
        )

    def _agent_for(self, settings: Settings) -> "Agent":
        from surefoot.agent import Agent

        own, flags = self.setup.agent, settings.agent_options()
        if "model" in own:
            flags = {name: flags[name] for name in flags.keys() - {"model", "fallback", "tool_model"}}
        return Agent(**own | flags)

    def _flags(self) -> dict[str, Any]:
        return {"options": self.options, "settings": self.settings.given()}

    def _drive(self, events: Generator[Event, None, None], earlier: Run | None) -> Run:
        from surefoot.terminal import prompts
        from surefoot.terminal.live import LiveView

        self._run_id = None
        view = LiveView(self.settings.model or "", earlier)
        try:
            while True:
                # A tool that prints must not spoil the result.
                with view, redirect_stdout(sys.stderr), closing(events):
                    run = self._watch(events, view.show)
                if run.status != "waiting" or not prompts.interactive():
                    break
                run = self._consult(run)
                if run.pending:
                    break
                click.echo(err=True)
                events = self.agent.stream_resume(run.id, deps=self.setup.deps)
        except KeyboardInterrupt:
            if self._run_id is None:
                raise
            run = replace(self.agent.get(self._run_id), status="interrupted", answer=None)
        view.transcript.show_checklist()
        return run

    def _watch(self, events: Generator[Event, None, None], show: Callable[[Event], None]) -> Run:
        for event in events:
            if isinstance(event, RunStarted | RunResumed):
                self._run_id = event.run_id
            show(event)
        assert isinstance(event, RunStopped)
        try:
            run = self.agent.get(event.run_id)
        except (InputError, JournalError):
            run = State(event.run_id).view()
        # When the journal cannot be written, only the event knows how the run ended.
        return replace(run, status=event.status, reason=event.reason)

    def _consult(self, run: Run) -> Run:
        """Ask about each call that waits, until the person stops."""
        from surefoot.terminal import prompts

        with suppress(EOFError):
            while run.pending:
                call = run.pending[0]
                self._asked = call.id
                prompts.drop_early_keys()
                dialogue = self.setup.dialogues.get(call.name, _approval)
                if dialogue is not _approval:  # The owner reviews, and may edit, the very words that go out.
                    run, call = Secrets().reveal_run(run), Secrets().reveal_call(call, run.id)
                if not (_resolution if call.outcome == "unknown" else dialogue)(self.agent, run, call):
                    break
                run, self._asked = self.agent.get(run.id), None
        return run


def _approval(agent: "Agent", run: Run, call: Call) -> bool:
    from surefoot.terminal.approval import ask_approval

    decision = ask_approval(call)
    if isinstance(decision, str):
        agent.deny(run.id, call.id, reason=decision or None, by=stored_runs.user_name())
    else:
        agent.approve(run.id, call.id, by=stored_runs.user_name())
    return True


def _resolution(agent: "Agent", run: Run, call: Call) -> bool:
    from surefoot.terminal.approval import ask_outcome

    if (happened := ask_outcome(call)) is not None:
        agent.resolve(run.id, call.id, happened=happened)
    return happened is not None


def _flags_of(run: Run) -> Mapping[str, Any]:
    flags: Mapping[str, Any] = run.state.get(_CHANGED, run.meta)
    return {"options": flags["options"], "settings": flags["settings"]}
