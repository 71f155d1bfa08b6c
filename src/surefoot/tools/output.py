"""The type that an answer must fit: its schema, and reading an answer as it."""

import json
import re
from typing import Any

from pydantic import TypeAdapter, ValidationError

from surefoot.core.errors import InputError
from surefoot.tools.argument_repair import parse_json
from surefoot.tools.schema import Schema, for_pydantic, tidied

_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


class OutputType:
    """`schema` is None for `str`, which any answer is."""

    def __init__(self, kind: Any) -> None:
        self.name: str = kind.__name__ if isinstance(kind, type) else re.sub(r"[\w.<>]+\.", "", str(kind))
        try:
            self._adapter = TypeAdapter[Any](for_pydantic(kind))
            schema = getattr(kind, "model_json_schema", self._adapter.json_schema)()
        except Exception as error:  # pydantic has many ways to refuse what is not a type.
            cause = re.split(r"\. |\n", str(error))[0]
            raise InputError(
                f"output must be a type that pydantic validates, such as a model, list[Row] or A | B, "
                f"but got {kind!r:.100}: {cause}."
            ) from None
        self.schema: Schema | None = None if kind is str else tidied(schema)

    def parse(self, answer: str) -> tuple[Any, str]:
        """The value, or else why the answer does not fit."""
        if self.schema is None:
            return answer, ""
        fenced = None if answer.startswith(("{", "[")) else _FENCED.search(answer)
        text = fenced[1].strip() if fenced else answer
        is_bare = not text.startswith(("{", "[", '"')) and text != "null" and parse_json(text) is None
        try:
            # A word or a date is often written without its quotes.
            return self._adapter.validate_json(json.dumps(answer) if is_bare else text), ""
        except ValidationError as error:
            named = [(".".join(map(str, e["loc"])), e["msg"]) for e in error.errors()[:5]]
            return None, "; ".join(f"{path}: {message}" if path else message for path, message in named)
