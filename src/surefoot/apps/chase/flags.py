"""The flags of `surefoot chase`."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import click

from surefoot.apps.chase.writing.stages import LANGUAGES, STAGES
from surefoot.launcher.options import Callback, Settings

LAYOUT_FLAGS = ("date_order", "decimal", "terms", "currency", "sheet", "column", "status", "encoding")
CLIENT_FLAGS = ("language", "cc", "greeting")
_SETTINGS = (
    "pdfs",
    "templates",
    "language",
    "cc",
    "bcc",
    "reply_to",
    "pay_link",
    "courtesy",
    "max_age",
    "token_command",
)
_HOUSEKEEPING = (
    "setup",
    "hold",
    "release",
    "promised",
    "client",
    "allow",
    "revoke",
    "new_templates",
    "show_settings",
)
_FIELDS = (
    "id", "client", "email", "issued", "due", "terms", "total", "line_total", "paid", "paid_on",
    "balance", "currency", "status", "type", "note", "parent", "applies_to", "disputed", "language",
    "pay_link", "cc", "ignore",
)  # fmt: skip
_MEANINGS = ("unpaid", "partial", "paid", "draft", "void", "held")
_DATE = click.DateTime(["%Y-%m-%d"])


def _one_of(word: str, allowed: Sequence[str], value: str, example: str) -> str:
    if (word := word.strip().lower()) not in allowed or "=" not in value:
        raise click.BadParameter(f"{value!r} must be like {example}, with one of: {', '.join(allowed)}.")
    return word


def _columns(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    pairs = [(value, *value.partition("=")[::2]) for value in values]
    return {header.strip(): _one_of(name, _FIELDS, value, '"due=Pay by"') for value, name, header in pairs}


def _statuses(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    pairs = [(value, *value.rpartition("=")[::2]) for value in values]
    return {word.strip(): _one_of(meaning, _MEANINGS, value, "Banked=paid") for value, word, meaning in pairs}


def _currency(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    if value is None:
        return None
    from surefoot.apps.chase.money import codes

    if value.upper() not in codes():
        raise click.BadParameter(f"{value!r} is not a three-letter currency code, such as USD or EUR.")
    return value.upper()


def _encoding(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    try:
        b"\0\0\0\0".decode(value or "ascii")
    except (LookupError, ValueError):
        raise click.BadParameter(
            f"{value!r} is not an encoding, such as windows-1250 or shift_jis."
        ) from None
    return value and value.lower()


def _folder(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    return value and os.path.abspath(os.path.expanduser(value))


def _templates(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> list[str]:
    for stage, _, language in (value.lower().partition(".") for value in values):
        if stage not in STAGES or language not in ("", *LANGUAGES):
            raise click.BadParameter(f"name a stage ({', '.join(STAGES)}), perhaps with a language: firm.de.")
    return [value.lower() for value in values]


def _text(flag: str, metavar: str, help: str, **more: Any) -> Callback:
    return click.option(flag, metavar=metavar, help=help, **more)


_FLAGS = (
    click.option("--list", "only_list", is_flag=True, help="Show what the file says. No model is used."),
    click.option("--no-model", is_flag=True, help="Use templates alone, until --model is next given."),
    _text(
        "--history", "[CLIENT]", "Show what was sent, and what was paid since.", is_flag=False, flag_value=""
    ),
    click.option("--ageing", "--aging", is_flag=True, help="Show who owes what, by days overdue."),
    _text("--csv", "FILE", "Write the ageing summary to this file, or to -."),
    click.option("--as-of", metavar="DATE", type=_DATE, help="Take this date (YYYY-MM-DD) as today."),
    click.option("--question", metavar="TEXT", help="Ask this instead of chasing all that is overdue."),
    click.option(
        "--contacts", metavar="FILE", type=click.Path(), help="Find missing addresses in this list."
    ),
    click.option("--outbox", metavar="DIR", type=click.Path(file_okay=False), help="Write .eml files here."),
    click.option("--dry-run", is_flag=True, help="Go through the drafts, but send and record nothing."),
    click.option(
        "--gap-days",
        metavar="N",
        type=click.IntRange(0),
        default=7,
        help="The days before an invoice is chased again. Default: 7.",
    ),
    click.option("--again", is_flag=True, help="Offer again what was only written to the outbox."),
    click.option("--hold", metavar="NAME", multiple=True, help="Stop chasing this client or invoice."),
    _text(
        "--promised", "NAME", "Hold until a promised payment, which the next mail mentions.", multiple=True
    ),
    click.option("--until", metavar="DATE", type=_DATE, help="The last day of the hold or the promise."),
    click.option("--release", metavar="NAME", multiple=True, help="End a hold or a promise."),
    click.option("--setup", is_flag=True, help="Store your signature, payment details and SMTP settings."),
    click.option(
        "--settings", "show_settings", is_flag=True, help='Show what is remembered. "" clears a setting.'
    ),
    _text("--templates", "DIR", "Use your own templates, from this folder.", callback=_folder),
    _text("--new-templates", "DIR", "Copy the built-in templates here, and use them.", callback=_folder),
    _text("--pdfs", "DIR", "Attach each invoice's PDF, from this folder.", callback=_folder),
    _text("--pay-link", "URL", "A link for each invoice, with {number}, {amount} or {currency} in it."),
    _text("--courtesy", "DAYS", "Send a note this long before the due date.", type=click.IntRange(0, 60)),
    _text("--language", "CODE", "en, de, fr or es, perhaps with a region: en-US."),
    _text("--cc", "ADDRESS", "Send a copy to this address."),
    _text("--bcc", "ADDRESS", 'Send a blind copy to this address, or to "me".'),
    _text("--reply-to", "ADDRESS", "Have replies go to this address."),
    _text("--client", "NAME", "Set --language, --cc or --greeting for this client alone."),
    _text("--greeting", "TEXT", 'The first line for a --client, such as "Hi Maria,".'),
    _text("--token-command", "COMMAND", "Sign in to SMTP with the OAuth token that this prints."),
    _text(
        "--allow", "STAGE", "Approve this stage's template in advance.", multiple=True, callback=_templates
    ),
    _text("--max-amount", "AMOUNT", 'With --allow: the most in one mail, as "EUR 500".', multiple=True),
    _text("--max-count", "N", "With --allow: the most mails in a day.", type=click.IntRange(1)),
    _text("--revoke", "STAGE", 'End the approval of a stage, or of "all".', multiple=True),
    click.option(
        "--unattended", is_flag=True, help="Send what is approved in advance; leave the rest waiting."
    ),
    _text(
        "--max-age", "DAYS", "The oldest export that --unattended takes. Default: 3.", type=click.IntRange(1)
    ),
    _text("--encoding", "NAME", "The file's encoding, if it is not Unicode.", callback=_encoding),
    click.option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read 03/04/2026."),
    click.option("--decimal", type=click.Choice(["point", "comma"]), help="How to read 1.234."),
    click.option(
        "--terms", metavar="DAYS", type=click.IntRange(0, 999), help="The days to pay, with no due date."
    ),
    click.option("--currency", metavar="CODE", callback=_currency, help="For amounts that name none."),
    click.option("--sheet", metavar="NAME", help="The workbook's sheet of invoices."),
    click.option(
        "--column",
        metavar="FIELD=HEADER",
        multiple=True,
        callback=_columns,
        help=f"What a column holds: {', '.join(_FIELDS)}.",
    ),
    click.option(
        "--status",
        metavar="WORD=MEANING",
        multiple=True,
        callback=_statuses,
        help=f"What a status of your own means: {', '.join(_MEANINGS)}.",
    ),
    click.option("--forget", is_flag=True, help="Drop what was remembered for this file's layout."),
)


def settings_in(flags: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that were given for every client."""
    names = (name for name in _SETTINGS if not (flags["client"] and name in CLIENT_FLAGS))
    return {name: flags[name] for name in names if flags[name] is not None}


