"""The turns of a chat, and its slash commands. One conversation is one run."""

import re
from dataclasses import replace

from surefoot.core.errors import InputError
from surefoot.core.run import Run
from surefoot.launcher import stored_runs
from surefoot.launcher.session import Session
from surefoot.terminal import chat, ending, prompts
from surefoot.terminal.console import note, stderr
from surefoot.terminal.text import one_line

_COMMANDS = {
    "/help": "Show this list.",
    "/tools": "List the tools.",
    "/model": "Show the model. /model NAME changes it.",
    "/cost": "Show the steps, tokens, time and cost so far.",
    "/new": "Start a new conversation.",
    "/quit": "Leave.",
}


class Conversation:
    def __init__(self, session: Session, run: Run | None) -> None:
        self.session, self.run = session, run

    def hold(self) -> int:
        """Talk until the person leaves. Gives the exit status: in a pipe, that of the last turn."""
        read = chat.message_reader(self.session.agent.home / "chat-history", _COMMANDS)
        if attended := prompts.interactive():
            chat.greet(self.session.settings.model or "", self.run)
        if attended and self.run and self.run.status == "waiting":
            self._attempt(None)
        while (message := read()) not in (None, "/quit", "/exit"):
            if message:
                self._attempt(message)
            if not attended and self.run and self.run.status in ("waiting", "interrupted") and message:
                stored_runs.show_next(self.run)
                break
        if attended and self.run:
            note("To pick this up again: surefoot chat --continue")
        return 0 if attended or not self.run else self.session.status_of(self.run)

    def _attempt(self, message: str | None) -> None:
        """At a terminal, neither a mistake nor Ctrl-C ends the conversation."""
        try:
            if message and (found := re.fullmatch(r"(/[a-z?]+)(?: +(\S+))?", message)):
                self._obey(found[1], found[2])
            else:
                self._turn(message)
        except (InputError, KeyboardInterrupt) as error:
            if not prompts.interactive():
                raise
            note(str(error) or "Cancelled.", "bad")

    def _turn(self, message: str | None) -> None:
        session = self.session
        self.run = run = session.resume(self.run, message) if self.run else session.ask(message or "")
        if run.status == "interrupted" and prompts.interactive():
            note("\nCancelled. The conversation is kept.", "warn")
        else:
            session.show(run)
            ending.show_totals(stderr(), run)

    def _obey(self, command: str, argument: str | None) -> None:
        session = self.session
        match command:
            case "/help" | "/?":
                chat.show_list(_COMMANDS | chat.KEYS)
            case "/tools":
                chat.show_list(
                    {
                        tool.name: one_line(tool.description, 160) + " (asks first)" * tool.approval
                        for tool in session.agent.tools
                    }
                )
            case "/model":
                if argument:
                    session.change(replace(session.settings, model=argument))
                chosen = {
                    role: session.settings.given().get(role) for role in ("model", "fallback", "tool_model")
                }
                chat.show_list({role.replace("_", " "): name for role, name in chosen.items() if name})
            case "/cost" if self.run:
                ending.show_totals(stderr(), self.run)
            case "/cost":
                note("Nothing has been asked yet: 0 tokens, $0.")
            case "/new":
                self.run = None
                note("A new conversation.")
            case _:
                raise InputError(f"There is no command {command}. /help lists them.")
