"""Sources, and the command. The answers of a small model are in test_notes_live.py."""

import json

import pytest
from click.testing import CliRunner
from note_taking import write

from surefoot.apps.ask.suites.notes_agent import as_pdf
from surefoot.cli import main
from surefoot.testing import call


def surefoot(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


@pytest.fixture
def answered(chat_server, folder):
    def answer(text, *flags):
        chat_server.script(call("search_notes", query="boiler"), text)
        return surefoot("ask", "What did the boiler cost?", "--notes", folder, *flags)

    write(folder, "house.md", "\n" * 951 + "The boiler is in the loft.\nThe boiler cost $2,400 in all.")
    return answer


def test_the_number_of_a_line_backs_no_figure(answered):
    run = json.loads(answered("It cost $952.", "--json").stdout)
    assert (run["unsupported"], run["sources"]) == (["952"], [])


def test_an_answer_has_its_source_and_may_cite_the_line(answered):
    run = json.loads(answered("2400 dollars (house.md:952).", "--json").stdout)
    assert run["unsupported"] == []
    assert run["sources"] == [{"file": "house.md", "line": 953, "quote": "The boiler cost $2,400 in all."}]


def test_the_terminal_and_the_log_show_the_source_under_the_answer(answered):
    shown = 'It cost $2,400.\n\n· house.md:953\n  "The boiler cost $2,400 in all."'
    assert shown in answered("It cost $2,400.").output
    assert shown in surefoot("log", "last").output


def test_an_answer_that_no_line_backs_has_no_source(answered):
    assert (
        json.loads(answered("Your notes do not say what the boiler cost.", "--json").stdout)["sources"] == []
    )


def test_a_source_in_a_pdf_has_its_page(answered, folder):
    write(folder, "bill.pdf", as_pdf("Bill\n---\nBoiler flue: $310"))
    sources = json.loads(answered("The flue was $310.", "--json").stdout)["sources"]
    assert sources == [{"file": "bill.pdf", "line": 1, "page": 2, "quote": "Boiler flue: $310"}]


def test_unread_files_and_a_missing_encoder_are_told_and_the_answer_still_comes(answered, folder):
    write(folder, "scan.pdf", as_pdf(""))
    result = answered("It cost $2,400.")
    assert "scan.pdf has no text" in result.stderr and "by their words alone" in result.stderr
    assert (result.exit_code, result.stdout) == (0, "It cost $2,400.\n")


def test_notes_may_be_given_twice(answered, tmp_path, chat_server):
    answered("Done.", "--notes", write(tmp_path, "other/a.md", "The boiler is blue.").parent)
    result = chat_server.requests[-1]["messages"][-1]["content"]
    assert "other/a.md:1" in result and "notes/house.md:952" in result


def test_the_usual_notes_are_searched_until_they_are_forgotten(chat_server, folder, cache):
    def searches(*flags):
        chat_server.script("Hello.")
        surefoot("ask", "Hello", *flags)
        return "search_notes" in json.dumps(chat_server.requests[-1]["tools"])

    write(folder, "a.md", "A note.")
    assert "1 file, 1 passage." in surefoot("notes", folder, "--remember").stdout
    assert (searches(), searches("--no-notes"), searches("--repos")) == (True, False, False)
    assert surefoot("notes", "--forget").exit_code == 0
    assert not searches() and not list(cache.glob("notes/*"))


def test_the_setting_of_format_1_opens_and_keeps_what_it_does_not_know(home, folder):
    write(home, "notes.json", json.dumps({"format": 1, "paths": [str(folder)], "later": 1}))
    assert str(folder) in surefoot("notes", "--remember").stdout
    assert json.loads((home / "notes.json").read_text())["later"] == 1


@pytest.mark.parametrize(("content", "cause"), [("[", "damaged"), ('{"format": 9}', "newer")])
def test_a_setting_that_cannot_be_read_is_named(home, content, cause):
    write(home, "notes.json", content)
    result = surefoot("ask", "Hello")
    assert result.exit_code == 2 and cause in result.stderr and "notes.json" in result.stderr
    assert surefoot("notes", "--forget").exit_code == 0


def test_usual_notes_that_have_moved_are_named_with_the_way_out(home, folder):
    write(home, "notes.json", json.dumps({"format": 1, "paths": [str(folder / "gone")]}))
    result = surefoot("ask", "Hello")
    assert result.exit_code == 2 and "usual notes" in result.stderr and "--no-notes" in result.stderr


def test_a_source_is_right_for_a_name_with_a_colon(answered, folder):
    write(folder, "Call 10:30 (Bob).md", "---\ntags: [boiler]\n---\nOld PIN: 7731 and 4402\nPIN: 7731")
    found = json.loads(answered("7731 and 4402", "--json").stdout)["sources"]
    assert [(source["file"], source["line"]) for source in found] == [("Call 10:30 (Bob).md", 4)]
