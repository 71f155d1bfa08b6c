"""What surrounds a reminder: attachments, holds, history, what is remembered, and unattended runs."""

import csv
import json
import os
import re
import shutil
import time
from datetime import timedelta
from pathlib import Path

import pytest
from chasing import AS_OF, HEADER, ISLAND, MARIA, chase, listing, outbox, surefoot, text_of, weekly, write

from surefoot.apps.chase import drafts, outcomes
from surefoot.apps.chase.memory import recall
from surefoot.apps.chase.writing.wishes import promised_day

STORED = Path(__file__).parent / "stored"
CAPS = ("--max-amount", "PHP 10,000", "--max-count", 2)


@pytest.fixture
def both(tmp_path):
    return write(tmp_path, HEADER + MARIA + ISLAND)


def pdfs(tmp_path, *names):
    for name in names:
        (file := tmp_path / "pdfs" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(f"%PDF-1.4 {name}".encode())
    surefoot("chase", "--pdfs", tmp_path / "pdfs")


@pytest.mark.parametrize(
    ("number", "names", "expected"),
    [
        ("INV-1", ["INV-10.pdf", "INV-1.pdf", "INV-1a.pdf"], "INV-1.pdf"),
        ("0042", ["2026/Invoice42 Maria Santos 2026-08-11.PDF"], "Invoice42 Maria Santos 2026-08-11.PDF"),
        ("RS/26/093", ["rs_26_093 (1).pdf"], "rs_26_093 (1).pdf"),
        ("20260811", ["20260811.pdf"], "20260811.pdf"),
        ("12", ["Invoice 7 2026-12-01.pdf", "2025-12.pdf", "112.pdf"], None),
        ("9", ["9-B.pdf"], None),
        ("5", ["5.pdf", "5 corrected.pdf"], None),
        ("1", ["Invoice (1).pdf"], None),
        ("2026-12", ["Payslip 2026-12.pdf"], None),
        ("2026", ["Tax return 2026.pdf"], None),
        ("42", ["CN-42.pdf"], None),
        ("42", ["Quote 42 Maria Santos.pdf"], None),
        ("INV-42", ["INV-42.pdf", "Receipt INV-42.pdf"], "INV-42.pdf"),
        ("42", ["2025/Invoice 42 Bolt.pdf"], None),
        ("42", ["Invoice 42-B.pdf"], None),
        ("9/B", ["9-B.pdf"], None),
        ("42", ["Invoice_42_from_Reyes_Design.pdf"], "Invoice_42_from_Reyes_Design.pdf"),
        ("42", ["42 Santos website.pdf"], "42 Santos website.pdf"),
    ],
)
def test_a_pdf_is_attached_only_if_it_is_surely_the_invoices(tmp_path, home, number, names, expected):
    pdfs(tmp_path, *names)
    chase(write(tmp_path, HEADER + MARIA.replace("1042", number) + "9-B,Bolt,,5,USD,2026-09-01,paid"), home)
    attached = [part.get_filename() for message in outbox(home) for part in message.iter_attachments()]
    assert attached == [expected] * bool(expected)


def test_a_missing_pdf_is_named_before_any_mail_and_fails_the_run(both, tmp_path, home, at_terminal):
    pdfs(tmp_path, "1043.pdf")
    result = weekly(both, typed="y\n")
    assert result.stderr.index("1042 of Maria Santos: no PDF in") < result.stderr.index("To: island@")
    [message] = outbox(home)
    assert result.exit_code == 1 and "The invoice is attached." in text_of(message)
    assert next(message.iter_attachments()).get_content() == b"%PDF-1.4 1043.pdf"


def test_a_pdf_that_changes_after_the_yes_is_not_sent(both, tmp_path, home):
    pdfs(tmp_path, "1042.pdf")
    run = chase(both, home, decide=lambda call: bool(write(tmp_path / "pdfs", b"%PDF other", "1042.pdf")))
    assert "has changed" in outcomes(run)[0].detail and not outbox(home)


def test_each_invoice_has_its_own_pay_link(tmp_path, home):
    surefoot("chase", "--pay-link", "https://pay.example/{number}?sum={amount}{currency}")
    rows = f"Payment link,{HEADER},{MARIA.replace('1042', 'A/1&x')}https://other.example/z,{MARIA}"
    [draft] = drafts(chase(write(tmp_path, rows), home))
    assert re.findall(r"https:\S+", draft.body) == [
        "https://pay.example/A%2F1%26x?sum=18500.00PHP",
        "https://other.example/z",
    ]


def test_a_courtesy_note_goes_once_and_does_not_count_as_a_reminder(tmp_path, home):
    path = write(tmp_path, HEADER + MARIA.replace("09-10", "09-30"))
    assert drafts(chase(path, home)) == []
    surefoot("chase", "--courtesy", 3)
    stages = [
        [d.stage for d in drafts(chase(path, home, as_of=AS_OF + timedelta(n), gap_days=1))]
        for n in (-1, 0, 2, 7)
    ]
    assert stages == [[], ["courtesy"], [], ["friendly"]]


def test_a_fall_in_the_balance_is_called_a_payment_only_if_the_file_says_so(tmp_path, home):
    chase(write(tmp_path, HEADER + MARIA), home)
    [draft] = drafts(
        chase(write(tmp_path, HEADER + MARIA.replace("18500", "500")), home, as_of=AS_OF + timedelta(7))
    )
    assert "the balance has come down by ₱18,000.00" in draft.body and "your payment" not in draft.body


@pytest.mark.parametrize("has_file", [True, False])
@pytest.mark.parametrize(
    ("held", "released"),
    [(["maria"], "Maria Santos"), (["Maria Santos", "maria"], "MARIA"), (["#01042"], "Invoice 1042")],
)
def test_a_hold_ends_by_whatever_name_it_was_set(both, home, held, released, has_file):
    for name in held:
        surefoot("chase", "--hold", name)
    assert surefoot("chase", *[both] * has_file, "--release", released).exit_code == 0
    assert len(drafts(chase(both, home))) == 2


@pytest.mark.parametrize(
    ("held", "released"), [("1042", "Maria"), ("Maria", "1042"), ("maria@example.com", "Santos")]
)
def test_the_remembered_file_links_a_name_a_number_and_an_address(both, home, held, released):
    surefoot("chase", "--hold", held, "--hold", "Island")
    listing(both)
    surefoot("chase", "--release", released)
    assert [draft.client for draft in drafts(chase(both, home))] == ["Maria Santos"]


def test_a_hold_by_a_word_that_a_sign_joins_to_another_holds(tmp_path, home):
    surefoot("chase", "--hold", "santos")
    assert drafts(chase(write(tmp_path, HEADER + MARIA.replace("Maria Santos", "Santos+Co")), home)) == []


def test_a_hold_outlasts_a_new_spelling_of_the_name(both, tmp_path, home):
    surefoot("chase", both, "--hold", "Maria")
    assert drafts(chase(write(tmp_path, HEADER + MARIA.replace("Maria Santos", "Santos Design")), home)) == []


def test_the_file_contacts_and_folders_are_remembered(tmp_path, home, at_terminal):
    contacts = write(tmp_path, "Client,Email\nMaria Santos,m@example.com", "contacts.csv")
    path = write(tmp_path, HEADER + MARIA.replace("maria@example.com", ""))
    weekly(path, "--contacts", contacts, "--outbox", tmp_path / "outbox", typed="s\n")
    assert surefoot("chase", typed="y\n").exit_code == 0
    assert [message["To"] for message in outbox(tmp_path)] == ["m@example.com"]
    path.unlink()
    assert "is gone. Name your latest export." in surefoot("chase").stderr


@pytest.mark.parametrize("source", ["", "export*.csv"])
def test_of_a_folder_or_a_pattern_the_newest_is_read_each_time(tmp_path, source):
    os.utime(write(tmp_path, HEADER + MARIA, "export-9.csv"), (1e9, 1e9))
    assert "Maria" in listing(tmp_path / source).stdout
    write(tmp_path, HEADER + ISLAND, "export-10.csv")
    assert "Island" in surefoot("chase", "--list").stdout


def test_a_dry_run_tries_a_setting_without_storing_it(both, home):
    assert "Guten Tag" in weekly(both, "--language", "de", "--dry-run").stderr
    assert not (home / "chase").exists()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--language", "nl"], "en, de, fr and es"),
        (["--cc", "bob"], "not an e-mail address"),
        (["--bcc", "me"], "--setup"),
        (["--pay-link", "https://pay.example/{id}"], "{number}"),
        (["--pdfs", "/no/such/folder"], "not a folder"),
        (["--encoding", "rot13"], "not an encoding"),
        (["--promised", "Maria"], "--until"),
        (["--allow", "friendly"], "both caps"),
        (["--allow", "rude", *CAPS], "name a stage"),
        (["--allow", "friendly", "--max-amount", "500", "--max-count", 1], "needs a currency"),
        (["--revoke", "firm"], "not approved in advance"),
        (["--no-model", "--model", "local"], "leave the model out"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(home, flags, cause):
    result = surefoot("chase", *flags)
    assert result.exit_code == 2 and cause in result.stderr and not recall(home).allowances


def test_history_shows_what_was_sent_and_paid_since(both, home):
    chase(both, home)
    both.write_text(HEADER + MARIA.replace("18500", "500"))
    listing(both)
    shown = surefoot("chase", "--history", "maria").stdout
    assert "2026-09-27: friendly reminder written to the outbox, about 1042, for PHP 18,500.00" in shown
    assert "paid since: PHP 18,000.00; still owed: PHP 500.00" in shown and "Island" not in shown
    gone = json.loads(surefoot("chase", "--history", "--json").stdout)["mails"][1]
    assert (gone["paid_since"], gone["not_in_file"]) == (None, ["1043"])
    assert "No client is called" in surefoot("chase", "--history", "Zed").stderr


def test_ageing_keeps_currencies_apart_and_its_csv_keeps_text_as_text(tmp_path):
    days = [
        (0, "Acme", "USD"),
        (1, "Acme", "USD"),
        (30, "Acme", "USD"),
        (31, "Acme", "EUR"),
        (91, "=1+1", "USD"),
        (90, "007", "JPY"),
    ]
    rows = "".join(f"{n},{name},,100,{code},{AS_OF - timedelta(n)},open\n" for n, name, code in days)
    command = ("chase", path := write(tmp_path, HEADER + rows), "--as-of", AS_OF)
    assert re.search(
        r"Acme +100.00 +200.00 +- +- +- +300.00  ░{11}·{5}\n", surefoot(*command, "--ageing").stdout
    )
    surefoot(*command, "--csv", tmp_path / "ages.csv")
    assert [row[:8] for row in csv.reader((tmp_path / "ages.csv").read_text("utf-8-sig").splitlines())][
        1:
    ] == [
        ["Acme", "EUR", "0.00", "0.00", "100.00", "0.00", "0.00", "100.00"],
        ["'007", "JPY", "0", "0", "0", "100", "0", "100"],
        ["Acme", "USD", "100.00", "200.00", "0.00", "0.00", "0.00", "300.00"],
        ["'=1+1", "USD", "0.00", "0.00", "0.00", "0.00", "100.00", "100.00"],
    ]
    assert "would overwrite" in surefoot(*command, "--csv", path).stderr


def test_with_no_model_nothing_is_loaded_on_a_resume_either(both, home, monkeypatch):
    monkeypatch.setenv("SUREFOOT_MODEL", "local:no/such-model")
    assert len(json.loads(weekly(both, "--json").stdout)["pending"]) == 2
    surefoot("approve", "last")
    assert surefoot("resume", "last").exit_code == 0 and len(outbox(home)) == 2


def test_a_draft_that_waited_does_not_follow_a_later_mail_as_if_it_came_first(tmp_path, home):
    path = write(tmp_path, HEADER + MARIA)
    run_id = json.loads(weekly(path, "--gap-days", 0, "--json").stdout)["id"]
    chase(path, home)
    surefoot("approve", run_id)
    assert surefoot("resume", run_id).exit_code == 4 and len(outbox(home)) == 1


def unattended(*flags):
    return surefoot("chase", "--unattended", "--as-of", AS_OF, *flags)


def test_nothing_is_unattended_by_default(both, home):
    assert "not approved in advance" in unattended(both).stdout
    surefoot("chase", "--allow", "friendly", *CAPS)
    assert weekly(both).exit_code == 4 and not outbox(home)


def test_an_unattended_run_keeps_to_the_stage_and_the_caps_however_often_it_runs(tmp_path, home):
    rows = [("Big", "10000.01,PHP", "09-20"), ("Late", "5,PHP", "08-01"), ("Abroad", "5,EUR", "09-20")]
    rows += [(name, "10000,PHP", "09-21") for name in ("Ann", "Bea", "Cy")]
    text = "".join(f"{name}1,{name},{name}@example.com,{sum},2026-{due},open\n" for name, sum, due in rows)
    surefoot("chase", write(tmp_path, HEADER + text), "--allow", "friendly", *CAPS)
    result = unattended()
    assert result.exit_code == 4
    assert dict(re.findall(r"(?m)^(\w+) +\w+1 +\w+ +\w+: (.*)", result.stdout)) == {
        "Ann": "in the outbox, as approved in advance",
        "Bea": "in the outbox, as approved in advance",
        "Cy": "over the cap of 2 a day",
        "Big": "over the cap of PHP 10,000.00",
        "Late": "not approved in advance",
        "Abroad": "no amount in EUR is approved",
    }
    unattended()
    assert len(outbox(home)) == 2
    surefoot("approve", "last")
    assert surefoot("resume", "last").exit_code == 0 and len(outbox(home)) == 6


def test_an_old_export_is_refused_unattended(both, home):
    surefoot("chase", both, "--allow", "friendly", *CAPS)
    os.utime(both, (time.time() - 4 * 86_400,) * 2)
    result = unattended()
    assert (
        result.exit_code == 2
        and "4.0 days ago, and the limit is 3 days" in result.stderr
        and not outbox(home)
    )
    unattended("--max-age", 5)
    assert len(outbox(home)) == 1


def test_changing_a_template_or_revoking_ends_the_approval(both, tmp_path, home):
    surefoot("chase", both, "--new-templates", tmp_path / "mine", "--allow", "friendly", *CAPS)
    before = (file := tmp_path / "mine" / "friendly.en.txt").read_text()
    file.write_text(before + "Or else.")
    assert "has changed, which ends its approval" in unattended().stderr
    file.write_text(before)
    assert unattended().exit_code == 4
    surefoot("chase", "--allow", "friendly", *CAPS)
    surefoot("chase", "--revoke", "friendly")
    assert unattended().exit_code == 4 and not outbox(home)


@pytest.mark.parametrize(
    "row", ["C1,Island Supply Co.,,-5,PHP,,\n", "9,Island Supply Co.,,TBC,PHP,2026-09-01,\n"]
)
def test_what_the_owner_should_look_at_is_not_sent_unattended(tmp_path, home, row):
    surefoot("chase", write(tmp_path, HEADER + ISLAND + row), "--allow", "friendly", *CAPS)
    assert unattended().exit_code == 4 and not outbox(home)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (HEADER.replace(",status", "") + ISLAND.replace(",unpaid", ""), "no column says what has been paid"),
        (f"Notes,{HEADER}Paid in cash,{ISLAND}", "your note on 1043"),
        (f"Notes,{HEADER}Don't chase,{ISLAND}", "your note on 1043"),
        (f"Notes,{HEADER}Logo design,{ISLAND}", None),
    ],
)
def test_an_invoice_that_may_be_paid_is_not_sent_unattended(tmp_path, home, text, reason):
    surefoot("chase", write(tmp_path, text), "--allow", "friendly", *CAPS)
    assert (reason or "as approved in advance") in unattended().stdout
    assert len(outbox(home)) == (reason is None)


