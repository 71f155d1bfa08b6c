"""Reading a message as clauses and marked spans, with a small network on the encoder.

`training/README.md` says what each mood and tag means, and `training/train.py` makes the weights.
"""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from surefoot.text.encoder import Encoded, Encoder, Floats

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
_LAYERS = [0, 4, 8, 12]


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


def features(text: str, encoded: Encoded) -> Floats:
    """For each word that the encoder reached: its tokens' mean at several depths, and its shape."""
    starts, ends = np.array(encoded.places).T
    layers = np.concatenate(encoded.layers[_LAYERS], -1)
    rows = []
    for word in (word for word in WORD.finditer(text) if word.start() < ends.max()):
        own, letters = (starts < word.end()) & (ends > word.start()), word[0]
        shape = [letters[0].isupper(), letters.isupper(), letters.isdigit(), letters.isalpha()]
        rows.append(np.concatenate([layers[own].sum(0) / max(own.sum(), 1), np.float32(3) * np.array(shape)]))
    return np.array(rows, np.float32)


@cache
def _weights() -> dict[str, Floats]:
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


def _dense(name: str, x: Floats) -> Floats:
    return x @ _weights()[f"{name}.weight"].T + _weights()[f"{name}.bias"]


def _lstm(name: str, inputs: Floats) -> Floats:
    into, back, *biases = (
        _weights()[name.format(part)] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    state = cell = np.zeros(back.shape[1], np.float32)
    states = []
    for given in inputs @ into.T + sum(biases):
        gates = (given + back @ state).reshape(4, -1)
        keep, forget, _, show = 0.5 + 0.5 * np.tanh(gates / 2)
        cell = forget * cell + keep * np.tanh(gates[2])
        states.append(state := show * np.tanh(cell))
    return np.array(states)


@lru_cache(256)
def read(encoder: Encoder, text: str) -> list[Clause]:
    """The clauses of a message, in order. Callers must not change them."""
    inputs = features(text, encoder.encode([text])[0])
    if not len(inputs):
        return [Clause("chat", text)]
    x = np.tanh(_dense("project", inputs))
    for depth in "01":
        name = f"layers.{depth}.{{}}_l0"
        x = x + np.concatenate([_lstm(name, x), _lstm(f"{name}_reverse", x[::-1])[::-1]], -1)
    tags, moods, (opens_span, opens_clause) = (
        _dense("tag", x).argmax(1),
        _dense("mood", x),
        _dense("opens", x).T > 0,
    )
    words, clauses = list(WORD.finditer(text)), []

    def between(first: int, end: int) -> str:
        return text[words[first].start() : words[end - 1].end()]

    for first, end in pairwise([0, *(n for n in range(1, len(x)) if opens_clause[n]), len(x)]):
        odds = np.exp((scores := moods[first:end].mean(0)) - scores.max())
        cuts = [first, *(n for n in range(first + 1, end) if tags[n] != tags[n - 1] or opens_span[n]), end]
        spans = [Span(TAGS[tags[a]], between(a, b), a) for a, b in pairwise(cuts) if tags[a]]
        clauses.append(Clause(MOODS[odds.argmax()], between(first, end), spans, float(1 / odds.sum()), first))
    return clauses
