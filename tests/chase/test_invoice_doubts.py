"""What the reader does when it cannot be sure: it asks, or it skips a row and says so."""

import csv
import io
from datetime import date
from decimal import Decimal

import pytest
from chasing import AS_OF, HEADER, MARIA, SAMPLES, listing, overdue, surefoot, workbook, write
from hypothesis import given
from hypothesis import strategies as st

from surefoot import InputError
from surefoot.apps.chase.reading.reader import read_invoices
from surefoot.apps.chase.records import Choices

QUESTIONS = {
    "date order": (
        "id,client,amount_usd,due\n1,Acme,50,03/04/2026",
        ["row 2", "3 April 2026", "4 March 2026", "--date-order"],
        ["--date-order", "mdy"],
        "1 Acme USD 50.00 2026-03-04",
    ),
    "year first or last": (
        "id,client,amount_usd,due\n1,Acme,50,26-09-10",
        ["row 2", "--date-order ymd"],
        ["--date-order", "ymd"],
        "1 Acme USD 50.00 2026-09-10",
    ),
    "decimal mark": (
        "id;client;amount_eur;due\n1;Acme;1.234;2026-09-01",
        ["row 2", '"1.234"', "--decimal"],
        ["--decimal", "comma"],
        "1 Acme EUR 1234.00 2026-09-01",
    ),
    "unknown headers": (
        "Job,Punter,Damage,When\n1,Acme,£50,2026-09-01",
        ["row 1", "--column", '"Punter"'],
        ["--column", "id=job", "--column", "client=Punter", "--column", "total=C", "--column", "due=When"],
        "1 Acme GBP 50.00 2026-09-01",
    ),
    "two amounts": (
        "id,client,Amount EUR,Amount USD,due\n1,Acme,50,55,2026-09-01",
        ['"total=Amount EUR"'],
        ["--column", "total=Amount EUR", "--column", "ignore=Amount USD"],
        "1 Acme EUR 50.00 2026-09-01",
    ),
    "amount due before or after payments": (
        "id,client,Amount Due,Amount Paid,due\n1,Acme,€50,€20,2026-09-01",
        ["row 2", '"balance=Amount Due"', '"total=Amount Due"'],
        ["--column", "total=Amount Due"],
        "1 Acme EUR 30.00 2026-09-01",
    ),
    "a deposit column": (
        "id,client,amount_eur,Deposit,Paid,due\n1,Acme,50,10,15,2026-09-01",
        ['--column "paid=Deposit" --column "paid=Paid"'],
        ["--column", "paid=Deposit", "--column", "paid=Paid"],
        "1 Acme EUR 25.00 2026-09-01",
    ),
    "an amount beside its tax": (
        "id,client,Amount,VAT,due\n1,Acme,£100,£20,2026-09-01",
        ['"total=VAT"'],
        ["--column", "total=Amount", "--column", "total=VAT"],
        "1 Acme GBP 120.00 2026-09-01",
    ),
    "statuses under an unknown header": (
        "id,client,amount_eur,due,Where at\n1,Acme,50,2026-09-01,paid\n2,Acme,60,2026-09-01,",
        ['"status=Where at"'],
        ["--column", "status=Where at"],
        "2 Acme EUR 60.00 2026-09-01",
    ),
    "one amount on two rows": (
        "id,client,What,Amount,due\n1,Acme,Logo,€50,2026-09-01\n1,Acme,Cards,€50,2026-09-01",
        ["row 2", "row 3", '"line_total=Amount"'],
        ["--column", "line_total=Amount"],
        "1 Acme EUR 100.00 2026-09-01",
    ),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_ambiguity_names_the_flag_that_settles_it_and_is_asked_once(tmp_path, name):
    text, mentions, flags, expected = QUESTIONS[name]
    path = write(tmp_path, text)
    refused = listing(path)
    assert refused.exit_code == 2
    assert [word for word in mentions if word not in refused.stderr] == []
    assert overdue(path, *flags) == [expected]

    newer = write(tmp_path, text, "newer.csv")
    assert overdue(newer) == [expected]
    assert f"Remembered for this layout: {flags[0]}" in listing(newer, "--json").stderr


def test_a_choice_holds_for_its_own_layout_until_it_is_forgotten(tmp_path):
    path = SAMPLES / "ambiguous_dates.csv"
    listing(path, "--date-order", "dmy")
    assert listing(write(tmp_path, QUESTIONS["date order"][0])).exit_code == 2
    assert listing(path, "--forget").exit_code == 2
    assert listing(path).exit_code == 2


def test_a_remembered_date_order_that_a_newer_file_contradicts_is_refused(tmp_path):
    text = QUESTIONS["date order"][0]
    listing(write(tmp_path, text), "--date-order", "dmy")
    result = listing(write(tmp_path, f"{text}\n2,Acme,50,08/24/2026"))
    assert result.exit_code == 2
    assert 'row 3 has "08/24/2026"' in result.stderr


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("7,Acme,,TBC,USD,2026-09-01,open", '"TBC" is not an amount'),
        ("7,Acme,,about 50,USD,2026-09-01,open", "is not an amount"),
        ("7,Acme,,,USD,2026-09-01,open", "no amount"),
        ("7,Acme,,50,USD,31/02/2026,open", '"31/02/2026" is not a date'),
        ("7,Acme,,50,USD,1 Sep,open", "is not a date"),
        ("7,Acme,,50,USD,,open", "no due date"),
        ("7,Acme,,50,USD,2026-09-01,banked", '--status "banked=unpaid"'),
        ("7,Acme,,50,USD,2026-09-01,Sent (they say paid)", "is not known"),
        ("7,Acme,,50,USD,2026-09-01,part paid", "does not say how much"),
        ("7,Acme,,€50,USD,2026-09-01,open", "more than one currency"),
        ("7,Acme,,1,500,USD,2026-09-01,open", "more cells than the header"),
        ("7,,,50,USD,2026-09-01,open", "no client"),
        (",Acme,,50,USD,2026-09-01,open", "no invoice number"),
    ],
)
def test_an_unreadable_row_is_reported_and_the_rest_are_read(tmp_path, row, cause):
    path = write(tmp_path, HEADER + MARIA + row)
    assert overdue(path) == ["1042 Maria Santos PHP 18500.00 2026-09-10"]
    report = listing(path, "--json").stderr
    assert "Row 3" in report and cause in report


