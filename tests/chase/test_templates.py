"""The words of a mail: templates, languages, tone, and what a model may add."""

import re
from datetime import date

import pytest
from chasing import GOOD, HEADER, ISLAND, MARIA, chase, obedient, outbox, surefoot, text_of, weekly, write

from surefoot.apps.chase import drafts, outcomes
from surefoot.apps.chase.memory import recall
from surefoot.apps.chase.writing.wishes import promised_day
from surefoot.testing import call

ROW = "7,Nord,n@example.com,1850.5,{},2026-09-01,open\n"


@pytest.fixture
def path(tmp_path):
    return write(tmp_path, HEADER + MARIA)


@pytest.fixture
def own(tmp_path):
    (folder := tmp_path / "templates").mkdir()
    surefoot("chase", "--templates", folder)
    return folder


@pytest.mark.parametrize(
    ("language", "currency", "expected"),
    [
        ("en", "GBP", "Invoice 7 was due on 1 September 2026, and £1,850.50 is still outstanding."),
        ("en", "CHF", "and CHF 1,850.50 is"),
        ("en-US", "USD", "due on September 1, 2026, and $1,850.50"),
        ("en-AU", "USD", "USD 1,850.50"),
        ("German", "EUR", "war am 1. September 2026 fällig. Offen ist noch ein Betrag von 1.850,50 €."),
        ("fr", "EUR", "le 1er septembre 2026, et il reste 1 850,50 € à régler."),
        ("es", "EUR", "venció el 1 de septiembre de 2026 y queda pendiente un importe de 1.850,50 €."),
        ("es-MX", "MXN", "$1,850.50"),
    ],
)
def test_each_client_reads_amounts_and_dates_as_they_expect(tmp_path, home, language, currency, expected):
    path = write(tmp_path, HEADER + ROW.format(currency) + MARIA)
    assert surefoot("chase", path, "--client", "nord", "--language", language).exit_code == 0
    theirs, other = drafts(chase(path, home))
    assert expected in " ".join(theirs.body.split()) and other.body.startswith("Dear Maria Santos,")


def test_the_language_may_come_from_the_contact_list_or_the_file(tmp_path, home):
    path = write(tmp_path, f"Language,{HEADER}Español,{MARIA},{ISLAND}Klingon,{ROW.format('EUR')}")
    contacts = write(tmp_path, "Client,Sprache\nIsland Supply Co.,fr\n", "contacts.csv")
    run = chase(path, home, contacts=str(contacts))
    assert [draft.body.split()[0] for draft in drafts(run)] == ["Dear", "Buenos", "Bonjour"]
    assert 'no templates in "Klingon"' in next(made.preview for made in run.calls if made.preview)


@pytest.mark.parametrize("language", ["en", "de", "fr", "es"])
def test_every_built_in_template_states_the_facts_and_leaves_no_gap(tmp_path, language):
    stages = ["courtesy", "gentle", "friendly", "direct", "firm", "urgent"]
    flags = [word for stage in stages for word in ("--allow", f"{stage}.{language}")]
    shown = surefoot("chase", *flags, "--max-amount", "EUR 1", "--max-count", 1).stderr
    mails = shown.split("You are approving")[1:]
    assert len({mail.partition("\n")[2] for mail in mails}) == len(stages)
    for mail in mails:
        assert mail.count("1042") == 2 and re.search("850[.,]00", mail)
        assert not re.search(r"[{}\ue000]|\S  +\S|│  |│\n│\n", mail)


def test_the_owners_template_is_used_for_its_stage_and_language(path, home, own):
    text = (
        "\ufeffSubject: About {{ numbers }}\r\n\r\nHi {{ client }},\r\n{{ total }}, {{ days_overdue }} days."
    )
    write(own, text, "friendly.txt")
    [draft] = drafts(chase(path, home, dry_run=True))
    assert (draft.subject, draft.body) == ("About 1042", "Hi Maria Santos,\n₱18,500.00, 17 days.")
    assert drafts(chase(path, home, as_of=date(2026, 10, 10)))[0].subject.startswith("Payment reminder")


