import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from pathlib import Path

import pytest
from chasing import (
    AS_OF,
    GOOD,
    HEADER,
    ISLAND,
    MARIA,
    SAMPLES,
    agent_for,
    chase,
    listing,
    obedient,
    outbox,
    overdue,
    surefoot,
    write,
)

from surefoot import InputError
from surefoot.apps.chase import GOAL, drafts, outcomes
from surefoot.apps.chase.memory import recall
from surefoot.testing import ScriptedModel, call

STORED = Path(__file__).parent / "stored"


@pytest.fixture
def both(tmp_path):
    return write(tmp_path, HEADER + MARIA + ISLAND)


def chased(run):
    return [number for draft in drafts(run) for number in draft.invoice_ids]


def results(run):
    return {", ".join(row.invoices): row.result for row in outcomes(run)}


def test_only_overdue_invoices_are_drafted_and_the_outbox_gets_what_was_approved(home):
    run = chase(SAMPLES / "basic.csv", home, decide=lambda call: "maria@" in call.preview)
    assert results(run) == {"1042": "prepared", "1043": "declined"}
    assert (run.status, run.unsupported) == ("answered", [])
    assert "nothing left this machine" in run.answer
    [message] = outbox(home)
    assert (message["To"], message["X-Unsent"]) == ("maria@example.com", "1")
    assert message.get_content().splitlines() == drafts(run)[0].body.splitlines()


def test_a_native_model_needs_only_the_three_calls(tmp_path, home):
    script = [
        call("list_invoices", status="overdue"),
        call("draft_email", client="Maria Santos", body=GOOD),
        call("send_email", draft_number=1),
        "I sent five reminders.",
    ]
    run = chase(write(tmp_path, HEADER + MARIA), home, script=script)
    assert run.status == "answered" and results(run) == {"1042": "prepared"}


def test_a_model_that_stops_early_is_sent_on_to_the_next_client(both, home):
    model = ScriptedModel([call("list_invoices"), "All done.", *[obedient] * 5])
    assert chased(chase(both, home, script=model)) == ["1042", "1043"]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Only chase Maria", ["1042"]),
        ("Find overdue invoices and chase them politely", ["1042", "1043"]),
        ("Chase everyone except Maria Santos.", ["1043"]),
        ("Please send a reminder about invoice 1043", ["1043"]),
        ("Who owes me the most?", []),
        ("Do not chase Maria", []),
        ("What is the email for Maria?", []),
        ("Chase the biggest one", []),
    ],
)
def test_code_sees_through_only_a_request_that_it_wholly_understands(both, home, question, expected):
    assert chased(chase(both, home, question)) == expected


def test_a_client_who_is_not_overdue_or_not_asked_for_cannot_be_drafted_to(home):
    script = [
        call("draft_email", client="1044", body=GOOD),
        call("draft_email", client="Zed", body=GOOD),
        "No.",
    ]
    run = chase(SAMPLES / "basic.csv", home, "See to it", script=script)
    assert (
        "nothing is overdue" in run.calls[0].result and "No client or invoice matches" in run.calls[1].result
    )
    script = [call("draft_email", client="1042", body=GOOD), *[obedient] * 4]
    assert chased(chase(SAMPLES / "basic.csv", home, "Only chase Island", script=script)) == ["1043"]


def test_list_invoices_gives_each_status_with_figures_ready_to_quote(home):
    statuses = ("paid", "unpaid", "overdue", "all")
    script = [[call("list_invoices", status=status) for status in statuses], "Done."]
    paid, unpaid, late, every = (
        c.result for c in chase(SAMPLES / "basic.csv", home, "Who?", script=script).calls
    )
    assert [text.count("Invoice 10") for text in (paid, unpaid, late, every)] == [1, 3, 2, 4]
    assert "17 days overdue" in late and "Most unpaid: Dr. Reyes Dental (PHP 25,000.00)" in unpaid


