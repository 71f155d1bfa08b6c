"""What PyPI and npm say of a package."""

import re

from surefoot.apps.vet.facts import Unavailable
from surefoot.apps.vet.registries.base import Registry
from surefoot.apps.vet.registries.npm import Npm
from surefoot.apps.vet.registries.pypi import PyPI
from surefoot.apps.vet.web import Web

REGISTRIES: dict[str, type[Registry]] = {"pypi": PyPI, "npm": Npm}


def registry_of(target: str, web: Web) -> Registry | None:
    """For `pypi:NAME` and `npm:NAME`."""
    kind, colon, name = target.partition(":")
    if not colon or kind.lower() not in REGISTRIES:
        return None
    if not re.fullmatch(r"(?:@[\w.~-]+/)?[\w-][\w.~-]*", name := name.strip(), re.ASCII):
        raise Unavailable(f"{name!r} is not a package name. Write it as {kind.lower()}:NAME.")
    return REGISTRIES[kind.lower()](web, name)
