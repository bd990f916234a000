"""State merging, for a machine with equivalent states and for the tree of some traces alike.

States are taken from reset outwards. Each joins a settled state that it does not contradict, which
makes their successors join too, or else it is settled itself: the red-blue method.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Node(NamedTuple):
    """A state, or several as one. Planes have a bit for each input; outputs' are end to end."""

    ones: int
    zeros: int
    leads: tuple[tuple[int, int], ...]
    """Each next state, and the inputs that lead there."""
    weight: int = 1


class Merge(NamedTuple):
    evidence: int
    """The outputs that the joined states agree on."""
    joined: dict[int, int]
    nodes: dict[int, Node]


class Partition:
    def __init__(self, nodes: Sequence[Node], effort: int) -> None:
        self.nodes, self.effort = list(nodes), effort
        self._parents = list(range(len(nodes)))
        self.settled = {0: None}

    def find(self, state: int) -> int:
        while self._parents[state] != state:
            self._parents[state] = state = self._parents[self._parents[state]]
        return state

    def trial(self, settled: int, other: int) -> Merge | None:
        joined: dict[int, int] = {}
        nodes: dict[int, Node] = {}
        evidence, waiting = 0, [(settled, other)]
        while waiting:
            a, b = map(self.find, waiting.pop())
            while a in joined:
                a = joined[a]
            while b in joined:
                b = joined[b]
            if a == b:
                continue
            if b in self.settled:
                a, b = b, a
            one, two = nodes.get(a) or self.nodes[a], nodes.get(b) or self.nodes[b]
            self.effort -= 4 + len(one.leads) * len(two.leads) // 4
            if one.ones & two.zeros or one.zeros & two.ones:
                return None
            evidence += (one.ones & two.ones | one.zeros & two.zeros).bit_count()
            leads = list(one.leads)
            for target, inputs in two.leads:
                for own, plane in one.leads:
                    if plane & inputs:
                        waiting.append((own, target))
                        inputs &= ~plane
                if inputs:
                    leads.append((target, inputs))
            joined[b] = a
            nodes[a] = Node(
                one.ones | two.ones, one.zeros | two.zeros, tuple(leads), one.weight + two.weight
            )
        return Merge(evidence, joined, nodes)

    def merge(self, choose: Callable[[list[Merge]], Merge | None], most: int) -> bool:
        """False if more than `most` states remain. Once the effort is spent, none are merged."""
        while frontier := self._frontier():
            state = max(frontier, key=lambda state: self.nodes[state].weight)
            trials = (self.trial(own, state) for own in self.settled if self.effort > 0)
            options = list(filter(None, trials))
            if not (chosen := choose(options) if options else None):
                self.settled[state] = None
            else:
                for absorbed, keeper in chosen.joined.items():
                    self._parents[absorbed] = keeper
                    self.settled.pop(absorbed, None)
                for keeper, node in chosen.nodes.items():
                    self.nodes[keeper] = node
            if len(self.settled) > most:
                return False
        return True

    def _frontier(self) -> list[int]:
        targets = [self.find(t) for state in self.settled for t, _ in self.nodes[state].leads]
        self.effort -= len(targets) // 4
        return [target for target in dict.fromkeys(targets) if target not in self.settled]

    def classes(self) -> list[int]:
        """The number of each state's class, with 0 for that of the reset state."""
        numbers = {state: n for n, state in enumerate(dict.fromkeys([self.find(0), *self.settled]))}
        return [numbers[self.find(state)] for state in range(len(self.nodes))]

    def condensed(self) -> list[Node]:
        """A node for each class."""
        classes, nodes = self.classes(), []
        for state in sorted(self.settled, key=classes.__getitem__):
            leads: dict[int, int] = {}
            for target, inputs in self.nodes[state].leads:
                leads[classes[target]] = leads.get(classes[target], 0) | inputs
            nodes.append(self.nodes[state]._replace(leads=tuple(leads.items())))
        return nodes


def best_evidence(options: list[Merge]) -> Merge:
    return max(options, key=lambda option: option.evidence)
