"""Which forge serves an address, and whether it may be sent a token."""

import os
import re
from urllib.parse import urlsplit

from surefoot.apps.vet.addresses import Address
from surefoot.apps.vet.facts import Unavailable
from surefoot.apps.vet.forges.base import Forge
from surefoot.apps.vet.forges.gitea import Gitea
from surefoot.apps.vet.forges.github import GitHub
from surefoot.apps.vet.forges.gitlab import GitLab
from surefoot.apps.vet.web import Web, host_of

# For each value of --forge, its class and where its API lies on a server.
KINDS: dict[str, tuple[type[Forge], str]] = {
    "github": (GitHub, "/api/v3"),
    "gitlab": (GitLab, "/api/v4"),
    "gitea": (Gitea, "/api/v1"),
    "forgejo": (Gitea, "/api/v1"),
}
PUBLIC_SITES = {
    "github.com": "github",
    "gitlab.com": "gitlab",
    "codeberg.org": "forgejo",
    "gitea.com": "gitea",
}


def forge_at(address: Address, web: Web, kind: str | None = None) -> Forge | None:
    """None for a server of unknown kind. `kind` is the user's word on a self-hosted one."""
    github_api = (os.environ.get("GITHUB_API_URL") or "https://api.github.com").rstrip("/")
    gitea_site = os.environ.get("GITEA_URL", "").rstrip("/")
    gitlab_site = _gitlab_site()
    host = host_of(address.site)
    if gitea_site and host == host_of(gitea_site):
        return Gitea(web, f"{gitea_site}/api/v1", _name(address, address.parts[-2:]), use_token=True)
    if host == host_of(gitlab_site):
        root = tuple(filter(None, urlsplit(gitlab_site).path.split("/")))
        parts = address.parts[len(root) :] if address.parts[: len(root)] == root else address.parts
        return GitLab(web, f"{gitlab_site}/api/v4", _name(address, parts), use_token=True)
    if host == "github.com" or (host == host_of(github_api) and kind in (None, "github")):
        return GitHub(web, github_api, _name(address, address.parts[:2]), use_token=True)
    site, kind = (f"https://{host}", PUBLIC_SITES[host]) if host in PUBLIC_SITES else (address.site, kind)
    if kind is None or not host:
        return None
    forge, api = KINDS[kind]
    if forge is GitLab:  # Its groups nest.
        return forge(web, site + api, _name(address, address.parts), use_token=False)
    if host in PUBLIC_SITES:
        return forge(web, site + api, _name(address, address.parts[:2]), use_token=False)
    root_page = "/".join((site, *address.parts[:-2]))  # A server may live under a path.
    return forge(web, root_page + api, _name(address, address.parts[-2:]), use_token=False)


def _gitlab_site() -> str:
    """In a GitLab job, the token is more likely for the server that runs it than for gitlab.com."""
    running = os.environ.get("CI_SERVER_URL") if os.environ.get("GITLAB_CI") else None
    return (os.environ.get("GITLAB_URL") or running or "https://gitlab.com").rstrip("/")


def _name(address: Address, parts: tuple[str, ...]) -> str:
    name = "/".join(parts)
    if not re.fullmatch(r"[\w-][\w.-]*(?:/(?!\.+(?:/|$))[\w.-]+)+", name, re.ASCII):
        raise Unavailable(f"{address.name} does not name a repository. Give its owner and its name.")
    return name
