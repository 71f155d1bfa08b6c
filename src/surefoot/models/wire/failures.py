"""From what went wrong on the wire to a `ModelError`: its kind, and one line with the cause and the fix."""

import json
import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2

from surefoot.core.errors import Fault, ModelError
from surefoot.models.wire.endpoint import Endpoint

_QUOTED_CHARACTERS = 300
_OVERFLOW = (
    r"context[_ ](length|size|window|limit)|(prompt|input) is too long|maximum (prompt|model) length"
    r"|max_model_len|exceeds the maximum number of tokens|reduce the length of the messages"
)
_UNPARSED = (
    r"tool_use_failed|json_validate_failed|output_parse_failed|malformed_function_call"
    r"|(pars\w+|invalid) (\w+ )?tool.call(?!.?id)|tool.call (\w+ )?pars|failed to parse input at pos"
)
_NO_CREDIT = (
    r"insufficient_quota|credit balance|insufficient (credits|balance)|spend(ing)?.(limit|cap)|usage limits"
)
_BAD_KEY = r"authentication_error|invalid.api.key|api key not valid|incorrect api key"
_NO_MODEL = (
    r"model_not_found|not_found_error|(unknown|invalid|no such|not a valid) model"
    r"|model identifier is invalid|deployment.?not.?found"
    r"|model\b.{0,200}(not found|not exist|decommissioned|deprecated|retired|no longer)"
)
_BAD_REQUEST = r"invalid_request|invalid_prompt|permission_error|billing_error|bad_?request"
# The codes of OpenAI, Azure, Gemini, Bedrock, Alibaba and OpenRouter.
_POLICY_CODE = (
    r"(bio|cyber|content|safety|usage)_policy|policy_?violation|data_residency|content_filter(ed)?\b"
    r"|moderation_blocked|prohibited_content|guardrail_intervened|data_?inspection_?failed"
)
_POLICY_WORDS = (
    r"content (management |filtering )?policy|violat\w+ (\w+ ){0,2}usage polic|(input|prompt) was flagged"
)
# The other codes of OpenAI's `response.failed` that no retry can mend.
_BAD_INPUT_CODE = r"invalid_prompt|\bimage_|_image"
_FILES = (
    r"image|\bvision|multi.?modal|mmproj|\bpdf|\bdocument\b|\bfile\b|file_data|mime.?type|media.type"
    r"|content.{0,40}(must be|should be|expected) a (valid )?string|unsupported content"
)
_WINDOW = (
    r"context (?:size|length) (?:is |of )?(?:only )?\(?(\d{3,8}) tokens"
    r'|"n_ctx": (\d{3,8})|> (\d{3,8}) maximum'
)


@dataclass
class ServerError(Exception):
    """An error in the server's own words: an HTTP status, or an event inside a stream that began well."""

    body: Any
    status: int | None = None
    headers: Mapping[str, str] = field(default_factory=dict)

    def mentions(self, pattern: str) -> bool:
        return re.search(pattern, self.searched, re.IGNORECASE) is not None

    @property
    def window(self) -> int | None:
        """The model's window, where a complaint about a long prompt names it."""
        found = re.search(_WINDOW, self.searched)
        return int(found[found.lastindex or 0]) if found else None

    @property
    def labels(self) -> str:
        """The error's own code and type. Unlike its message, they quote nobody."""
        error = self._error if isinstance(self._error, dict) else {}
        return " ".join(label for key in ("code", "type") if isinstance(label := error.get(key), str))

    @property
    def is_policy_stop(self) -> bool:
        """The provider has decided against this request. Sending it again, or elsewhere, would dodge that."""
        return re.search(_POLICY_CODE, self.labels, re.IGNORECASE) is not None or (
            self.mentions(f"{_POLICY_CODE}|{_POLICY_WORDS}") and not self.mentions(_UNPARSED)
        )

    @property
    def is_about_files(self) -> bool:
        is_refusal = self.code in (None, 400, 404, 415, 422, 500) and not self.is_policy_stop
        return is_refusal and self.mentions(_FILES) and not self.mentions(f"{_OVERFLOW}|{_NO_MODEL}")

    @property
    def code(self) -> int | None:
        """The HTTP status, or the one that an error event carries."""
        inner = self._error.get("code") if isinstance(self._error, dict) else None
        return self.status or (inner if isinstance(inner, int) and 400 <= inner < 600 else None)

    @property
    def words(self) -> str:
        error = self._error
        if not isinstance(error, dict):
            return re.sub(r"<[^<>]*>", " ", error) if str(error).lstrip().startswith("<") else str(error)
        # OpenRouter keeps the upstream provider's words apart.
        upstream = error["metadata"].get("raw") if isinstance(error.get("metadata"), dict) else None
        return str(upstream or error.get("message") or error.get("detail") or json.dumps(error))

    @property
    def _error(self) -> Any:
        body = self.body[0] if isinstance(self.body, list) and self.body else self.body
        return body.get("error") or body if isinstance(body, dict) else body

    @property
    def searched(self) -> str:
        return json.dumps(self.body)[:4_000]


class BadStream(Exception):
    """A reply that broke off, made no sense or had no end. The message follows the server's name."""

    def __init__(self, message: str, fault: Fault = "outage") -> None:
        super().__init__(message)
        self.fault = fault


