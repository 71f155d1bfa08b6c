import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surefoot import Agent, Price, tool, unsupported_figures
from surefoot.testing import ScriptedModel, call


@pytest.mark.parametrize(
    ("answer", "source"),
    [
        ("It is 18,500.", '{"amount": 18500.00}'),
        ("It is 18500", "18.500,00 EUR"),
        ("It is 18 500 or 18'500", "18500"),
        ("1,234,567.5", "1.234.567,50"),
        ("₹1,20,000", "INR 120000"),
        ("12,5 kg", "12.5"),
        ("0.5 and .5", "0.50"),
        ("₱18,500 or PHP18,500 or 18,500 pesos", '{"amount_php": 18500}'),
        ("$40", "price: 40"),
        ("1.2 million, or 18.5k", "1200000, 18500"),
        ("25%", "0.25"),
        ("About 3.14", "3.14159"),
        ("-5 °C, so 5 below", "-5"),
        ("10-20 people for a 3-day trip at 60mph", "10, 20, 3, 60"),
        ("100 and 200", "Maria,100,200"),
        ("100 and 200", "[100,200]"),
        ("3 shirts, 21 socks", "Three shirts and twenty-one socks"),
        ("It is 42", '"line\\n42"'),
        ("10 September", "2026-09-10"),
        ("September 10th, 2026, the 10th of Sept. 2026, 10-Sep-2026", "2026-09-10"),
        ("In September 2026; in 2026; on the 10th", "2026-09-10"),
        ("2026-09-10", "10 September 2026"),
        ("10 September 2026", "10/09/2026"),
        ("10.09.2026", "2026-09-10"),
        ("10 September 2026", "Due 10 September. Today is 2026-01-01."),
        ("10 to 14 September, or September 10–14", "2026-09-10 until 2026-09-14"),
        ("On 10 September at 2:30 pm", "2026-09-10T14:30:00Z"),
        ("14:00, or 2:00", "2 PM"),
        ("9 a.m.", "09:00"),
        ("Invoice #1042, or inv-1042", "INV-1042"),
        ("Invoice 42", "0000042"),
        ("Seat 12A on BA249", "ba249 seat 12A"),
        ("v3.1.2, of the 3.1 line", "3.1.2"),
        ("Python 3.11 or 3.12", "python>=3.11, Python :: 3.12"),
        ("Commit a1b2c3d", "a1b2c3d4e5f60718293a4b5c6d7e8f9012345678"),
        ("See notes/trip.md:12", "notes/trip.md, line 12"),
        ("Write to Ana@example.com.", "ana@example.com"),
        ("See https://example.com/a/7.", "(https://example.com/a/7/)"),
        ("Call 555-0100", "tel 555-0100"),
        ("合計は18,500円です", "18500"),
        ("1. Pack\n2. Go\n   1) Walk\n**3.** Rest\n### 4. Eat", ""),
        ("Step 1: pack. Step 2: go. Do this: (1) eat, (2) rest [1].", ""),
        ("You may 5 times", "5"),
        ("INV\u20111042 on 2026\u201109\u201110, or 10\u202fSeptember", "INV-1042 2026-09-10"),
        ("INV\\-1042 is $$18{,}500$$", "INV-1042 18500"),
        ("42 and 17", "\uff14\uff12 and \u0661\u0667"),
        ("2026年9月10日", "datetime.date(2026, 9, 10)"),
        ("0.00001", "1e-05"),
        ("Open 9–5pm, shut at 12 noon, tea at 3 o'clock or 3:30", "09:00-17:00 12:00 15:00 15:30"),
        ("At 2 pm", "2-4 pm"),
        ("1h30m", "1 hour 30 minutes"),
        ("+1 (555) 123-4567 about BA117", "+15551234567, BA 117"),
        ("DE89 3704 0044 0532 0130 00", "DE89370400440532013000"),
        ("[It](https://example.com/a/7)", "example.com/a/7"),
        ("It takes UTF-8 and SHA-256, 24/7, on 50 m2", "50"),
        ("| # | Name |\n|---|---|\n| 1 | Ana |\n| 2 | Ben |", ""),
        ("**Day 1:** arrive\n**Day 2:** leave", ""),
        ("1 - pack\n2 - go", ""),
        ("#1 Ana\n#2 Ben", ""),
        ("1\ufe0f\u20e3 Pack\n2\ufe0f\u20e3 Go", ""),
        ("## 1.1 Pack\n## 1.2 Lock\n## 2.1 Leave", ""),
        ("First 1) pack, then 2) go", ""),
        ("Do this: 1. pack 2. go 3. rest", ""),
    ],
)
def test_any_spelling_is_found(answer, source):
    assert unsupported_figures(answer, [source]) == []


