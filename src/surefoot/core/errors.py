"""The exceptions.

Exception
├── ToolError        raised by a tool: an expected miss, which the model reads
├── OutcomeUnknown   raised by a tool that cannot tell whether its side effect happened
├── InputError       the caller's mistake: a bad name, file, option or run id
│   └── RunBusy      another writer has the run
├── JournalError     the store cannot be written or reached; a run ends as `failed`
└── ModelError       raised by a backend; the loop retries, escalates, trims or fails
"""

from typing import Literal

Fault = Literal["outage", "garbled", "overflow", "policy", "files", "fatal"]


class ToolError(Exception):
    """An expected miss, such as "no such repository". The model reads the message."""


class OutcomeUnknown(Exception):
    """A tool lost touch halfway. An `unsafe` call then has the outcome `unknown`, and a person decides."""


class InputError(ValueError):
    """Something that the caller gave cannot be used. The message names the cause and the way out."""


class RunBusy(InputError):
    """Another writer has the run."""


class JournalError(Exception):
    """The store of runs cannot be written or reached. The message names the cause."""


class ModelError(Exception):
    """A request to a model failed. The message is one line with the cause and the fix.

    Args:
        fault: `outage` is worth a retry (rate limit, overload, dropped stream), `garbled` is a reply that
            the server could not parse, `overflow` is a prompt past the window, `policy` is a provider's
            decision against the request, `files` is an image or PDF that the model does not take, and
            `fatal` is the rest.
        retry_after: The seconds that the server asked us to wait.
    """

    def __init__(self, message: str, fault: Fault = "fatal", retry_after: float | None = None) -> None:
        super().__init__(message)
        self.fault = fault
        self.retry_after = retry_after
