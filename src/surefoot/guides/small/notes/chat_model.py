"""The chat model's part: it translates a quote, and picks the line where the readers cannot be had."""

import json
from collections.abc import Sequence

from surefoot.guides.small.notes.choosing import Quote, Verdict
from surefoot.guides.small.work import Work
from surefoot.models.engine import Turn
from surefoot.text.language import language_of
from surefoot.text.passages import Passage
from surefoot.text.phrases import PHRASES
from surefoot.text.values import months, words

_PICKING = "Copy the line of the notes that answers the question."
_LONGEST = 300  # Characters that are worth the wait for a translation.
_SAME_MEANING = 0.9


async def pick(work: Work, question: str, passages: Sequence[Passage]) -> Verdict:
    """A grammar holds the model to the notes' own lines. Left free to decline, it declines too much."""
    passages = passages[:2]
    lines = {one.plain(line): Quote(one, [line]) for one in reversed(passages) for line in one.statements()}
    notes = "\n\n".join("\n".join([f"{one.title}:", *map(one.plain, one.statements())]) for one in passages)

    async def ask() -> str:
        turns = [Turn("system", _PICKING), Turn("user", f"{notes}\n\nQuestion: {question}")]
        written = await work.write(turns, schema={"enum": [*lines]})
        try:
            return str(json.loads(written.text))
        except ValueError:
            return ""

    if lines and (quote := lines.get(await work.once(["line", question], ask))):
        return Verdict([quote], is_sure=False)
    return Verdict([Quote(one, one.statements()[:1], "nearest") for one in passages])


async def translate(work: Work, text: str, language: str) -> str | None:
    """None unless it keeps every number and month, and the encoder finds that it means the same."""
    if len(text) > _LONGEST or not (encoder := work.meaning.encoder):
        return None

    async def ask() -> str:
        name = PHRASES[language].language
        turns = [
            Turn("system", "You are a translator. Reply with the translation alone."),
            Turn("user", f"Translate into {name}:\n{text}"),
        ]
        written = await work.write(turns, max_tokens=20 + len(text) // 2)
        return "" if written.cut else written.text.strip()

    translation = await work.once(["translation", text, language], ask)
    ours, theirs = encoder.vectors([text, translation])
    if (
        language_of(translation) == language
        and _facts(text) == _facts(translation)
        and ours @ theirs > _SAME_MEANING
    ):
        return str(translation)
    work.note("refused", f"The model's translation strayed from the note: {translation[:300]}")
    return None


def _facts(text: str) -> list[str]:
    return sorted(str(months().get(word, word)) for word in words(text) if word.isdigit() or word in months())