@pytest.mark.parametrize(
    ("answer", "source", "figures"),
    [
        ("It is 18,600.", "18500", ["18,600"]),
        ("It is 185 or 500", "18,500", ["185", "500"]),
        ("It is 18.5", "18,500", ["18.5"]),
        ("It is 1,500", "1.5", ["1,500"]),
        ("It is 1,500", "1 and 500", ["1,500"]),
        ("It is -5", "5", ["-5"]),
        ("It is $18,500", "PHP 18,500", ["$18,500"]),
        ("3 million", "3", ["3 million"]),
        ("10 months ago", "4037 days, on 2015-10-10", ["10"]),
        ("11 September", "2026-09-10 and 11", ["11 September"]),
        ("10 September 2025", "2026-09-10 and 2025", ["10 September 2025"]),
        ("2026-10-09", "2026-09-10", ["2026-10-09"]),
        ("At 4:30 pm", "04:30", ["4:30 pm"]),
        ("INV-1043", "INV-1042 and 1043", ["INV-1043"]),
        ("Seat 12B", "Seat 12A", ["12B"]),
        ("3.1.3", "3.1.2", ["3.1.3"]),
        ("ana@example.org", "ana@example.com", ["ana@example.org"]),
        ("42. That is all.", "", ["42"]),
        ("1. Pay 99\n2. Pay 99", "", ["99"]),
        ("| 1 | Ana |\n| 7 | Ben |", "", ["1", "7"]),
        ("1.5 Litres of milk", "", ["1.5"]),
        ("$5M or 5k", "5", ["5M", "5k"]),
        ("At 04:30", "16:30", ["04:30"]),
        ("INV\u20111043", "INV-1042", ["INV\u20111043"]),
        ("Call 555 123 4568", "5551234567", ["555 123", "4568"]),
        ("It is 123456", "0.123456", ["123456"]),
    ],
)
def test_figure_that_no_source_holds_is_named(answer, source, figures):
    assert unsupported_figures(answer, [source]) == figures