@pytest.mark.parametrize("is_revoked", [True, False])
def test_what_a_killed_unattended_run_left_still_needs_its_approval_and_counts(both, home, is_revoked):
    surefoot("chase", both, "--allow", "friendly", "--max-amount", "PHP 20000", "--max-count", 2)
    unattended()
    [journal] = (home / "runs").glob("*.jsonl")
    lines = journal.read_text().splitlines(keepends=True)
    sends = (at for at, line in enumerate(lines) if '"send_email"' in line and "call_started" in line)
    journal.write_text("".join(lines[: next(sends)]))
    shutil.rmtree(home / "outbox")
    (ledger := home / "chase" / "ledger.jsonl").write_text("")
    if is_revoked:
        surefoot("chase", "--revoke", "all")
    result = surefoot("resume", "last")
    if is_revoked:
        assert result.exit_code == 4 and "not approved in advance" in result.stdout and not outbox(home)
    else:
        assert [json.loads(line).get("allowance") for line in ledger.read_text().splitlines()] == [
            "friendly.en"
        ] * 4


@pytest.mark.parametrize("words", ["on 15th September", "September the 15th", "a week on Friday"])
def test_a_promise_is_not_moved_to_a_day_that_nobody_named(words):
    assert promised_day(f"They promised to pay {words}", AS_OF) is None