def test_new_templates_are_copies_that_never_overwrite(path, home, tmp_path):
    before = drafts(chase(path, home, dry_run=True))[0].body
    surefoot("chase", "--new-templates", folder := tmp_path / "mine")
    assert drafts(chase(path, home, dry_run=True))[0].body == before
    (file := folder / "friendly.en.txt").write_text(file.read_text().replace("I hope all is well.", "Ahoy."))
    surefoot("chase", "--new-templates", folder)
    assert "Ahoy." in drafts(chase(path, home))[0].body


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("urgent.txt", "Subject: x\n\n{{ totl }}", 'line 3: there is no "totl". Did you mean "total"?'),
        ("firm.de.txt", "Subject: x\n\n{% if count %}", "line 3: Unexpected end of template"),
        ("firm.txt", "Subject: x\n\n{{ invoices[0].sum }}", "line 3: an invoice has no attribute 'sum'"),
        ("firm.txt", "Dear {{ client }}", '"Subject: Reminder"'),
        ("firm.txt", "Subject: x\n\n{{ invoices }}", "prints a list"),
        ("firm.txt", "Subject: x\n\n{{ client.__class__.__mro__ }}", "unsafe"),
        ("firm.txt", "Subject: x\n\n{% include 'settings.json' %}", "cannot include"),
        ("firm.txt", "Subject: x\n\n{{ 'x' * 10000000000 }}", "too large"),
        ("firm.txt", "Subject: x\n\n{{ 1 / (count - 2) }}", "division by zero"),
        ("frim.txt", "Subject: x\n\ny", "is not named as a template is"),
    ],
)
def test_a_bad_template_is_named_before_anything_is_drafted(path, home, own, name, text, cause):
    write(own, text, name)
    result = weekly(path)
    assert result.exit_code == 2 and name in result.stderr and cause in result.stderr
    assert not (home / "runs").exists()


def test_text_from_the_file_is_never_run_as_a_template(tmp_path, home):
    [draft] = drafts(chase(write(tmp_path, HEADER + MARIA.replace("Maria Santos", "{{ 7*7 }} Ltd")), home))
    assert draft.body.startswith("Dear {{ 7*7 }} Ltd,")


def test_a_small_model_is_left_no_word_of_a_mail_to_write(path, home):
    def settled(request):
        for name, due in request.due.items():
            assert name != "draft_email" or set(due.arguments) == {"client", "body", "subject"}
        return obedient(request)

    assert [draft.author for draft in drafts(chase(path, home, script=settled))] == ["template"]


def test_what_a_small_model_writes_unasked_gives_way_to_a_template(path, home):
    invented = call("draft_email", client="Maria", body=f"{GOOD} We will send a van.")
    chase(path, home, "Write Maria something", script=[invented, obedient, obedient, "Done."])
    [message] = outbox(home)
    assert "van" not in text_of(message) and "₱18,500.00" in text_of(message)


def test_a_strong_model_does_not_write_what_cannot_be_checked_or_is_the_owners(path, home, own):
    def author():
        script = [call("draft_email", client="Maria", body=GOOD), "Done."]
        return drafts(chase(path, home, "See to it", script=script))[0].author

    assert author() == "model"
    write(own, "Subject: x\n\n{{ facts }}", "friendly.txt")
    assert author() == "template"
    surefoot("chase", "--templates", "", "--language", "de")
    assert author() == "template"


def test_a_strong_model_may_write_the_amount_as_it_was_given(tmp_path, home):
    body = "Invoice 7, for $1,850.50, was due on 1 September 2026. Could you pay it?"
    script = [call("draft_email", client="Nord", body=body), "Done."]
    run = chase(write(tmp_path, HEADER + ROW.format("USD")), home, "See to it", script=script)
    assert [draft.author for draft in drafts(run)] == ["model"]


@pytest.mark.parametrize(
    ("said", "stages"),
    [
        (["Softer, please"] * 4, ["firm", "direct", "friendly", "gentle", "gentle"]),
        (["A bit firmer", "make it gentler"], ["firm", "urgent", "firm"]),
        (["They paid in cash"], ["firm"]),
        (["Not softer!"], ["firm"]),
    ],
)
def test_the_tone_follows_the_owner_step_by_step(path, home, said, stages):
    answers = iter([*said, False])
    run = chase(path, home, as_of=date(2026, 12, 1), decide=lambda call: next(answers))
    assert [draft.stage for draft in drafts(run)] == stages and outcomes(run)[0].result == "declined"