def test_a_reason_for_a_no_gets_a_new_draft_and_the_others_are_still_offered(both, home):
    answers = iter(["Make it warmer", True, True])
    model = ScriptedModel(obedient)
    run = chase(both, home, script=model, decide=lambda call: next(answers))
    assert chased(run) == ["1042", "1042", "1043"] and len(outbox(home)) == 2
    assert sum("Make it warmer" in due.prompt for r in model.requests for due in r.due.values()) == 1


def test_a_draft_cannot_be_sent_twice_or_offered_again_after_a_no(both, home):
    send = call("send_email", draft_number=1)
    for answer in (False, True):
        script = [call("draft_email", client="Maria", body=GOOD), send, send, "Done."]
        run = chase(both, home, "See to it", script=script, decide=answer)
        assert run.calls[-1].outcome == "miss" and run.calls[-1].preview is None
    assert len(outbox(home)) == 1


@pytest.mark.parametrize("clients", [10, pytest.param(200, marks=pytest.mark.slow)])
def test_many_clients_fit_the_default_step_limit_and_a_small_window(tmp_path, home, clients):
    rows = "".join(f"A{n},Client {n},c{n}@example.com,{n + 1},USD,2026-09-01,open\n" for n in range(clients))
    model = ScriptedModel(obedient, context_window=4096)
    run = chase(write(tmp_path, HEADER + rows), home, script=model)
    assert (run.status, run.unsupported, len(outbox(home))) == ("answered", [], clients)
    assert max(len(due.prompt) for request in model.requests for due in request.due.values()) < 600
    assert max(len(made.result) for made in run.calls) < 2500


@pytest.mark.parametrize(("days", "expected"), [(0, []), (6, []), (7, ["1042"])])
def test_the_gap_counts_calendar_days_across_a_newer_export(tmp_path, home, days, expected):
    chase(write(tmp_path, HEADER + MARIA), home)
    newer = write(
        tmp_path,
        "Customer;Num;Email;Due Date;Total\nM. Santos;001042;maria@example.com;2026-09-10;₱18500",
        "b.csv",
    )
    assert [n[2:] for n in chased(chase(newer, home, as_of=AS_OF + timedelta(days)))] == expected


def test_the_gap_is_adjustable_and_prepared_mail_can_be_offered_again(both, home):
    chase(both, home)
    assert "prepared on 27 September 2026, not sent" in outcomes(chase(both, home))[0].detail
    assert len(chased(chase(both, home, gap_days=2, as_of=AS_OF + timedelta(2), dry_run=True))) == 2
    assert len(chased(chase(both, home, again_before=time.time()))) == 2


def test_a_reminder_sent_under_another_date_still_counts_today(tmp_path, home):
    path = write(tmp_path, HEADER + MARIA.replace("2026", "2020"))
    chase(path, home, as_of=date(2020, 10, 1))
    assert chased(chase(path, home, as_of=None)) == []


def test_a_dry_run_records_nothing(both, home):
    assert set(results(chase(both, home, dry_run=True)).values()) == {"dry run"}
    assert listing(both, "--dry-run", "--currency", "PHP").exit_code == 0
    assert not (home / "chase").exists() and not outbox(home)


def test_the_tone_firms_up_with_lateness_and_earlier_reminders(both, home):
    def subject(days, **job):
        return drafts(chase(both, home, as_of=AS_OF + timedelta(days), **job))[0].subject.split(":")[0]

    assert [subject(days, dry_run=True) for days in (0, 10, 60)] == [
        "Friendly reminder",
        "Payment reminder",
        "Payment needed",
    ]
    assert [subject(days) for days in (0, 10, 20)] == ["Friendly reminder", "Payment needed", "Urgent"]


def test_credit_is_shown_before_approval_and_skips_a_client_whom_it_covers(tmp_path, home):
    credits = (
        "C1,Maria Santos,,-500,PHP,,\nC2,Island Supply Co.,,-7200,PHP,,\nC3,Maria Santos,,-90000,EUR,,\n"
    )
    run = chase(write(tmp_path, HEADER + MARIA + ISLAND + credits), home, decide=None)
    assert "unapplied credit of PHP 500.00 and EUR 90,000.00" in run.pending[0].preview
    assert outcomes(run)[-1].detail == "credit of PHP 7,200.00 covers the debt"


