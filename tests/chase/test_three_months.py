"""Thirteen Mondays of a freelancer's chasing, through the command and a real mail server."""

import re
import signal
import subprocess
import sys
from datetime import date, timedelta

from chasing import mail_server, surefoot, text_of, write

MONDAYS = [date(2026, 10, 5) + timedelta(weeks=week) for week in range(13)]
# The number, client, amount, due date, and the payments by the week in which the books first show them.
INVOICES = [
    ("101", "Ada", 850, "2026-10-07", {1: 850}),
    ("102", "Bram", 1000, "2026-09-30", {1: 400, 3: 350, 4: 250}),
    ("103", "Cleo", 300, "2026-10-01", {5: 300}),
    ("104", "Dirk", 2000, "2026-10-02", {11: 2000}),
    ("105", "Edda", 120, "2026-11-12", {9: 120}),
    ("106", "Ada", 90, "2026-12-18", {}),
]
EXPECTED = {
    "ada": [
        (0, "101", "is due on 7 October 2026, with €850.00"),
        (10, "106", "is due on 18 December"),
        (11, "106", "friendly reminder"),
        (12, "106", "I last wrote to you on 21 December 2026"),
    ],
    "bram": [
        (0, "102", "€1,000.00 is still"),
        (1, "102", "payment of €400.00.*€600.00 is still"),
        (2, "102", "€600.00 is still.*pay promptly"),
        (3, "102", "payment of €350.00.*€250.00 is still"),
    ],
    "cleo": [
        (0, "103", "friendly reminder"),
        (3, "103", "you would pay by 22 October 2026"),
        (4, "103", "urgent"),
    ],
    "dirk": [
        (0, "104", "2.000,00.€"),
        (9, "104", "Zuletzt habe ich Ihnen am 5. Oktober"),
        (10, "104", "dringend"),
    ],
    "edda": [
        (5, "105", "is due on 12 November"),
        (6, "105", "friendly reminder"),
        (7, "105", "overdue payment"),
        (8, "105", "pay promptly"),
    ],
}


def export(folder, week):
    """From the seventh week the file has another name, and other headers."""
    rows = [
        f"{number},{client},{client.lower()}@example.com,{due},{amount},"
        f"{sum(paid for when, paid in payments.items() if when <= week)},EUR\n"
        for number, client, amount, due, payments in INVOICES
    ]
    if week < 6:
        return write(folder, "Invoice,Client,Email,Due,Amount,Paid,Currency\n" + "".join(rows))
    header = "Number,Customer,E-mail,Due date,Total,Amount paid,Currency\n"
    return write(folder, header + "".join(f"00{row}" for row in rows), "Export (new).csv")


def killed_while_sending(inbox, day):
    command = [sys.executable, "-m", "surefoot", "chase", "--unattended", "--as-of", str(day)]
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    inbox.on_message = process.kill
    assert process.wait(120) == -signal.SIGKILL
    inbox.on_message = None


def test_each_client_gets_exactly_the_right_mails(tmp_path, home, at_terminal):
    mails = {}
    with mail_server(home) as inbox:
        surefoot("chase", export(tmp_path, 0), "--client", "Dirk", "--language", "de", "--courtesy", 5)
        surefoot("chase", "--allow", "friendly", "--max-amount", 500, "--max-count", 5)
        for week, day in enumerate(MONDAYS):
            path, today = export(tmp_path, week), ("--as-of", day)
            if week == 1:
                surefoot("chase", "--promised", "cleo", "--until", "2026-10-22", *today)
                surefoot("chase", "--hold", "104")
            if week == 6:
                surefoot("chase", path, "--list")
                killed_while_sending(inbox, day)
            if week == 9:
                surefoot("chase", "--release", "Dirk")
            for _ in range(2):
                assert surefoot("chase", "--no-model", *today, typed="y\n" * 5).exit_code == 0
            for recipients, message in inbox.received:
                mails.setdefault(recipients[0].partition("@")[0], []).append((week, message))
            inbox.received.clear()

    assert {name: [week for week, _ in own] for name, own in mails.items()} == {
        name: [week for week, _, _ in own] for name, own in EXPECTED.items()
    }
    for name, expected in EXPECTED.items():
        earlier = {}
        for (_, message), (week, number, words) in zip(mails[name], expected, strict=True):
            text = text_of(message)
            assert re.search(words, text, re.DOTALL), (name, week, text)
            assert set(re.findall(r"\b0*(10\d)\b", text)) == {number}
            assert ("your payment" in text) == ("payment of" in words)
            assert ("would pay by" in text) == ("would pay by" in words)
            assert message["In-Reply-To"] == earlier.get(number)
            earlier[number] = message["Message-ID"]
    assert [message["Subject"] for _, message in mails["cleo"]] == [
        "Friendly reminder: invoice 103 is overdue",
        *["Re: Friendly reminder: invoice 103 is overdue"] * 2,
    ]
    history = surefoot("chase", "--history", "Bram").stdout
    assert re.findall(r"paid since: EUR ([\d,.]+)", history) == ["1,000.00", "600.00", "600.00", "250.00"]
