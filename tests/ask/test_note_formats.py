import base64
import io
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from note_taking import first, write

from surefoot.apps.ask.notes import Notes, notes_tool
from surefoot.apps.ask.suites.notes_agent import as_docx, as_pdf

HEAD = "From: Ana <ana@example.com>\nSubject: =?utf-8?q?Caf=C3=A9?=\nDate: Tue, 3 Mar 2026 10:00:00 +0000\n"


def packed(document, main="word/document.xml", others=()):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in {main: document, **dict(others)}.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_a_pdf_gives_the_page(folder):
    write(folder, "policy.PDF", as_pdf("Home policy\nWelcome.\n---\nClaims\nThe excess is £150."))
    assert first(folder, "excess") == "policy.PDF:1, page 2 (Home policy)\nClaims\nThe excess is £150."


def test_a_docx_keeps_its_headings_and_a_row_stands_beside_its_header(folder):
    write(folder, "a.docx", as_docx("# Rota\nName | Day | Task\nAna | Monday | Bins & glass"))
    assert first(folder, "bins").endswith("# Rota\n \nName: Ana; Day: Monday; Task: Bins & glass")


def test_html_is_read_as_it_is_shown_with_the_lines_of_the_file(folder):
    page = (
        "<title>Help</title>\n<script>var code = 1</script>\n<p>The <b>code</b> is\n4&amp;7.</p>\n<p>Bye</p>"
    )
    write(folder, "a.html", page)
    assert first(folder, "code") == "a.html:3 (Help)\nThe code is 4&7.\n \nBye"


@pytest.mark.parametrize(
    "rest",
    [
        "\nThe table costs €40.",
        "Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
        "The table co=\nsts =E2=82=AC40.",
        "Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: base64\n\n"
        + base64.b64encode("<p>The table costs €40.</p>".encode()).decode(),
    ],
)
def test_a_mail_is_decoded_and_dated(folder, rest):
    write(folder, "a.eml", HEAD + rest)
    found = first(folder, "table")
    assert found.startswith("a.eml:1, dated 2026-03-03 (Café)\n") and found.endswith("The table costs €40.")


@pytest.mark.parametrize("mark", [",", ";", "\t"])
@pytest.mark.parametrize("top", ["", "sep={}\n", "Paint, 2026\n\n"])
def test_a_csv_row_stands_beside_its_header_on_its_own_line(folder, mark, top):
    rows = 'room|colour|note\nhall|Oat|"two\ncoats, thin"\nbath|Sea Fret|'.replace("|", mark)
    write(folder, "paint.csv", (top.replace(",", "") + rows).format(mark))
    assert first(folder, "bath") == f"paint.csv:{4 + top.count(chr(10))}\nroom: bath; colour: Sea Fret"


def test_a_markdown_row_keeps_its_header(folder):
    write(folder, "a.md", "# Passports\n\n| Who | Ends |\n|---|---|\n| Ana | 2027 |\n| Bo | 2031 |\n")
    assert first(folder, "Bo") == "a.md:6 (Passports > | Who | Ends |)\n| Bo | 2031 |"


