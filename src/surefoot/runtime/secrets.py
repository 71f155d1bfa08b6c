"""Keeping known secrets out of whatever is journalled, and so out of prompts, spans and errors."""

import json
import os
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

_SECRET_NAME = re.compile(
    r"(^|_)(API_?KEY|ACCESS_KEY|SECRET(_KEY)?|TOKEN|PASSWORD|PASSWD|PASS)$", re.IGNORECASE
)
_PLAIN_WORD = re.compile(r".{0,7}|[a-z]{8,11}")  # "postgres" and the like would be blanked out of any text.


class Secrets:
    """The given keys, and the values of environment variables that are named like secrets."""

    def __init__(self, keys: Iterable[str | None] = ()) -> None:
        named = (os.environ[name] for name in os.environ if _SECRET_NAME.search(name))
        values = {value.strip() for value in (*keys, *named) if value}
        written = {form for value in values if not _PLAIN_WORD.fullmatch(value) for form in _forms(value)}
        self._values = sorted(written, key=len, reverse=True)
        self._in_json = [_in_json(value) for value in self._values]

    def are_in(self, line: str) -> bool:
        """Whether a line of JSON holds any."""
        return any(value in line for value in self._in_json)

    def scrub(self, value: Any) -> Any:
        """A JSON value with the secrets replaced, and with no lone surrogate, which UTF-8 cannot hold."""
        if isinstance(value, dict):
            return {self.scrub(key): self.scrub(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.scrub(item) for item in value]
        if isinstance(value, str):
            for secret in self._values:
                value = value.replace(secret, "[secret]")
            return value.encode(errors="replace").decode()
        return value


def _forms(secret: str) -> set[str]:
    """As it is, and as a JSON result, an exception or a URL escapes it."""
    in_url = quote(secret, safe="", errors="replace")
    return {secret, _in_json(secret), json.dumps(secret)[1:-1], repr(secret)[1:-1], in_url}


def _in_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]
