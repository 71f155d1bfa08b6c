"""Reading a message as clauses and marked spans, with the encoder adapted to that task.

`training/README.md` says what each mood and tag means, and `training/train.py` makes the weights.
"""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from surefoot.text.encoder import Encoder
from surefoot.text.transformer import Floats

MOODS = ("ask", "order", "dont", "if", "unless", "else", "except", "note", "again", "chat", "math")
PICKS, COMPARISONS, TOTALS = (
    ("max", "min", "old", "new"),
    ("gt", "ge", "lt", "le", "eq"),
    ("sum", "avg", "diff"),
)
TAGS = (
    "",
    "do",
    "name",
    "thing",
    "ref",
    "all",
    "want",
    "via",
    "top",
    "count",
    "val",
    "by",
    "is",
    "not",
    "arg",
)
TAGS += (*PICKS, *COMPARISONS, *TOTALS)  # type: ignore[assignment]
WEIGHTS = Path(__file__).with_name("tagger.npz")
WORD = re.compile(r"(?:[$€£#]|[~.]?/)?\w+(?:(?:[-_./:@+]|(?<=\d),(?=\d))\w+)*%?|\S")


@dataclass(frozen=True)
class Span:
    tag: str
    text: str
    at: int = 0  # Its first word's place in the message.


@dataclass
class Clause:
    """`certainty` is the odds of its mood."""

    mood: str
    text: str
    spans: list[Span] = field(default_factory=list)
    certainty: float = 1.0
    at: int = 0

    def of(self, *tags: str) -> list[Span]:
        return [span for span in self.spans if span.tag in tags]

    def texts(self, *tags: str) -> list[str]:
        return [span.text for span in self.of(*tags)]


def shares(text: str, places: list[tuple[int, int]]) -> Floats:
    """For each word that the encoder reached, each token's share in it."""
    starts, ends = np.array(places).T
    words = [word for word in WORD.finditer(text) if word.start() < ends.max()]
    own = np.array([(starts < word.end()) & (ends > word.start()) for word in words], np.float32)
    own /= own.sum(-1, keepdims=True).clip(1)
    return own


@cache
def _weights() -> dict[str, Floats]:
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


@lru_cache(256)
def read(encoder: Encoder, text: str) -> list[Clause]:
    """The clauses of a message, in order. Callers must not change them."""
    weights, (tokens, places) = _weights(), encoder.tokens(text)
    if not len(own := shares(text, places)):
        return [Clause("chat", text)]
    x = own @ encoder.adapted(weights).encode([tokens])[0]
    tags, moods, opens = (x @ weights[name] + weights[f"{name}.bias"] for name in ("tag", "mood", "opens"))
    tags, (opens_span, opens_clause) = tags.argmax(1), opens.T > 0
    words, clauses = list(WORD.finditer(text)), []

    def between(first: int, end: int) -> str:
        return text[words[first].start() : words[end - 1].end()]

    # A stop between two moods parts them too, and the last one is in no span. A code after a noun names one.
    turns = moods.argmax(1)
    for n in range(1, len(x)):
        if words[n][0] in ",.;?!" and (n + 1 == len(x) or tags[n + 1] != tags[n] or opens_clause[n + 1]):
            tags[n] = 0
        elif not tags[n] and TAGS[tags[n - 1]] == "thing" and words[n][0][-1].isdigit():
            tags[n] = TAGS.index("name")
        opens_clause[n] |= words[n - 1][0] in ",.;?!" and turns[n] != turns[n - 1] and not opens_clause[n - 1]

    for first, end in pairwise([0, *(n for n in range(1, len(x)) if opens_clause[n]), len(x)]):
        odds = np.exp((scores := moods[first:end].mean(0)) - scores.max())
        cuts = [first, *(n for n in range(first + 1, end) if tags[n] != tags[n - 1] or opens_span[n]), end]
        spans = [Span(TAGS[tags[a]], between(a, b), a) for a, b in pairwise(cuts) if tags[a]]
        certainty = float(1 / odds.sum()) if len(x) == len(words) else 0.0  # What is unread may limit it.
        clauses.append(Clause(MOODS[odds.argmax()], between(first, end), spans, certainty, first))
    return clauses