@dataclass(frozen=True, repr=False, eq=False)
class Explainer:
    """Puts one model's failures into words. `if_down` and `if_no_model` are its provider's own fixes."""

    model: str
    endpoint: Endpoint
    if_down: str
    if_no_model: str

    def server_error(self, error: ServerError) -> ModelError:
        fault, cause, fix = self._judge(error)
        said = f"HTTP {error.status}: {error.words}" if error.status else error.words
        wait = _retry_after(error.headers) if fault == "outage" else None
        if delay := fault == "outage" and re.search(r'"retryDelay": "(\d{1,9}(?:\.\d+)?)s"', error.searched):
            wait = float(delay[1])  # Google says it in the body.
        return ModelError(f"{self.model}: {cause} ({self.quote(said)}). {fix}", fault, wait)

    def refused_files(self, error: ServerError) -> ModelError:
        fix = "Use a model that can see images and PDFs, check the file, or send what it says as text."
        return ModelError(f"{self.model}: a file was refused ({self.quote(error.words)}). {fix}", "files")

    def bad_stream(self, error: BadStream) -> ModelError:
        return ModelError(f"{self.model}: {self.endpoint.shown} {self.quote(str(error))}", error.fault)

    def no_reply(self, error: Exception, patience: float) -> ModelError:
        where, said = self.endpoint.shown, self.quote(str(error)) or type(error).__name__
        if isinstance(error, httpx2.ConnectError) and "certificate" in said.lower():
            fix = "Point SSL_CERT_FILE at the certificate that signed it."
            return ModelError(f"{self.model}: the certificate of {where} is not trusted ({said}). {fix}")
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            cause = f"cannot connect to {where} ({said}). {self.if_down}"
        elif isinstance(error, httpx2.TimeoutException | TimeoutError):
            cause = (
                f"{where} stalled, and the request timed out. If the model is only slow, allow it more than "
                f'{patience:g} s of silence with Model(options={{"timeout": SECONDS}}).'
            )
        else:
            cause = f"the connection to {where} was dropped ({said}). Try again, or see the server's log."
        return ModelError(f"{self.model}: {cause}", "outage")

    def _judge(self, error: ServerError) -> tuple[Fault, str, str]:
        code, endpoint = error.code, self.endpoint
        if error.is_policy_stop:
            cause = f"the provider's policy stopped this request [{self.quote(error.labels)}]"
            fix = "It is not tried again, here or elsewhere: review the request and the account's settings."
            return "policy", cause.removesuffix(" []"), fix
        if re.search(_BAD_INPUT_CODE, error.labels) and not error.mentions(_OVERFLOW):
            return "fatal", "the request was refused", "Change the input that it names."
        # This comes before the other patterns, since the error quotes the model, which may say anything.
        if error.mentions(_UNPARSED):
            return "garbled", "the server could not parse the model's reply", "Try a stronger model."
        if code == 401 or error.mentions(_BAD_KEY) or (code == 403 and error.mentions("key|token")):
            cause = "the API key was refused" if endpoint.key else "the server wants an API key"
            return "fatal", cause, f"Set {endpoint.key_setting} to a valid key."
        if code == 402 or (error.mentions(_NO_CREDIT) and _retry_after(error.headers) is None):
            return "fatal", "the account is out of credit", "Add credit or raise its limit, then resume."
        if code == 429 or (code is None and error.mentions("rate_limit")):
            return "outage", "the rate limit was reached", "Wait a little, then resume."
        if code == 413 or error.mentions(_OVERFLOW):
            fix = "Shorten the input, or use a larger context window."
            return "overflow", "the prompt is too long for the model's context window", fix
        if error.mentions("does not support tools"):
            return "fatal", "the model has no tool calling", "Name it as ollama:NAME, which guides its calls."
        if error.mentions("requires more system memory|out of memory"):
            return (
                "outage",
                "the server is out of memory",
                "Use a smaller context window, or a smaller model.",
            )
        if error.mentions(_NO_MODEL) and (code or 0) < 500:
            return "fatal", "the model is unknown to the server, or retired", self.if_no_model
        if code and (code < 400 or code in (404, 405, 410, 501)):
            fix = f"Check the model's name and {endpoint.url_setting}, with its path (often /v1)."
            return "fatal", f"{endpoint.shown} does not serve this API or this model", fix
        if _is_passing(error):
            return "outage", "the server failed or is overloaded", "Wait a little, then resume."
        if code == 403:
            return "fatal", "access was refused", f"Check what the key in {endpoint.key_setting} may use."
        return "fatal", "the request was refused", "Check the model's name and options."

    def quote(self, text: str) -> str:
        line = " ".join(self.endpoint.redact(text).split())
        line = "".join(filter(str.isprintable, line[: _QUOTED_CHARACTERS + 1]))
        return line if len(line) <= _QUOTED_CHARACTERS else line[:_QUOTED_CHARACTERS] + "..."


def _is_passing(error: ServerError) -> bool:
    if (advice := error.headers.get("x-should-retry")) in ("true", "false"):
        return advice == "true"
    if error.code is None:
        return not error.mentions(_BAD_REQUEST)
    return error.code in (408, 409) or error.code >= 500


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "")
    try:
        if "retry-after-ms" in headers:
            seconds = float(headers["retry-after-ms"]) / 1000
        elif ":" in value:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        else:
            seconds = float(value)
    except (ValueError, OverflowError):
        return None
    return max(seconds, 0.0) if math.isfinite(seconds) else None
