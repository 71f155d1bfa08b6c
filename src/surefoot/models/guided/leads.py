"""The tools that may be worth another call. Without a lead, the model is not asked for one."""

import re
from dataclasses import dataclass, field

from surefoot.core.messages import Result, ToolSpec
from surefoot.models.guided.intent import is_named, only_reads
from surefoot.models.guided.outcomes import is_breakdown
from surefoot.models.guided.scene import Scene
from surefoot.models.guided.schemas import properties, required
from surefoot.models.guided.slots import offered
from surefoot.models.guided.tracing import Source, names_a_key
from surefoot.models.guided.words import overlap, stems

_CORRECTIONS = 2


@dataclass
class Leads:
    """
    Attributes:
        firm: Tools to try before an answer is drafted.
        faint: Tools to try only if the draft shows that something is missing.
        held_back: The calls that still wait for an argument, as in `Exchange`.
    """

    firm: list[ToolSpec] = field(default_factory=list)
    faint: list[ToolSpec] = field(default_factory=list)
    held_back: dict[str, str] = field(default_factory=dict)


def find_leads(scene: Scene, tools: list[ToolSpec]) -> Leads:
    now = scene.now
    if any(result.outcome in ("denied", "unknown") for result in now.results):
        return Leads()
    invalid = {result.call.name for result in now.latest if result.outcome == "invalid"}
    if invalid and sum(result.outcome == "invalid" for result in now.results) <= _CORRECTIONS * len(
        now.latest
    ):
        return Leads([tool for tool in tools if tool.name in invalid])
    if scene.just_missed:
        return Leads(_second_tries(scene, tools))
    return _next_steps(scene, tools)


def _next_steps(scene: Scene, tools: list[ToolSpec]) -> Leads:
    now, leads = scene.now, Leads()
    good = [result for result in now.results if not scene.came_to_nothing(result)]
    served = {result.call.name for result in good}
    unmet = stems(now.question) - stems(" ".join(f"{r.call.name} {r.call.arguments} {r.text}" for r in good))
    for tool in tools:
        is_fed = bool(offered(tool, scene))
        is_spoken_of = tool.name not in now.tried and bool(unmet & stems(f"{tool.name} {tool.description}"))
        if tool.name in now.held_back or (is_fed and tool.name in now.tried - served):
            leads.firm.append(tool)
        elif not only_reads(tool):
            if tool.name not in now.tried and is_named(tool, now.question) and (is_spoken_of or is_fed):
                leads.firm.append(tool)
        elif any(map(scene.acted, good)):
            leads.faint += [tool] if is_spoken_of else []
        elif is_fed and is_spoken_of:
            leads.firm.append(tool)
        elif is_fed or is_spoken_of:
            leads.faint.append(tool)
    # A result may lead to what a held-back call lacks only by way of another lookup.
    waiting = [tool for tool in leads.firm if tool.name in now.held_back]
    if waiting and not any(offered(tool, scene) for tool in waiting):
        between = [tool for tool in tools if only_reads(tool) and _is_next_link(tool, scene)]
        if between:
            return Leads(between, leads.faint, now.held_back)
    return leads


def _is_next_link(tool: ToolSpec, scene: Scene) -> bool:
    return tool.name not in scene.now.tried and any(map(names_a_key, offered(tool, scene)))


def _second_tries(scene: Scene, tools: list[ToolSpec]) -> list[ToolSpec]:
    """A first miss may come of a bent phrase, of a close choice, or of giving one tool what another takes."""
    now = scene.now
    missed = now.latest[0]
    is_first = len(now.results) == len(now.latest)
    is_early = is_first or (
        len(now.results) == 2 and len(now.tried) == 1 and all(map(scene.came_to_nothing, now.results))
    )
    if not is_early or is_breakdown(missed) or missed.call.name not in scene.tools:
        return []
    texts = {name: value for name, value in missed.call.object.items() if isinstance(value, str)}
    if scene.acted(missed):
        texts = {name: value for name, value in texts.items() if _is_blamed(value, missed)}
    bent = any(value.casefold() not in scene.given.casefold() for value in texts.values())
    again = [scene.tools[missed.call.name]] if bent and is_first and not scene.acted(missed) else []
    others = [tool for name in texts for tool in suppliers(name, tools, scene) if tool.name not in now.tried]
    if now.runner_up not in now.tried and not scene.acted(missed):
        others += [tool for tool in tools if tool.name == now.runner_up and only_reads(tool)]
    return [tool for tool in tools if tool in again or tool in others]


def _is_blamed(value: str, result: Result) -> bool:
    """Whether a failure names a value that has no digit, as a name in place of an identifier has none."""
    return Source(result.text).quotes(value) and not re.search(r"\d", value)


def suppliers(lacking: str, tools: list[ToolSpec], scene: Scene) -> list[ToolSpec]:
    """The lookups that might give the value of a parameter, the closest in their words first."""
    has_code = bool(re.search(r"[\d@]", scene.given))

    def closeness(tool: ToolSpec) -> int:
        needs = required(tool.parameters)
        needs_code = any(names_a_key(name) or name.endswith("_number") for name in needs)
        if not only_reads(tool) or lacking in needs or (needs_code and not has_code):
            return 0
        about = stems(f"{tool.name} {tool.description} {' '.join(properties(tool.parameters))}")
        searches = names_a_key(lacking) and bool(about & stems("search find lookup list"))
        return (
            2 * overlap(stems(lacking) - stems("id name number"), about)
            + overlap(stems(scene.now.question), about)
            + searches
        )

    return sorted(filter(closeness, tools), key=closeness, reverse=True)
