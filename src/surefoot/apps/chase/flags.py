"""The flags of `surefoot chase`."""

from collections.abc import Sequence

import click

from surefoot.launcher.options import Callback

LAYOUT_FLAGS = ("date_order", "decimal", "terms", "currency", "sheet", "column", "status")
_FIELDS = (
    "id", "client", "email", "issued", "due", "terms", "total", "line_total", "paid", "paid_on",
    "balance", "currency", "status", "type", "note", "ignore",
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


_FLAGS = (
    click.option("--list", "only_list", is_flag=True, help="Show what the file says. No model is used."),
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
    click.option("--until", metavar="DATE", type=_DATE, help="The last day of the hold. Default: none."),
    click.option("--release", metavar="NAME", multiple=True, help="End a hold."),
    click.option("--setup", is_flag=True, help="Store your signature, payment details and SMTP settings."),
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


def chase_flags(function: Callback) -> Callback:
    for flag in reversed(_FLAGS):
        flag(function)
    return function
