import os
import unicodedata

import pytest

from surefoot import InputError, ToolError
from surefoot.apps.ask.notes import notes_tool


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "notes").mkdir()
    return tmp_path / "notes"


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def test_the_best_passage_comes_with_its_file_line_and_headings(folder):
    write(folder, "trips/kyiv.md", "# Kyiv\n\n## Hotel\nBy the river.\n\n## Packing\nA warm coat.\n")
    write(folder, "trips/rome.md", "# Rome\n\n## Packing\nA sun hat.\n")
    write(folder, "soup.txt", "What you should add is salt.\n")
    found = notes_tool(folder)("What should I pack for Kyiv?")
    assert found.startswith("trips/kyiv.md:6 (Kyiv)\n## Packing\nA warm coat.")
    assert "salt" not in found


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Café São Bento", "CAFE sao"),
        ("cafe", "Café"),
        (unicodedata.normalize("NFD", "Zürich"), "zürich"),
        ("Łódź", "lodz"),
        ("Hauptstraße", "HAUPTSTRASSE"),
        ("Поїздка в Київ", "київ"),
        ("明日は東京へ行く", "東京"),
        ("हिन्दी किताब", "किताब"),
        ("two batteries", "battery"),
        ("my passport", "passp"),
        ("The Wi-Fi is slow", "wifi"),
        ("The WiFi is slow", "wi-fi"),
        ("near the end", 'NEAR("end" *'),
    ],
)
def test_spelling_does_not_hide_a_note(folder, text, query):
    write(folder, "a.txt", text)
    assert notes_tool(folder)(query) == f"a.txt:1\n{text}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_note_reads_the_same_however_it_was_saved(folder, encoding, newline):
    text = "# Été\nHot.\n\n# Dinner\nInês paid €95 at the café.\n".replace("\n", newline)
    write(folder, "a.md", text.encode(encoding))
    assert notes_tool(folder)("ines") == "a.md:4\n# Dinner\nInês paid €95 at the café."


def test_a_note_is_found_by_its_name_and_a_single_file_can_be_searched(folder):
    assert (
        notes_tool(write(folder, "tax_return.txt", "Due in May."))("tax") == "tax_return.txt:1\nDue in May."
    )


def test_hidden_binary_and_outside_files_are_not_read(folder, tmp_path):
    outside = write(tmp_path, "private/key.txt", "secret")
    write(folder, ".git/config", "secret")
    write(folder, ".env", "secret")
    write(folder, "secret.png", b"\x89PNG\0secret")
    (folder / "link.txt").symlink_to(outside)
    (folder / "linked").symlink_to(outside.parent)
    (folder / "env.txt").symlink_to(folder / ".env")
    (folder / "loop.txt").symlink_to(folder / "loop.txt")
    search = notes_tool(folder)
    for query in ("secret", "../private/key.txt", "", "?!"):
        with pytest.raises(ToolError, match="No notes match"):
            search(query)


def test_a_name_that_no_note_holds_is_pointed_out(folder):
    write(folder, "lisbon.md", "The hotel is the Avenida.")
    assert notes_tool(folder)("Which hotel in Paris?").endswith("No note mentions Paris.")


def test_results_stay_short_and_reach_into_a_long_line(folder):
    write(folder, "long.txt", "word " * 20_000 + "the needle is here\n" + "word\n" * 5000)
    search = notes_tool(folder)
    assert "the needle is here" in search("needle")
    assert len(search("word")) < 2000


def test_edits_are_seen_by_the_next_search(folder):
    note = write(folder, "a.txt", "The code is red.")
    search = notes_tool(folder)
    note.write_text("The code is green.")
    assert search("code") == "a.txt:1\nThe code is green."


def test_notes_that_cannot_be_searched_are_refused_at_once(folder):
    with pytest.raises(InputError, match="no notes at"):
        notes_tool(folder / "missing")
    with pytest.raises(InputError, match="not a text file"):
        notes_tool(write(folder, "scan.pdf", b"%PDF-1.7"))
    for number in range(6):
        os.truncate(write(folder, f"{number}.txt", "word " * 2000), 19_000_000)
    with pytest.raises(InputError, match="100 MB"):
        notes_tool(folder)


def test_one_huge_file_is_named_and_does_not_hide_the_others(folder):
    os.truncate(write(folder, "server.log", "word " * 2000), 200_000_000)
    write(folder, "a.txt", "A word.")
    assert notes_tool(folder)("word") == "a.txt:1\nA word.\n\nserver.log is too big to search."
