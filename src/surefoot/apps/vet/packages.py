"""From a package's name to its repository, by way of the registry's metadata."""

import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from surefoot.apps.vet.addresses import Address, parse_address, without_password
from surefoot.apps.vet.facts import Unavailable
from surefoot.apps.vet.forges import PUBLIC_SITES
from surefoot.apps.vet.web import Web, host_of

REGISTRIES = ("pypi", "npm")

_CODE_HOSTS = {*PUBLIC_SITES, "gitlab.com", "bitbucket.org", "git.sr.ht"}
_SHORTHANDS = {"github": "github.com", "gitlab": "gitlab.com", "bitbucket": "bitbucket.org"}
_SOURCE_LABEL = re.compile(r"source|repo|^code$|^git(?:hub|lab)?$", re.IGNORECASE)
_OTHER_LABEL = re.compile(r"fund|sponsor|donat|conduct|upstream", re.IGNORECASE)
_NOT_OWNERS = ("sponsors", "orgs", "users")


@dataclass(frozen=True, slots=True)
class Package:
    """`folder` is its place in a monorepo, and `deprecated` the registry's notice."""

    address: Address
    folder: str = ""
    deprecated: str = ""


def find_package(registry: str, name: str, web: Web) -> Package:
    if not re.fullmatch(r"(?:@[\w.-]+/)?\w[\w.-]*", name, re.ASCII):
        raise Unavailable(f"{name!r} is not a package name. Write it as {registry}:NAME.")
    return _from_pypi(name, web) if registry == "pypi" else _from_npm(name, web)


def _from_pypi(name: str, web: Web) -> Package:
    index = os.environ.get("PIP_INDEX_URL") or "https://pypi.org"
    info = _metadata(f"{index.rstrip('/').removesuffix('/simple')}/pypi/{name}/json", name, web)["info"]
    links = {
        **(info.get("project_urls") or {}),
        "home page": info.get("home_page"),
        "": info.get("download_url"),
    }
    sources = [url for label, url in links.items() if _SOURCE_LABEL.search(label)]
    others = [url for label, url in links.items() if not _OTHER_LABEL.search(label)]
    address, url = _repository(name, sources, others)
    folder = re.search(r"/tree/(?:main|master)/([\w./-]+)", url)
    return Package(address, folder[1].strip("/") if folder else "")


def _from_npm(name: str, web: Web) -> Package:
    registry = os.environ.get("NPM_CONFIG_REGISTRY") or os.environ.get("npm_config_registry")  # noqa: SIM112
    root = (registry or "https://registry.npmjs.org").rstrip("/")
    manifest = _metadata(f"{root}/{quote(name, safe='@')}/latest", name, web)
    repository = manifest.get("repository")
    folder = repository.get("directory") if isinstance(repository, dict) else None
    others = [manifest.get("homepage"), _url_of(manifest.get("bugs"))]
    address, _ = _repository(name, [expand_shorthand(_url_of(repository))], others)
    notice = manifest.get("deprecated")
    return Package(address, str(folder or "").strip("./"), notice if isinstance(notice, str) else "")


def _url_of(field: Any) -> str:
    return str((field.get("url") if isinstance(field, dict) else field) or "")


def expand_shorthand(text: str) -> str:
    """npm's `owner/name` and `gitlab:owner/name` as addresses."""
    short = re.fullmatch(r"(?:(github|gitlab|bitbucket):)?([\w-]+/[\w.-]+)(?:#.*)?", text)
    return f"https://{_SHORTHANDS[short[1] or 'github']}/{short[2]}" if short else text


def _metadata(url: str, name: str, web: Web) -> Any:
    reply = web.get(url)
    if reply.status == 404:
        raise Unavailable(f"The package {name} was not found on {host_of(url)}: it does not exist there.")
    if reply.status != 200:
        raise Unavailable(f"{host_of(url)} did not describe the package {name} (HTTP {reply.status}).")
    return reply.json()


def _repository(name: str, sources: list[Any], others: list[Any]) -> tuple[Address, str]:
    """The first link that is labelled as the source or, failing that, leads to a well-known code host."""
    for url in (*sources, *others):
        address = parse_address(url) if isinstance(url, str) else None
        if address is None:
            continue
        if address.host not in _CODE_HOSTS:
            if url in sources:
                return address, url
        elif len(address.parts) >= 2 and address.parts[0] not in _NOT_OWNERS:
            return over_https(address), url
    named = next(
        (f" that can be followed ({without_password(str(url))[:100]})" for url in sources if url), ""
    )
    raise Unavailable(f"The package {name} names no repository{named}.")


def over_https(address: Address) -> Address:
    """Old metadata gives git:// and SSH addresses for hosts that serve the same repository over HTTPS."""
    if address.host not in _CODE_HOSTS:
        return address
    site = f"https://{address.host}"
    return Address(site, address.parts, "/".join((site, *address.parts)))
