"""Parts, and the wires between them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import Port
from hwgp.spec.kinds import Spec
from hwgp.system.goal import Goal

Part: TypeAlias = "Goal | Circuit | Composition"


@dataclass(frozen=True, eq=False)
class Composition:
    """Nets are numbered: the constants 0 and 1, the input bits, and each part's output bits."""

    name: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    parts: Mapping[str, Part]
    feeds: Mapping[str, tuple[int, ...]]
    """For each part, the net of each input bit."""
    drivers: tuple[int, ...]
    spec: Spec | None = None
    ballots: tuple[Goal, ...] = ()
    """If it is a vote, the parts that vote."""
    at: Callable[..., AbstractContextManager[None]] = lambda *keys: nullcontext()
    """Places errors at keys of its file."""

    @cached_property
    def size(self) -> int:
        return 1 + sum(map(instances, self.parts.values()))


def instances(part: Part) -> int:
    """Itself, and all within it."""
    return part.size if isinstance(part, Composition) else 1


def distinct_parts(root: Part) -> Iterator[tuple[str, Part]]:
    """Each once, inner ones first, with the dotted path of its first instance."""
    seen: set[int] = set()

    def visit(path: str, part: Part) -> Iterator[tuple[str, Part]]:
        if id(part) not in seen:
            seen.add(id(part))
            for name, inner in part.parts.items() if isinstance(part, Composition) else ():
                yield from visit(f"{path}.{name}", inner)
            yield path, part

    return visit(root.name, root)