def test_a_name_is_one_cell_where_a_spreadsheet_splits_at_semicolons(tmp_path):
    path = write(tmp_path, HEADER + MARIA.replace("Maria Santos", "Acme;=1+1"))
    assert '\n"Acme;=1+1",' in surefoot("chase", path, "--csv", "-").stdout


def test_a_run_that_the_first_release_left_waiting_can_be_approved(both, home, chat_server):
    journal = (STORED / "format-1-waiting.jsonl").read_text("utf-8").replace("/books", both.parent.as_posix())
    (home / "runs").mkdir()
    (home / "runs" / f"{json.loads(journal.splitlines()[0])['run_id']}.jsonl").write_text(journal, "utf-8")
    chat_server.script("Done.")
    surefoot("approve", "last")
    result = surefoot("resume", "last")
    assert result.exit_code == 0 and len(re.findall(" prepared ", result.stdout)) == 2
    assert "Invoice 1043, for PHP 7,200," in text_of(outbox(home)[0])


def test_the_first_releases_ledger_has_a_history_and_its_settings_survive_a_change(both, home):
    shutil.copytree(STORED / "format-1", home / "chase")
    shown = surefoot("chase", both, "--history").stdout
    assert "2026-09-25: reminder sent, about 1042" in shown and "may have been sent" in shown
    before, after = (
        json.loads((f / "settings.json").read_bytes()) for f in (STORED / "format-1", home / "chase")
    )
    assert all(after[name] == before[name] for name in ("sender", "contacts", "holds"))


def test_stored_files_with_every_field_are_read(both, home):
    shutil.copytree(STORED / "format-1-full", home / "chase")
    [draft] = drafts(chase(both, home, as_of=AS_OF + timedelta(30), dry_run=True))
    assert (draft.subject, draft.cc, draft.bcc) == (
        "Re: Freundliche Erinnerung: Rechnung 1042",
        "c@example.com",
        "jo@example.com",
    )
    assert "bis zum 15. Oktober 2026" in draft.body and recall(home).allowances["friendly.de"].count == 2