def keeps_house(flags: Mapping[str, Any]) -> bool:
    """Whether the command is about what is stored, so that no chase follows."""
    return any(flags[name] for name in _HOUSEKEEPING)


def check_usage(flags: Mapping[str, Any], settings: Settings) -> None:
    has_caps = [bool(flags["max_amount"]), bool(flags["max_count"])]
    stores = keeps_house(flags) or flags["forget"] or flags["token_command"] is not None
    faults = {
        "--until is the last day of a hold, so it needs --hold or --promised.": (
            flags["until"] and not (flags["hold"] or flags["promised"])
        ),
        "--promised needs --until, with the day that was promised.": flags["promised"] and not flags["until"],
        "--dry-run records nothing, so it cannot change holds or settings.": flags["dry_run"] and stores,
        "--allow needs both caps: --max-amount and --max-count.": flags["allow"] and not all(has_caps),
        "--max-amount and --max-count are the caps of --allow.": any(has_caps) and not flags["allow"],
        "--greeting is one client's, so it needs --client.": flags["greeting"] is not None
        and not flags["client"],
        '--client needs --language, --cc or --greeting. To chase one, pass --question "Only chase NAME".': (
            flags["client"] and all(flags[name] is None for name in CLIENT_FLAGS)
        ),
        "--no-model and --unattended use no model, so leave the model out.": (
            (flags["no_model"] or flags["unattended"])
            and (settings.model or settings.fallback or settings.tool_model)
        ),
    }
    for message, applies in faults.items():
        if applies:
            raise click.UsageError(message)


def chase_flags(function: Callback) -> Callback:
    for flag in reversed(_FLAGS):
        flag(function)
    return function
