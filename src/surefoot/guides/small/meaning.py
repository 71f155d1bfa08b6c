"""How near a person's phrase is to the name of a tool, a field or a value.

Every threshold on nearness is one on the encoder, which is the same whichever chat model runs.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from datetime import date, timedelta
from functools import cache, lru_cache, partial

import numpy as np

from surefoot.core.errors import ModelError
from surefoot.core.events import Notice
from surefoot.core.messages import ToolSpec
from surefoot.guides.small import tagger
from surefoot.guides.small.tagger import Clause, Span
from surefoot.models.base import Emit
from surefoot.models.embedded.background import in_background
from surefoot.text.encoder import FILES, REPO, Encoder, encoder_in
from surefoot.text.transformer import Floats
from surefoot.text.values import words

STRONG, WEAK = 0.6, 0.3
SURE = 0.9  # The odds of a mood, from which it is acted on.
ON_TOPIC = 0.35  # How well a text must suit a tool, where trying that tool is not free.
_TRANSLATION = 0.85
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_PLEASANTRIES = [
    "hello",
    "good morning",
    "thank you",
    "thanks a lot",
    "great, thanks",
    "goodbye",
    "how are you",
]
PAIRS = tagger.WEIGHTS.with_name("pairs.npz")


class Meaning:
    """With no encoder, only spelling counts and nothing is sure."""

    def __init__(self, encoder: Encoder | None) -> None:
        self.encoder = encoder
        self.near = lru_cache(100_000)(self._near)

    def read(self, text: str) -> list[Clause]:
        if self.encoder:
            return tagger.read(self.encoder, text)
        marked = enumerate(tagger.WORD.findall(text[:2000]))
        return [
            Clause(
                "ask", text, [Span("name", word, at) for at, word in marked if re.search(r"\d", word)], 0.0
            )
        ]

    def _near(self, phrase: str, label: str, *, whole: bool = False) -> float:
        """From 0 to 1, by spelling or by meaning. With `whole`, to spell part of the label is not enough."""
        ours, theirs = set(words(phrase)), set(words(label))
        shared = {word for word in ours & theirs if len(word) > 2 or ours == {word} or theirs == {word}}
        spelled = (
            len(shared) / len(ours | theirs) * 0.35 + (0.65 if shared in (ours, theirs) else 0.4)
            if shared
            else 0
        )
        spelled = 0 if whole and shared != theirs else spelled
        if not self.encoder or not ours or not theirs:
            return spelled
        ends = self._vectors(phrase, label)
        ends = ends + np.tanh(ends @ _pairs()["down"]) @ _pairs()["up"]
        meant = float(ends[0] @ ends[1] / np.prod(np.linalg.norm(ends, axis=1)))
        return 0.9 * max(spelled, meant) + 0.1 * min(spelled, max(meant, 0)) if spelled else meant * 0.95

    def fit(self, phrase: str, field: str, text: str) -> float:
        """As `near`, and more for a field whose own words stand in the text around the phrase."""
        own = [word for word in words(field) if len(word) > 2]
        share = (
            sum(word in words(text) for word in own) / len(own) if own and not field.endswith(" id") else 0
        )
        return max(self.near(phrase, field), 0.65 * (share == 1)) + 0.15 * share

    def agrees(self, phrase: str, label: str) -> float:
        """The odds that a phrase affirms its label: "settled" does `paid`, and "unpaid" does not."""
        if not self.encoder or words(phrase) == words(label):
            return 1.0
        ends = self._vectors(phrase, label)
        ours, theirs = np.tanh(ends @ _pairs()["poles"] + _pairs()["shift"])
        return float(
            1 / (1 + np.exp(-(ours @ theirs + (ends[0] @ ends[1] * _pairs()["mix"][0] + _pairs()["mix"][1]))))
        )

    def suits(self, text: str, tool: ToolSpec) -> float:
        """How near a whole clause is to what a tool is for."""
        if not self.encoder:
            return len(set(words(text)) & set(words(about(tool)))) / (len(set(words(text))) or 1)
        ours, *theirs = self.encoder.vectors([text, about(tool), spaced(tool.name)])
        return max(float(ours @ other) for other in theirs)

    def acts(self, tool: ToolSpec) -> bool | None:
        """Whether a tool changes things, or None where that is neither declared nor plain."""
        if tool.declared:
            return tool.effect != "read"
        clause = self.read(about(tool))[0]
        return {"order": True, "ask": False}.get(clause.mood) if clause.certainty >= SURE else None

    def number(self, text: str) -> int | None:
        """The small number that a word spells, in any language."""
        return self._which(text, _NUMBERS.split())

    def asks_quantity(self, text: str) -> bool:
        openings = (" ".join(text.split()[:size]) for size in (1, 2))
        return any(self._which(opening, ["how much", "how many"]) is not None for opening in openings)

    def asks_time(self, text: str) -> bool:
        return self._which(text, ["when"]) is not None

    def is_pleasantry(self, text: str) -> bool:
        return self._which(text.strip(" .!?"), _PLEASANTRIES) is not None

    def days(self, text: str, today: date) -> tuple[str, str] | None:
        """The first and last day of "next week" and the like, in any language."""
        monday, periods = today - timedelta(today.weekday()), {}
        for step, day, word in ((-1, "yesterday", "last"), (0, "today", "this"), (1, "tomorrow", "next")):
            year, month = divmod(today.year * 12 + today.month - 1 + step, 12)
            periods[day] = (str(today + timedelta(step)),) * 2
            periods[f"{word} week"] = str(monday + timedelta(7 * step)), str(monday + timedelta(7 * step + 6))
            periods[f"{word} month"] = (f"{year}-{month + 1:02}",) * 2
            periods[f"{word} year"] = (str(today.year + step),) * 2
        at = self._which(text, list(periods))
        return None if at is None else list(periods.values())[at]

    def _which(self, text: str, phrases: list[str]) -> int | None:
        if not self.encoder:
            return None
        ours, *theirs = self.encoder.vectors([text.lower(), *phrases])
        scores = [float(ours @ other) for other in theirs]
        return int(np.argmax(scores)) if max(scores) > _TRANSLATION else None

    def prepare(self, texts: list[str]) -> None:
        """Encoding many texts together is quicker."""
        if self.encoder and texts:
            self._vectors(*texts)

    def _vectors(self, *texts: str) -> Floats:
        assert self.encoder
        return self.encoder.vectors([spaced(text) for text in texts])


def spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[_.]+(?=\w)", " ", name[:300]).lower().strip()


def about(tool: ToolSpec) -> str:
    """A tool's name in words, and the first sentence of its description."""
    sentence = re.split(r"(?<=\.)\s|\n\n", tool.description.strip())[0][:300]
    return ": ".join(filter(None, [spaced(tool.name), sentence]))


@cache
def _pairs() -> dict[str, Floats]:
    with np.load(PAIRS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


_loaded: list[Meaning] = []


async def load(emit: Emit, meanwhile: Callable[[], Awaitable[None]] = lambda: asyncio.sleep(0)) -> Meaning:
    """The process's encoder, which is downloaded on first use. `meanwhile` runs as it loads."""
    from surefoot.models.embedded.download import fetch_files

    if not _loaded:
        try:
            folder = await in_background(partial(fetch_files, REPO, FILES), emit)
            # In this order: the tokenizer lets go of the interpreter while it loads, and llama.cpp does not.
            encoder, _ = await asyncio.gather(in_background(lambda _: encoder_in(folder), emit), meanwhile())
            _loaded.append(Meaning(encoder))
        except (ModelError, OSError, ValueError, RuntimeError) as error:
            limits = (
                "Without that encoder, nothing is computed from lists and every action waits for approval."
            )
            emit(Notice(text=f"{getattr(error, 'cause', str(error).partition('. ')[0])}. {limits}"))
            _loaded.append(Meaning(None))
    return _loaded[0]
