"""Which passage answers a question, and with which of its lines.

The ranker knows what a passage is about, and the extractor whether it has the very fact. A reading's score is
the sum of their log odds, with what code knows of names and dates.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from surefoot.text.language import language_of
from surefoot.text.passages import Passage, sentence
from surefoot.text.periods import period_in
from surefoot.text.readers import Extractor, Ranker
from surefoot.text.search import terms
from surefoot.text.values import months, quotes, words

SURE, LIKELY = 3.0, -7.0
"""The scores from which a reading is given as the answer, and given with a doubt."""

_READ = 4  # Passages that the extractor reads, besides the search's own first two.
_A_HALVING, _IN_PERIOD, _LACKS_NAME, _UNREAD, _EVERY_WORD = 1.5, 4.0, 12.0, -2.0, 4.0
_ASKS = r"(?i)^\W*(?:is|are|was|were|do|does|did|can|could|has|have|will|should)(?:n.t)?\b"
_WH = r"(?i)\b(?:what|which|who|whose|whom|when|where|why|how)(?:'?s)?\b"
_LINK = re.compile(r"\[\[([^][|#]{1,100})[^][]{0,100}\]\]")
_LISTED = re.compile(r"(?:[-*+•]|\d+[.)])\s")


@dataclass(frozen=True)
class Reading:
    """What the models make of a passage.

    Attributes:
        span: The words that the extractor marked, if it could read the passage.
        marked: The places among the passage's statements of those that the span touches.
        odds: The extractor's share of the score.
    """

    passage: Passage
    score: float
    span: str = ""
    marked: tuple[int, ...] = ()
    odds: float = 0.0


@dataclass(frozen=True)
class Link:
    """A `[[link]]`, and the statement that has it."""

    passage: Passage
    statement: str
    target: str

    def leads_to(self, passage: Passage) -> bool:
        names = (passage.stem, *passage.context.split(" > "))
        return passage.file != self.passage.file and words(self.target.rpartition("/")[2]) in map(
            words, names
        )


class Reader:
    def __init__(self, ranker: Ranker, extractor: Extractor, question: str, today: date) -> None:
        self._score, self._find = cache(ranker.score), cache(extractor.find)
        self.is_english = language_of(question) == "en"
        self.period = period_in(question, today)
        self.is_yes_or_no = bool(re.match(_ASKS, question)) and not re.search(_WH, question)
        self.has_two_parts = bool(re.search(r"(?i)\s(?:and|und|et|y)\s", question))
        self.may_chain = not re.match(r"(?i)\W*(?:who|which)", question)  # For these, a name is the answer.
        self.keywords = {stem for term in terms(question) for stem in words(term)}
        # The models were trained on whole questions.
        asked = question.strip().rstrip("?").strip()
        is_bare = self.is_english and not (self.is_yes_or_no or re.search(_WH, asked))
        self.question = f"What is the {asked}?" if is_bare else f"{asked[:1].upper()}{asked[1:]}?"
        capitals = re.findall(r"(?<=[\w,] )[^\W\d_]{3,}", question) if self.is_english else []
        self.names = [name for name in capitals if name.istitle() and words(name)[0] not in months()]

    def read(self, passages: Sequence[Passage]) -> list[Reading]:
        """Best first."""
        passages = [passage for passage in passages if passage.statements()]
        ranked = [
            Reading(one, self._score(self.question, one.prose()) + self._prior(one, at, passages))
            for at, one in enumerate(passages)
        ]
        best = sorted(ranked, key=lambda one: -one.score)[:_READ]
        best += [one for one in ranked[:2] if one not in best]
        return sorted(map(self.marked, best), key=lambda one: -one.score)

    def links(self, passages: Sequence[Passage]) -> list[Link]:
        """Those in the search's first passages that stand beside a word of the question."""
        return [
            Link(passage, statement, target)
            for passage in passages[:2]
            for statement in passage.statements()
            for target in _LINK.findall(statement)[:1]
            if self.keywords & set(words(_LINK.sub("", statement))) and not quotes(self.question, target)
        ][:2]

    def through(self, link: Link, passage: Passage) -> Reading:
        """A reading of a linked note, which goes on from the line that links to it."""
        before = f"{sentence(link.passage.title)} {sentence(link.passage.plain(link.statement))}"
        return self.marked(
            Reading(passage, self._score(self.question, f"{before} {passage.prose()}")), before
        )

    def marked(self, reading: Reading, after: str = "") -> Reading:
        """With the extractor's view of it. It reads the passage `after` some other text."""
        passage = reading.passage
        if not self.is_english or language_of(passage.text) != "en":
            # With no second opinion, the ranker's doubt counts twice.
            return replace(reading, score=reading.score + _UNREAD + min(reading.score, 0), odds=_UNREAD)
        parts = [sentence(passage.plain(one)) for one in passage.statements()]
        head = f"{after} {sentence(passage.title)}".lstrip()
        found = self._find(self.question, text := " ".join([head, *parts]), *[len(head)] * bool(after))
        marked, start = [], len(head) + 1
        for at, part in enumerate(parts):
            marked += [at] * (found.start < start + len(part) and found.end > start)
            start += len(part) + 1
        span = text[found.start : found.end]
        said = words(" ".join([head, *(parts[at] for at in marked)]))
        bonus = _EVERY_WORD * (found.odds > 0 and self.keywords <= set(said))
        return replace(
            reading,
            score=reading.score + found.odds + bonus,
            span=span,
            marked=tuple(marked),
            odds=found.odds,
        )

    def quote(self, reading: Reading) -> list[str]:
        """The statements that answer. The less sure the models are of the line, the more is given."""
        passage, marked = reading.passage, set(reading.marked)
        statements = passage.statements()
        if reading.odds < SURE or self.is_yes_or_no or not marked:
            texts = [f"{sentence(passage.title)} {passage.plain(one)}" for one in statements]
            scores = [self._score(self.question, text) for text in texts]
            best = max(range(len(scores)), key=scores.__getitem__)
            # The first line often says only what the note is about, which pleases the ranker.
            is_agreed = best in marked and reading.odds > 0 if reading.span else best > 0 and scores[best] > 0
            marked = marked | {best} if is_agreed or self.is_yes_or_no else set(range(len(statements)))
        first, last = min(marked), max(marked)
        is_item = [bool(_LISTED.match(one)) for one in statements] + [False]
        leads = statements[last].endswith(":") or statements[last].startswith("#")
        # One item of a list is seldom the whole answer, unless it is a field with a name of its own.
        if leads or (is_item[last] and (first < last or not re.search(r"\w\W*: ", statements[last]))):
            last += leads
            while is_item[min(last + 1, len(statements))]:
                last += 1
            while first and is_item[first] and is_item[first - 1]:
                first -= 1
        return statements[first : last + 1]

    def _prior(self, passage: Passage, place: int, passages: Sequence[Passage]) -> float:
        prior = -_A_HALVING * math.log2(1 + place)
        if self.period and any(one.date in self.period for one in passages):
            prior += _IN_PERIOD * (passage.date in self.period)
        heading = f"{passage.title} {passage.statements()[0] * passage.text.startswith('#')}"
        prior += _EVERY_WORD * (len(self.keywords & set(words(heading))) > 2)
        # "The Honda's premium" is not in a note that never speaks of a Honda.
        note = " ".join(one.prose() for one in passages if one.file == passage.file)
        note = f"{passage.file} {note}"
        titles = [one.stem for one in passages]
        lacks = [not quotes(note, name) for name in self.names]
        if lacks and (all if self.has_two_parts else any)(lacks):
            return prior - _LACKS_NAME
        # A note's title is a name too, but may also be a plain word.
        named = [quotes(note, title) for title in titles if quotes(self.question, title)]
        return prior - _LACKS_NAME / 2 * bool(named and not any(named))
