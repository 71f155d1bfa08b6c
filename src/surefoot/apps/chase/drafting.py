"""Makes a draft: from a template, or from a strong model's words where those can be checked."""

import time
from dataclasses import replace

from surefoot.apps.chase import unattended
from surefoot.apps.chase.accounts import Account
from surefoot.apps.chase.desk import Desk
from surefoot.apps.chase.message import digest_of
from surefoot.apps.chase.progress import PLANNED, Draft, State, facts_of, get_draft, next_number, work_on
from surefoot.apps.chase.scope import Scope
from surefoot.apps.chase.writing import wording
from surefoot.apps.chase.writing.stages import COURTESY, shifted
from surefoot.apps.chase.writing.wishes import tone_steps
from surefoot.apps.chase.writing.wording import Letter


def steps_in(desk: Desk, wish: str | None) -> int:
    return tone_steps(wish, may_encode=not desk.job.no_model) if wish else 0


def stage_of(desk: Desk, account: Account, state: State, scope: Scope | None, wish: str | None) -> str:
    """The account's own stage, moved by the request or by what the owner said of the last draft."""
    if wish and account.stage != COURTESY:
        last = get_draft(state, work_on(state, account.client).draft).stage
        return shifted(last or account.stage, steps_in(desk, wish))
    return shifted(account.stage, scope.steps if scope else 0)


def may_write(desk: Desk, account: Account, stage: str, wish: str | None) -> bool:
    """The checks read English, and about what is overdue. The owner's template stands until they say."""
    locale = account.recipient.locale
    is_checked = locale.startswith("en") and stage != COURTESY and not desk.job.no_model
    return is_checked and bool(wish or not desk.writer.template(stage, locale).is_own)


def brief(desk: Desk, account: Account, state: State, scope: Scope | None, wish: str | None = None) -> str:
    stage = stage_of(desk, account, state, scope, wish)
    if may_write(desk, account, stage, wish):
        return wording.brief(account, stage, wish)
    return f"Call draft_email for {account.client} with no body: a template is used."


def new_draft(
    desk: Desk, account: Account, state: State, stage: str, letter: Letter | None, subject: str
) -> Draft:
    """Raises `InputError` for a template or an attachment that cannot be used."""
    writer, preferences = desk.writer, desk.preferences
    template = writer.template(stage, account.recipient.locale)
    usual, body = writer.from_template(account, stage)
    if letter:
        usual, body = subject or usual, writer.around(letter, account)
    draft = Draft(
        number=next_number(state),
        client=account.client,
        to=account.to,
        subject=usual,
        body=body,
        facts=facts_of(account.invoices),
        author="model" if letter else "template",
        tries=0,
        as_of=account.as_of.isoformat(),
        stage=stage,
        cc=account.recipient.cc,
        bcc=preferences.bcc,
        reply_to=preferences.reply_to,
        attachments={str(path): digest_of(path) for path in account.pdfs},
        written=time.time(),
        counts_days="days_overdue" in template.source and not letter,
        for_outbox=desk.memory.sender.smtp is None,
    )
    if not desk.job.unattended or letter:
        return draft
    objection = unattended.objection(desk, account, template, state.get(PLANNED, {}).get(template.name, 0))
    may_go = not (objection or work_on(state, account.client).versions)
    return replace(draft, unattended=template.name if may_go else "", held_back=objection or "")