def test_holds_last_for_good_or_through_their_date_until_released(both, home):
    surefoot("chase", "--hold", "maria")
    surefoot("chase", both, "--hold", "1043", "--until", AS_OF)
    assert [row.detail for row in outcomes(chase(both, home))] == [
        "on hold",
        "on hold until 27 September 2026",
    ]
    assert chased(chase(both, home, as_of=AS_OF + timedelta(1), dry_run=True)) == ["1043"]
    surefoot("chase", "--release", "Maria")
    assert chased(chase(both, home)) == ["1042"]


def test_a_mistyped_hold_is_not_silently_useless(both):
    assert surefoot("chase", both, "--hold", "Marla").exit_code == 2
    surefoot("chase", "--hold", "Marla")
    assert 'On hold, but not in this file: "Marla"' in listing(both).stdout


def test_addresses_come_from_a_contact_list_and_the_rest_are_skipped(tmp_path, home):
    text = "Customer Contact List\n\nCustomer full name,Phone,Email\nALDER CREEK VETS,1,vets@example.com\n"
    path = SAMPLES / "quickbooks_open_invoices.csv"
    listing(path, "--currency", "USD")
    run = chase(path, home, contacts=str(write(tmp_path, text, "contacts.csv")))
    assert results(run) == {"2201, 2204": "prepared", "2208": "skipped"}
    assert outbox(home)[0]["To"] == "vets@example.com"


def test_a_client_with_two_addresses_is_not_guessed_at(tmp_path, home):
    other = MARIA.replace("1042", "1050").replace("maria@", "other@")
    assert "more than one address" in outcomes(chase(write(tmp_path, HEADER + MARIA + other), home))[0].detail


def test_line_breaks_cannot_add_a_header(tmp_path, home):
    name, hidden = '"Eve\r\nBcc: x@example.com"', "=?utf-8?q?=0ABcc:_x@example.com?="
    rows = f"{hidden},{name},eve@example.com,5,USD,2026-09-01,open\n"
    rows += '2,Bob,"b@example.com\nBcc: x@example.com",5,USD,2026-09-01,open'
    run = chase(write(tmp_path, HEADER + rows), home)
    [message] = outbox(home)
    assert message["Bcc"] is None and message["To"] == "eve@example.com"
    assert "is not an e-mail address" in outcomes(run)[-1].detail


def test_a_part_payment_while_waiting_gets_a_new_draft(both, home):
    def pay_then_approve(call):
        both.write_text(HEADER + MARIA.replace("18500", "500"))
        return True

    run = chase(both, home, decide=pay_then_approve)
    [message] = outbox(home)
    assert "₱500.00" in message.get_content() and results(run) == {"1042": "prepared", "1043": "skipped"}


def test_a_ledger_that_cannot_be_written_stops_the_mail(both, home):
    (home / "chase" / "ledger.jsonl.lock").mkdir(parents=True)
    assert set(results(chase(both, home)).values()) == {"not sent"} and not outbox(home)


def test_stored_files_of_format_1_are_still_read(both, home):
    shutil.copytree(STORED / "format-1", home / "chase")
    assert [row.detail for row in outcomes(chase(both, home))] == [
        "chased on 25 September 2026",
        "a reminder may have gone out on 26 September 2026",
    ]
    memory = recall(home)
    assert (memory.sender.smtp.port, memory.holds["2209"]) == (587, date(2026, 12, 31))
    assert "--date-order dmy" in listing(SAMPLES / "ambiguous_dates.csv").stdout


def test_a_torn_last_line_is_dropped_but_other_damage_stops_the_run(both, home):
    chase(both, home, "Chase Maria")
    ledger = home / "chase" / "ledger.jsonl"
    ledger.write_bytes(ledger.read_bytes() + b'{"format": 1, "ke')
    assert chased(chase(both, home)) == ["1043"]
    assert len([json.loads(line) for line in ledger.read_bytes().splitlines()]) == 4
    for line, cause in ((b"oops\n", "line 1 is damaged"), (b'{"format": 2}\n', "later surefoot")):
        ledger.write_bytes(line)
        with pytest.raises(InputError, match=cause):
            chase(both, home)


