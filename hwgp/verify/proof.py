"""The proof that a circuit meets a state machine or a design, in every state that they reach."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from hwgp.circuit.align import align
from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import Port, by_port, width
from hwgp.circuit.registers import reset_inputs, with_reset_as_logic
from hwgp.errors import InputError
from hwgp.export.names import register_identifier
from hwgp.spec.machine import Machine
from hwgp.spec.reference import Reference
from hwgp.verify import behaviour
from hwgp.verify.behaviour import states_of
from hwgp.verify.lockup import lockup
from hwgp.verify.product import Pair, Product, explore
from hwgp.verify.verdict import UNDECIDED, Failure, Verdict, wrong_port

_EVIDENCE = "every reachable state"


class Proof:
    """Against a design, the reset is an input like any other, and the start is the power-up.

    `circuit` and `design` have their resets made logic, to that end.
    """

    def __init__(self, circuit: Circuit, spec: Machine | Reference) -> None:
        self.spec = spec
        self.design: Circuit | None = None
        if isinstance(spec, Machine):
            self.circuit = align(circuit, spec.inputs, spec.outputs)
            _require_registered(self.circuit, spec.registered)
            self.wanted = behaviour.of_machine(spec)
            self.first = [register.after_reset for register in circuit.registers]
        else:
            self.circuit, self.design, self.free = unfolded(circuit, spec)
            self.wanted = behaviour.of_circuit(self.design, self.free)
            self.first = [register.power_up for register in circuit.registers]
        self.actual = behaviour.of_circuit(self.circuit)

    @cached_property
    def product(self) -> Product:
        first = [register.power_up for register in self.design.registers] if self.design else []
        if None in first:
            # Trying every start of the design costs the square of their number. A guess is quick.
            guessed = explore(self.actual, self.wanted, self._like_starts(first))
            if guessed.complete and not guessed.failure:
                return guessed
        theirs = tuple(states_of(first))
        return explore(self.actual, self.wanted, ((own, theirs) for own in states_of(self.first)))

    def _like_starts(self, first: list[int | None]) -> Iterator[Pair]:
        """The design starts as the circuit does, in the registers that they both have."""
        assert self.design
        names = self.design.register_names or map(str, range(len(first)))
        theirs = list(map(register_identifier, names))
        own = list(map(register_identifier, self.circuit.register_names)) or theirs
        twins = [
            (own.index(name), place)
            for place, name in enumerate(theirs)
            if first[place] is None and name in own
        ]
        known = next(states_of(first))
        for state in states_of(self.first):
            yield state, (known + sum((state >> ours & 1) << place for ours, place in twins),)

    def inputs(self, letter: int) -> dict[str, int]:
        values = {}
        for port in reversed(self.circuit.inputs):
            values[port.name] = port.value(letter >> bit & 1 for bit in range(port.width))
            letter >>= port.width
        return dict(reversed(values.items()))

    def verdict(self) -> Verdict:
        product = self.product
        states = {state for state, _ in product.parents}
        proved = product.complete and not product.failure
        if isinstance(self.spec, Machine):
            rows = sum(self.spec.states[s].specified.bit_count() for s in self.spec.reachable)
        else:
            rows = len(states) << width(self.spec.inputs)
        return Verdict(
            evidence=_EVIDENCE if product.complete else "not proved",
            rows=rows,
            wrong_rows=int(bool(product.failure)),
            failures=(self.failure(*product.failure),) if product.failure else (),
            undecided=None if product.complete else UNDECIDED,
            states=len(states),
            unit="transition",
            lockup=lockup(self.circuit, self.actual, states)
            if proved and not self.design
            else None,
        )

    def failure(self, pair: Pair, letter: int) -> Failure:
        (start, _), letters = self.product.path(pair)
        outputs = len(self.circuit.drivers)
        sides = (
            self.wanted(pair[1][0]).bits(letter, outputs),
            self.actual(pair[0]).bits(letter, outputs),
        )
        wrong = wrong_port(self.spec.outputs, *sides)
        assert wrong
        sequence = tuple(map(self.inputs, [*letters, letter]))
        power_up = f"{start:0{len(self.first)}b}" if None in self.first else None
        return Failure(sequence[-1], *wrong, len(letters), sequence=sequence, power_up=power_up)


@lru_cache(maxsize=1)
def prove(circuit: Circuit, spec: Machine | Reference) -> Proof:
    """A verdict and then a tour usually want the same proof, which may have taken seconds."""
    return Proof(circuit, spec)


def _require_registered(circuit: Circuit, names: Sequence[str]) -> None:
    for port, drivers in by_port(circuit.outputs, circuit.drivers):
        if port.name in names and not all(map(circuit.is_steady, drivers)):
            raise InputError(f"the spec registers {port.name}, and the circuit does not.")


def unfolded(circuit: Circuit, spec: Reference) -> tuple[Circuit, Circuit, Circuit | None]:
    """The circuit, the design and its don't-cares, with one set of ports and resets as logic."""
    pins = _reset_pins(circuit, spec)
    design = with_reset_as_logic(spec.circuit, pins)
    free = spec.free and with_reset_as_logic(spec.free, pins)
    return align(with_reset_as_logic(circuit, pins), design.inputs, spec.outputs), design, free


def _reset_pins(circuit: Circuit, spec: Reference) -> tuple[Port, ...]:
    """Those of either side, if the design has such an input. Any other reset stays idle."""
    clocks = circuit.clock_pins[:1], spec.circuit.clock_pins[:1]
    if clocks[0] and not clocks[1]:
        raise InputError(f"the circuit has the clock {clocks[0][0]}, and the design has none.")
    if clocks[0] not in ([], clocks[1]):
        raise InputError(
            f"the circuit's clock is {clocks[0][0]}, but the design's is {clocks[1][0]}."
        )
    pins = reset_inputs(spec.circuit.domain) if spec.circuit.clock_pins else ()
    own = reset_inputs(circuit.domain) if circuit.clock_pins else ()
    if own and own[0] in (*pins, *spec.inputs):
        return tuple(dict.fromkeys([*pins, *own]))
    if pins and circuit.clock_pins and pins[0] not in circuit.inputs:
        raise InputError(f"the design has the reset {pins[0]}, and the circuit does not.")
    return pins
