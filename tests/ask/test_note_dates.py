from datetime import date

import pytest

from surefoot.text.periods import day_in, period_in


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Date: 5 March 2026", "2026-03-05"),
        ("Tuesday, March 3rd, 2026", "2026-03-03"),
        ("Dienstag, 3. März 2026", "2026-03-03"),
        ("3 de marzo de 2026", "2026-03-03"),
        ("Journal/2026-05/2026-05-05.md", "2026-05-05"),
        ("202605051230 idea.md", "2026-05-05"),
        ("03/14/2026", "2026-03-14"),
        ("03/04/2026", ""),
        ("budget-2026", ""),
        ("31 February 2026", ""),
    ],
)
def test_a_notes_day_is_read_in_any_usual_spelling_and_never_guessed(text, day):
    assert day_in(text) == day


@pytest.mark.parametrize(
    ("question", "days"),
    [
        ("What did I climb last March?", "2026-03-01 2026-03-31"),
        ("last December", "2025-12-01 2025-12-31"),
        ("next March", "2027-03-01 2027-03-31"),
        ("in November last year", "2025-11-01 2025-11-30"),
        ("What did Jan say last week?", "2026-12-21 2026-12-27"),
        ("this month", "2026-12-01 2026-12-31"),
        ("two months ago", "2026-10-01 2026-10-31"),
        ("between March and May 2025", "2025-03-01 2025-05-31"),
        ("Tuesday 3 March", "2026-03-03 2026-03-03"),
        ("the day before yesterday", "2026-12-27 2026-12-27"),
        ("Où est-ce que j'étais hier ?", "2026-12-28 2026-12-28"),
        ("Was ist hier die Miete?", ""),
        ("May I park there?", ""),
    ],
)
def test_a_question_names_its_period(question, days):
    period = period_in(question, date(2026, 12, 29))
    assert (f"{period.first} {period.last}" if period else "") == days