def test_softer_holds_when_a_strong_model_fails_the_checks(path, home):
    good, bad = (call("draft_email", client="Maria", body=body) for body in (GOOD, "Pay."))
    script = [good, call("send_email", draft_number=1), bad, bad, bad, "Done."]
    run = chase(path, home, "See to it", script=script, decide="Softer, please", as_of=date(2026, 12, 1))
    assert [(draft.author, draft.stage) for draft in drafts(run)] == [
        ("model", "firm"),
        ("template", "direct"),
    ]


def test_the_request_can_set_the_tone(path, home):
    assert drafts(chase(path, home, "Chase Maria firmly"))[0].stage == "direct"


def test_the_review_shows_the_mail_and_none_of_the_workings(path, home, at_terminal):
    result = weekly(path, typed="c\nmention the PO\ng\ny\n")
    assert "For any other change, choose edit." in result.stderr and result.exit_code == 0
    assert not re.search(r"_email|list_invoices|call_\d|[Dd]raft \d|tokens", result.output)
    assert outbox(home)[0]["Subject"] == "A quick note about invoice 1042"


@pytest.mark.parametrize(
    ("said", "day"),
    [
        ("They promised to pay on the 15th", "2026-10-15"),
        ("she'll pay on Friday", "2026-10-02"),
        ("Promised by 3 Jan", "2027-01-03"),
        ("He said he would pay by October 20th, 2026.", "2026-10-20"),
        ("promised for 2026-11-30", "2026-11-30"),
        ("promised for 03/04/2027", None),
        ("They promised to pay on the 15th but didn't", None),
        ("They promised to pay on 15 September", None),
        ("Ask if they will pay on the 15th", None),
        ("They promised to pay", None),
    ],
)
def test_a_promise_is_taken_only_with_one_plain_day(said, day):
    assert promised_day(said, date(2026, 9, 27)) == (day and date.fromisoformat(day))


def test_a_promise_may_be_told_in_a_no_a_question_or_the_review(tmp_path, home, at_terminal):
    path = write(tmp_path, HEADER + MARIA + ISLAND + ROW.format("EUR"))
    chase(path, home, "Chase Maria", decide="They promised to pay on the 15th")
    weekly(path, "--question", "Island promised to pay on Friday")
    assert re.search(
        "7 +skipped +promised to pay by 28 Sep", weekly(path, typed="p\nsoon\np\ntomorrow\n").stdout
    )
    promised = {name: str(promise.day) for name, promise in recall(home).promises.items()}
    assert promised == {"Maria Santos": "2026-10-15", "Island Supply Co.": "2026-10-02", "Nord": "2026-09-28"}
    assert drafts(chase(path, home)) == []


def test_code_answers_a_question_for_a_small_model(tmp_path, home):
    rows = MARIA + ISLAND + ISLAND.replace("1043", "1050").replace("7200", "12000").replace("09-18", "12-01")
    run = chase(write(tmp_path, HEADER + rows), home, "Who owes me the most?")
    assert "Island Supply Co. owes the most: PHP 19,200.00, PHP 7,200.00 of it overdue." in run.answer
    assert run.unsupported == []


@pytest.mark.live
@pytest.mark.parametrize(
    ("said", "stage"), [("It comes across as a bit brusque", "gentle"), ("Too wishy-washy", "direct")]
)
def test_on_the_embedded_model_the_tone_follows_other_words_too(path, at_terminal, home, said, stage):
    result = surefoot("chase", path, "--as-of", "2026-09-27", "--model", "local", typed=f"c\n{said}\ny\n")
    assert re.search(f"prepared +{stage}", result.stdout)


@pytest.mark.live
def test_on_the_embedded_model_a_question_gets_its_answer(path):
    result = surefoot("chase", path, "--model", "local", "--question", "Who owes me the most?")
    assert result.stdout.strip() == "Maria Santos owes the most: PHP 18,500.00, all of it overdue."
