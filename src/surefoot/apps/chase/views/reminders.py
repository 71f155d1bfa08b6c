"""A chase on the screen: reviewing each draft, and the closing table."""

from typing import TYPE_CHECKING

from rich.text import Text

from surefoot.apps.chase import Desk, Draft, holds, outcomes
from surefoot.apps.chase.drafting import steps_in
from surefoot.apps.chase.progress import OUTBOX, get_draft, result_state
from surefoot.apps.chase.review import RULE, edited
from surefoot.apps.chase.text import listed, long_date
from surefoot.apps.chase.views.tables import show_table
from surefoot.apps.chase.writing.wishes import day_in, promised_day
from surefoot.core.run import Call, Run
from surefoot.launcher.stored_runs import user_name
from surefoot.terminal import prompts
from surefoot.terminal.console import note, stderr, stdout, text
from surefoot.terminal.text import safe

if TYPE_CHECKING:
    from surefoot.agent import Agent

_EDGE = "│ "
_CHOICES = ("yes", "no", "edit", "gentler", "firmer", "change", "promised", "hold", "skip", "quit")
_STYLES = {"sent": "good", "prepared": "good", "not sent": "bad", "unknown": "bad", "waiting": "warn"}


def show_mail(preview: str) -> None:
    """All that a yes covers, and under it the notes. The edge tells the two apart."""
    console = stderr()
    mail, _, notes = preview.rpartition(f"\n{RULE}\n") if RULE in preview else (preview, "", "")
    console.line()
    if not console.is_terminal:
        console.file.writelines(f"{_EDGE}{line}".rstrip() + "\n" for line in safe(mail).splitlines())
        console.file.writelines(f"{line}\n" for line in safe(notes).splitlines())
        console.file.flush()
        return
    head, gap, body = mail.partition("\n\n")
    for line in Text.assemble(text(head, "bold"), text(gap + body)).wrap(console, console.width - len(_EDGE)):
        console.print(Text.assemble((_EDGE, "accent"), line))
    if notes:
        console.print(text(notes, "warn"))


def review(desk: Desk, agent: "Agent", run: Run, call: Call) -> bool:
    """Show a draft and record what the owner says. False is quit."""
    draft = get_draft(run.state, call.arguments["draft_number"])
    show_mail(call.preview or "")
    while (choice := prompts.choose("Send it?", _CHOICES, default="no")) != "quit":
        if choice == "yes":
            agent.approve(run.id, call.id, by=user_name())
        elif choice != "edit":
            if (reason := _reason(desk, draft, choice)) is None:
                continue
            if not reason and (held := _held(desk, draft)):
                agent.update_state(run.id, result_state(draft.number, "outdated", held))
            agent.deny(run.id, call.id, reason=reason or None, by=user_name())
        elif (written := _edit(draft)) == (draft.subject, draft.body):
            note("Nothing was changed.")
            continue
        else:
            new, state = edited(run, draft, *written)
            agent.update_state(run.id, state)
            agent.deny(
                run.id, call.id, reason=f"I edited it. Send draft {new.number} instead.", by=user_name()
            )
        return True
    return False


def _reason(desk: Desk, draft: Draft, choice: str) -> str | None:
    """What goes with the no, which may be nothing. None is to ask again."""
    if choice in ("skip", "gentler", "firmer"):
        return "" if choice == "skip" else f"Make it {choice}."
    if choice == "hold":
        if not desk.job.dry_run:
            holds.hold(desk.home, draft.client, None, desk.book)
            desk.refresh()
            note(f"On hold until you pass --release: {draft.client}")
        return ""
    if choice == "promised":
        wanted = prompts.ask("By which day?", "(such as: the 15th, Friday, 2027-01-15)")
        if not (day := day_in(wanted, desk.as_of)):
            note("That is not one day in the coming year.", "warn")
            return None
    else:
        wanted = prompts.ask("What should change?", "(Enter: skip this client)")
        day = promised_day(wanted, desk.as_of)
    if day:
        desk.remember_promise(draft.client, day)
        note(f"Held through {long_date(day)}. The next mail will mention the promise.")
        return ""
    if wanted and draft.author == "template" and not draft.tries:
        if not (steps := steps_in(desk, wanted)):
            note("A template can be made gentler or firmer. For any other change, choose edit.", "warn")
            return None
        note(f"Making it {'gentler' if steps < 0 else 'firmer'}.")
    return wanted


def _held(desk: Desk, draft: Draft) -> str | None:
    """The hold that the owner has just put on a draft's client, for the closing table."""
    account = desk.account(draft.key)
    return None if account.invoices or not account.left_out else account.why_not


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