PIECES = [
    *"0123456789 ,.-/:%$T@_'\n",
    "000",
    "2026",
    "May",
    "sep",
    " pm",
    "th",
    "v",
    "k",
    "http://",
    "٣",
    "²",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_supports_itself(text):
    assert unsupported_figures(text, [text]) == []


@given(st.dates(datetime.date(1700, 1, 1), datetime.date(2199, 1, 1)), st.integers(0, 10**12))
def test_dates_and_amounts_are_found_in_their_usual_formats(day, cents):
    answer = f"{cents // 100:,}.{cents % 100:02} on {day:%B %d, %Y} ({day:%d %b %Y})"
    assert unsupported_figures(answer, [f"{day} | {cents // 100}.{cents % 100:02}"]) == []
    assert len(unsupported_figures(answer, [f"{day + datetime.timedelta(1)}"])) >= 2


balance = tool(lambda: 18500, name="balance", effect="read")


def test_question_instructions_date_and_results_are_the_sources():
    answer = f"On {datetime.date.today():%d %B %Y}, account 7 held 18,500, over the 300 floor by 18,200."
    script = [call("balance"), answer]
    assert Agent(ScriptedModel(script), [balance], "The floor is 300.").run("Account 7?").unsupported == [
        "18,200"
    ]
    assert Agent(ScriptedModel(script), [balance], grounding="off").run("Account 7?").unsupported == []


def test_repair_tells_the_model_a_bounded_number_of_times():
    model = ScriptedModel(["It is 99.", call("balance"), "It is 18,500."])
    assert Agent(model, [balance], grounding="repair").run("Go").unsupported == []
    assert "99" in model.requests[1].messages[-1].text
    run = Agent(ScriptedModel(lambda request: "It is 99."), grounding="repair").run("Go")
    assert (run.status, run.unsupported, run.steps) == ("answered", ["99"], 3)


def test_answer_is_kept_when_no_money_is_left_to_repair_it():
    model = ScriptedModel(["It is 99."], price=Price(1000, 1000))
    run = Agent(model, grounding="repair", max_cost=0.1).run("Go")
    assert (run.status, run.answer, run.unsupported) == ("answered", "It is 99.", ["99"])


def test_models_own_figures_do_not_come_back_as_evidence():
    note = tool(lambda text: text, name="note", evidence="none")
    script = [[call("note", text="77"), call("balance", limit=88), call("tool_99")], "77, 88 and 99"]
    assert Agent(ScriptedModel(script), [note, balance]).run("Go").unsupported == ["77", "88", "99"]


def test_figure_computed_from_an_assumption_is_no_checked_fact():
    results = {"70 * 60": 4200, "215 - 70": 145, "145 + 70": 215.5}
    work_out = tool(lambda sum: results[sum], name="work_out", evidence="computed")
    script = [[call("work_out", sum=sum) for sum in results], "4200, 215, 145, 215.5 and 9"]
    run = Agent(ScriptedModel(script), [work_out]).run("At 70 mph?")
    assert (run.unsupported, run.assumed) == (["215", "145", "215.5", "9"], ["215", "145", "215.5"])


@pytest.mark.parametrize(
    ("answer", "flagged"),
    [
        ("The commit was made by John Smith on {today}.", ["{today}", "John Smith"]),
        ("On {today}, Wei Zhang made it.", ["{today}"]),
        ("It was made by Alice.", ["Alice"]),
        ("Mary Jones wrote it.", ["Mary Jones"]),
        ("It was made by Wei Zhang on Thursday 21 March 2024. Today is {today}.", []),
        ("Die Änderung ist von Wei Zhang.", []),
    ],
)
def test_a_name_or_todays_date_that_no_result_holds_is_flagged(answer, flagged):
    def git_log() -> str:
        return "Author: Wei Zhang\nDate: 2024-03-21"

    today = datetime.date.today().isoformat()
    model = ScriptedModel([call("git_log"), answer.format(today=today)])
    run = Agent(model, [git_log]).run("Who made the last commit?")
    assert run.unsupported == [one.format(today=today) for one in flagged]


@pytest.mark.parametrize(
    ("written", "flagged"),
    [
        ("security AT example DOT org", []),
        ("security [at] example [dot] org", []),
        ("security(at)example.org", []),
        ("security at example dot org", []),
        ("security<b>&#64;</b>example.org", ["security@example.org"]),
    ],
)
def test_a_disguised_address_is_not_argued_out_of_the_answer(written, flagged):
    model = ScriptedModel([call("read"), "Write to security@example.org."])
    run = Agent(model, [tool(lambda: f"Mail {written}.", name="read")], grounding="repair").run("Where to?")
    assert (run.answer, run.unsupported) == ("Write to security@example.org.", flagged)


def test_a_late_turn_of_a_chat_reads_no_earlier_result_again(monkeypatch):
    from surefoot.text import evidence

    read, figures = [], evidence.figures
    monkeypatch.setattr(evidence, "figures", lambda text: read.append(text) or figures(text))
    model = ScriptedModel(turn for n in range(20) for turn in (call("read", n=n), "It is 987654."))
    agent = Agent(model, [tool(lambda n: f"Page {n} of the chat has 7{n}1 words.", name="read")])
    agent.run("Go", "r")
    for _ in range(19):
        read.clear()
        assert agent.resume("r", "More").unsupported == ["987654"]
    assert [text for text in read if "Page" in text] == ["Page 19 of the chat has 7191 words."]
