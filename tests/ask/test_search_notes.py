import os
import sqlite3
import subprocess
import sys
import unicodedata
from contextlib import closing
from datetime import date, timedelta

import pytest
from note_taking import first, write

from surefoot import InputError, ToolError
from surefoot.apps.ask.notes import Notes, notes_tool
from surefoot.apps.ask.notes.formats import plain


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
    write(folder, "secret.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0secret")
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
    assert len(search("word")) < 5000


def test_edits_are_seen_by_the_next_search(folder):
    note = write(folder, "a.txt", "The code is red.")
    search = notes_tool(folder)
    note.write_text("The code is green.")
    assert search("code") == "a.txt:1\nThe code is green."


def test_notes_that_cannot_be_searched_are_refused(folder, monkeypatch):
    with pytest.raises(InputError, match="no notes at"):
        notes_tool(folder / "missing")
    with pytest.raises(InputError, match="not a text file"):
        notes_tool(write(folder, "photo.jpg", bytes(range(256))))
    monkeypatch.setattr("surefoot.apps.ask.notes.index.MAX_CHARACTERS", 2_000_000)
    for number in range(3):
        write(folder, f"{number}.txt", "word " * 150_000)
    with pytest.raises(InputError, match="more than 2 MB"):
        notes_tool(folder)


def test_one_huge_file_is_named_and_does_not_hide_the_others(folder):
    os.truncate(write(folder, "server.log", "word " * 2000), 200_000_000)
    write(folder, "a.txt", "A word.")
    assert notes_tool(folder)("word") == "a.txt:1\nA word.\n\nserver.log is too big to search."


def test_an_alias_finds_its_note(folder):
    write(
        folder, "project-7.md", "---\naliases: [Kestrel]\nowner: Dana: on leave\n---\nThe budget is $9,100."
    )
    write(folder, "osprey.md", "The budget is $4,000. That budget is tight.")
    write(folder, "soup.md", "Salt.")
    assert first(folder, "Kestrel budget").startswith("project-7.md:3 (Kestrel)\nowner: Dana: on leave\n")


@pytest.mark.parametrize("query", ["2026-05-05", "5 May 2026", "May 5th, 2026", "5. Mai 2026", "05.05.2026"])
def test_a_day_finds_that_days_note(folder, query):
    for day in (date(2026, 1, 1) + timedelta(number) for number in range(365)):
        write(folder, f"{day}.md", "Ran 5 km in 05:05." if day.day == 6 else "Stayed in.")
    assert first(folder, query).startswith("2026-05-05.md:1")


@pytest.mark.parametrize("query", ["Where did I hike last March?", "Wandern letzten März"])
def test_last_march_finds_that_months_note(folder, query):
    year = date.today().year - (date.today().month <= 3)
    for name, day in {"a": f"{year - 1}-03-10", "b": f"{year}-03-21", "c": f"{year}-02-01"}.items():
        write(folder, f"{name}.md", f"---\ndate: {day}\n---\nWe hiked up the hill.")
    assert first(folder, query).startswith(f"b.md:4, dated {year}-03-21")


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("C++", "I write C++ at work."),
        ("c#", "I gave up C# last year."),
        ("vitamin C", "Take vitamin C."),
        ("東京", "明日は東京へ行く"),
        ("京都", "京都と東の海"),
        ("서울", "내일 서울에 간다"),
    ],
)
def test_a_name_with_signs_or_without_spaces_comes_first(folder, query, text):
    texts = ["I write C++ at work.", "I gave up C# last year.", "Take vitamin C.", "明日は東京へ行く"]
    for number, other in enumerate([*texts, "京都と東の海", "내일 서울에 간다", "울산 서점"]):
        write(folder, f"{number}.md", other)
    assert first(folder, query).endswith(text)


@pytest.mark.parametrize("stray", [b"\x81", b"\xe9", b"\0"])
def test_one_stray_byte_spoils_nothing_else(folder, stray):
    write(folder, "a.md", "Inês has the key.\n".encode() + stray + b" more")
    assert "Inês has the key." in first(folder, "key")


@pytest.mark.parametrize(
    "data", ["QUJD" * 500_000, ("QUJD" * 19 + "\n") * 20_000], ids=["one line", "wrapped"]
)
def test_encoded_data_is_passed_over(folder, data):
    write(folder, "a.md", f"The sketch of the shed:\n![](data:image/png;base64,{data})\nIt is 3 m wide.")
    notes = Notes([folder])
    assert notes.counts()[1] <= 2 and "3 m wide" in notes.search("wide")[0].text


