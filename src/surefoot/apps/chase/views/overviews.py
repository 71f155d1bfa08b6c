"""`chase --history` and `chase --ageing`."""

from decimal import Decimal
from itertools import groupby
from pathlib import Path

from rich.console import Console

from surefoot.apps.chase.ageing import BANDS, Ages, ageing, as_csv
from surefoot.apps.chase.desk import Desk
from surefoot.apps.chase.history import Mail, history
from surefoot.apps.chase.ledger import Ledger
from surefoot.apps.chase.money import Money, describe
from surefoot.apps.chase.text import listed, name_key
from surefoot.apps.chase.views.start import show_notes
from surefoot.apps.chase.views.tables import show_section, show_table
from surefoot.core.errors import InputError
from surefoot.launcher.options import print_json
from surefoot.runtime.runs import home_folder
from surefoot.terminal.console import note, stdout, text

_STATES = {"sent": "sent", "prepared": "written to the outbox", "reserved": "may have been sent"}
_SHADES = "·░▒▓█"
_BAR = 16
_WIDE = 100


def show_history(desk: Desk | None, client: str, as_json: bool) -> None:
    (ledger := Ledger(home_folder())).refresh()
    mails = history(ledger.entries(), desk.book if desk else None, client)
    if desk:
        show_notes(desk)
    elif mails:
        note("Name your invoice file too, to see what has been paid since.", "warn")
    if as_json:
        print_json({"mails": [_as_json(mail) for mail in mails]})
        return
    console = stdout()
    for _, group in groupby(sorted(mails, key=_client_of), key=_client_of):
        own = list(group)
        show_section(
            console, own[-1].entry.client, [line for mail in own for line in _lines(mail, bool(desk))]
        )
    if not mails:
        console.print(text(f"No mail has gone{f' to {client}' if client else ''} yet."))


def _client_of(mail: Mail) -> str:
    return name_key(mail.entry.client)


def _lines(mail: Mail, has_file: bool) -> list[str]:
    entry = mail.entry
    what = f"{entry.stage} {'note' if entry.stage == 'courtesy' else 'reminder'}".strip()
    how = _STATES.get(entry.state, entry.state) + " unattended" * bool(entry.allowance)
    asked = f", for {describe(mail.asked)}" if mail.asked else ""
    since = []
    if mail.paid_since is not None:
        since.append(f"paid since: {describe(mail.paid_since) or 'nothing'}")
    if len(mail.missing) < len(entry.invoices):
        since.append(f"still owed: {describe(mail.owed) or 'nothing'}")
    if mail.missing and has_file:
        since.append(f"no longer in the file: {listed(mail.missing)}")
    return [
        f"{entry.on}: {what} {how}, about {listed(list(entry.invoices))}{asked}",
        *[f"└ {'; '.join(since)}"] * bool(since),
    ]


def _as_json(mail: Mail) -> dict[str, object]:
    def sums(amounts: list[Money] | None) -> dict[str, str] | None:
        return None if amounts is None else {money.currency: str(money.amount) for money in amounts}

    entry = mail.entry
    return {
        "date": entry.on.isoformat(),
        "client": entry.client,
        "to": entry.to,
        "stage": entry.stage or None,
        "state": entry.state,
        "unattended": bool(entry.allowance),
        "invoices": list(entry.invoices),
        "asked": sums(mail.asked or None),
        "paid_since": sums(mail.paid_since),
        "owed": sums(mail.owed),
        "not_in_file": mail.missing,
    }


def show_ageing(desk: Desk, csv_path: str | None, as_json: bool) -> None:
    show_notes(desk)
    rows, console = ageing(desk.book, desk.as_of), stdout()
    if csv_path == "-":
        console.file.write(as_csv(rows))
    elif csv_path:
        _write_csv(rows, Path(csv_path).expanduser(), desk)
    elif as_json:
        print_json({"as_of": desk.as_of.isoformat(), "ageing": list(map(_ages_as_json, rows))})
    else:
        for currency, own in groupby(rows, key=lambda row: row.currency):
            console.print(text(f"{currency or 'No currency'}, by days overdue on {desk.as_of}", "bold"))
            _show_currency(console, list(own))
            console.line()
        key = "  ".join(f"{shade} {band.lower()}" for shade, band in zip(_SHADES, BANDS, strict=True))
        console.print(text(key if rows else "Nothing is unpaid.", "quiet"))


def _ages_as_json(row: Ages) -> dict[str, object]:
    bands = dict(zip(BANDS, map(str, row.amounts), strict=True))
    return {
        "client": row.client,
        "currency": row.currency,
        "bands": bands,
        "total": str(row.total),
        "credit": str(row.credit),
    }


def _write_csv(rows: list[Ages], path: Path, desk: Desk) -> None:
    try:
        if path.exists() and any(path.samefile(own) for own in (desk.path, desk.job.contacts) if own):
            raise InputError(f"--csv {path} would overwrite a file that is being read. Name another.")
        path.write_bytes(as_csv(rows).encode("utf-8-sig"))  # Without the mark, Excel garbles accents.
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    note(f"Wrote {path}.", "")


def _show_currency(console: Console, rows: list[Ages]) -> None:
    sums = [sum(column, Decimal(0)) for column in zip(*(row.amounts for row in rows), strict=True)]
    is_wide = console.width >= _WIDE
    bands = [at for at, amount in enumerate(sums) if is_wide or amount]
    total = Ages("All", "", sums, sum((row.credit for row in rows), Decimal(0)))

    def figures(row: Ages) -> list[str]:
        amounts = [*(row.amounts[at] for at in bands), row.total, *[row.credit] * bool(total.credit)]
        return [f"{amount:,}" if amount else "-" for amount in amounts]

    names = [*(BANDS[at] for at in bands), "Total", *["Credit"] * bool(total.credit)]
    cells = [[row.client, *figures(row), _bar(row, rows[0].total)] for row in rows]
    cells += [[total.client, *figures(total), ""]] * (len(rows) > 1)
    if (
        sum(max(len(name), len(figure)) + 2 for name, figure in zip(names, figures(total), strict=True))
        + _BAR
        + 14
        > console.width
    ):
        # The bars still show the ages, where there is no room for a column of each.
        names, cells = names[len(bands) :], [[row[0], *row[1 + len(bands) :]] for row in cells]
    show_table(console, ["Client", *names, ""], cells, figures=names)


def _bar(row: Ages, longest: Decimal) -> str:
    """Oldest first. Every band with something in it shows."""
    sizes = (max(round(_BAR * amount / longest), 1) if amount else 0 for amount in row.amounts)
    return "".join(shade * size for shade, size in zip(_SHADES, sizes, strict=True))[::-1]
