"""Where a search by windows begins: the best circuit at hand that is proved to be the design."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from hwgp.circuit.builder import tidy
from hwgp.circuit.circuit import Circuit, Derivation
from hwgp.circuit.registers import sweep_registers
from hwgp.errors import InputError
from hwgp.search.settings import Settings
from hwgp.search.state import Patchwork, State
from hwgp.spec.reference import Reference
from hwgp.tools import log
from hwgp.verify.equivalence import derived, is_proved

_SECONDS = 30  # To prove one mapping.
_PASSED_OVER = (
    "A mapping of {:,} LUTs and depth {} is not proved to be the design, and is not used. Yosys "
    "may have chosen a value for an x or an unknown register, or the solver ran out of time."
)


def begun(design: Reference, state: State) -> tuple[Reference, State]:
    """The design keeps the start as its mapping, so that a run from the stored spec is the same."""
    start, steps = _first(design, state.settings)
    return (
        replace(design, mapping=start, mapper=None),
        replace(state, model=start, islands=(Patchwork(steps, len(steps)),)),
    )


def _first(design: Reference, settings: Settings) -> Derivation:
    size, own = settings.lut_size, settings.start

    def rank(circuit: Circuit) -> tuple[int, int]:
        return max(circuit.depth - (settings.max_depth or circuit.depth), 0), circuit.size

    def fitted(circuit: Circuit) -> Circuit:
        return replace(sweep_registers(tidy(circuit, size)), derivation=None)

    with ThreadPoolExecutor() as threads:
        mappings = threads.map(design.mapper, (size, size), (False, True)) if design.mapper else ()
    starts = [(fitted(c), None) for c in (*mappings, design.mapping, design.circuit) if c]
    known: list[tuple[Circuit, Derivation | None]] = []
    if own and (end := derived(own, design)):
        if all(len(lut.fanin) <= size for lut in end.luts):
            known = [(end, own.derivation)]
    elif own and not is_proved(own, design):
        raise InputError("the circuit of --from is not proved to be this design. Run check on it.")
    known = known or ([(fitted(own), None)] if own else [])
    for start, derivation in sorted([*known, *starts], key=lambda pair: rank(pair[0])):
        if derivation or is_proved(start, design, _SECONDS):
            return derivation or Derivation(start)
        log.info(_PASSED_OVER.format(start.size, start.depth))
    raise InputError(
        "no mapping of this design could be proved, so there is nothing to start from."
    )