def test_a_broken_formula_under_paid_does_not_mean_unpaid(tmp_path):
    rows = [["No", "Client", "Amount AUD", "Paid", "Due"], [1, "Acme", 50, "#REF!", "2026-09-01"]]
    path = workbook(tmp_path / "book.xlsx", {"Sheet": rows})
    assert overdue(path) == [] and '"#REF!" does not say how much' in listing(path).stdout


def test_a_status_of_the_owners_own_can_be_explained(tmp_path):
    path = write(tmp_path, f"{HEADER}7,Acme,,50,USD,2026-09-01,Nagged\n8,Acme,,50,USD,2026-09-01,Banked")
    assert overdue(path, "--status", "nagged=unpaid", "--status", "banked=paid") == [
        "7 Acme USD 50.00 2026-09-01"
    ]


def read(*rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([HEADER.strip().split(","), *rows])
    return read_invoices(text.getvalue().encode(), "x.csv", Choices(), {}, AS_OF)


@pytest.mark.parametrize(
    ("written", "amount"),
    [
        ("18,500", "18500"), ("1,23,456.70", "123456.7"), ("1'234.50", "1234.5"), ("1 234,5", "1234.5"),
        ("Rs. 500", "500"), ("INR500", "500"), (".50", "0.5"), ("１２００", "1200"), ("1.85E+04", "18500"),
        ("(50.00)", "-50"), ("50.00-", "-50"), ("−₹50", "-50"), ("50 CR", "-50"),
    ],
)  # fmt: skip
def test_amount_spellings(written, amount):
    book = read([1, "Acme", "", written, "INR", "2026-09-01", "open"])
    found = book.unpaid[0].balance.amount if book.unpaid else -book.credits["acme"][0].amount
    assert found == Decimal(amount)


@pytest.mark.parametrize(
    "written",
    [
        "2026-08-23T23:30:00-05:00", "2026/8/23", "23.8.2026", "8/23/26 2:00 PM", "23-Aug-26", "20260823",
        "Sunday, August 23rd, 2026", "23 de agosto de 2026", "46257", "2026年8月23日", "Sun 23/08/2026",
    ],
)  # fmt: skip
def test_date_spellings(written):
    assert read([1, "Acme", "", 5, "USD", written, "open"]).unpaid[0].due == date(2026, 8, 23)


@given(
    st.integers(1, 10**11),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.dates(date(1990, 1, 1), date(2099, 1, 1)),
)
def test_any_amount_and_date_come_back_as_written(cents, marks, day):
    amount = Decimal(cents) / 100
    written = f"{amount:,.2f}".translate(str.maketrans(",.", marks))
    [invoice] = read([1, "Acme", "", written, "EUR", f"{day:%d %b %Y}", ""], separator=";").unpaid
    assert (invoice.balance.amount, invoice.due) == (amount, day)


SCRAPS = st.sampled_from(
    [*"0123456789.,-/ ()€$E'\"\n:²٣", "2026", "Sep", "paid", "Total", "NaN", "USD", "net "]
)
CELLS = st.lists(SCRAPS, max_size=8).map("".join) | st.text(max_size=6)


@given(st.dictionaries(st.integers(0, 6), CELLS, max_size=3))
def test_a_row_with_any_cells_is_read_or_reported_or_refused(changes):
    row = [changes.get(index, value) for index, value in enumerate(MARIA.strip().split(","))]
    try:
        book = read(row)
    except InputError as refusal:
        assert "row" in str(refusal)
    else:
        assert len(book.unpaid + book.paid + book.skipped) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7 ...", "neither text nor"),
        (b"PK\x03\x04 cut short", "cannot be opened as a workbook"),
        (b"just a note", "no header"),
        (f'{HEADER}1,"Acme,,5,USD,2026-09-01,open\n{MARIA}'.encode(), "row 2: a quotation mark"),
    ],
)
def test_a_file_that_is_no_table_is_refused_with_the_cause(tmp_path, content, cause):
    result = listing(write(tmp_path, content))
    assert result.exit_code == 2 and cause in result.stderr


def test_files_past_the_limits_are_refused(tmp_path):
    with open(tmp_path / "big.csv", "wb") as file:
        file.truncate(51_000_000)
    assert "the limit is 50 MB" in listing(tmp_path / "big.csv").stderr
    sparse = workbook(tmp_path / "far.xlsx", {"Sheet": {1: ["id"], 1_000_000: ["stray"]}})
    assert "limit of 250,000 rows" in listing(sparse).stderr


@pytest.mark.parametrize(
    "flags", [["--column", "owner=A"], ["--currency", "dollars"], ["--until", "2027-01-01"], []]
)
def test_bad_flags_are_usage_errors(flags):
    assert surefoot("chase", *flags).exit_code == 2


@pytest.mark.slow
def test_fifty_thousand_rows_are_listed(tmp_path):
    rows = (
        f"{n},Client {n % 5000},c{n % 5000}@example.com,{n}.50,USD,2026-09-01,open\n" for n in range(50_000)
    )
    assert len(overdue(write(tmp_path, HEADER + "".join(rows)))) == 50_000
