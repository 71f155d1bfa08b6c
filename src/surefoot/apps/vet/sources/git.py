"""Running git on a repository that nobody here has reason to trust."""

import os
import subprocess
from pathlib import Path

from surefoot.apps.vet.addresses import without_password
from surefoot.apps.vet.facts import Unavailable

_TIMEOUT_SECONDS = 300
# Set inside a git hook, these would point git at another repository.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
_SETTINGS = (
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "gc.auto=0",
    "maintenance.auto=false",
    # Git distrusts another user's repository for what it could run, and here it gets to run nothing.
    "safe.directory=*",
)


class GitFailed(Unavailable):
    """Git ran and refused. The message is its own."""


def git(folder: Path, *arguments: str, protocols: str = "") -> str:
    """Run a command and return its output.

    A repository's configuration can name programs for diffs, signatures, filters, pagers and fetches. So
    callers keep to plumbing commands, which use none of the first four, and a fetch (a partial clone starts
    one by itself for a missing object) is refused unless its protocol is among `protocols`.
    """
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    environment |= {
        "GIT_ALLOW_PROTOCOL": protocols or "none",
        "GIT_LITERAL_PATHSPECS": "1",
        "GIT_NO_LAZY_FETCH": "0" if protocols else "1",
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_FLUSH": "0",
        "LC_ALL": "C",
    }
    settings = [*_SETTINGS, "http.followRedirects=false"] if protocols == "https" else _SETTINGS
    options = [part for setting in settings for part in ("-c", setting)]
    try:
        done = subprocess.run(
            ["git", "--no-pager", "-C", str(folder), *options, *arguments],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except FileNotFoundError as error:
        raise Unavailable("git is not installed. Install it to read clones.") from error
    except subprocess.TimeoutExpired as error:
        raise Unavailable(f"git {arguments[0]} took over {_TIMEOUT_SECONDS} seconds.") from error
    if done.returncode:
        lines = done.stderr.decode(errors="replace").splitlines()
        cause = next((line for line in lines if line.startswith("fatal: ")), "it gave no reason")
        raise GitFailed(f"git {arguments[0]} failed: {without_password(cause.removeprefix('fatal: '))}.")
    return done.stdout.decode(errors="replace")
