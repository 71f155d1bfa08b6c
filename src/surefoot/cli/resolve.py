"""`surefoot resolve`."""

from contextlib import suppress

import click

from surefoot.cli import WAITING, examples, stored
from surefoot.runtime.store import Store


@click.command(
    "resolve",
    epilog=examples("surefoot resolve last CALL --happened", "surefoot resolve last CALL --retry"),
)
@stored.call_arguments(required=True)
@click.option("--happened", is_flag=True, help="It took effect, and is not to be repeated.")
@click.option("--retry", is_flag=True, help="It did not take effect. Run it again on resuming.")
def command(run_id: str, call_id: str, happened: bool, retry: bool) -> None:
    """Say whether a call with an unknown outcome happened.

    A call that changes something, and was cut short by a crash or a timeout, is never repeated until you
    have looked. "surefoot log RUN" shows its id.
    """
    from surefoot.runtime import decisions
    from surefoot.terminal import approval, prompts

    store = Store()
    call = next((call for call in store.get(run_id).pending if call.id == call_id), None)
    verdict: bool | None = happened
    if happened and retry:
        raise click.UsageError("--happened and --retry contradict each other. Pass one of them.")
    if not (happened or retry) and call and call.outcome == "unknown":
        if not prompts.interactive():
            raise click.UsageError("Pass --happened if the call took effect, or --retry to run it again.")
        verdict = None
        with suppress(EOFError):
            verdict = approval.ask_outcome(call)
    if verdict is None:
        click.get_current_context().exit(WAITING)
    decisions.resolve(store, run_id, call_id, happened=verdict)
    assert call
    approval.show_decision("Happened" if verdict else "To run again", call)
    stored.show_next(store.get(run_id))
