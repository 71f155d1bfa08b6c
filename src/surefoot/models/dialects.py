"""The ways in which model families write a call. Each reader takes a text and a position in it."""

import ast
import json
import re
import warnings
from collections.abc import Callable
from typing import Any

Found = tuple[str, dict[str, Any] | str]
Step = tuple[list[Found], int] | None

MAX_CALLS = 1_000
_NAME = r"([^\W\d][\w./-]{0,199})"
_PREFIX = r"(?:[\w｜]{1,10}[:｜])?"
# What stands around and between calls: special tokens, wrapping tags, code fences and separators.
_WRAPPING = (
    r"(?:[\s;,]|```(?:json|xml|tool_\w{1,10}|function\w{0,6})?|functools(?=\[)|<tool_call\|>"
    r"|<\|start\|>assistant|<[|｜](?!channel)[\w▁]{1,40}[|｜]?>|\[(?:TOOL_CALLS|(?:END_)?TOOL_REQUEST)\]"
    rf"|</?{_PREFIX}(?:tool_?calls?|function_calls?|tool_use|tools|(?:start|end)_function_call)>|</function>)*+"
)
# A name, and then its arguments as a JSON object.
_HEADS = (
    rf"<function={_NAME}>?",  # Llama 3.1
    rf"function<｜tool▁sep｜>{_NAME}\s*```json",  # DeepSeek V3 and R1
    rf"{_NAME}(?::\d+)?\s*(?:<｜tool▁sep｜>|<\|tool_call_argument_begin\|>)",  # DeepSeek V3.1, Kimi
    rf"(?:<\|channel\|>\w+ )?to={_NAME}[^{{]{{0,80}}<\|message\|>",  # gpt-oss
    rf"Action:[ \t]*{_NAME}\s*Action Input:",  # ReAct
    rf"{_NAME}(?:\[CALL_ID\]\w+)?(?:\[ARGS\])?",  # Mistral
)
# A name, then a tag for each argument, then a closing tag.
_TAGGED = (
    (rf"<function={_NAME}>", r"<parameter=([^<>]+)>", "</parameter>", "</function>"),  # Qwen3-Coder
    (  # Claude's older prompts, MiniMax, DeepSeek V3.2
        rf'<{_PREFIX}(?:invoke|function) name="{_NAME}">',
        rf'<{_PREFIX}param(?:eter)? name="([^"]+)"[^<>]*>',
        rf"</{_PREFIX}param(?:eter)?>",
        rf"</{_PREFIX}(?:invoke|function)>",
    ),
    (_NAME, r"<arg_key>([^<>]+)</arg_key>\s*<arg_value>", "</arg_value>", "</tool_call>"),  # GLM
)
_NAME_KEYS = ("name", "tool", "tool_name", "function", "function_name", "action", "recipient_name")
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "params", "input", "tool_input", "action_input")
_LIST_KEYS = ("tool_calls", "tool_call", "function_call", "function", "tool_uses")
_OTHER_KEYS = ("id", "type", "index", "tool_call_id", "thought")
_CONSTANTS = {"true": True, "false": False, "null": None}
_STRING_OR_BRACKET = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|(["'])|([\[{(])|([\]})])"""
_decode = json.JSONDecoder(strict=False).raw_decode


def read_calls(text: str, prefix: bool = False) -> list[Found]:
    """The calls that make up the whole of `text` or, with `prefix`, its start."""
    found: list[Found] = []
    at = _skip(text, 0)
    while at < len(text):
        step = next(filter(None, (_attempt(reader, text, at) for reader in _READERS)), None)
        if step is None or len(found) > MAX_CALLS:
            return found if prefix else []
        found += step[0]
        at = _skip(text, step[1])
    return found


def _attempt(reader: Callable[[str, int], Step], text: str, at: int) -> Step:
    try:
        return reader(text, at)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None  # Python's parser reports deep nesting as the last two.


def _skip(text: str, at: int) -> int:
    wrapping = re.compile(_WRAPPING, re.IGNORECASE).match(text, at)
    return wrapping.end() if wrapping else at


def _match(pattern: str, text: str, at: int) -> re.Match[str] | None:
    return re.compile(rf"\s*+(?:{pattern})\s*+").match(text, at)


def _json(text: str, at: int) -> Step:
    """Hermes, Qwen, Llama 3, Granite, Phi, Command R and plain JSON."""
    if text[at] not in "[{":
        return None
    value, end = _decode(text, at)
    return _from_value(value), end


def _from_value(value: Any) -> list[Found]:
    if isinstance(value, list):
        return [found for item in value for found in _from_value(item)]
    if not isinstance(value, dict):
        raise ValueError("not a call")
    name_key = next((key for key in _NAME_KEYS if isinstance(value.get(key), str)), None)
    if name_key is None:
        return _from_value(next((value[key] for key in _LIST_KEYS if key in value), None))
    arguments_key = next((key for key in _ARGUMENT_KEYS if key in value), "")
    arguments = value.get(arguments_key) or {}
    # Further keys make it data with a name in it, or the tool's own definition.
    if value.keys() - {name_key, arguments_key, *_OTHER_KEYS} or not isinstance(arguments, dict | str):
        raise ValueError("not a call")
    return [(value[name_key], arguments)]


def _headed(text: str, at: int) -> Step:
    for pattern in _HEADS:
        if (head := _match(pattern, text, at)) and text.startswith("{", head.end()):
            arguments, end = _decode(text, head.end())
            return [(head[1], arguments)], end
    return None


def _tagged(text: str, at: int) -> Step:
    for opener, argument, argument_end, closer in _TAGGED:
        if not (head := _match(opener, text, at)):
            continue
        arguments, end = {}, head.end()
        while pair := _match(rf"{argument}((?s:.*?)){argument_end}", text, end):
            arguments[pair[1].strip()], end = _untyped(pair[2]), pair.end()
        if closed := _match(closer, text, end):
            return [(head[1], arguments)], closed.end()
    return None


def _untyped(value: str) -> Any:
    """Tags do not tell 7 from "7", so a scalar stays text, for the tool's schema to convert."""
    value = value.removeprefix("\n").removesuffix("\n")
    try:
        return json.loads(value) if value.startswith(("[", "{")) else value
    except ValueError:
        return value


def _gemma(text: str, at: int) -> Step:
    """`call:name{key:<escape>text<escape>}`: bare keys, and a token for a quotation mark."""
    if not (
        head := _match(rf"call:{_NAME}(\{{(?s:.*?)\}})(?=<end_function_call>|<tool_call\|>|\Z)", text, at)
    ):
        return None
    parts = re.split(r'<escape>|<\|"\|>', head[2])
    parts[::2] = [re.sub(r"([{,])\s*+(\w++):", r'\1"\2":', part) for part in parts[::2]]
    parts[1::2] = map(json.dumps, parts[1::2])
    return [(head[1], json.loads("".join(parts)))], head.end()


def _python(text: str, at: int) -> Step:
    """`[name(key=value)]` from Llama 3.2 and 4, Gemma and LFM, or a call as a Python dict. Nothing is run."""
    if not re.compile(rf"[\[{{]|{_NAME}\(").match(text, at):
        return None
    end = _past_brackets(text, at)
    with warnings.catch_warnings(action="ignore"):
        node = ast.parse(text[at:end], mode="eval").body
    items = node.elts if isinstance(node, ast.List) else [node]
    return [found for item in items for found in _from_node(item)], end


def _past_brackets(text: str, at: int) -> int:
    depth = 0
    for token in re.compile(_STRING_OR_BRACKET, re.DOTALL).finditer(text, at):
        if token[1]:
            break
        depth += bool(token[2]) - bool(token[3])
        if token[3] and depth == 0:
            return token.end()
    raise ValueError("unclosed")


def _from_node(node: ast.expr) -> list[Found]:
    if not isinstance(node, ast.Call):
        return _from_value(_literal(node))
    name = ast.unparse(node.func).replace(" - ", "-")
    if name == "print" and len(node.args) == 1:
        return _from_node(node.args[0])
    if len(node.args) == 1 and not node.keywords and isinstance(only := _literal(node.args[0]), dict):
        return [(name, only)]
    if node.args or not all(keyword.arg for keyword in node.keywords):
        raise ValueError("arguments without names")
    return [(name, {str(keyword.arg): _literal(keyword.value) for keyword in node.keywords})]


class _JsonConstants(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(_CONSTANTS[node.id]) if node.id in _CONSTANTS else node


def _literal(node: ast.expr) -> Any:
    """The round trip refuses what JSON cannot hold, and turns tuples into lists."""
    return json.loads(json.dumps(ast.literal_eval(_JsonConstants().visit(node)), allow_nan=False))


_READERS = (_json, _tagged, _gemma, _headed, _python)
