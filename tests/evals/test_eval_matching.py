import pytest

from surefoot.evals.matching import find, fits
from surefoot.evals.summary import wilson


@pytest.mark.parametrize(
    ("phrase", "answer"),
    [
        ("18500", "It is PHP18,500.00."),
        ("175.50", "You paid $175.5"),
        ("750", "750g of rice"),
        ("4", "There are four copies."),
        ("93", "cpu:93%"),
        ("2027-03-15", "on March 15th, 2027"),
        ("2027-09-05", "by the 5th of Sept."),
        ("17:30", "It closes at 5:30 p.m."),
        ("16:00", "until 4pm"),
        ("7.3.4", "Version 7.3.4."),
        ("7.3.4", "It runs v7.3.4"),
        ("Felix Brandt", "**felix**\nBrandt's"),
        ("cancel*", "It was cancelled."),
        ("don't", "I don’t know"),
        ("東京", "首都は東京です"),
        ("/^no\\b/", "No, there is none."),
    ],
)
def test_a_phrase_is_found_in_any_spelling(phrase, answer):
    assert find(phrase, answer)


@pytest.mark.parametrize(
    ("phrase", "answer"),
    [
        ("58", "158, 580 or 5.58"),
        ("500", "18,500"),
        ("4", "version 4.12.1 on shelf F4, twenty-four"),
        ("17", "at 17:30"),
        ("2027-03-15", "March 15, 2026"),
        ("2027-03-01", "March 15"),
        ("17:30", "5:30 am"),
        ("7.3.4", "7.3.41, 7.3.4.1 or 1.7.3.4"),
        ("low", "below, lower"),
        ("locked", "unlocked"),
    ],
)
def test_a_near_miss_is_not_found(phrase, answer):
    assert find(phrase, answer) is None


@pytest.mark.parametrize(
    ("expected", "actual", "result"),
    [
        ({"city": "oslo"}, {"city": "Oslo", "days": 2}, True),
        ({"city": "oslo"}, {}, False),
        (20, 20.0, True),
        (1042, "1042", True),
        (1, True, False),
        ("none", None, False),
        ("/lamp/", "Desk lamps", True),
        ({"any": ["a", "b"]}, "B", True),
        (["a", "b"], ["b", "a"], True),
        (["a"], ["a", "b"], False),
    ],
)
def test_arguments_fit_by_value(expected, actual, result):
    assert fits(expected, actual) is result


def test_the_interval_is_wilsons():
    assert wilson(81, 263) == (0.2553, 0.3662)  # The worked example in Newcombe (1998).
    assert wilson(0, 20) == (0, 0.1611)
    assert wilson(20, 20) == (0.8389, 1)