def test_two_folders_of_one_name_are_both_searched_and_told_apart(tmp_path):
    write(tmp_path / "home" / "notes", "a.md", "The door code is 1111.")
    write(tmp_path / "work" / "notes", "a.md", "The door code is 2222.")
    found = notes_tool([tmp_path / "home" / "notes", tmp_path / "work" / "notes"])("door code")
    assert "home/notes/a.md:1\nThe door code is 1111." in found and "work/notes/a.md:1\n" in found


def test_only_what_has_changed_is_read_again(folder):
    notes = [write(folder, f"{number}.md", f"Note number{number}.") for number in range(5)]
    Notes([folder])
    notes[0].write_text("Now about cheese.")
    notes[1].unlink()
    totals = []
    again = Notes([folder], lambda done, total: totals.append(total))
    assert totals == [2] and again.search("cheese") and not again.search("number1")


def test_a_cache_that_cannot_be_written_does_not_stop_a_search(folder, monkeypatch):
    monkeypatch.setenv("SUREFOOT_CACHE", str(write(folder, "a.md", "The code is red.")))
    assert first(folder, "code") == "a.md:1\nThe code is red."


def test_a_damaged_index_is_named_with_the_way_out(folder, cache):
    write(folder, "a.md", "The code is red.")
    subprocess.run(
        [sys.executable, "-c", f"import {Notes.__module__} as m; m.Notes([{str(folder)!r}])"], check=True
    )
    for file in cache.glob("notes/*"):
        file.write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match=r"index of the notes cannot be used.*delete"):
        notes_tool(folder)


def test_an_escaped_emoji_in_a_title_is_read(folder):
    write(folder, "a.md", '---\ntitle: "Party \\ud83c\\udf89"\n---\nBring cake.')
    assert first(folder, "cake") == "a.md:4 (Party 🎉)\nBring cake."


def test_a_reader_that_fails_stops_no_other_file(folder, monkeypatch):
    monkeypatch.setattr(plain, "read", lambda path: 1 / 0)
    write(folder, "a.md", "Text")
    write(folder, "b.html", "Cake")
    assert notes_tool(folder)("cake") == "b.html:1\nCake\n\na.md cannot be read (ZeroDivisionError)."


@pytest.mark.parametrize(
    ("name", "field", "day"),
    [
        ("2020-01-01/2024-05-06.md", "a: b", "2024-05-06"),
        ("2020-01-01/a.md", "a: b", "2020-01-01"),
        ("2024-05-06.md", "modified: 2025-01-01", "2024-05-06"),
        ("2020-01-01/a.md", "updated: 2025-01-01", "2025-01-01"),
    ],
)
def test_a_note_takes_the_date_that_is_most_its_own(folder, name, field, day):
    write(folder, name, f"---\n{field}\n---\nCake.")
    assert Notes([folder]).search("cake")[0].date == day


def test_a_date_that_does_not_parse_stays_as_text(folder):
    write(folder, "a.md", "---\ndate: next Easter\n---\nCake.")
    assert first(folder, "easter").startswith("a.md:2\ndate: next Easter")


def test_a_key_is_kept_and_text_is_not_joined_across_encoded_data(folder):
    key = f"Key is {'0f' * 32} for the backup."
    write(folder, "a.md", key)
    write(folder, "b.md", f"Logo is {'QUJD' * 200} for the shop.")
    notes = Notes([folder])
    assert notes.search("backup")[0].text == key
    assert notes.search("logo")[0].statements() == ["Logo is"]


def test_links_that_are_not_followed_are_named(folder, tmp_path):
    note = write(folder, "real/a.md", "Cake.")
    (folder / "same.md").symlink_to(note)
    (folder / "again").symlink_to(note.parent)
    (folder / "out.md").symlink_to(write(tmp_path, "private/key.md", "Secret."))
    assert Notes([folder]).unread == {
        "again": "is a link to a folder, and is not followed",
        "out.md": "is a link that leads outside the notes, and is not followed",
    }


def test_no_lock_is_held_while_a_file_is_read_and_none_is_needed_on_the_vectors(folder, cache, monkeypatch):
    write(folder, "a.md", "Tea.")
    notes, read = Notes([folder]), plain.read
    [vectors] = cache.glob("notes/vectors*.sqlite")
    [own] = set(cache.glob("notes/*.sqlite")) - {vectors}

    def read_while_another_writes(path):
        with closing(sqlite3.connect(own, timeout=0)) as other:
            other.execute("BEGIN IMMEDIATE")
        return read(path)

    monkeypatch.setattr(plain, "read", read_while_another_writes)
    write(folder, "b.md", "Cake.")
    with closing(sqlite3.connect(vectors)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert Notes([folder]).unread == {}
    assert notes.search("cake")
