"""A circuit and a spec side by side, through every pair of states that inputs can lead them to.

A spec with unknown initial values may be in any of several states. The circuit is right as long as
one of them explains all that it has done.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from hwgp.spec.machine import NOWHERE
from hwgp.spec.table import first_row
from hwgp.verify.behaviour import Behaviour, Row

Pair: TypeAlias = tuple[int, tuple[int, ...]]  # The circuit's state, and those the spec may be in.

MAX_EFFORT = 24_000_000  # Transitions, and a toll for each state: some seconds.
_TOLL = 10


class Product(NamedTuple):
    parents: dict[Pair, tuple[Pair, int] | None]
    """The pairs, nearest to the start first, each with the pair and the letter that lead to it."""
    failure: tuple[Pair, int] | None = None
    complete: bool = True

    def path(self, pair: Pair) -> tuple[Pair, list[int]]:
        """The start and the letters of a shortest way to `pair`."""
        letters = []
        while parent := self.parents[pair]:
            pair, letter = parent
            letters.append(letter)
        return pair, letters[::-1]


def explore(circuit: Behaviour, spec: Behaviour, starts: Iterable[Pair]) -> Product:
    """Breadth first, so the failure that it finds has the shortest sequence of inputs."""
    parents: dict[Pair, tuple[Pair, int] | None] = {}
    effort = 0
    for start in starts:
        parents[start] = None
        if (effort := effort + _TOLL) > MAX_EFFORT:
            return Product(parents, complete=False)
    queue = list(parents)
    for pair in queue:
        own, theirs = circuit(pair[0]), [spec(state) for state in pair[1]]
        letters = len(own.successors)
        if (effort := effort + (letters + _TOLL) * len(theirs)) > MAX_EFFORT:
            return Product(parents, complete=False)
        wrong = [_wrong_letters(own, row) for row in theirs]
        hopeless = wrong[0]
        for others in wrong[1:]:
            hopeless &= others
        if hopeless:
            return Product(parents, (pair, first_row(hopeless)))
        for successor, letter in _successors(own, theirs, wrong).items():
            if successor not in parents:
                parents[successor] = pair, letter
                queue.append(successor)
    return Product(parents)


def _wrong_letters(own: Row, theirs: Row) -> int:
    differ, letters, wrong = (own.outputs ^ theirs.outputs) & theirs.cared, len(own.successors), 0
    while differ:
        wrong |= differ & (1 << letters) - 1
        differ >>= letters
    return wrong


def _successors(own: Row, theirs: list[Row], wrong: list[int]) -> dict[Pair, int]:
    """Each with the lowest letter that leads to it."""
    backwards = range(len(own.successors) - 1, -1, -1)
    if len(theirs) == 1:
        steps = zip(reversed(own.successors), reversed(theirs[0].successors), strict=True)
        letters = dict(zip(steps, backwards, strict=True))
        return {(a, (b,)): letter for (a, b), letter in reversed(letters.items()) if b != NOWHERE}
    found = {}
    for letter in backwards:
        fitting = (row for row, bad in zip(theirs, wrong, strict=True) if not bad >> letter & 1)
        states = tuple(sorted({row.successors[letter] for row in fitting}))
        found[own.successors[letter], states] = letter
    return found
