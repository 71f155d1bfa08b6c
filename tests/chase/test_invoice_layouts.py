import json

import pytest
from chasing import HEADER, ISLAND, MARIA, SAMPLES, listing, overdue, workbook, write


@pytest.mark.parametrize("sample", sorted(p.name for p in SAMPLES.iterdir() if p.suffix != ".json"))
def test_each_sample_gives_its_expected_result(sample):
    path = SAMPLES / sample
    expected, before = json.loads(path.with_suffix(".expected.json").read_bytes()), path.read_bytes()
    result = listing(path, "--json")
    if "error_mentions" in expected:
        assert result.exit_code == 2
        assert all(word.lower() in result.stderr.lower() for word in expected["error_mentions"])
    else:
        assert json.loads(result.stdout) == expected
    assert path.read_bytes() == before


LAYOUTS = {
    "xero with stars, bills and API statuses": (
        """*ContactName,*InvoiceNumber,*InvoiceDate,*DueDate,Total,InvoiceAmountDue,LineAmount,Currency,Type,Status
Acme,I-1,8/1/2026,8/31/2026,120.0000,120.0000,100.0000,NZD,Sales invoice,AUTHORISED
Paper Co,I-1,8/1/2026,8/30/2026,75.0000,75.0000,75.0000,NZD,Bill,AUTHORISED
Acme,I-2,8/1/2026,8/31/2026,50.0000,50.0000,50.0000,NZD,Sales invoice,VOIDED
Acme,I-3,8/1/2026,8/31/2026,50.0000,50.0000,50.0000,NZD,Sales invoice,Awaiting Approval
Bolt,C-1,8/1/2026,8/31/2026,50.0000,50.0000,50.0000,NZD,Sales credit note,AUTHORISED""",
        ["I-1 Acme NZD 120.00 2026-08-31"],
    ),
    "quickbooks ageing detail": (
        """A/R Aging Detail Report
,Date,Transaction type,Num,Customer full name,Due date,Past Due,Amount,Open Balance
31 - 60 days past due,,,,,,,,
,07/15/2026,Invoice,11,Acme,08/14/2026,3,"1,000.00",400.00
,07/16/2026,Credit Memo,12,Bolt,07/16/2026,3,-90.00,-90.00
Total for 31 - 60 days past due,,,,,,,$910.00,$310.00""",
        ["11 Acme None 400.00 2026-08-14"],
    ),
    "quickbooks sub-customers": (
        """,Date,Transaction type,Num,Due date,Open balance
Acme,,,,,
   Roof job,,,,,
,07/15/2026,Invoice,1,08/14/2026,10.00
   Total for Roof job,,,,,$10.00
,07/15/2026,Invoice,2,08/15/2026,20.00
Total for Acme with sub-customers,,,,,$30.00""",
        ["1 Acme None 10.00 2026-08-14", "2 Acme None 20.00 2026-08-15"],
    ),
    "zoho": (
        """Invoice Date,Invoice ID,Invoice Number,Invoice Status,Customer Name,Due Date,\
Expected Payment Date,Currency Code,Item Total,Total,Balance,Primary Contact EmailID
2026-08-01,1234567890123456789,Z-1,Partially Paid,Acme,2026-08-31,2026-12-01,INR,60,100,40,a@example.com
2026-08-01,1234567890123456789,Z-1,Partially Paid,Acme,2026-08-31,2026-12-01,INR,40,100,40,a@example.com
2026-08-01,1234567890123456790,Z-2,Draft,Acme,2026-08-31,,INR,70,70,70,a@example.com
2026-08-01,1234567890123456791,Z-3,Closed,Acme,2026-08-31,,INR,70,70,0,a@example.com""",
        ["Z-1 Acme INR 40.00 2026-08-31"],
    ),
    "wave invoices": (
        """Invoice Number,Customer,Due Date,Currency,Invoice Total,Invoice Paid
7,Acme,2026-09-01,CAD,300.00,120.00
8,Acme,2026-09-01,CAD,300.00,300.00""",
        ["7 Acme CAD 180.00 2026-09-01"],
    ),
    "invoice ninja": (
        """Invoice Ninja v4.5 - Export,,
,,
INVOICES,,
Client,Email,Invoice Number,Amount,Paid,Status,Invoice Date,Due Date,Item Product,Item Cost,Item Quantity
Acme,a@example.com,0001,£200.00,£50.00,Partial,01/Aug/2026,31/Aug/2026,Hour,100,1
Acme,a@example.com,0001,£200.00,£50.00,Partial,01/Aug/2026,31/Aug/2026,Hour,100,1
Acme,a@example.com,0002,£90.00,£0.00,Reversed,01/Aug/2026,31/Aug/2026,Hour,90,1""",
        ["0001 Acme GBP 150.00 2026-08-31"],
    ),
    "paypal statuses": (
        """Invoice number,Recipient name,Due date,Amount,Amount due,Currency,Status
1,Acme,"Aug 31, 2026",100,60,USD,PARTIALLY_PAID
2,Acme,"Aug 31, 2026",100,100,USD,MARKED_AS_PAID
3,Acme,"Aug 31, 2026",100,100,USD,PAYMENT_PENDING
4,Acme,"Aug 31, 2026",100,100,USD,SCHEDULED
5,Acme,"Aug 31, 2026",100,100,USD,PARTIALLY_REFUNDED""",
        ["1 Acme USD 60.00 2026-08-31"],
    ),
    "german": (
        """Rechnungs-Nr.;Kunde;Rechnungsdatum;Fällig am;Netto;Brutto (€);Zahlungsstatus
R1;Müller, Söhne;1. März 2026;31. März 2026;1.000,00;1.190,-;überfällig
R2;Müller, Söhne;01.03.26;31.03.26;10,00;11,90;bezahlt
Summe;;;;1.010,00;1.201,90;""",
        ["R1 Müller, Söhne EUR 1190.00 2026-03-31"],
    ),
    "french": (
        "N° facture\tClient\tDate d'échéance\tMontant TTC\tStatut\n"
        "F1\tLéo\t1er août 2026\t1\u202f200,50 €\tImpayée",
        ["F1 Léo EUR 1200.50 2026-08-01"],
    ),
    "ticks for paid": (
        "Inv #|Who|Amount (GBP)|Pay by|Paid?\n"
        "1|Acme|50|1 Sep 26|\n2|Acme|60|1 Sep 26|✓\n3|Acme|70|2 Sep 26|No",
        ["1 Acme GBP 50.00 2026-09-01", "3 Acme GBP 70.00 2026-09-02"],
    ),
    "ones and zeros for paid": (
        "id,client,amount_usd,due,paid\n1,Acme,50,2026-09-01,1\n2,Acme,60,2026-09-01,0",
        ["2 Acme USD 60.00 2026-09-01"],
    ),
    "a date for paid": (
        "Invoice,Client,Total USD,Due,Date paid\n1,Acme,50,2026-09-01,2026-09-03\n2,Acme,60,2026-09-01,-",
        ["2 Acme USD 60.00 2026-09-01"],
    ),
    "terms for each row": (
        "Invoice,Client,Date,Terms,Due USD\n1,Acme,2026-08-01,Net 30,50\n2,Acme,2026-08-02,Due on receipt,60",
        ["2 Acme USD 60.00 2026-08-02", "1 Acme USD 50.00 2026-08-31"],
    ),
    "statuses with remarks": (
        """No.,Cust Name,Due,Amt USD,Bal,Status
1,Acme,2026-09-01,90,40,"Partially paid, $40 due"
2,Acme,2026-09-01,90,0,Paid (not deposited)
3,Acme,2026-09-02,90,90,Sent - 2nd reminder""",
        ["1 Acme USD 40.00 2026-09-01", "3 Acme USD 90.00 2026-09-02"],
    ),
    "two status columns": (
        """Number,Partner,Due Date,Total,Currency,Status,Payment Status
1,Acme,2026-09-01,50,EUR,Posted,Paid
2,Acme,2026-09-01,60,EUR,Draft,Not Paid
3,Acme,2026-09-01,70,EUR,Posted,Not Paid""",
        ["3 Acme EUR 70.00 2026-09-01"],
    ),
    "a header on two rows": (
        "Invoice,Client,Invoice,Due,Amount\nNumber,Name,Total,Date,Paid\n1,Acme,€50,2026-09-01,€20",
        ["1 Acme EUR 30.00 2026-09-01"],
    ),
    "the date order in a header": (
        "id,client,amount_usd,Due (dd/mm/yyyy),status\n1,Acme,50,03/04/2026,open",
        ["1 Acme USD 50.00 2026-04-03"],
    ),
    "payments on rows of their own": (
        "Type,No,Client,Due,Amount EUR\nInvoice,1,Acme,2026-09-01,100\nPayment,1,Acme,,-30",
        ["1 Acme EUR 70.00 2026-09-01"],
    ),
    "a client whose name starts with Total": (
        f"{HEADER}1,Total Care,,50,USD,2026-09-01,open\n,Total,,50,,,\n{HEADER}",
        ["1 Total Care USD 50.00 2026-09-01"],
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layout_is_read_with_no_flags(tmp_path, name):
    text, expected = LAYOUTS[name]
    path = write(tmp_path, text)
    assert overdue(path) == expected
    assert "Could not be read" not in listing(path).stdout


def test_freshbooks_lines_are_added_up():
    assert overdue(SAMPLES / "freshbooks_no_due_date.csv", "--terms", 30) == [
        "0000042 Copperleaf Tutors USD 600.00 2026-09-17"
    ]


def test_wave_ledger_nets_only_its_receivable_rows(tmp_path):
    ledger = """Transaction Date,Account Name,Amount (One column),Customer,Invoice Number
2026-08-01,Accounts Receivable,500.00,Acme,5
2026-08-01,Sales,500.00,Acme,5
2026-08-20,Accounts Receivable,-200.00,Acme,5
2026-08-20,Cash on Hand,200.00,Acme,5
2026-08-02,Accounts Receivable,90.00,Bolt,6
2026-08-09,Accounts Receivable,-90.00,Bolt,6"""
    assert overdue(write(tmp_path, ledger), "--terms", 14, "--currency", "usd") == [
        "5 Acme USD 300.00 2026-08-15"
    ]


def test_harvest_names_its_currency_in_words(tmp_path):
    text = """Issue Date,ID,Client,Invoice Amount,Paid Amount,Balance,Currency
2026-08-01,12,Acme,"1,500.0",500.0,"1,000.0",United States Dollar - USD"""
    assert overdue(write(tmp_path, text), "--terms", 30) == ["12 Acme USD 1000.00 2026-08-31"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings_give_the_same_name(tmp_path, encoding):
    data = f"{HEADER}1,Inês Muñoz è,,€95,,2026-09-01,open\r\n".encode(encoding)
    assert overdue(write(tmp_path, data)) == ["1 Inês Muñoz è EUR 95.00 2026-09-01"]


def test_workbook_finds_the_sheet_of_invoices_and_fills_merged_names(tmp_path):
    rows = [["Client", "No", "Amount AUD", "Due"], ["Acme", 1, 0.1 + 0.2, 46266], ["", 2, 20, "2026-09-02"]]
    merged = '<mergeCells><mergeCell ref="A2:A3"/></mergeCells>'
    path = workbook(tmp_path / "book.xlsx", {"Notes": [["Remember", "milk"]], "2026": rows}, merged)
    assert overdue(path) == ["1 Acme AUD 0.30 2026-09-01", "2 Acme AUD 20.00 2026-09-02"]
    assert 'Sheets not read: "Notes"' in listing(path).stdout


def test_two_sheets_of_invoices_need_a_choice_which_is_remembered(tmp_path):
    header = ["No", "Client", "Amount AUD", "Due"]
    sheets = {"2025": [header, [1, "Acme", 5, "2025-09-01"]], "2026": [header, [2, "Acme", 6, "2026-09-01"]]}
    path = workbook(tmp_path / "book.xlsx", sheets)
    assert "--sheet" in listing(path).stderr
    assert overdue(path, "--sheet", "2026") == overdue(path) == ["2 Acme AUD 6.00 2026-09-01"]


def test_totals_keep_currencies_apart(tmp_path):
    path = write(tmp_path, HEADER + MARIA + ISLAND.replace("PHP", "JPY"))
    assert "PHP 18,500.00 and JPY 7,200\n" in listing(path).stdout