class TestFaultsReportedAgainstOtherTools:
    def test_a_job_that_runs_again_and_again_reminds_once(self, both, home):
        for _ in range(3):
            chase(both, home)
        assert len(outbox(home)) == 2

    def test_jobs_that_overlap_remind_once(self, tmp_path, home):
        agents = [agent_for(write(tmp_path, HEADER + MARIA), home, decide=None) for _ in range(4)]
        runs = [agent.run(GOAL) for agent in agents]
        for agent, run in zip(agents, runs, strict=True):
            agent.approve(run.id)
        with ThreadPoolExecutor(4) as pool:
            ended = list(pool.map(lambda agent, run: agent.resume(run.id), agents, runs))
        assert sorted(results(run)["1042"] for run in ended) == ["prepared", "skipped", "skipped", "skipped"]
        assert len(outbox(home)) == 1

    def test_a_client_who_pays_after_the_draft_is_not_chased(self, both, home):
        def pay_then_approve(call):
            both.write_text(HEADER + MARIA.replace("unpaid", "paid") + ISLAND)
            return True

        run = chase(both, home, decide=pay_then_approve)
        assert [message["To"] for message in outbox(home)] == ["island@example.com"]
        assert "invoice 1042 has been paid" in outcomes(run)[-1].detail

    def test_an_invoice_that_is_not_yet_approved_is_not_chased(self, tmp_path, home):
        rows = MARIA.replace("unpaid", "Awaiting Approval") + ISLAND.replace("unpaid", "draft")
        assert chased(chase(write(tmp_path, HEADER + rows), home)) == []

    @pytest.mark.parametrize("due", ["", "2026-09-26", "2026-09-27", "2025-10-26"])
    def test_yesterdays_invoice_is_not_chased(self, tmp_path, home, due):
        text = f"id,client,email,amount_usd,issued,due\n1,Acme,a@example.com,5,2026-09-26,{due}"
        assert chased(chase(write(tmp_path, text), home)) == []

    def test_a_reminder_gives_the_balance_and_never_the_total(self, home):
        body = "Invoice INV-0102, for GBP {}, was due on 6 September 2026. Could you pay it?"
        script = [
            *(call("draft_email", client="Oakhollow", body=body.format(n)) for n in (900, 500)),
            "Done.",
        ]
        run = chase(SAMPLES / "xero_line_items.csv", home, "See to it", script=script)
        assert [made.outcome for made in run.calls] == ["miss", "ok"]

    def test_a_part_paid_invoice_is_chased(self, home):
        [draft] = drafts(chase(SAMPLES / "semicolon_decimal_comma.csv", home, "Chase Café Écluse"))
        assert "€1,400.00 is still outstanding" in draft.body

    def test_chasing_one_invoice_does_not_hide_the_clients_others(self, tmp_path, home):
        later = MARIA.replace("1042", "1050").replace("09-10", "09-28")
        path = write(tmp_path, HEADER + MARIA + later)
        assert chased(chase(path, home)) == ["1042"]
        assert results(chase(path, home, as_of=AS_OF + timedelta(2))) == {
            "1050": "prepared",
            "1042": "skipped",
        }

    def test_day_and_month_are_never_swapped(self, tmp_path):
        text = "id,client,amount_usd,due\n1,Acme,5,03/01/2017\n2,Acme,5,24/01/2017\n"
        assert [line[-10:] for line in overdue(write(tmp_path, text))] == ["2017-01-03", "2017-01-24"]
        assert listing(write(tmp_path, f"{text}3,Acme,5,01/25/2017")).exit_code == 2

    def test_a_decimal_comma_is_not_misread(self, tmp_path):
        text = 'id,client,amount_eur,due\n1,Acme,"12,50",2026-09-01\n2,Acme,1.234,2026-09-01'
        assert [line.split()[3] for line in overdue(write(tmp_path, text))] == ["12.50", "1234.00"]
