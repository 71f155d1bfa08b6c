"""The answers that code writes itself, and the signs in a model's draft that a call is missing."""

import re

from surefoot.models.guided.outcomes import cause_of, is_breakdown, is_empty
from surefoot.models.guided.scene import Scene
from surefoot.models.guided.tracing import names_a_key
from surefoot.models.guided.words import stems
from surefoot.policy.grounding import unsupported_figures

_AT_A_LOSS = re.compile(r"\b(not|no|cannot|unable|unknown|unavailable|sorry)\b|n't", re.IGNORECASE)
_NAME = re.compile(r"(?<=[a-z,:] )[A-Z][a-z]+")
_KEY_FIELD = re.compile(r'"(\w+)": "?([^",}]+)')
_SENTENCE = re.compile(r"[A-Z]\S* \S+ [^\n{}]{1,200}")
_STRANGE_WORDS = 3


def falls_short(draft: str, scene: Scene) -> bool:
    """Whether the draft makes something up, admits that it does not know, or has only an identifier to offer."""
    if unsupported_figures(draft, [scene.given, scene.request.today]) or _AT_A_LOSS.search(draft):
        return True
    known, used = stems(scene.given), set(filter(str.isalpha, stems(draft)))
    if stems(" ".join(_NAME.findall(draft))) - known or len(used - known) >= _STRANGE_WORDS:
        return True
    keys = (f"{key} {value}" for key, value in _KEY_FIELD.findall(scene.given) if names_a_key(key))
    no_news = " ".join([scene.now.question, *keys])
    return not (used & known) - stems(no_news) and not unsupported_figures(draft, [no_news])


def report_of_actions(scene: Scene) -> str | None:
    """The tools' own words, where only actions ran and each said in a sentence what came of it."""
    results = scene.standing
    if results and all(scene.acted(r) and r.outcome == "ok" and _SENTENCE.fullmatch(r.text) for r in results):
        return None if any(map(is_empty, results)) else " ".join(map(cause_of, results))
    return None


def report_of_failure(scene: Scene) -> str | None:
    """What to say when every call came to nothing. A small model would turn that into a claim."""
    results = scene.standing
    if not results or not all(map(scene.came_to_nothing, results)):
        return None
    first = results[0]
    lines = []
    for result in (result for result in results if result.call.name == first.call.name):
        name = result.call.name
        if result.outcome == "denied":
            reason = cause_of(result).partition("Their reason: ")[2]
            lines.append(f"I did not run {name}, because it was denied" + (f": {reason}" if reason else "."))
        elif is_empty(result):
            sought = ", ".join(f'"{value}"' for value in result.call.object.values())
            lines.append(f"I could not find {sought or 'anything'}: {name} returned no results.")
        elif scene.acted(result) or is_breakdown(result) or result.outcome == "invalid":
            lines.append(f"I could not do that: {cause_of(result)}")
        else:
            lines.append(f"I could not find that: {cause_of(result)}")
    return "\n".join(dict.fromkeys(lines))
