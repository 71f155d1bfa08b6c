"""Having the model put an answer into words, in a short prompt with no tools in sight."""

import json
import re
from collections.abc import Sequence
from datetime import date

from surefoot.core.messages import Assistant, User
from surefoot.core.run import Call
from surefoot.guides.small.schemas import for_grammar
from surefoot.guides.small.table import heading
from surefoot.guides.small.work import Work
from surefoot.models.engine import Turn, Written
from surefoot.text.evidence import unsupported_figures
from surefoot.text.names import unsupported_names
from surefoot.text.values import amount, moment, quotes, words

_ANSWERING = (
    "You are a helpful assistant. Answer briefly, from the facts given. Copy names and figures exactly."
)
_TALKING = (
    "You are a helpful assistant. Answer briefly. You can explain and write, "
    "but you cannot act in the real world or look things up."
)
_DAY = re.compile(r"(?<![\w/-])\d{4}-\d\d-\d\d(?![\w/-]|\.\w)")
_YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")
_EARLIER = 8  # Messages.


def system(work: Work, role: str, *, dated: bool = True) -> Turn:
    parts = [role, work.request.instructions, f"Today's date is {work.request.today}." * dated]
    return Turn("system", "\n\n".join(filter(None, parts)))


def complaints(work: Work) -> list[str]:
    """What the loop has said against earlier answers to this message."""
    said = [message for message in work.request.messages if isinstance(message, User)]
    last = max(at for at, message in enumerate(said) if not message.nudge)
    return [one.text for one in said[last:] if one.nudge in ("empty", "grounding", "check", "output")][-2:]


async def word(work: Work, facts: str, *, is_checked: bool = False) -> Written:
    """The answer to the message: from `facts`, or else from the conversation and what the model knows.

    One that `is_checked` is not streamed. It gets today's date only to compare with another: a small model
    would work it into the answer, which the check then refuses.
    """
    output = work.request.output
    form = [] if output is None else [f"Answer in JSON, to this schema: {json.dumps(output)}"]
    opening, question, demands = (
        system(work, _ANSWERING if facts else _TALKING, dated=not is_checked or bool(_YEAR.search(facts))),
        _question(work),
        [*form, *complaints(work)],
    )
    room = max(work.room - len(" ".join([opening.content, question, *demands]).encode(errors="replace")), 0)
    if facts:
        facts = clip(facts if output else _DAY.sub(_spell, facts), room)
        question = (
            f"Facts:\n{facts}\n\nQuestion: {question}\nGive a short, complete answer in your own words."
        )
    turns = [
        opening,
        *([] if facts else _earlier(work, room // 2)),
        Turn("user", "\n\n".join([question, *demands])),
    ]
    return await work.write(
        turns, stream=not is_checked, schema=None if output is None else for_grammar(output)
    )


def _question(work: Work) -> str:
    """The message or, for "And Lisbon?", the question that it repeats."""
    return " ".join(clause["text"] for clause in work.get("clauses")) if work.get("repeats") else work.message


def is_faithful(work: Work, answer: str, facts: str, values: Sequence[str]) -> bool:
    """Whether an answer has each value that code found, or else something of the facts, and adds nothing."""
    asked = [*work.request.said, work.request.instructions]
    if "Question:" in answer or "Facts:" in answer:  # It copied its prompt.
        return False
    if unsupported_figures(answer, [facts, *asked]) or unsupported_names(answer, [facts, *asked]):
        return False
    cells = [found for line in facts.splitlines() for found in re.findall(r": ([^;:]+)", line)]
    news = set(words(" ".join(cells))) - set(words(" ".join(asked)))
    if not values:
        return (
            bool(unsupported_figures(answer, asked))
            or len([w for w in news & set(words(answer)) if len(w) > 3]) > 1
        )
    return all(
        quotes(answer, value.partition(" (")[0])
        or (bool(moment(value) or amount(value)) and not unsupported_figures(value, [answer]))
        for value in values
    )


def results(calls: Sequence[Call], room: int) -> str:
    """Results as facts, each with an equal share of the room."""
    return "\n".join(
        heading(call.name, call.arguments.values())
        + (": " if call.outcome == "ok" else " FAILED: ")
        + clip(call.result or "", max(room // len(calls), 160))
        for call in calls
    )


def clip(text: str, room: int) -> str:
    """Bytes follow tokens more closely than characters do, across scripts."""
    data = text.encode(errors="replace")
    return text if len(data) <= room else data[:room].decode(errors="ignore") + " [cut]"


def _earlier(work: Work, room: int) -> list[Turn]:
    turns: list[Turn] = []
    for message in work.request.messages:
        if isinstance(message, User) and not message.nudge:
            turns += [Turn("user", clip(message.text, room // _EARLIER)), Turn("assistant", "(no answer)")]
        elif isinstance(message, Assistant) and not message.calls and turns:
            turns[-1] = Turn("assistant", clip(message.text, room // _EARLIER))
    return turns[-_EARLIER - 2 : -2]


def _spell(found: re.Match[str]) -> str:
    """A small model that turns 2026-11-21 into words often takes the wrong month."""
    try:
        day = date.fromisoformat(found[0])
    except ValueError:
        return found[0]
    return f"{day:%B} {day.day}, {day.year}"
