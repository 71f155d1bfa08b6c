"""What a clause asks for, in the person's words: which records, and what of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from surefoot.core.messages import ToolSpec
from surefoot.guides.small.tagger import COMPARISONS, PICKS, TOTALS, WORD, Clause, Span
from surefoot.text.values import numbers_in, period


@dataclass(frozen=True)
class Test:
    """`operator` is a comparison, `is` for a state, or `name`. A `condition` that fails is reported."""

    operator: str
    value: str
    about: str = ""
    negated: bool = False
    condition: bool = False
    has_field: bool = False  # The person said what is compared.


@dataclass
class Query:
    """Each field is named for the tags that fill it.

    Attributes:
        added: A superlative is about a sum.
        hinted: The names are from the rest of the message.
        loose: The words that may be a value, though they were not read as one.
        context: The words that may say which field is meant.
        target: The action, and the parameter for which the records must give a value.
    """

    text: str
    names: list[str] = field(default_factory=list)
    things: list[str] = field(default_factory=list)
    wants: list[str] = field(default_factory=list)
    vias: list[str] = field(default_factory=list)
    tests: list[Test] = field(default_factory=list)
    picks: list[Span] = field(default_factory=list)
    top: str = ""
    total: Span | None = None
    added: bool = False
    every: bool = False
    refers: bool = False
    hinted: bool = False
    loose: str = ""
    untagged: list[str] = field(default_factory=list)
    context: str = ""
    target: tuple[ToolSpec, str] | None = None

    @property
    def sums(self) -> bool:
        return self.total is not None and self.total.tag != "count"

    @property
    def asks(self) -> bool:
        """Whether it asks for anything by itself, which "when it is noon in Oslo" does not."""
        return bool(self.wants or self.things or self.vias or self.computes)

    @property
    def computes(self) -> bool:
        """Whether it is about a list, which code must see whole."""
        return bool(
            self.picks
            or self.total
            or self.every
            or (not self.names and any(not test.condition for test in self.tests))
        )


@dataclass
class Order:
    """An order, its limits and the remarks beside it. `otherwise` turns its conditions round."""

    clause: Clause
    limits: list[Clause] = field(default_factory=list)
    notes: list[Clause] = field(default_factory=list)
    otherwise: bool = False

    @property
    def text(self) -> str:
        return self.clause.text


def query_of(clause: Clause, hints: Sequence[str] = ()) -> Query:
    """A clause that names nothing itself may be about the `hints`, which the rest of the message names."""
    spans, signs = _joined(clause.spans), dict[Span, Span | None]()
    if clause.of(*PICKS) or (clause.mood != "ask" and clause.of("val")):  # As in "the lowest average".
        spans = [replace(span, tag="by") if span.tag in ("sum", "avg") else span for span in spans]

    def nearest(span: Span, *tags: str, ahead: float = 0.6) -> Span | None:
        return min(
            (one for one in spans if one.tag in tags),
            key=lambda one: abs(one.at - span.at - ahead),
            default=None,
        )

    for value in clause.of("val"):
        sign = nearest(value, *COMPARISONS, ahead=-0.6)
        if re.search(r"\d", value.text) or not (clause.of(*TOTALS) and (not sign or sign.tag != "eq")):
            signs[value] = sign if sign not in signs.values() else None
        else:  # A total "per month", or the second month of a difference.
            spans[spans.index(value)] = replace(value, tag="name" if period(value.text) else "want")
    for sign in clause.of(*COMPARISONS) if not clause.of("val") else ():
        other = nearest(sign, "arg", "name")
        if other and other.tag == "name" and not numbers_in(other.text) and len(clause.of("name")) > 1:
            spans.append(replace(sign, tag="max" if sign.tag[0] == "g" else "min"))  # "Is A larger than B?"
        elif other and sign.tag != "eq":
            spans[spans.index(other)] = value = replace(other, tag="val")
            signs[value] = sign
    negated = [nearest(no, "is", "val") or nearest(no, "name", "want") for no in clause.of("not")]
    tests = [
        Test("name" if s.tag == "name" else "is", s.text, negated=s in negated)
        for s in spans
        if s.tag == "is" or (s in negated and s.tag != "val")
    ]
    for value, sign in signs.items():
        by = nearest(value, "by") or (nearest(value, "want") if clause.mood != "ask" else None)
        by = None if clause.of(*PICKS) and not sign else by
        about = (
            " ".join(s.text for s in spans if s.tag == "by")
            if by and by.tag == "by" and len(signs) == 1
            else by.text
            if by
            else f"{sign.text if sign else ''} {value.text}".strip()
        )
        tests.append(
            Test(sign.tag if sign else "eq", value.text, about, value in negated, has_field=bool(by))
        )
    spans = [span for span in spans if span not in negated]
    fields, picks = (
        [s.text for s in spans if s.tag == "by" and not any(signs.values())],
        [s for s in spans if s.tag in PICKS],
    )
    picks = picks if clause.of("diff") else sorted(picks, key=lambda pick: -len(pick.text))[:1]

    def words_outside(*tags: str) -> str:
        covered = {
            s.at + n for s in clause.spans if s.tag not in tags for n, _ in enumerate(WORD.findall(s.text))
        }
        return " ".join(
            word for n, word in enumerate(WORD.findall(clause.text), clause.at) if n not in covered
        )

    query = Query(
        clause.text,
        names=list(dict.fromkeys(span.text for span in spans if span.tag == "name")),
        things=clause.texts("thing"),
        wants=[span.text for span in spans if span.tag == "want" and clause.mood == "ask"]
        or ([] if picks else fields),
        vias=clause.texts("via"),
        tests=tests,
        picks=[replace(pick, text=f"{pick.text} {' '.join(fields)}".strip()) for pick in picks],
        top=" ".join(clause.texts("top")),
        total=next(
            iter([s for s in spans if s.tag in TOTALS] or ([] if picks else clause.of("count"))), None
        ),
        added=bool(clause.of("sum")),
        every=bool(clause.of("all")),
        refers=bool(clause.of("ref")),
        loose=words_outside("thing", "want", "via", "do"),
        untagged=words_outside().split(),
        context=words_outside("want", "by", *PICKS),
    )
    # In "who is Ana's guardian", the last relation is what is wanted.
    anchors = {at for s in clause.of("name", "ref") for at in (s.at - 1, s.at + len(WORD.findall(s.text)))}
    is_bare = not (query.wants or query.computes or query.tests) and all(
        s.at in anchors for s in clause.of("thing")
    )
    if clause.mood == "ask" and query.vias and is_bare:
        query.wants, query.vias = query.vias[-1:], query.vias[:-1]
    if hints and not query.names and (query.refers or not query.computes):
        query.names, query.hinted = list(hints), True
    return query


def _joined(spans: Sequence[Span]) -> list[Span]:
    """Wanted or superlative words side by side are one phrase, as is a particle with what it opens."""
    joined: list[Span] = []
    for span in spans:
        last = joined[-1] if joined else None
        is_next = last and last.at + len(WORD.findall(last.text)) == span.at
        tags = {span.tag, last.tag} if last and is_next else {""}
        is_particle = last and len(last.text) < 3 and last.text.isalpha() and tags in ({"is"}, {"name"})
        if last and (tags == {"want"} or tags <= set(PICKS) or is_particle):
            span = replace(joined.pop(), text=f"{last.text} {span.text}")
        joined.append(span)
    return joined


def exceptions_of(clause: Clause) -> list[Test]:
    """The tests that leave out what a clause names or describes."""
    query = query_of(replace(clause, spans=[span for span in clause.spans if span.tag != "not"]))
    names = query.names or ([] if query.tests else query.things)
    return [replace(test, negated=True) for test in (*query.tests, *(Test("name", name) for name in names))]
