"""From targets to verdicts: each package and each repository once, many at a time."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from surefoot.apps.vet import docs, gathering, stored_facts
from surefoot.apps.vet.addresses import folder_of, over_https, parse_address
from surefoot.apps.vet.cache import Cache
from surefoot.apps.vet.facts import Document, Facts, Unavailable, today, understood
from surefoot.apps.vet.forges.base import Forge, NotFound
from surefoot.apps.vet.forges.github import GitHub
from surefoot.apps.vet.forges.github_batch import Batches
from surefoot.apps.vet.parallel import FEW, Once, Progress, each, silent
from surefoot.apps.vet.registries import registry_of
from surefoot.apps.vet.registries.base import Registry
from surefoot.apps.vet.rubric import Verdict, judge
from surefoot.apps.vet.targets import Finder, Place, Remote, Target, place_of
from surefoot.apps.vet.web import Web

_MAX_MOVES = 3
_PATIENCE_SECONDS = 60


class Vetter:
    """Assesses targets as of one day, from any thread."""

    def __init__(
        self, home: Path, as_of: date | None = None, forge: str | None = None, refresh: bool = False
    ) -> None:
        self.as_of = as_of or today()
        self._cache = Cache(home / "cache" / "vet", refresh)
        self.web = Web(self._cache)
        self._finder = Finder(self._cache, self.web, forge)
        self._batches = Batches()
        self._many = False
        # More at once would share out a quota that finishes none of them.
        self._keyless = threading.Semaphore(FEW)
        self.registry = Once(self._registry)
        self.verdict = Once(self._verdict)
        self._place = Once(self._find)
        self._facts_at = Once(self._read)

    def verdicts(self, targets: Sequence[Target], progress: Progress = silent) -> dict[Target, Verdict]:
        """Of more than a few, the commits are read only as far as the level needs."""
        try:
            if len(targets) > FEW:
                self._many, self.web.patience = True, _PATIENCE_SECONDS
                forges = each(self._unread_on_github, targets, "Finding repositories", progress)
                if self.as_of >= today():
                    self._batches.fetch(list(filter(None, forges)), progress)
            return dict(zip(targets, each(self.verdict, targets, "Reading projects", progress), strict=True))
        except BaseException:
            self.web.abandoned.set()
            raise

    def documents(self, target: Target, query: str) -> list[Document]:
        """The documents most likely to answer `query`. Raises `Unavailable`."""
        with understood():
            place, _ = self._follow(self._place(target))
            source = self._finder.open(place, self._finder.forge(place)).source
            return source.documents(lambda paths, limit: docs.choose(paths, query, limit))

    def close(self) -> None:
        self.web.close()

    def _registry(self, target: Target) -> Registry | None:
        return registry_of(target.text, self.web)

    def _find(self, target: Target) -> Place:
        if (registry := self.registry(target)) is None:
            return place_of(target)
        package = registry.package()
        address, url = package.repository()
        return Remote(address, folder=package.folder or folder_of(url))

    def _unread_on_github(self, target: Target) -> GitHub | None:
        with suppress(Unavailable), understood():
            place = self._place(target)
            forge = self._finder.forge(place)
            if isinstance(forge, GitHub) and isinstance(place, Remote):
                return None if self._cache.load(*self._key(place, forge))[1] else forge
        return None

    def _verdict(self, target: Target) -> Verdict:
        facts, registry = Facts(target.text, self.as_of), None
        try:
            with understood():
                registry = self.registry(target)
                _, facts = self._follow(self._place(target))
        except Unavailable as error:
            facts.obstacle = str(error)
        facts.target, facts.name = target.text, facts.name or target.text
        if registry:
            gathering.add_package(registry, facts)
        gathering.add_last_flags(facts)
        return judge(facts)

    def _follow(self, place: Place, moves: int = _MAX_MOVES) -> tuple[Place, Facts]:
        """The project's real home, and the facts there. They are the caller's to change."""
        found = self._facts_at(place)
        facts = replace(found, flags=list(found.flags), unknown=dict(found.unknown))
        if (address := parse_address(facts.home)) is None:
            return place, facts
        why = "It moves in circles."
        if moves:
            folder = folder_of(facts.home) or (place.folder if isinstance(place, Remote) else "")
            home, there = self._follow(Remote(over_https(address), folder=folder), moves - 1)
            if there.url and there.url == facts.url and not facts.obstacle:  # An earlier name of its own.
                facts.moved = ""
                return place, facts
            if not there.obstacle:
                there.moved = f"{facts.moved}, which was assessed in its place. {there.moved}".strip()
                return home, there
            why = there.obstacle
        failure = f"{facts.moved}, which could not be read. {why}"
        if facts.discontinued:
            facts.moved = failure
        else:
            facts.obstacle, facts.moved = failure, ""
        return place, facts

    def _key(self, place: Remote, forge: Forge | None) -> tuple[str, ...]:
        where = forge.identity if forge else (place.address.clone_url,)
        return stored_facts.FORMAT, str(self.as_of), str(self._many), place.folder, *where

    def _read(self, place: Place) -> Facts:
        """A repository's facts are cached too, since working them out again takes longer than asking."""
        facts = Facts("", self.as_of)
        try:
            with understood():
                forge = self._finder.forge(place)
                if isinstance(place, Path):
                    gathering.gather(self._finder.open(place, None), facts, thorough=True)
                    return facts
                stored, fresh = self._cache.load(*self._key(place, forge))
                if fresh and (known := stored_facts.load(stored)):
                    return known
                key = self._key(place, forge)  # Reading it can rename it.
                with self._cache.reading() as reading:
                    facts, lasting = self._gather(place, forge)
                if lasting or not (reading.spoilt or facts.obstacle or "README" in facts.unknown):
                    self._cache.store(stored_facts.dump(facts), *key, fetched=reading.oldest)
        except Unavailable as error:
            facts.obstacle = str(error)
        return facts

    def _gather(self, place: Remote, forge: Forge | None) -> tuple[Facts, bool]:
        """The facts, and whether they are worth keeping although something failed."""
        facts, project = Facts("", self.as_of), None
        if isinstance(forge, GitHub):
            forge = self._batches.prefilled(forge)
        try:
            with self._keyless if forge and not forge.has_token else nullcontext(), understood():
                project = self._finder.open(place, forge)
                gathering.gather(project, facts, thorough=not self._many)
        except Unavailable as error:
            facts.obstacle = str(error)
            if isinstance(error, NotFound):
                return facts, True
        # The tracker is all that a clone cannot make up for.
        lacking = facts.obstacle or facts.unknown.keys() & {"commits", "releases", "README"}
        if forge and forge.limited and lacking:
            with suppress(Unavailable), understood():
                clone = self._finder.clone_instead(place, forge)
                clone.repository = project.repository if project else None
                cloned = Facts("", self.as_of)
                gathering.gather(clone, cloned, thorough=True)
                if clone.repository is None:
                    cloned.unknown["archiving"] = "A clone does not show whether the repository is archived."
                return cloned, "README" not in cloned.unknown
        return facts, False
