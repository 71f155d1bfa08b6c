"""What an exception says of whether a tool acted. Clients are known by their classes' names, unimported."""

import errno
import logging
import traceback
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from surefoot.core.errors import OutcomeUnknown
from surefoot.text.patterns import lazy

if TYPE_CHECKING:
    from surefoot.runtime.session import Session

Reach = Literal["never", "lost", "unclear"]

_NEVER = lazy(
    r"\.(ConnectError|ConnectTimeout(Error)?|PoolTimeout|NewConnectionError|ClientConnectorError|gaierror"
    r"|ConnectionRefusedError|EndpointConnectionError|SSLCertVerificationError|SMTPConnectError"
    r"|ServerSelectionTimeoutError|CannotConnectNowError)$|^(psycopg|aiohttp)\..*\.ConnectionTimeout(Error)?$"
)
_LOST = lazy(
    r"(?i)\.(?!_)\w*(timeout|timedout|deadlineexceeded|disconnect|badgateway|serviceunavailable"
    r"|connection(error|closed|lost|failure|doesnotexist)|incompleteread|badstatusline"
    r"|(?<!local)protocolerror|(chunkedencoding|decoding|jsondecode|contenttype|payload|clientos|ssl)error)\w*$"
    r"|^(httpx|httpcore)\w*\.(\w+\.)*(Read|Write|Close)Error$"
)
_GATEWAY = {408, 502, 503, 504, *range(520, 525), "DEADLINE_EXCEEDED", "UNAVAILABLE"}
# Database drivers have one class for all of these, and say the rest in words.
_DRIVER = lazy(r"\.(Operational|Interface|Database)Error$")
_DRIVER_NEVER = lazy(
    r"(?i)connection failed|connection to server .* failed|(could not|can't|unable to) connect"
    r"|could not translate host"
)
_DRIVER_LOST = lazy(
    r"(?i)time(d )?out|gone away|ssl syscall|communication link|end-of-file|could not (receive|send) data"
    r"|(lost|closed|terminating|reset).{0,20}connection|connection.{0,20}(lost|closed|reset|terminated)"
)
_MOST_EXCEPTIONS = 200
_log = logging.getLogger("surefoot")
_log.addHandler(logging.NullHandler())


def reach_of(error: BaseException) -> Reach:
    """`lost`: a request may have arrived, with no readable answer. `never`: no connection was made.

    An exception and those that it wraps are one incident. Another that was being handled at the time, as
    before a retry, or that stands beside it in a group, is an incident of its own.
    """
    seen: set[int] = set()
    waiting, found = [error], list[Reach]()
    while waiting and len(seen) < _MOST_EXCEPTIONS:
        if incident := list(_incident(waiting.pop(0), seen)):
            signs = set(map(_sign, incident))
            was_sent = any(map(_was_sent, incident))
            found.append(
                "never" if "never" in signs and not was_sent else "lost" if "lost" in signs else "unclear"
            )
            waiting += [
                each for one in incident for each in (one.__cause__, one.__context__) if each is not None
            ]
            waiting += [
                each for one in incident if isinstance(one, BaseExceptionGroup) for each in one.exceptions
            ]
    return "lost" if "lost" in found else found[0]


def _incident(error: object, seen: set[int]) -> Iterator[BaseException]:
    if isinstance(error, BaseException) and id(error) not in seen and len(seen) < _MOST_EXCEPTIONS:
        seen.add(id(error))
        yield error
        for inner in (error.__cause__, vars(error).get("reason"), vars(error).get("orig"), *error.args):
            yield from _incident(inner, seen)


def _was_sent(error: BaseException) -> bool:
    """A bare time-out or reset may lie beneath a failure to connect. These cannot."""
    is_read = _sign(error) == "lost" and "Read" in type(error).__name__
    return is_read or isinstance(error, OutcomeUnknown) or _is_from_gateway(error)


def _sign(error: BaseException) -> Reach:
    names = [f"{kind.__module__}.{kind.__name__}" for kind in type(error).__mro__]
    said = message_of(error)[:1000] if any(map(_DRIVER.search, names)) else ""
    is_unreachable = isinstance(error, OSError) and error.errno == errno.ENETUNREACH
    if any(map(_NEVER.search, names)) or _DRIVER_NEVER.search(said) or is_unreachable:
        return "never"
    is_lost = any(map(_LOST.search, names)) or _DRIVER_LOST.search(said) or _is_from_gateway(error)
    is_unreadable = type(error).__name__ == "ValidationError" and "type=json_invalid" in message_of(error)
    return "lost" if is_lost or is_unreadable or isinstance(error, OutcomeUnknown) else "unclear"


def _is_from_gateway(error: BaseException) -> bool:
    try:
        response = getattr(error, "response", None)
        codes = [
            getattr(holder, name, None)
            for holder in (error, response)
            for name in ("status_code", "status", "http_status", "code")
        ]
        if isinstance(response, dict):  # botocore
            codes.append(response.get("ResponseMetadata", {}).get("HTTPStatusCode"))
        codes = [code().name if callable(code) else code for code in codes]  # gRPC
        return any(isinstance(code, int | str) and code in _GATEWAY for code in codes)
    except Exception:  # They are a stranger's properties.
        return False


def message_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return "(its message cannot be printed)"


def describe(name: str, error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):  # A task group's own message says nothing.
        error = error.exceptions[0]
    return f"{name} failed with {type(error).__name__}: {message_of(error)}"


def log_failure(name: str, call_id: str, error: BaseException, session: "Session") -> None:
    trace, place = "".join(traceback.format_exception(error)), (name, call_id, session.state.run_id)
    if (clean := session.journal.secrets.scrub(trace)) == trace:
        _log.error("%s (%s of run %s) failed", *place, exc_info=error)
    else:
        _log.error("%s (%s of run %s) failed\n%s", *place, clean)
