import io
import re
import sys

import pytest
from rich.cells import cell_len

from surefoot import Agent, checklist_tools
from surefoot.core import events
from surefoot.terminal import ending
from surefoot.terminal.console import stderr
from surefoot.terminal.live import LiveView
from surefoot.terminal.text import dollars, duration, one_line
from surefoot.testing import ScriptedModel, call


class Screen(io.StringIO):
    def isatty(self):
        return True

    @property
    def plain(self):
        return re.sub(r"\x1b\[[?\d;]*[a-zA-Z]", "", self.getvalue()).replace("\r", "\n")


@pytest.fixture
def open_screen(monkeypatch):
    def opened():
        monkeypatch.delenv("NO_COLOR", raising=False)
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setenv("COLUMNS", "60")
        monkeypatch.setenv("LINES", "24")
        monkeypatch.setattr(sys, "stderr", screen := Screen())
        return screen

    return opened


def show_answer(answer, state=None, **fields):
    stop = events.RunStopped(run_id="r", status="answered", answer=answer, **fields)
    ending.show_answer(console := stderr(), console, stop, state or {})


def watch(*script):
    with LiveView("model") as view:
        for event in Agent(ScriptedModel(list(script)), checklist_tools()).stream("Go."):
            view.show(event)
    view.transcript.show_checklist()


PLAN = (
    call("create_checklist", descriptions=["Measure", "很长" * 40, *(f"Step {n}" for n in range(40))]),
    call("mark_complete", index=1, completion_notes="It is [red]long\x1b[2J"),
    "No more.",
    "No more.",
)


def test_finished_item_is_green_and_struck_through_with_its_note_beneath(open_screen):
    screen = open_screen()
    watch(*PLAN)
    assert "\x1b[9;32mMeasure\x1b[0m" in screen.getvalue()
    assert "✓ 1. Measure\n       It is [red]long\\x1b[2J\n" in screen.plain
    assert " · step 2 · " in screen.plain
    assert max(map(cell_len, screen.plain.splitlines())) <= 60


def test_no_color_leaves_marks_that_need_none(open_screen, monkeypatch):
    screen = open_screen()
    monkeypatch.setenv("NO_COLOR", "1")
    watch(*PLAN)
    show_answer("It costs 25.", unsupported=["25"])
    codes = {code for codes in re.findall(r"\x1b\[([\d;]*)m", screen.getvalue()) for code in codes.split(";")}
    assert codes <= {"0", "1", "2", "3", "4", "9"}
    assert "It costs \x1b[1;4m25\x1b[0m." in screen.getvalue()


@pytest.mark.parametrize(
    "answer",
    [
        "60*2 + 80*1",
        "2**3 + 4**2",
        "<b>Ann</b> <ann@example.com",
        "&#x202e;",
        "[/x] [red]a",
        "a\nb",
        "[x]: y",
        ">" * 30 + " deep",
    ],
)
def test_markdown_hides_nothing(open_screen, answer):
    screen = open_screen()
    show_answer(answer)
    assert screen.plain.strip() == answer


def test_markdown_keeps_list_numbers_and_long_cells_whole(open_screen):
    screen = open_screen()
    show_answer(f"1042. Ann\n1050. Bob\n\n| a | b |\n|---|---|\n| {'7' * 70} | {'8' * 70} |")
    assert "1050 Bob" in screen.plain
    assert (screen.plain.count("7"), screen.plain.count("8")) == (70, 70)


def test_markdown_is_drawn_and_a_link_shows_where_it_goes(open_screen):
    screen = open_screen()
    show_answer("**Bold** [here](http://example.com/a)")
    assert "\x1b[1mBold" in screen.getvalue()
    assert screen.plain.strip() == "Bold here (http://example.com/a)"


def test_only_the_doubtful_figures_are_marked_each_in_its_own_way(open_screen):
    screen = open_screen()
    state = {"assumptions": {"distance": "215 miles"}}
    show_answer("125 or 25.5 or 25, over 215 miles", state, unsupported=["25", "215"], assumed=["215"])
    assert "125 or 25.5 or \x1b[1;4;31m25\x1b[0m, over \x1b[1;4;35m215\x1b[0m miles" in screen.getvalue()
    assert screen.plain.splitlines()[-3:] == [
        "! Assumed: distance = 215 miles",
        "! Resting on an assumption, not checked: 215",
        "! Unsupported, found in no source: 25",
    ]


def test_cut_off_answer_is_called_incomplete(capsys):
    show_answer("The first half", incomplete=True)
    assert "incomplete" in capsys.readouterr().err


def test_pipe_gets_a_few_lines_of_a_download_and_word_of_a_trim(capsys):
    with LiveView("local") as view:
        for done in range(101):
            view.show(events.Progress(text="Downloading", done=done * 10**7, total=10**9))
        view.show(events.Trimmed(shortened={"a": 1, "b": 1}, dropped=[3]))
    *download, trim = capsys.readouterr().err.splitlines()
    assert len(download) == 5
    assert download[2] == "Downloading 50% (500.0 MB of 1.0 GB)"
    assert "shortened 2 results and left out 1 old message" in trim


def test_terminal_gets_a_bar_for_a_download_and_the_end_of_a_streaming_answer(open_screen):
    screen = open_screen()
    with LiveView("local") as view:
        view.show(events.Progress(text="Downloading", done=1, total=2))
    assert "━" * 10 + "─" * 10 + " 50%" in screen.plain
    with LiveView("local") as view:
        view.show(events.TextDelta(text="".join(f"- item {n}\n" for n in range(100))))
    assert "• item 99\n\n" in screen.plain
    assert "item 50" not in screen.plain


def test_a_download_outside_a_run_takes_two_lines_and_shows_no_cost(open_screen):
    screen = open_screen()
    with LiveView(None) as view:
        view.show(events.Progress(text="Downloading acme/" + "long-" * 20, done=1, total=2))
    label, bar = screen.plain.strip().splitlines()[-2:]
    assert "Downloading acme/long" in label and label.endswith("…") and "50%" in bar
    assert "tokens" not in screen.plain


def test_figures_read_well():
    costs = [None, 0, 1e-7, 0.00019, 0.0421, 1234.5]
    assert [*map(dollars, costs)] == ["unknown", "$0", "<$0.00001", "$0.00019", "$0.0421", "$1,234.50"]
    assert [*map(duration, [0.012, 0.9999, 59.99, 125])] == ["12ms", "1.0s", "1m 00s", "2m 05s"]
    assert [one_line("a\nbcd", 5), one_line("abcdef", 5), one_line("很长很长", 5)] == [
        "a bcd",
        "abcd…",
        "很长…",
    ]
