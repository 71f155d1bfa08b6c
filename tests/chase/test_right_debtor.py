"""Nobody is mailed another's debt, or one that has been paid."""

import json
import os
import struct
import zipfile

import pytest
from chasing import HEADER, ISLAND, MARIA, chase, listing, outbox, overdue, surefoot, text_of, weekly, write

from surefoot import InputError
from surefoot.apps.chase import drafts, outcomes
from surefoot.apps.chase.memory import remembering
from surefoot.apps.chase.reading.workbooks import vetted

NEAR_NAMES = [
    ("राम शर्मा", "रीमा शर्मा"),
    ("A+ Tutors", "A* Tutors"),
    ("Weiß", "Weiss"),
    ("Müller", "Muller"),
    ("C++ Ltd", "C# Ltd"),
    ("มานี", "มีนา"),
]


@pytest.mark.parametrize(("one", "other"), NEAR_NAMES)
def test_clients_with_near_names_are_kept_apart(tmp_path, home, one, other):
    rows = f"1,{one},one@example.com,10,USD,2026-09-01,open\n2,{other},,20,USD,2026-09-01,open\n"
    contacts = write(tmp_path, f"Client,Email\n{one},one@example.com\n", "contacts.csv")
    run = chase(write(tmp_path, HEADER + rows), home, contacts=str(contacts))
    assert [(draft.client, draft.to, draft.invoice_ids) for draft in drafts(run)] == [
        (one, "one@example.com", ["1"])
    ]
    assert (outcomes(run)[-1].client, outcomes(run)[-1].result) == (other, "skipped")


@pytest.mark.parametrize(("one", "other"), NEAR_NAMES[:3])
def test_a_name_that_is_typed_does_not_reach_a_near_one(tmp_path, home, one, other):
    path = write(tmp_path, f"{HEADER}2,{other},o@example.com,20,USD,2026-09-01,open\n")
    assert drafts(chase(path, home, f"Only chase {one}")) == []


def test_case_spacing_and_unicode_form_are_one_client(tmp_path, home):
    rows = (
        "1,Café  Noir,c@example.com,10,USD,2026-09-01,open\n2,CAFE\u0301\u00a0NOIR,,20,USD,2026-09-01,open\n"
    )
    assert [draft.invoice_ids for draft in drafts(chase(write(tmp_path, HEADER + rows), home))] == [
        ["1", "2"]
    ]


def test_an_address_that_an_earlier_release_stored_serves_only_a_client_who_alone_fits_it(tmp_path, home):
    with remembering(home) as memory:
        memory.contacts = {"a tutors": "a@example.com", "island supply co": "island@example.com"}
    names = enumerate(["A+ Tutors", "A* Tutors", "Island Supply Co."])
    path = write(tmp_path, HEADER + "".join(f"{n},{name},,5,USD,2026-09-01,open\n" for n, name in names))
    assert [draft.to for draft in drafts(chase(path, home))] == ["island@example.com"]


REPORT = ",Date,Type,Num,Due date,Open balance\n"
ONE, TWO = ",07/15/2026,Invoice,1,08/14/2026,10.00\n", ",07/15/2026,Invoice,2,08/15/2026,20.00\n"
TAIL = ",1,5,2026-09-01\n{},2,5,2026-09-01\n"
JOBS = {
    "totals": f"{REPORT}Hill Builders\nKitchen\n{ONE}Total for Kitchen,,,,,10\n"
    "Total for Hill Builders,,,,,10\n"
    f"Oak Lane\nBath\n{TWO}Total for Bath,,,,,20\nTotal for Oak Lane with sub-customers,,,,,20\n",
    "indents": f"{REPORT}Hill Builders\n   Kitchen\n{ONE}Oak Lane\n   Bath\n{TWO}",
    "columns": f",{REPORT}Hill Builders\n,Kitchen\n,{ONE}Oak Lane\n,Bath\n,{TWO}",
    "one job name twice": f"{REPORT}Hill Builders\nKitchen\n{ONE}Oak Lane\nKitchen\n{TWO}",
    "no jobs and no totals": f"{REPORT}Hill Builders\n{ONE}Oak Lane\n{TWO}",
    "an account over all": f"{REPORT}Accounts Receivable\n Hill Builders\n{ONE} Oak Lane\n{TWO}"
    "Total Accounts Receivable,,,,,30\n",
    "colons": "Client,No,Amount,Due\nHill Builders:Kitchen" + TAIL.format("Oak Lane:Kitchen:Sink"),
    "arrows": "Client,No,Amount,Due\nHill Builders > Kitchen" + TAIL.format("Oak Lane > Kitchen"),
    "a parent column": "Parent customer,Client,No,Amount,Due\nHill Builders,Kitchen"
    + TAIL.format(",Oak Lane"),
}


