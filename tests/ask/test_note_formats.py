import base64
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from note_taking import first, write

from surefoot.apps.ask.notes import Notes, notes_tool
from surefoot.apps.ask.suites.notes_agent import as_docx, as_pdf

HEAD = "From: Ana <ana@example.com>\nSubject: =?utf-8?q?Caf=C3=A9?=\nDate: Tue, 3 Mar 2026 10:00:00 +0000\n"


def packed(document):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", document)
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


def test_each_row_has_its_own_date(folder):
    write(folder, "fuel.csv", "day,litres\n2026-03-04,41\n2026-04-15,38\n")
    assert first(folder, "38").startswith("fuel.csv:3, dated 2026-04-15\n")
