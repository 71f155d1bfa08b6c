"""Recognises a plain request to chase, so that code can see it through. The model judges any other."""

import re
from dataclasses import dataclass

from surefoot.apps.chase.records import Book
from surefoot.apps.chase.text import fold, name_words

_VERBS = {"chase", "remind", "nudge", "send", "draft", "follow"}
_QUESTIONS = {"who", "what", "which", "is", "are", "have", "has", "any"}
_MANNERS = {"gently": -1, "softly": -1, "firmly": 1, "sternly": 1}
_FILLER = _VERBS | _QUESTIONS | set(_MANNERS) | set(
    """a about all an anyone be by can client clients could customer customers each email emails e mail every
    everybody everyone everything find for friendly invoice invoices it just kindly late list money my
    nicely now of on one ones only others our out outstanding overdue owe owes payers payment payments please
    polite politely remaining reminder reminders rest that the their them then those to up whatever whoever
    with would you""".split()  # noqa: SIM905
)  # fmt: skip
_EXCEPT = re.compile(r"(?i)\b(?:except|but not|but skip|apart from|other than|excluding)\b")
_AGAIN = re.compile(r"(please )?(retry|(try|send( it| them)?) again)( please)?")


@dataclass(frozen=True)
class Scope:
    """The clients to chase, by `name_key`: `only` these, or all if it is empty, but never the `excepted`."""

    only: frozenset[str] = frozenset()
    excepted: frozenset[str] = frozenset()
    resend: bool = False  # Only the drafts that a mail server refused.
    steps: int = 0  # How much firmer than usual.

    def covers(self, key: str) -> bool:
        return not self.resend and key not in self.excepted and (not self.only or key in self.only)


def understand(message: str, book: Book) -> Scope | None:
    """Whom a message asks to chase, or None unless every word of it is accounted for."""
    if len(message) > 500:
        return None
    if _AGAIN.fullmatch(fold(message)):
        return Scope(resend=True)
    wanted, *unwanted = _EXCEPT.split(message, maxsplit=1)
    words = fold(wanted).split()
    if not words or words[0] in _QUESTIONS or not (_VERBS & set(words) or words[0] == "email"):
        return None
    only, excepted = _clients(wanted, book), _clients("".join(unwanted), book)
    if only is None or excepted is None or (unwanted and not excepted):
        return None
    if not only and {"only", "just", "one", "it"} & set(words):
        return None
    return Scope(only, excepted, steps=next((_MANNERS[word] for word in words if word in _MANNERS), 0))


def is_question(message: str) -> bool:
    """Whether a message asks about the invoices, and not, politely, for a mail."""
    words = fold(message[:500]).split()
    if words and words[0] in (*_QUESTIONS, "how", "when", "does", "show", "list"):
        return "and" not in words or not _VERBS.intersection(words)
    return "?" in message and not {*_VERBS, "write", "email", "tell"}.intersection(words)


def _clients(text: str, book: Book) -> frozenset[str] | None:
    keys = set()
    for part in re.split(r"(?i),|\band\b|\bfor me\b", text):
        words = [word.strip(".!?") for word in part.split()]
        own = [index for index, word in enumerate(words) if not name_words(word) <= _FILLER]
        if own:
            found = book.find(" ".join(words[own[0] : own[-1] + 1]))
            if len(found) != 1:
                return None
            keys.add(found[0])
    return frozenset(keys)