@pytest.mark.parametrize("way", JOBS)
def test_a_job_belongs_to_its_customer(tmp_path, way):
    found = overdue(write(tmp_path, JOBS[way]))
    assert [line.partition(" None")[0] for line in found] == ["1 Hill Builders", "2 Oak Lane"]


def test_names_that_merely_have_a_colon_stay_whole(tmp_path):
    found = overdue(write(tmp_path, "Client,No,Amount,Due\nRe:Store" + TAIL.format("Re:Form")))
    assert [line.split()[1] for line in found] == ["Re:Store", "Re:Form"]


def test_a_heading_that_may_be_a_job_or_a_client_is_not_guessed_at(tmp_path):
    path = write(tmp_path, JOBS["one job name twice"] + "Porch\n" + ONE.replace(",1,", ",3,"))
    assert (
        len(overdue(path)) == 2 and '"Porch" may be a client, or a job of "Oak Lane"' in listing(path).stdout
    )


def test_a_hold_on_a_job_still_holds(tmp_path):
    surefoot("chase", "--hold", "Hill Builders:Kitchen")
    assert "Hill Builders (1): on hold" in listing(write(tmp_path, JOBS["colons"])).stdout


PLAIN = (
    "No,Client,Invoice date,Due,Amount EUR,{}\n"
    "1,Acme,2026-08-01,2026-08-31,50,{}\n2,Bolt,2026-08-01,2026-08-31,60,\n"
)


@pytest.mark.parametrize("header", ["SettledDate", "Date settled", "clear_date"])
def test_a_date_of_settlement_means_paid(tmp_path, header):
    assert overdue(write(tmp_path, PLAIN.format(header, "2026-09-03"))) == ["2 Bolt EUR 60.00 2026-08-31"]


@pytest.mark.parametrize(
    ("header", "value", "field"),
    [
        ("Uhrazeno", "2026-09-03", "paid_on"),
        ("Done", "✓", "paid"),
        ("OK?", "yes", "paid"),
        ("Banked", "50", "paid"),
    ],
)
def test_a_column_that_might_mean_paid_is_asked_about_whatever_its_header(tmp_path, header, value, field):
    path = write(tmp_path, PLAIN.format(header, value))
    assert f'--column "{field}={header}"' in listing(path).stderr
    assert overdue(path, "--column", f"{field}={header}") == ["2 Bolt EUR 60.00 2026-08-31"]


@pytest.mark.parametrize(("header", "value"), [("Ordered", "2026-07-20"), ("PO", "45012"), ("Hours", "3")])
def test_a_column_that_cannot_mean_paid_is_not_asked_about(tmp_path, header, value):
    assert len(overdue(write(tmp_path, PLAIN.format(header, value)))) == 2


def test_a_disputed_invoice_is_not_chased(tmp_path):
    assert overdue(write(tmp_path, PLAIN.format("Disputed", "Yes"))) == ["2 Bolt EUR 60.00 2026-08-31"]


def test_reworded_headers_are_read(tmp_path):
    text = """Id,State,DocumentDate,DocumentNumber,Name,EmailRecipient,DocumentStatus,OutputStatus,DatePaid,\
TermsOld,Payments,CurrencyCode,TotalAmount,BalanceDueAmount,AmountPaidAmount,TotalTaxAmount
a-1,synced,2026-08-01,1,Acme,a@example.com,unsent,unsent,,14,,USD,70,70,0,0
a-2,synced,2026-08-01,2,Bolt,b@example.com,partially_paid,sent,,30,"id,amount;7,30",USD,90,60,30,0
a-3,synced,2026-08-01,3,Cole,c@example.com,fully_paid,sent,2026-08-09,0,"id,amount;8,10",USD,10,0,10,0"""
    [row] = json.loads(listing(write(tmp_path, text), "--json").stdout)["overdue"]
    assert (row["id"], row["email"], row["balance"], row["due"]) == (
        "2",
        "b@example.com",
        "60.00",
        "2026-08-31",
    )


