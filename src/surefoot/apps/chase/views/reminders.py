"""A chase on the screen: asking for addresses, reviewing each draft, and the closing table."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table

from surefoot.apps.chase import Desk, Draft, outcomes
from surefoot.apps.chase.progress import OUTBOX, get_draft
from surefoot.apps.chase.review import edited
from surefoot.apps.chase.scope import Scope
from surefoot.apps.chase.text import addresses, listed
from surefoot.core.run import Call, Run
from surefoot.terminal import prompts
from surefoot.terminal.approval import show_request
from surefoot.terminal.console import note, stderr, stdout, text
from surefoot.terminal.text import count, one_line

if TYPE_CHECKING:
    from surefoot.agent import Agent

_MOST_PROBLEMS = 10
MOST_DRAWN = 300  # Rich takes about a millisecond to lay out a row.
_STYLES = {"sent": "good", "prepared": "good", "not sent": "bad", "unknown": "bad", "waiting": "warn"}


def show_notes(desk: Desk) -> None:
    """What was settled about the file, and the rows that could not be read."""
    for line in desk.notes():
        note(line, "warn")
    problems = [row for row in desk.book.skipped if row.problem]
    for row in problems[:_MOST_PROBLEMS]:
        note(f"Skipped. {row}", "warn")
    if len(problems) > _MOST_PROBLEMS:
        note(f"{count(len(problems), 'row')} could not be read. --list shows them all.", "warn")


def ask_addresses(desk: Desk, scope: Scope) -> None:
    """Ask once for each address that is missing."""
    with suppress(EOFError):
        for account in desk.accounts():
            while account.needs_address and scope.covers(account.key):
                typed = prompts.ask(f"E-mail address for {one_line(account.client)}?", "(Enter: skip them)")
                if found := addresses(typed):
                    desk.remember_address(account.client, ", ".join(found))
                if found or not typed:
                    break
                note("That is not an e-mail address.")


def review(desk: Desk, agent: "Agent", run: Run, call: Call) -> bool:
    """Show a draft and record what the owner says. False is quit."""
    draft = get_draft(run.state, call.arguments["draft_number"])
    show_request(stderr(), call)
    while True:
        choice = prompts.choose("Send it?", ("yes", "no", "edit", "change", "skip", "quit"), default="no")
        if choice == "quit":
            return False
        if choice == "yes":
            agent.approve(run.id, call.id)
        elif choice != "edit":
            wanted = (
                "" if choice == "skip" else prompts.ask("What should change?", "(Enter: skip this client)")
            )
            agent.deny(run.id, call.id, reason=wanted or None)
        elif (written := _edit(draft)) == (draft.subject, draft.body):
            note("Nothing was changed.")
            continue
        else:
            new, state = edited(desk, run, draft, *written)
            agent.update_state(run.id, state)
            agent.deny(run.id, call.id, reason=f"I edited it. Send draft {new.number} instead.")
        return True


def _edit(draft: Draft) -> tuple[str, str]:
    """The subject and body, after the owner's editor."""
    import click

    try:
        written = click.edit(f"Subject: {draft.subject}\n\n{draft.body}\n", require_save=False) or ""
    except click.ClickException as error:
        note(f"{error.message}. Set EDITOR to your editor's command.", "warn")
        written = ""
    first, _, rest = written.strip().partition("\n")
    subject, body = (first[8:], rest) if first.lower().startswith("subject:") else (draft.subject, written)
    return (subject.strip(), body.strip()) if body.strip() else (draft.subject, draft.body)


def show_outcomes(run: Run) -> None:
    """What was sent, declined and skipped, by the journal."""
    if not (rows := outcomes(run)):
        return
    console = stdout()
    console.line()
    cells = [(row.client, listed(row.invoices), row.result, row.detail) for row in rows]
    show_table(
        console,
        ("Client", "Invoices", "Result", "Detail"),
        cells,
        [_STYLES.get(row.result, "") for row in rows],
    )
    results = {row.result for row in rows}
    if outbox := run.state.get(OUTBOX):
        console.line()
        console.print(
            text(f"Prepared mail has not left this machine. Open it from:\n{outbox}"), soft_wrap=True
        )
    if "not sent" in results:
        console.print(
            text(f'To offer the unsent again:\nsurefoot resume {run.id} "try again"'), soft_wrap=True
        )


def show_table(
    console: Console, headers: Sequence[str], rows: Sequence[Sequence[str]], styles: Sequence[str] = ()
) -> None:
    """A table, or one plain line a row when it is long or piped. Nothing is cut."""
    if len(rows) > MOST_DRAWN or not console.is_terminal:
        lines = [[one_line(cell) for cell in row] for row in (headers, *rows)]
        widths = [min(max(map(len, column)), 40) for column in zip(*lines, strict=True)]
        console.file.writelines("  ".join(map(str.ljust, line, widths)).rstrip() + "\n" for line in lines)
        return
    table = Table(box=None, pad_edge=False, header_style="bold")
    for header in headers:
        table.add_column(
            header, overflow="fold", justify="right" if header in ("Balance", "Days") else "left"
        )
    for index, row in enumerate(rows):
        table.add_row(*map(text, row), style=styles[index] if styles else "")
    console.print(table)
