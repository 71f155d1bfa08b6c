"""Reading the `history` that a program gives, as Chat Completions dicts, into the journal's form."""

import base64
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from surefoot.core.chat import NOT_RUN, RETURNED, Said
from surefoot.core.errors import InputError
from surefoot.core.files import MAX_BYTES, File, checked, entry
from surefoot.tools.argument_repair import parse_json

MAX_MESSAGES = 10_000
MAX_CHARACTERS = 16_000_000
_MOST_CALLS = 2_000
_ROLES = ("system", "developer", "user", "assistant", "tool")
_SHAPE = 'a dict such as {"role": "user", "content": "Hello"}'


def read_history(history: object) -> tuple[list[dict[str, Any]], list[File]]:
    """The messages, and the files that they name. Calls get new ids, since the given ones may repeat."""
    history = history.to_chat() if isinstance(history, Said) else history
    if isinstance(history, str | bytes) or not isinstance(history, Sequence):
        raise InputError(f"history must be a list, each item {_SHAPE}, but got {type(history).__name__}.")
    if len(history) > MAX_MESSAGES:
        raise InputError(f"history has {len(history):,} messages; the limit is {MAX_MESSAGES:,}.")
    reader = _Reader()
    for index, item in enumerate(history):
        reader.take(item.model_dump() if hasattr(item, "model_dump") else item, f"history[{index}]")
    reader.end_step()
    return reader.messages, reader.files


class _Reader:
    def __init__(self) -> None:
        self.messages: list[dict[str, Any]] = []
        self.files: list[File] = []
        self._open: list[tuple[object, str, dict[str, Any]]] = []  # A call's given id, place and result.
        self._results: dict[str, dict[str, Any]] = {}  # Those of the last step, by their given ids.
        self._calls = self._characters = 0

    def take(self, item: object, place: str) -> None:
        if not isinstance(item, Mapping):
            hint = " To store a conversation, or add to it, use run.history." * isinstance(item, str)
            raise InputError(f"{place} must be {_SHAPE}, but got {type(item).__name__}.{hint}")
        if (role := item.get("role")) not in _ROLES:
            raise InputError(f"{place} has the role {role!r:.60}. Use one of {', '.join(_ROLES)}.")
        if role != "tool":
            self.end_step()
        parts = self._parts(item.get("content") or item.get("refusal") or "", place)
        text = "\n".join(part for part in parts if isinstance(part, str))
        files = [entry(part) for part in parts if isinstance(part, File)]
        if files and role not in ("user", "tool"):
            raise InputError(f"{place} holds a file, which only a user's or a tool's message can.")
        if role == "tool":
            self._result(item.get("tool_call_id"), text, files, place)
        elif role == "assistant":
            self._assistant(item, text, place)
        elif role != "user":
            self.messages.append({"role": "system", "text": text})
        elif not (text.strip() or files):
            raise InputError(f'{place} has no "content". Give it some, or leave it out.')
        elif not self._return_files(parts):
            self.messages.append({"role": "user", "text": text.strip() and text, "files": files})

    def end_step(self) -> None:
        for given, place, _ in self._open:
            raise InputError(
                f"{place} has no result. Follow it with "
                f'{{"role": "tool", "tool_call_id": {given!r:.60}, "content": ...}}, or leave it out.'
            )

    def _assistant(self, item: Mapping[str, Any], text: str, place: str) -> None:
        if item.get("function_call"):
            raise InputError(f'{place} has the old "function_call". Write it as "tool_calls".')
        if not isinstance(given := item.get("tool_calls") or [], list | tuple):
            raise InputError(f'{place}: "tool_calls" must be a list, but got {type(given).__name__}.')
        if len(given) > _MOST_CALLS:
            raise InputError(f"{place} has {len(given):,} calls; the limit is {_MOST_CALLS:,}.")
        calls = [self._call(call, f"{place}.tool_calls[{index}]") for index, call in enumerate(given)]
        if calls or text.strip():
            self.messages.append({"role": "assistant", "text": text, "calls": calls})
            self.messages += [result for _, _, result in self._open]
        self._results = {}

    def _call(self, call: object, place: str) -> dict[str, Any]:
        match call:
            case {"function": {"name": str(name), **function}, **rest} if name:
                arguments = function.get("arguments") or "{}"
            case _:
                shape = '{"id": ..., "function": {"name": ..., "arguments": ...}}'
                raise InputError(f"{place} must be a dict such as {shape}.")
        try:
            text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        except (TypeError, ValueError, RecursionError):
            raise InputError(f'{place}: "arguments" must be JSON text, or JSON values.') from None
        self._count(name + text, place)
        self._calls += 1
        self._open.append((rest.get("id"), place, {"role": "tool", "id": f"call_{self._calls}"}))
        # A model may well have written arguments that are not JSON, and been told so.
        parsed = value if isinstance(value := parse_json(text), dict) else {}
        return {"id": f"call_{self._calls}", "name": name, "arguments": parsed}

    def _result(self, given: object, text: str, files: list[dict[str, Any]], place: str) -> None:
        if (at := next((at for at, one in enumerate(self._open) if one[0] == given), None)) is None:
            raise InputError(
                f"{place} answers the call {given!r:.60}, which the assistant's message before it did not "
                "make, or which has its result already."
            )
        result = self._results[str(given)] = self._open.pop(at)[2]
        outcome = "invalid" if text.startswith(NOT_RUN) else "ok"
        result |= {"text": text.removeprefix(NOT_RUN), "outcome": outcome, "files": files}

    def _return_files(self, parts: list[str | File]) -> bool:
        """Give a step's results their files back, if that is what this message carries."""
        headings = {f"{RETURNED}{given}:": result for given, result in self._results.items()}
        self._results = {}
        if not (parts[0] in headings and all(isinstance(part, File) or part in headings for part in parts)):
            return False
        for part in parts:
            if isinstance(part, str):
                result = headings[part]
            else:
                result["files"].append(entry(part))
        return True

    def _parts(self, content: object, place: str) -> list[str | File]:
        if isinstance(content, str):
            return [self._count(content, place)]
        if not isinstance(content, list | tuple):
            raise InputError(f'{place}: "content" must be text or a list, but got {type(content).__name__}.')
        return [self._part(part, f"{place}.content[{index}]") for index, part in enumerate(content)]

    def _part(self, part: object, place: str) -> str | File:
        match part:
            case {"type": "text", "text": str(text)} | {"type": "refusal", "refusal": str(text)}:
                return self._count(text, place)
            case {"type": "image_url", "image_url": {"url": str(url)} | str(url)}:
                return self._file(url, "", place)
            case {"type": "file", "file": {"file_data": str(url), **file}}:
                return self._file(url, str(file.get("filename") or ""), place)
        raise InputError(f'{place} must be a part of the type "text", "image_url" or "file", with its data.')

    def _file(self, url: str, name: str, place: str) -> File:
        if not (start := re.match(r"data:([^,]{0,200});base64,", url)):
            raise InputError(f"{place} must hold its file as a data: URL in Base64. No address is fetched.")
        try:
            data = base64.b64decode(url[start.end() : start.end() + MAX_BYTES * 2])
        except ValueError:
            raise InputError(f"{place} is not valid Base64. Encode the file again.") from None
        self.files.append(file := checked(File(data, start[1], name), place))
        return file

    def _count(self, text: str, place: str) -> str:
        self._characters += len(text)
        if self._characters > MAX_CHARACTERS:
            raise InputError(f"history passes the limit of {MAX_CHARACTERS:,} characters at {place}.")
        return text
