"""The lines of the user's files on which an answer rests. Each is taken from a tool's result."""

from typing import Any

from surefoot.core.state import State
from surefoot.decide.rules import Rules
from surefoot.text.figures import figures
from surefoot.text.passages import Passage, read_passages
from surefoot.text.values import words

_MOST = 5


def sources_of(answer: str, state: State, rules: Rules) -> list[dict[str, Any]]:
    names = {name for name, tool in rules.tools.items() if tool.evidence == "passages"}
    if not names:
        return []
    results = (
        call.result or "" for call in reversed(state.calls) if call.name in names and call.outcome == "ok"
    )
    passages = list(dict.fromkeys(one for result in results for one in read_passages(result)[0]))
    if state.memo.get(f"{len(state.said)} read notes"):
        quoted = [one for text in state.chosen("quoted") for one in read_passages(text)[0]]
        excerpts = [one for one in quoted if any(one.file == p.file and one.text in p.text for p in passages)]
    else:
        excerpts = _behind(answer, state.said[-1], passages)
    return [excerpt.source() for excerpt in excerpts]


def _behind(answer: str, question: str, passages: list[Passage]) -> list[Passage]:
    """For an answer in a model's own words: the fewest lines that hold what it adds to the question."""
    asked = _marks(question)
    news = _marks(answer) - asked
    lines = [(one, line, _marks(line)) for one in passages for line in one.statements()]
    left, excerpts = set(news), list[Passage]()
    while lines and len(excerpts) < _MOST:
        passage, line, marks = max(
            lines, key=lambda one: (_weight(one[2] & left), len(asked & (one[2] | _marks(one[0].title))))
        )
        # One shared word is chance, unless it is half of what the answer or the line has to say.
        if not (shared := marks & left) or (_weight(shared) < 2 < min(len(news), len(marks))):
            break
        excerpts.append(passage.excerpt([line]))
        left -= marks
    return excerpts


def _marks(text: str) -> set[object]:
    """Its words, and its figures in any spelling."""
    from surefoot.text.search import terms  # It brings SQLite, which most runs do without.

    found: set[object] = {(frozenset(figure.needs[0]),) for figure in figures(text)}
    stems = (word for part in text.split("\n") for term in terms(part) for word in words(term))
    return found | {word for word in stems if not word.isdigit()}


def _weight(marks: set[object]) -> int:
    return sum(1 if isinstance(mark, str) else 3 for mark in marks)
