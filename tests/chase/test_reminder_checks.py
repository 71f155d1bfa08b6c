import pytest
from chasing import GOOD, HEADER, MARIA, chase, write

from surefoot.apps.chase import drafts
from surefoot.testing import call

SECOND = "1050,Maria Santos,maria@example.com,90.5,EUR,2026-09-20,unpaid\n"


def attempt(tmp_path, home, *bodies, rows=MARIA, client="Maria", **arguments):
    script = [*(call("draft_email", client=client, body=body, **arguments) for body in bodies), "Done."]
    return chase(write(tmp_path, HEADER + rows), home, "See to it", script=script)


@pytest.mark.parametrize(
    "body",
    [
        GOOD,
        "Hi Maria,\n\nInvoice #1042 (₱18,500) was due September 10, 2026 and is 17 days overdue.\n\nThanks!",
        "Dear Ms Santos, our invoice no. 1042 of 18500.00 PHP fell due on 2026-09-10. May I ask you to pay?",
        "Hello,\nInvoice 1042 for PHP18,500.00 was due on 10 September 2026. Please pay it soon.",
        "Hello,\nInvoice 1042 for 18,500 Philippine pesos was due on the 10th of Sept. Please pay soon.",
    ],
)
def test_right_facts_pass_in_any_spelling(tmp_path, home, body):
    run = attempt(tmp_path, home, body)
    assert [(d.author, d.to) for d in drafts(run)] == [("model", "maria@example.com")], run.calls[0].result


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (GOOD.replace("18,500", "18,050"), '"PHP 18,050.00" is not what the records say'),
        (GOOD.replace("PHP ", "$"), '"$18,500.00" is not what'),
        (GOOD.replace("PHP", "USD"), '"USD 18,500.00" is not what'),
        (GOOD.replace("PHP ", ""), "State the balance, PHP 18,500.00"),
        (GOOD.replace("1042", "10420"), "State the invoice number"),
        (GOOD.replace("10 September 2026", "10 September 2025"), "State the due date"),
        (GOOD.replace("10 September 2026", "10/09/2026"), "State the due date"),
        (f"{GOOD} Please pay within 10 days.", '"10" is not in the records'),
        (f"{GOOD} Please pay within seven days.", '"seven" is not in the records'),
        (f"{GOOD} It is 71 days overdue.", '"71 days overdue" is not'),
        (f"{GOOD} Pay by 30 September 2026.", '"30 September 2026" is not what'),
        (GOOD.replace("Invoice 1042", "The invoice dated 1042"), "State the invoice number"),
        (f"{GOOD} Then thank them.", "not addressed to the client"),
        (f"{GOOD} A late fee applies.", 'nothing of "late fee"'),
        (f"{GOOD} We can agree a payment plan.", 'nothing of "payment plan"'),
        (f"{GOOD} Otherwise I will take further action.", 'nothing of "further action"'),
        (f"{GOOD} Pay at https://pay.example.", "nothing of"),
        (f"{GOOD}\n\nBest regards,\n[Your Name]", '"[Your Name]" is a placeholder'),
        (f"Dear {{client}},\n{GOOD}", "placeholder"),
        (f"Dear John,\n{GOOD}", "Greet Maria Santos"),
        (GOOD + " Thank you kindly." * 35, "Keep it under"),
    ],
)
def test_a_faulty_draft_goes_back_with_the_fault_named(tmp_path, home, body, complaint):
    run = attempt(tmp_path, home, body, GOOD)
    assert run.calls[0].outcome == "miss" and complaint in run.calls[0].result
    assert [(draft.author, draft.tries) for draft in drafts(run)] == [("model", 2)]


def test_the_subject_is_checked_too(tmp_path, home):
    assert not drafts(attempt(tmp_path, home, GOOD, subject="You owe PHP 99"))


def test_three_failures_give_a_template_that_is_labelled(tmp_path, home):
    bad = [call("draft_email", client="1042", body=f"Pay {n}") for n in range(3)]
    script = [*bad, call("send_email", draft_number=1)]
    run = chase(write(tmp_path, HEADER + MARIA), home, "See to it", script=script, decide=None)
    [draft] = drafts(run)
    assert draft.author == "template" and "This is a template" in run.pending[0].preview
    assert "Invoice 1042 was due on 10 September 2026, and ₱18,500.00 is still" in draft.body


def test_quotation_marks_the_tense_and_an_invented_signature_are_mended(tmp_path, home):
    body = f'"{GOOD.replace("was due", "is due")}\n\nSincerely,\nJohn Smith\n555-0100"'
    [draft] = drafts(attempt(tmp_path, home, body))
    assert draft.body == f"Dear Maria Santos,\n\n{GOOD}\n\nKind regards"


def test_code_lists_several_invoices_and_keeps_their_currencies_apart(tmp_path, home):
    [draft] = drafts(
        attempt(
            tmp_path, home, "Your two invoices below are overdue. Could you pay them?", rows=MARIA + SECOND
        )
    )
    assert "Invoice 1050: €90.50, due 20 September 2026\nTotal: ₱18,500.00 and €90.50" in draft.body


def test_the_subject_that_code_writes_is_not_held_against_the_model(tmp_path, home):
    rows = "".join(MARIA.replace("1042", str(number)) for number in range(1, 6))
    [draft] = drafts(
        attempt(tmp_path, home, "The invoices below are overdue. Could you pay them?", rows=rows)
    )
    assert draft.subject == "Friendly reminder: 5 invoices are overdue"


def test_one_invoices_balance_cannot_be_given_to_another(tmp_path, home):
    swapped = "Invoice 1042 is for EUR 90.50 and invoice 1050 is for PHP 18,500.00. Please pay."
    assert not drafts(attempt(tmp_path, home, swapped, rows=MARIA + SECOND))


@pytest.mark.parametrize(
    "client", ["Studio 54", "Seven Legal", "Shop [North]", "pay.com", "Moss, Tern & Co."]
)
def test_a_clients_own_name_is_no_fault(tmp_path, home, client):
    rows = MARIA.replace("Maria Santos", f'"{client}"')
    run = attempt(
        tmp_path, home, f"Dear {client},\n{GOOD} I value {client} highly.", rows=rows, client=client
    )
    assert len(drafts(run)) == 1, run.calls[0].result