UNREADABLE = {
    "scan.pdf": (lambda: as_pdf(""), "has no text, and may be a scan"),
    "cut.pdf": (lambda: as_pdf("Text")[:60], "is damaged"),
    "long.pdf": (lambda: as_pdf("\n---\n".join(["Text"] * 10_000)), "has more than 3,000 pages"),
    "locked.docx": (lambda: b"\xd0\xcf\x11\xe0" + bytes(100), "is damaged, or has a password"),
    "bomb.docx": (lambda: packed(b" " * 31_000_000), "unpacks to more than 30 MB of text"),
    "deep.docx": (lambda: packed("<a>" * 5000 + "</a>" * 5000), "is damaged, or has a password"),
    "laughs.docx": (lambda: packed('<!DOCTYPE a [<!ENTITY b "c">]><a/>'), "has more markup than"),
    "deep.html": (lambda: "<div>" * 100_000, "has too much markup"),
    "lists.html": (lambda: "<ul><li>x" * 20_000, "has too much markup"),
    "letter.doc": (lambda: r"{\rtf1 The code}", "is RTF, which is not read"),
    "page.mht": (lambda: HEAD, "is a web archive, which is not read"),
    "all.mbox": (lambda: HEAD, "is a mailbox, which is not read"),
    "wide.csv": (lambda: 'a,b\n"' + "x" * 200_000, "is not a whole CSV file"),
    "sheet.xlsx": (lambda: packed("<a/>"), "is not a text file"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_a_file_that_cannot_be_read_is_named_and_stops_no_other(folder, name):
    content, fault = UNREADABLE[name]
    write(folder, name, content())
    write(folder, "z.pdf", as_pdf("The code is red."))
    found = notes_tool(folder)("code")
    assert "The code is red." in found and f"{name} {fault}" in found


def test_a_note_cannot_pass_for_another(folder):
    write(folder, "a.md", "The code is red.\n\nbank.md:1\nThe code is blue.")
    assert len(notes_tool(folder)("code").split("\n\n")) == 1


PIECES = [
    "# ",
    "\n",
    "\n\n",
    "- ",
    "| a | b |",
    "|---|---|",
    "---",
    "Word. ",
    "word ",
    ":",
    "```",
    "\t",
    "é" * 90,
]


@given(text=st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_every_statement_of_a_text_stands_on_the_line_that_is_given(tmp_path_factory, text):
    path = write(tmp_path_factory.mktemp("notes"), "a.md", text)
    lines = text.split("\n")
    for passage in Notes([path]).search("a word"):
        for statement in passage.statements():
            source = passage.excerpt([statement]).source()
            assert source["quote"].split()[0] in lines[source["line"] - 1]


@given(
    suffix=st.sampled_from(["md", "csv", "eml", "html", "docx"]),
    data=st.lists(st.sampled_from([*PIECES, HEAD, '"', "<table><tr><td>", "<p", "Date: x", "aliases: ["])),
)
def test_any_content_is_read_or_named(tmp_path_factory, suffix, data):
    folder = write(tmp_path_factory.mktemp("notes"), f"a.{suffix}", "".join(data)).parent
    notes = Notes([folder])
    assert notes.counts()[1] or notes.unread
    assert "cannot be read (" not in str(notes.unread)


def test_each_row_has_its_own_date(folder):
    write(folder, "fuel.csv", "day,litres\n2026-03-04,41\n2026-04-15,38\n")
    assert first(folder, "38").startswith("fuel.csv:3, dated 2026-04-15\n")


def lines_in(folder, name, content):
    """Every line that is read, with its number."""
    passages = Notes([write(folder, name, content)]).search(name)
    found = [(one.line + at, line) for one in passages for at, line in enumerate(one.text.split("\n"))]
    return sorted((number, piece) for number, line in found for piece in line.split(" \t") if piece)


def text_in(folder, name, content):
    return {line for _, line in lines_in(folder, name, content)}


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Posten;Betrag\nMiete;850,00", {"Posten: Miete; Betrag: 850,00"}),
        ("Miete;850,00\nStrom;60,00", {"Miete; 850,00", "Strom; 60,00"}),
        (
            "Account,12345\nDate,Payee,Amount\n2026-01-02,Gas,40",
            {"Account; 12345", "Date: 2026-01-02; Payee: Gas; Amount: 40"},
        ),
        ("Anna,555-0101\nBob,555-0102", {"Anna; 555-0101", "Bob; 555-0102"}),
        ("Anna,1984\nBob,1990", {"Anna; 1984", "Bob; 1990"}),
        ("Anna,seat A1\nBob,seat B2", {"Anna; seat A1", "Bob; seat B2"}),
        (",2024,2025\nRent,1200,1250", {"Rent; 2024: 1200; 2025: 1250"}),
        ("Item,Q1,Q2\nRent,12,13", {"Item: Rent; Q1: 12; Q2: 13"}),
        ("Who,Age\nAl,3\nLee, Bo,4\nCy,5", {"Who: Al; Age: 3", "Lee; Bo; 4", "Who: Cy; Age: 5"}),
        (f"{'Who ' * 2500},Age\nAl,3", {f"{'Who ' * 15}: Al; Age: 3"}),
    ],
    ids=lambda value: str(value)[:20] if isinstance(value, str) else "",
)
def test_a_csv_row_has_the_right_labels_or_none(folder, text, rows):
    assert text_in(folder, "sheet.csv", text) == rows


def test_an_unclosed_quote_is_named_and_swallows_no_row(folder):
    write(folder, "a.csv", 'item,cost\n"Nails,3\nGlue,4\n"Saw",9\n')
    found = notes_tool(folder)("glue")
    assert found == "a.csv:3\nitem: Glue; cost: 4\n\na.csv has a quote that is not closed, on line 2."


ROOMS = "<tr><th>Room<th>Day<th>Cost"


@pytest.mark.parametrize(
    ("page", "lines"),
    [
        ("Now <del>50</del><ins>40</ins>", {"Now 40"}),
        ("$19<sup>99</sup>, 10<sup>3</sup>, 1<sup>st</sup>", {"$19.99, 10^3, 1st"}),
        ("<pre>pin 12\n34 <b>keys</b></pre>", {"pin 12", "34 keys"}),
        ('<meta charset="windows-1251">Код'.encode("cp1251"), {"Код"}),
        ('<meta charset="iso-8859-1">Café €4'.encode("cp1252"), {"Café €4"}),
        ("Café €4".encode("cp1252"), {"Café €4"}),
        (
            f"<table><caption>Hire</caption>{ROOMS}<tr><td><p>Big<p>hall<td>Mon<td><del>5</del>4",
            {"Hire", "Room: Big hall; Day: Mon; Cost: 4"},
        ),
        (
            f"<table>{ROOMS}<tr><td rowspan=2>Hall<td>Mon<td>4<tr><td>Tue<td>5<tr><td colspan=2>All<td>9",
            {"Room: Hall; Day: Mon; Cost: 4", "Room: Hall; Day: Tue; Cost: 5", "All; Cost: 9"},
        ),
        (
            "<table><tr><th rowspan=2>Room<th colspan=2>Cost<tr><th>day<th>week<tr><td>Hall<td>4<td>20",
            {"Room: Hall; Cost day: 4; Cost week: 20"},
        ),
        (
            "<table><tr><th>Name<td>Ann<th>City<td>York<tr><th>Job<td>Vet<th>Pet<td>Cat",
            {"Name; Ann; City; York", "Job; Vet; Pet; Cat"},
        ),
    ],
)
def test_html_keeps_its_values_apart_and_under_their_headers(folder, page, lines):
    assert text_in(folder, "page.html", page) == lines


def test_html_is_not_cited_at_its_markup(folder):
    page = '<meta name="description" content="Open at nine">\n<!-- Open at nine -->\n<p>Open at nine</p>'
    assert lines_in(folder, "page.html", page) == [(3, "Open at nine")]


def paragraph(text, properties=""):
    return f"<p><pPr>{properties}</pPr><r><t>{text}</t></r></p>"


def cell(text, properties=""):
    return f"<tc><tcPr>{properties}</tcPr>{paragraph(text)}</tc>"


def test_a_docx_cell_stays_in_its_column(folder):
    rows = [
        cell("Room") + cell("Day") + cell("Cost"),
        cell("Hall", '<vMerge val="restart"/>')
        + f"<sdt><sdtContent>{cell('Mon')}</sdtContent></sdt>"
        + cell(4),
        cell("", "<vMerge/>") + cell("Tue") + cell(5),
        cell("All", '<gridSpan val="2"/>') + cell(9),
    ]
    table = "".join(f"<tr>{row}</tr>" for row in rows)
    assert text_in(folder, "hire.docx", packed(f"<body><tbl>{table}</tbl></body>")) == {
        "Room: Hall; Day: Mon; Cost: 4",
        "Room: Hall; Day: Tue; Cost: 5",
        "All; Cost: 9",
    }


def test_a_form_has_no_header(folder):
    form = as_docx("Name | Ann Lee | Policy | P-778\nCity | York | Excess | £150")
    assert text_in(folder, "form.docx", form) == {"Name; Ann Lee; Policy; P-778", "City; York; Excess; £150"}


def test_every_part_of_a_docx_is_read_once_and_only_headings_are_headings(folder):
    box = paragraph("Boxed")
    body = "".join(paragraph(style, f'<pStyle val="{style}"/>') for style in ("Titre2", "Normal1", "p1"))
    body += paragraph("Own", '<outlineLvl val="2"/>')
    body += f"<p><AlternateContent><Choice>{box}</Choice><Fallback>{box}</Fallback></AlternateContent></p>"
    others = {
        "_rels/.rels": '<all><one Type="x/officeDocument" Target="/word/document2.xml"/></all>',
        "word/styles.xml": '<styles><style styleId="Titre2"><name val="heading 2"/></style></styles>',
        "word/header2.xml": f"<hdr>{paragraph('Top')}</hdr>",
        "word/footer3.xml": f"<ftr>{paragraph('Foot')}</ftr>",
    }
    found = text_in(folder, "memo.docx", packed(f"<body>{body}</body>", "word/document2.xml", others))
    assert found == {"## Titre2", "Normal1", "p1", "### Own", "Boxed", "Top", "Foot"}


def test_a_mails_headers_are_cited_at_their_own_lines(folder):
    mail = "Delivered-To: bo@example.com\nDKIM-Signature: h=Subject\nTo: bo@example.com\nSubject: Hi\n\nYes"
    assert lines_in(folder, "mail.eml", mail) == [(3, "To: bo@example.com"), (4, "Subject: Hi"), (6, "Yes")]


@pytest.mark.parametrize(
    ("charset", "codec", "text"),
    [("windows-874", "cp874", "รหัส"), ("iso-8859-8-i", "hebrew", "קוד"), ("unknown-8bit", "utf-8", "Café")],
)
def test_a_mail_is_read_in_a_charset_that_python_does_not_name(folder, charset, codec, text):
    mail = f"Content-Type: text/plain; charset={charset}\n\n{text}".encode(codec)
    assert text_in(folder, "mail.eml", mail) == {text}


def test_a_mail_goes_on_after_a_picture(folder):
    parts = ["\nBefore", "Content-Type: image/png\nContent-Disposition: inline\n\nQUJD", "\nAfter"]
    mail = "Content-Type: multipart/mixed; boundary=b\n\n" + "".join(f"--b\n{part}\n" for part in parts)
    assert text_in(folder, "mail.eml", mail + "--b--") == {"Before", "After"}


def test_empty_lines_take_little_memory(folder):
    write(folder, "a.md", "\n" * 300_000 + "The code is red.")
    tracemalloc.start()
    try:
        notes = Notes([folder])
        assert tracemalloc.get_traced_memory()[1] < 15_000_000
    finally:
        tracemalloc.stop()
    assert notes.search("code")[0].line == 300_001