def test_unsent_under_an_unknown_header_is_asked_about_even_beside_a_balance(tmp_path):
    text = "No,Client,Due,Balance EUR,Progress\n1,Acme,2026-09-01,50,unsent\n2,Acme,2026-09-01,50,sent"
    assert '--column "status=Progress"' in listing(write(tmp_path, text)).stderr


CREDITED = "id,client,type,amount_usd,due,status,{}\nINV-11,Acme,invoice,700,2026-09-01,open,\nCN-1,{}\n"


@pytest.mark.parametrize(
    ("header", "row", "balances"),
    [
        ("applies_to", "Acme,credit note,-90,,,INV-11", ["610.00"]),
        ("applies_to", "Acme,credit note,90,,applied,inv-11", ["610.00"]),
        ("applies_to", ",,-90,,,INV-11", ["610.00"]),
        ("applies_to", "Acme,payment,90,,,INV-11", ["610.00"]),
        ("Betrifft", "Acme,credit note,-90,,,INV-11", ["610.00"]),
        ("applies_to", "Acme,credit note,-800,,,INV-11", []),
        ("applies_to", "Acme,credit note,TBC,,,INV-11", []),
        ("applies_to", "Bolt,credit note,-90,,,INV-11", ["700.00"]),
        ("applies_to", "Acme,credit note,-90,,void,INV-11", ["700.00"]),
    ],
)
def test_a_credit_is_taken_off_the_invoice_that_it_names(tmp_path, header, row, balances):
    assert [line.split()[3] for line in overdue(write(tmp_path, CREDITED.format(header, row)))] == balances


def test_a_credit_under_another_spelling_is_known_by_its_address(tmp_path):
    rows = "I-1,Acme,a@example.com,700,2026-09-01,\nC-1,Acme Ltd,a@example.com,-90,,I-1"
    assert overdue(write(tmp_path, f"id,client,email,Total,due,applies_to\n{rows}"))[0].split()[3] == "610.00"


@pytest.mark.parametrize("balance", [700, 610])
def test_a_credit_is_taken_off_once(tmp_path, balance):
    text = (
        f"id,client,Total,Balance,due,applies_to\nI-1,Acme,700,{balance},2026-09-01,\nC-1,Acme,-90,-90,,I-1"
    )
    assert overdue(write(tmp_path, text)) == ["I-1 Acme None 610.00 2026-09-01"]


@pytest.mark.parametrize(
    ("kind", "paid", "balance", "left"),
    [
        ("credit note", 0, 700, 500),
        ("credit note", 0, 600, 500),
        ("credit note", 0, 500, 500),
        ("payment", 0, 700, 500),
        ("payment", 100, 600, 500),
        ("payment", 200, 500, 500),
    ],
)
def test_each_of_two_equal_instalments_or_credits_is_taken_off_once(tmp_path, kind, paid, balance, left):
    text = "id,client,type,Total,Paid,Balance,due,applies_to\n"
    text += f"I-1,Acme,invoice,700,{paid},{balance},2026-09-01,\n"
    text += "".join(f"C-{n},Acme,{kind},100,0,100,,I-1\n" for n in (1, 2))
    assert overdue(write(tmp_path, text)) == [f"I-1 Acme None {left}.00 2026-09-01"]


def test_the_payment_of_a_paid_invoice_is_no_credit(tmp_path, home):
    rows = "P-1,Acme,a@example.com,payment,900,,,I-1\nI-1,Acme,a@example.com,invoice,900,2026-08-01,paid,\n"
    text = f"id,client,email,type,amount_usd,due,status,applies_to\n{rows}I-2,Acme,,,50,2026-09-01,open,"
    assert [draft.invoice_ids for draft in drafts(chase(write(tmp_path, text), home))] == [["I-2"]]


@pytest.mark.parametrize("value", ["0", "-", "No"])
def test_an_invoice_that_is_marked_as_not_disputed_is_chased(tmp_path, value):
    assert len(overdue(write(tmp_path, PLAIN.format("Disputed", value)))) == 2


