"""Narrowing a call's grammar to the values that it can sensibly take.

Left free, a small model repeats the argument that has just failed, though the right one is in a result.
"""

import re
from collections.abc import Iterator

from surefoot.core.messages import Result, ToolSpec
from surefoot.models.guided.scene import Scene
from surefoot.models.guided.schemas import Schema, arguments_schema, properties, required
from surefoot.models.guided.tracing import Source, names_a_key, squeeze
from surefoot.models.guided.words import FILLER, stems, words

_FIELD = re.compile(r"""(?<!\w)(\w{1,40})["']?\s?[:=]\s?["']?([^\s"',;{}()\[\]][^"',;\n{}()\[\]]{0,79})""")
_CODE = re.compile(
    r"(?<![\w-])[A-Za-z]{1,8}[-_]?\d[\w-]{0,40}|(?<=#)\d{1,18}|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]{1,64}\w"
)
_BARE = re.compile(r"[^\s{}\[\]]{1,40}( [A-Z]\S{0,30}){0,3}")
_MOST_VALUES = 40
_LONGEST_PHRASE = 4


def offered(tool: ToolSpec, scene: Scene) -> dict[str, list[str]]:
    """For each required parameter, the new values in the latest results that it could take."""
    results = [result for result in scene.now.latest if not scene.came_to_nothing(result)]
    asked, wanted = Source(scene.now.question), stems(scene.now.question)
    found = {}
    for name in required(tool.parameters):
        used = {squeeze(r.call.object.get(name)) for r in scene.now.results if r.call.name == tool.name}
        fields = [
            (key, value)
            for result in results
            for key, value in _fields(result, name, scene)
            if not asked.quotes(value)
            and squeeze(value) not in used | set(map(squeeze, result.call.object.values()))
        ]
        # Asked about a parent, the `parent_id` of a record matters and its own id does not.
        spoken = [value for key, value in fields if (stems(key) - stems(name)) & wanted]
        alike = [value for key, value in fields if not key or _is_alike(key, name)]
        if values := spoken or alike:
            found[name] = list(dict.fromkeys(values))[:_MOST_VALUES]
    return found


def _fields(result: Result, name: str, scene: Scene) -> Iterator[tuple[str, str]]:
    """The named values of a result that are of the parameter's sort. A code in prose has no name."""
    is_json = result.text.startswith(("{", '[{"'))
    for key, value in _FIELD.findall(result.text):
        if (
            (is_json and (names_a_key(key) or _is_alike(key, name)))
            if names_a_key(name)
            else _is_alike(key, name)
        ):
            yield _own_key(result, name, scene) if key == "id" else key, value.strip().rstrip(".")
    if _BARE.fullmatch(result.text) and _is_about(result, name):
        yield name, result.text.strip('"')
    if not is_json and (names_a_key(name) or stems(name) & stems(result.text) or "number" in words(name)):
        yield from (("", code) for code in _CODE.findall(result.text))


def _is_about(result: Result, name: str) -> bool:
    """Whether a tool is named for what a parameter takes, as `find_owner` is for `owner_id`."""
    return bool((stems(name) - stems("id name number")) & stems(result.call.name))


def _own_key(result: Result, name: str, scene: Scene) -> str:
    """What a bare `id` stands for. That of `find_boat` is a `boat_id`, if any tool takes one."""
    taken = (other for tool in scene.tools.values() for other in required(tool.parameters))
    return next((key for key in (name, *taken) if names_a_key(key) and _is_about(result, key)), "id")


def _is_alike(key: str, name: str) -> bool:
    ours, theirs = set(words(name)), set(words(key))
    return bool(theirs) and (ours <= theirs or theirs <= ours)


def narrowed(tool: ToolSpec, scene: Scene) -> Schema:
    """The schema of a later call, with a list of values for the parameters that have one."""
    schema = arguments_schema(tool)
    values = offered(tool, scene)
    may_rephrase = scene.just_missed and all(result.outcome != "invalid" for result in scene.now.latest)
    for name, part in properties(schema).items():
        if name in values and (
            names_a_key(name) or _has_missed(tool, scene) or scene.now.held_back.get(tool.name) == name
        ):
            choices = _typed(values[name], part)
        elif name in required(schema) and part == {"type": "string"} and may_rephrase:
            choices = _phrases(tool, scene)
        else:
            continue
        if choices:
            schema["properties"][name] = {"enum": choices}
    return schema


def _has_missed(tool: ToolSpec, scene: Scene) -> bool:
    return any(
        result.call.name == tool.name and scene.came_to_nothing(result) for result in scene.now.results
    )


def _typed(values: list[str], schema: Schema) -> list[str] | list[int]:
    if schema.get("type") == "integer":
        return [int(value) for value in values if re.fullmatch(r"[0-9]{1,18}", value)]
    return values if schema == {"type": "string"} else []


def _phrases(tool: ToolSpec, scene: Scene) -> list[str]:
    """The person's own phrases, without those that the model has already bent into a value that missed."""
    missed = {
        squeeze(value)
        for result in scene.now.results
        for value in result.call.object.values()
        if result.call.name == tool.name or str(value).casefold() not in scene.now.question.casefold()
    }
    return [phrase for phrase in phrases_of(scene.now.question) if squeeze(phrase) not in missed]


def phrases_of(message: str) -> list[str]:
    """The runs of a few words that could be a value."""
    parts = [re.sub(r"^\W+|(['’]s)?\W*$", "", part) for part in message.split()[: 2 * _MOST_VALUES]]
    spans = (
        parts[start : start + size] for start in range(len(parts)) for size in range(1, _LONGEST_PHRASE + 1)
    )
    phrases = (
        " ".join(span) for span in spans if span[0].lower() not in FILLER and span[-1].lower() not in FILLER
    )
    return [phrase for phrase in dict.fromkeys(phrases) if squeeze(phrase)]
