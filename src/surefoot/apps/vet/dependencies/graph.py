"""From a lock file's graph to how each package comes in."""

from collections import deque
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from surefoot.apps.vet.dependencies.model import Contents, Dependency

K = TypeVar("K", bound=Hashable)
_MAX_CHAIN = 20


@dataclass(slots=True)
class Node:
    """A package in a lock file. `dependency` is None for one of the project's own."""

    name: str
    dependency: Dependency | None
    needs: list[Hashable] = field(default_factory=list)
    dev_needs: list[Hashable] = field(default_factory=list)


def contents_of(graph: Mapping[K, Node], ecosystem: str) -> Contents:
    """Every package is listed, even one that nothing is seen to need."""
    nodes: dict[Hashable, Node] = dict(graph.items())
    own = [key for key, node in nodes.items() if node.dependency is None]
    direct = {need for key in own for need in (*nodes[key].needs, *nodes[key].dev_needs)}
    shipped = _chains(nodes, own, dev=False)
    reached = _chains(nodes, own, dev=True)
    needed = {need for node in nodes.values() for need in node.needs}
    loose = _chains(nodes, [key for key in nodes if key not in needed and key not in reached], dev=False)
    contents = Contents(own=[nodes[key].name for key in own], ecosystem=ecosystem)
    for key, node in nodes.items():
        if node.dependency is None:
            continue
        is_direct = key in direct if direct else None
        chain = (reached if is_direct or key not in shipped else shipped).get(key) or loose.get(key, ())
        dev = key not in shipped and ((key in reached and key not in loose) or node.dependency.dev)
        contents.dependencies.append(replace(node.dependency, direct=is_direct, dev=dev, via=chain))
    return contents


def _chains(
    nodes: Mapping[Hashable, Node], roots: Iterable[Hashable], *, dev: bool
) -> dict[Hashable, tuple[str, ...]]:
    """For each package that the roots lead to, the names on the shortest way there."""
    chains: dict[Hashable, tuple[str, ...]] = dict.fromkeys(roots, ())
    queue = deque(chains)
    while queue:
        node = nodes[key := queue.popleft()]
        chain = (*chains[key], node.name)
        if len(chain) > _MAX_CHAIN:
            chain = (*chain[: _MAX_CHAIN - 2], "…", node.name)
        for need in (*node.needs, *(node.dev_needs if dev else ())):
            if need in nodes and need not in chains:
                chains[need] = chain
                queue.append(need)
    return chains
