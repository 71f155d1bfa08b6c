"""Git addresses as people paste them, and which of them a stranger may send us to."""

import ipaddress
import re
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from surefoot.apps.vet.facts import Unavailable

_SCP = re.compile(r"(?P<user>[\w.-]+@)?(?P<host>\w[\w.-]+):(?!//)(?P<path>[\w~/][^\s:]*)")
_SCHEMELESS = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?/\S+", re.IGNORECASE)
_WWW = re.compile(r"^www\.(?=(?:github\.com|gitlab\.com|codeberg\.org|bitbucket\.org)$)")
CODE_HOSTS = ("github.com", "gitlab.com", "codeberg.org", "gitea.com", "bitbucket.org", "git.sr.ht")
_SHORTHANDS = {"github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org"}
_SCHEMES = ("https", "http", "ssh", "git", "file")
# Where a repository's address ends and that of one of its pages begins.
_PAGES = re.compile(r"-|tree|blob|src|issues|pulls?|releases|tags|commits?|branches|actions|activity|wiki")


@dataclass(frozen=True, slots=True)
class Address:
    """Where a repository is.

    Args:
        site: The root of the server's web pages.
        parts: The segments of the path, without `.git` and any page within the repository.
        clone_url: What git is given. It holds no password.
    """

    site: str
    parts: tuple[str, ...]
    clone_url: str

    @property
    def host(self) -> str:
        return urlsplit(self.site).hostname or ""

    @property
    def name(self) -> str:
        return "/".join((urlsplit(self.site).netloc, *self.parts))

    @property
    def url(self) -> str:
        return "/".join((self.site, *self.parts)) if self.clone_url.startswith("http") else ""


def without_password(text: str) -> str:
    """In an HTTP address the user name goes too, since it is often a token."""
    text = re.sub(r"(?i)(https?://)[^/\s]*@", r"\1", text)
    return re.sub(r"(://[^/:\s]*):[^/\s]*@", r"\1@", text)


def parse_address(text: str) -> Address | None:
    text = without_password(text.strip()).removeprefix("git+")
    if _SCHEMELESS.fullmatch(text):
        text = f"https://{text}"
    if scp := _SCP.fullmatch(text):
        if not scp["user"] and "." not in scp["host"]:
            return None
        return Address(f"https://{scp['host'].lower()}", _repository_parts(scp["path"]), text)
    try:
        url = urlsplit(text)
        host, _ = url.hostname, url.port
    except ValueError:
        return None
    if url.scheme == "file":
        return Address("file://", tuple(filter(None, url.path.split("/"))), text)
    parts = _repository_parts(url.path)
    if url.scheme not in _SCHEMES or not host or host.startswith("-") or not parts:
        return None
    if not url.scheme.startswith("http"):
        return Address(f"https://{host}", parts, text)
    site = f"{url.scheme}://{_WWW.sub('', url.netloc.lower())}"
    suffix = ".git" if f"{parts[-1]}.git" in url.path else ""
    return Address(site, parts, f"{url.scheme}://{url.netloc}/{'/'.join(parts)}{suffix}")


def _repository_parts(path: str) -> tuple[str, ...]:
    parts: list[str] = []
    path, dash, _ = path.partition("/-/")  # GitLab marks the place, and its groups can have any name.
    for part in filter(None, path.split("/")):
        if len(parts) >= 2 and not dash and _PAGES.fullmatch(part):
            break
        name, dot_git, _ = part.partition(".git@")  # pip's way to name a revision
        parts.append(name.removesuffix(".git"))
        if dot_git or part.endswith(".git"):
            break
    return tuple(parts)


def expand_shorthand(text: str) -> str:
    """npm's `owner/name` and `gitlab:owner/name` as addresses."""
    short = re.fullmatch(r"(?:(github|gitlab|bitbucket):)?([\w-]+/[\w.-]+)(?:#.*)?", text)
    return f"https://{_SHORTHANDS[short[1] or 'github']}/{short[2]}" if short else text


def over_https(address: Address) -> Address:
    """Old metadata gives git:// and SSH addresses for hosts that serve the same repository over HTTPS."""
    if address.host not in CODE_HOSTS:
        return address
    site = f"https://{address.host}"
    return Address(site, address.parts, "/".join((site, *address.parts)))


def folder_of(url: str) -> str:
    """The part of a monorepo that a link leads to."""
    found = re.search(r"/tree/(?:main|master)/([\w./-]+)", url)
    return found[1].strip("/") if found else ""


def require_public(address: Address) -> None:
    """Refuse an address from a stranger unless it is HTTPS, on the usual port, to a public host."""
    refusal = Unavailable(f"{address.clone_url} is not a public HTTPS address, so it was not followed.")
    url = urlsplit(address.clone_url)
    if url.scheme != "https" or url.port not in (None, 443) or not url.hostname:
        raise refusal
    # Only plain names, so that git cannot read the address differently from us.
    if not re.fullmatch(r"(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]+", url.hostname):
        raise refusal
    try:
        found = socket.getaddrinfo(url.hostname, 443, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise Unavailable(f"{url.hostname} could not be reached: its name does not resolve.") from error
    if not all(ipaddress.ip_address(entry[4][0]).is_global for entry in found):
        raise refusal
