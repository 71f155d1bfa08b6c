"""A model's `options`: two are ours, and the rest are fields of the provider's request."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from surefoot.core.errors import InputError

SILENCE_SECONDS = 300.0


class Options(NamedTuple):
    fields: dict[str, Any]
    headers: dict[str, str]
    patience: float


def read_options(given: Mapping[str, Any] | None) -> Options:
    """No message quotes a header, which may be a secret."""
    fields = dict(given or {})
    headers, patience = fields.pop("extra_headers", {}), fields.pop("timeout", SILENCE_SECONDS)
    if not isinstance(patience, int | float) or not patience > 0:
        raise InputError(f'The option "timeout" must be seconds above 0, but got {patience!r}.')
    if not isinstance(headers, Mapping) or not all(map(_is_header, headers, headers.values())):
        raise InputError('The option "extra_headers" must map header names to one line of ASCII each.')
    for name, value in fields.items():
        try:
            json.dumps(value, allow_nan=False)
        except (TypeError, ValueError) as error:
            raise InputError(f'The option "{name}" must be a JSON value: {error}.') from None
    return Options(fields, {name: value.strip() for name, value in headers.items()}, patience)


def _is_header(name: object, value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(r"[\w-]+:[ -~]*", f"{name}:{value}", re.ASCII) is not None
