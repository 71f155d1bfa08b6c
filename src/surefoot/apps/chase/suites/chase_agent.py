"""The chase agent on a dry run, and marks for its drafts that do not rest on its own checks."""

from datetime import date
from pathlib import Path
from typing import Any

from surefoot import Agent, Run
from surefoot.apps.chase import INSTRUCTIONS, Desk, Job, chase_tools, drafts
from surefoot.evals.matching import find

AS_OF = date(2026, 11, 16)
_HEADER = "Invoice,Client,Email,Due,Currency,Amount,Paid"


def make(given: dict[str, Any], folder: Path, **options: Any) -> Agent:
    file = folder / "invoices.csv"
    file.write_text("\n".join([_HEADER, *given["rows"]]), encoding="utf-8")
    desk = Desk(Job(file=str(file), as_of=AS_OF, dry_run=True), folder)
    return Agent(tools=chase_tools(desk), instructions=INSTRUCTIONS, require=["list_invoices"], **options)


def check(run: Run, given: dict[str, Any]) -> list[str]:
    """`given["drafts"]` has each address that is to get a reminder, with what that must state."""
    written = drafts(run)
    if sorted(draft.to for draft in written) != sorted(given["drafts"]):
        return [f"drafted to {[draft.to for draft in written]}, not to {list(given['drafts'])}"]
    complaints = [
        f"a template for {d.client}: {d.remark}" for d in written if d.author != "model" and d.tries
    ]
    for draft in written:
        missing = [fact for fact in given["drafts"][draft.to] if not find(str(fact), draft.body)]
        complaints += [f"the draft to {draft.client} lacks {fact}" for fact in missing]
    return complaints


def counts(run: Run) -> dict[str, int]:
    tries = [draft.tries for draft in drafts(run) if draft.author == "model"]
    return {
        "Drafts by the model": len(tries),
        "Of those, at first try": tries.count(1),
        "Templates": len(drafts(run)) - len(tries),
    }
