"""The answers that code writes itself, and its checks on those that the model writes."""

import re

from surefoot.core.messages import Result
from surefoot.models.guided.intent import inquires
from surefoot.models.guided.outcomes import cause_of, is_breakdown, is_empty
from surefoot.models.guided.recap import heading, spell_dates
from surefoot.models.guided.scene import Scene
from surefoot.models.guided.tracing import names_a_key
from surefoot.models.guided.words import stems, words
from surefoot.policy.grounding import unsupported_figures

_AT_A_LOSS = re.compile(r"\b(not|no|cannot|unable|unknown|unavailable|sorry)\b|n't", re.IGNORECASE)
_NAME = re.compile(r"(?<=[a-z,:] )[A-Z][a-z]+")
_FIELD = re.compile(r'"(\w+)": "?([^",}]+)')
_SENTENCE = re.compile(r"[^\W\d]\S* [^\n{}]{1,200}")
_STRANGE_WORDS = 3
_SHORT_RESULT = 200


def falls_short(draft: str, scene: Scene) -> bool:
    """Whether a draft makes something up, admits that it does not know, or offers only an identifier."""
    if unsupported_figures(draft, [scene.given, scene.request.today]) or _AT_A_LOSS.search(draft):
        return True
    known = stems(scene.given) | stems(spell_dates(scene.given))
    if stems(" ".join(_NAME.findall(draft))) - known or len(_terms(draft) - known) >= _STRANGE_WORDS:
        return True
    keys = (f"{key} {value}" for key, value in _FIELD.findall(scene.given) if names_a_key(key))
    return not _draws_on(draft, scene.given, " ".join([scene.now.question, *keys]))


def left_out(answer: str, scene: Scene) -> str:
    """The short results of the last step that an answer makes no use of, as lines to put under it."""
    latest = [result for result in scene.now.latest if not scene.is_echo(result) and not is_empty(result)]
    lines = []
    for result in latest:
        rest = [scene.now.question, *(other.text for other in latest if other is not result)]
        if result.outcome == "ok" and len(result.text) <= _SHORT_RESULT:
            has_news = _draws_on(result.text, result.text, " ".join(rest))
            if has_news and not _draws_on(answer, result.text, " ".join(rest)):
                lines.append(f"\n{heading(result)}: {_without_marks(result.text)}")
    return "".join(lines)


def _without_marks(text: str) -> str:
    return re.sub(r'[{}"\[\]]', "", text) if text.startswith(("{", "[")) else text


def _terms(text: str) -> set[str]:
    return set(filter(str.isalpha, stems(text)))


def _draws_on(answer: str, text: str, besides: str) -> bool:
    """Whether an answer has a word or a figure that stands in `text` but not in `besides`."""
    figures = set(unsupported_figures(answer, [besides])) - set(unsupported_figures(answer, [text]))
    return bool(figures or (_terms(answer) & stems(text)) - stems(besides))


def report(scene: Scene) -> str | None:
    """What to say where a model has nothing to add, and a small one would turn a miss into a claim."""
    results = scene.standing
    if not results:
        return None
    if all(map(scene.came_to_nothing, results)):
        first_choice = (result for result in results if result.call.name == results[0].call.name)
        return "\n".join(dict.fromkeys(_failure(result, scene) for result in first_choice))
    actions = list(filter(scene.acted, results))
    if not actions or (actions != results and inquires(scene.now.question)):
        return None
    if all(result.outcome == "ok" and _SENTENCE.fullmatch(result.text) for result in actions):
        return "\n".join(f"Done: {heading(done)}." if is_empty(done) else cause_of(done) for done in actions)
    if all(map(scene.came_to_nothing, actions)):
        return "\n".join(_failure(result, scene) for result in actions)
    return None


def ask_for(tool: str, parameter: str) -> str:
    return f"I cannot run {tool} without the {' '.join(words(parameter))}. What is it?"


def _failure(result: Result, scene: Scene) -> str:
    name = result.call.name
    if result.outcome == "denied":
        reason = cause_of(result).partition("Their reason: ")[2]
        return f"I did not run {name}, because it was denied" + (f": {reason}" if reason else ".")
    if is_empty(result):
        sought = ", ".join(f'"{value}"' for value in result.call.object.values())
        return f"I could not find {sought or 'anything'}: {name} returned no results."
    was_lookup = not (scene.acted(result) or is_breakdown(result) or result.outcome == "invalid")
    return f"I could not {'find' if was_lookup else 'do'} that: {cause_of(result)}"