def ods(path, rows):
    """Each row is its XML, or a list of cells, each of them text or XML."""

    def cell(value):
        text = f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return value if value.startswith("<") else text

    xml = "".join(
        r if isinstance(r, str) else f"<table:table-row>{''.join(map(cell, r))}</table:table-row>"
        for r in rows
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        sheet = (
            f'<office:spreadsheet><table:table table:name="Sheet">{xml}</table:table></office:spreadsheet>'
        )
        archive.writestr(
            "content.xml",
            f"<office:document-content><office:body>{sheet}</office:body></office:document-content>",
        )
    return path


EMPTY_ROWS = '<table:table-row table:number-rows-repeated="{}"><table:table-cell/></table:table-row>'
REPEATED = '<table:table-cell table:number-columns-repeated="{}" office:value-type='
TITLES = ["No", "Client", "Amount AUD", "Paid", "Due"]


@pytest.mark.parametrize(
    "attributes",
    [
        'office:value-type="string" office:string-value="" calcext:value-type="error"',
        'office:value-type="float" office:value="0" calcext:value-type="error"',
        'office:value-type="float" office:value="0"',
    ],
)
def test_an_error_cell_of_an_ods_file_does_not_mean_unpaid(tmp_path, attributes):
    error = (
        f'<table:table-cell table:formula="of:=#REF!" {attributes}><text:p>#REF!</text:p></table:table-cell>'
    )
    padding = EMPTY_ROWS.format(1_048_000)
    rows = [TITLES, ["1", "Acme", "50", error, "2026-09-01"], ["2", "Bolt", "60", "0", "2026-09-01"], padding]
    path = ods(tmp_path / "book.ods", rows)
    assert overdue(path) == ["2 Bolt AUD 60.00 2026-09-01"]
    assert 'Row 2 (1, Acme): "#REF!"' in listing(path).stdout


def test_error_cells_of_the_binary_formats_are_found(tmp_path):
    sheet = b"\x09\x08\x10\x00\x00\x06\x10\x00" + bytes(12)
    value = struct.pack("<5H2B", 0x205, 8, 1, 3, 0, 0x17, 1)
    formula = struct.pack("<5H", 6, 30, 4, 3, 0) + b"\x02\x00\x17\x00\x00\x00\xff\xff"
    assert vetted(b"\xd0\xcf\x11\xe0" + sheet + value + sheet + formula, "x")[1] == {(0, 1, 3), (1, 4, 3)}
    with zipfile.ZipFile(tmp_path / "x.xlsb", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.bin", struct.pack("<2BI2B2IB", 0, 4, 6, 3, 9, 2, 0, 0x17))
    assert vetted((tmp_path / "x.xlsb").read_bytes(), "x")[1] == {(0, 6, 2)}


@pytest.mark.parametrize(
    ("down", "across", "cell"),
    [
        (90_000, 1000, "far"),
        (
            1,
            1,
            REPEATED.format(10**8) + '"float" office:value="1"/>',
        ),
        (
            1,
            1,
            REPEATED.format(900_000) + f'"string"><text:p>{"x" * 9000}</text:p></table:table-cell>',
        ),
    ],
    ids=["far", "many", "long"],
)
def test_a_small_ods_file_that_would_fill_the_memory_is_refused(tmp_path, down, across, cell):
    gap = EMPTY_ROWS.format(down)
    last = [f'<table:table-cell table:number-columns-repeated="{across}"/>', cell]
    result = listing(ods(tmp_path / "book.ods", [TITLES, gap, last]))
    assert result.exit_code == 2 and "the limit of" in result.stderr


def test_an_assumed_encoding_is_said_and_a_named_one_is_remembered(tmp_path):
    text = f"{HEADER}1,Jiří Dvořák,j@example.com,95,CZK,2026-09-01,open\n"
    path = write(tmp_path, text.encode("cp1250"))
    assert all(word in listing(path, "--json").stderr for word in ("Jiøí Dvoøák", "--encoding windows-1250"))
    right = ["1 Jiří Dvořák CZK 95.00 2026-09-01"]
    assert overdue(path, "--encoding", "windows-1250") == overdue(path) == right
    assert overdue(write(tmp_path, text, "unicode.csv")) == right


@pytest.mark.parametrize(
    ("name", "encoding"), [("Šťastný", "cp1250"), ("青葉商事", "shift_jis"), ("Иван", "cp1251")]
)
def test_any_encoding_can_be_named(tmp_path, name, encoding):
    path = write(tmp_path, f"{HEADER}1,{name},,95,EUR,2026-09-01,open\n".encode(encoding))
    assert "--encoding" in listing(path, "--json").stderr
    assert overdue(path, "--encoding", encoding) == [f"1 {name} EUR 95.00 2026-09-01"]


def test_mixed_encodings_are_refused_with_the_line(tmp_path):
    row = "{},José,,95,EUR,2026-09-01,open\n"
    result = listing(write(tmp_path, (HEADER + row.format(1)).encode() + row.format(2).encode("cp1252")))
    assert result.exit_code == 2 and "line 3" in result.stderr and "--encoding" in result.stderr


def test_a_domain_with_a_sharp_s_is_not_mailed_as_double_s(tmp_path, home):
    chase(write(tmp_path, HEADER + MARIA.replace("maria@example.com", "ana@weiß-bau.example")), home)
    assert outbox(home)[0]["To"] == "ana@xn--wei-bau-2va.example"


@pytest.mark.parametrize(
    ("rows", "keeps_file", "sent"),
    [
        (MARIA.replace("unpaid", "paid") + ISLAND, True, ["island@example.com"]),
        (MARIA.replace("18500", "500") + ISLAND, True, ["island@example.com"]),
        (ISLAND, True, ["island@example.com"]),
        (ISLAND.replace("1043", "1099").replace("Island", "Other").replace("island@", "other@"), True, []),
        (MARIA + ISLAND, False, []),
    ],
    ids=["paid", "part paid", "gone", "all gone", "deleted"],
)
def test_a_waiting_draft_is_held_once_a_newer_export_has_been_seen(tmp_path, home, rows, keeps_file, sent):
    assert weekly(write(tmp_path, HEADER + MARIA + ISLAND)).exit_code == 4
    listing(newer := write(tmp_path, HEADER + rows, "invoices (1).csv"))
    if not keeps_file:
        newer.unlink()
    surefoot("approve", "last")
    assert "a newer export, invoices (1).csv," in surefoot("resume", "last").stdout
    assert [message["To"] for message in outbox(home)] == sent


@pytest.mark.parametrize("status", ["void", "disputed"])
def test_an_invoice_that_a_newer_export_withdraws_is_not_chased_from_the_older(tmp_path, home, status):
    os.utime(older := write(tmp_path, HEADER + MARIA), (1e9, 1e9))
    listing(write(tmp_path, HEADER + MARIA.replace("unpaid", status), "newer.csv"))
    assert drafts(chase(older, home)) == []


def test_an_older_export_or_another_business_holds_nothing(tmp_path, home):
    older = write(tmp_path, HEADER + MARIA.replace("18500", "99000"), "older.csv")
    os.utime(older, (1e9, 1e9))
    path = write(tmp_path, HEADER + MARIA)
    listing(older)
    listing(write(tmp_path, HEADER + ISLAND, "other business.csv"))
    chase(path, home)
    assert ["₱18,500.00" in text_of(message) for message in outbox(home)] == [True]


def test_a_ledger_without_its_last_line_end_loses_nothing(tmp_path, home):
    path, ledger = write(tmp_path, HEADER + MARIA + ISLAND), home / "chase" / "ledger.jsonl"
    chase(path, home, "Chase Maria")
    ledger.write_bytes(ledger.read_bytes().rstrip())
    assert [draft.client for draft in drafts(chase(path, home))] == ["Island Supply Co."]
    assert [json.loads(line)["state"] for line in ledger.read_bytes().splitlines()] == [
        "reserved",
        "prepared",
    ] * 2


def test_a_setting_of_the_wrong_type_is_named(tmp_path, home):
    listing(path := write(tmp_path, HEADER + MARIA))
    settings = home / "chase" / "settings.json"
    settings.write_text(settings.read_text().replace('"file":', '"courtesy": "3", "file":'))
    with pytest.raises(InputError, match='"courtesy" must be a whole number'):
        chase(path, home)
