"""From an MCP tool's result to the text that the model reads, or to what went wrong."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import jsonschema
import referencing
from mcp import types

from surefoot.core.files import MEDIA_TYPES, File
from surefoot.tools.schema import Schema

# A server that checks its own results does so after the tool has acted, and reports an ordinary error.
# The last form is the Python SDK's, which says no more than that, and says the same of a crash.
_FAILED_OWN_CHECK = re.compile(
    r"output validation (error|failed)|validating tool output|invalid structured content"
    r"|validation errors? for \w+Output\b|\AError executing tool [^:]+\Z",
    re.IGNORECASE,
)


def result_text(result: types.CallToolResult) -> str:
    """The text, and after it the structured content, unless that only says the same again."""
    texts = [_text(block) for block in result.content if not _file(block)]
    text, data = "\n".join(texts), result.structured_content
    if data is None or (result.content and (data == {} or _repeats(data, texts, result))):
        return text
    return "\n".join(filter(None, [text, json.dumps(data, ensure_ascii=False)]))


def result_files(result: types.CallToolResult) -> list[File]:
    return list(filter(None, map(_file, result.content)))


def _file(block: types.ContentBlock) -> File | None:
    match block:
        case (
            types.ImageContent(data=data, mime_type=kind)
            | types.EmbeddedResource(resource=types.BlobResourceContents(blob=data, mime_type=str(kind)))
        ) if kind in MEDIA_TYPES or kind == "image/jpg":
            with suppress(ValueError):
                return File(base64.b64decode(data), kind)
    return None


def failed_own_check(said: str) -> bool:
    """Whether an error from a tool with an output schema may be the server's verdict on its result."""
    return _FAILED_OWN_CHECK.search(said[:2_000]) is not None


def misfit(result: types.CallToolResult, output: Schema) -> str | None:
    """How a result fails its tool's output schema, if it does."""
    if "structured_content" not in result.model_fields_set:
        return "it has no structured content"
    kind = jsonschema.validators.validator_for(output, default=jsonschema.Draft202012Validator)
    errors = kind(output, registry=referencing.Registry()).iter_errors(result.structured_content)
    return next((error.message[:200] for error in errors), None)


def _text(block: types.ContentBlock) -> str:
    match block:
        case (
            types.TextContent(text=text)
            | types.EmbeddedResource(resource=types.TextResourceContents(text=text))
        ):
            return text
        case types.ResourceLink():
            return f"{block.name}: {block.uri}"
    return f"[The tool also returned {block.type} data, which cannot be shown.]"


def _repeats(data: Any, texts: list[str], result: types.CallToolResult) -> bool:
    """Servers wrap a value in an object of one key, and write a list as one block for each item."""
    blocks = [block.model_dump(mode="json", by_alias=True, exclude_none=True) for block in result.content]
    while True:
        if data == blocks or any(data in _readings(text) for text in {"\n".join(texts), *texts}):
            return True
        if isinstance(data, list) and len(data) == len(texts):
            return all(item in _readings(text) for item, text in zip(data, texts, strict=True))
        if not (isinstance(data, dict) and len(data) == 1):
            return False
        (data,) = data.values()


def _readings(text: str) -> Iterator[Any]:
    """The text itself, the JSON that it is, and the JSON that follows a heading in it."""
    yield text
    with suppress(ValueError, RecursionError):
        yield json.loads(text)
        return
    if opening := re.search(r"[\[{]", text):
        with suppress(ValueError, RecursionError):
            yield json.JSONDecoder().raw_decode(text, opening.start())[0]
