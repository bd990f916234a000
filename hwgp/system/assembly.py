"""Putting a system together from the bottom up, and checking each level that has a spec."""

from collections.abc import Callable
from dataclasses import replace

from hwgp.circuit.builder import tidy
from hwgp.circuit.circuit import FIRST_INPUT, Circuit
from hwgp.circuit.ports import Port, width
from hwgp.spec.table import Table
from hwgp.system.composition import Composition, Part, distinct_parts
from hwgp.system.flatten import flatten
from hwgp.system.goal import Goal
from hwgp.system.voting import Poll, is_incomplete, poll
from hwgp.verify.check import check
from hwgp.verify.verdict import Verdict


class Assembly:
    """`probed` is the root, with a further output for the inputs of each incomplete table."""

    def __init__(self, root: Part, found: Callable[[Goal], Circuit]) -> None:
        self.root = root
        self.verdicts: dict[str, Verdict] = {}
        self.polls: dict[str, Poll] = {}
        self._circuits: dict[int, Circuit] = {}
        self._probed: dict[int, tuple[Circuit, list[Table]]] = {}
        for path, part in distinct_parts(root):
            if isinstance(part, Composition):
                self._join(path, part)
            else:
                circuit = self._circuits[id(part)] = found(part) if isinstance(part, Goal) else part
                self._probe(part, part.table if isinstance(part, Goal) else None, circuit, [])
        self.probed, self.tables = self._probed[id(root)]

    def circuit(self, part: Part) -> Circuit:
        return self._circuits[id(part)]

    def _join(self, path: str, whole: Composition) -> None:
        inner = {name: self._probed[id(part)] for name, part in whole.parts.items()}
        circuit = probed = flatten(whole, {name: pair[0] for name, pair in inner.items()})
        if probed.outputs != whole.outputs:
            drivers = probed.drivers[: width(whole.outputs)]
            circuit = tidy(replace(probed, outputs=whole.outputs, drivers=drivers))
        self._circuits[id(whole)] = circuit
        if whole.spec:
            with whole.at("spec"):
                self.verdicts[path] = check(circuit, whole.spec)
        if whole.ballots and isinstance(whole.spec, Table):
            self.polls[path] = poll(whole.spec, list(map(self.circuit, whole.ballots)))
            self._probe(whole, whole.spec, circuit, [])
        else:
            self._probe(whole, None, probed, [t for _, tables in inner.values() for t in tables])

    def _probe(self, part: Part, own: Table | None, circuit: Circuit, tables: list[Table]) -> None:
        """A probe is named by the path to its part, and a dot."""
        if own and is_incomplete(own):
            bits = tuple(range(FIRST_INPUT, circuit.first_register))
            outputs = *circuit.outputs, Port(".", len(bits) - 1)
            circuit = replace(circuit, outputs=outputs, drivers=circuit.drivers + bits, order=())
            tables = [own]
        self._probed[id(part)] = circuit, tables
