"""Rough comparison of words: enough to tell whether two texts speak of the same thing."""

import re
import unicodedata

_FILLER = """
a about after all also am an and any are as at based be been by can could did do does each for from give
given has have he her his how i if in into is it its me much many my of on or our please s she should so
specific specified t tell than that the their them then there these they this to us using was we were what
when where which who will with would you your
"""
FILLER = frozenset(_FILLER.split())
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$")
_STEM = 5


def words(text: str) -> list[str]:
    """The words of prose or of a name such as `getUser.by_id`, in lower case and without accents."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    bare = "".join(c for c in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", bare.casefold())


def stem(word: str) -> str:
    if not word.isalpha():
        return word
    return re.sub(r"(.)\1$", r"\1", _ENDING.sub("", word))[:_STEM]


def stems(text: str) -> set[str]:
    """What a text is about."""
    return {stem(word) for word in words(text) if word not in FILLER}


def overlap(some: set[str], others: set[str]) -> int:
    """How many of some stems are among the others. `pay` is among the stems of `payments`."""
    return sum(
        any(
            one == other
            or (min(len(one), len(other)) > 2 and (one.startswith(other) or other.startswith(one)))
            for other in others
        )
        for one in some
    )
