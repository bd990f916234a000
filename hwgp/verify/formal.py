"""A second proof for a spec that hwgp can go through case by case, by Yosys's SAT solver.

Listed cases are unrolled, with the number of the case as a free variable. For a machine or a
design, the pairs of states from hwgp's own proof are a certificate that is not trusted: it must
hold the starts, and the solver shows that each step stays within it, and that none goes wrong.
"""

from collections.abc import Sequence
from functools import cache

from hwgp.circuit.builder import AND, MUX, TRUE, Literal
from hwgp.circuit.ports import width
from hwgp.spec.machine import Machine
from hwgp.spec.table import significance, union
from hwgp.spec.traces import Traces
from hwgp.verify.behaviour import states_of
from hwgp.verify.judge import compare
from hwgp.verify.miter import Miter
from hwgp.verify.proof import Proof
from hwgp.verify.trial import Trial
from hwgp.verify.verdict import Failure, TooLargeError

_MOST_PAIRS = 1 << 16


def _number(bits: Sequence[int]) -> int:
    return sum(bit << place for place, bit in enumerate(bits))


def refute_cases(trial: Trial) -> Failure | None:
    circuit, spec, miter = trial.circuit, trial.spec, Miter()
    row, outputs = miter.variables((spec.rows - 1).bit_length()), len(circuit.drivers)
    first = [None if trial.from_any_state else r.after_reset for r in circuit.registers]
    state = [miter.variables(1)[0] if bit is None else bit for bit in first]
    roms = cache(lambda planes: miter.roms(row, planes))
    free = spec.free if isinstance(spec, Traces) else ()
    wrongs, responses = [], []
    for cycle, (stimulus, wanted, cared) in enumerate(trial.frames):
        inputs = roms(stimulus)
        if free and union(free[cycle]):
            noise = miter.variables(len(inputs))
            inputs = [
                miter.lut(MUX, *pins) for pins in zip(roms(free[cycle]), noise, inputs, strict=True)
            ]
        signals = miter.copy(circuit, inputs + state)
        sinks = [signals[sink] for sink in circuit.sinks]
        shown = roms(tuple(plane & spec.shown for plane in cared))
        wrongs.append(miter.differ(sinks[:outputs], roms(wanted), shown))
        responses += sinks[:outputs]
        state = sinks[outputs:]
    if not (values := miter.witness(miter.any(wrongs), [*wrongs, *responses, *row])):
        return None
    cycle, end = values.index(1), len(wrongs) + len(responses)
    response = values[len(wrongs) + cycle * outputs :][:outputs]
    return compare(trial, cycle, _number(values[end:]), response, with_sequence=not free)


def refute_proof(proof: Proof) -> Failure | None:
    """Where hwgp's proof failed, it has no certificate, and the solver judges that failure."""
    product, circuit, miter = proof.product, proof.circuit, Miter()
    pairs = [product.failure[0]] if product.failure else list(product.parents)
    several = not product.failure and any(len(states) > 1 for _, states in pairs)
    if not product.complete or len(pairs) > _MOST_PAIRS or several:
        raise TooLargeError
    letter, own = miter.variables(width(circuit.inputs)), miter.variables(len(circuit.registers))
    inputs, outputs = (
        [letter[place] for place in significance(circuit.inputs)],
        len(circuit.drivers),
    )
    signals = miter.copy(circuit, inputs + own)
    actual = [signals[sink] for sink in circuit.sinks]
    theirs, wanted, cared, leads = _spec_logic(miter, proof, letter, inputs)

    # The circuit's bits and the spec's take turns, which keeps the set of pairs a small diagram.
    bits = len(own) + len(theirs)
    order = sorted(range(bits), key=lambda i: i if i < len(own) else i - len(own))
    words = (ours | states[0] << len(own) for ours, states in pairs)
    codes = [_number([word >> place & 1 for place in order]) for word in words]

    def known(word: Sequence[Literal]) -> Literal:
        return miter.among([word[place] for place in order], codes)

    wrong = miter.differ(actual[:outputs], wanted[:outputs], cared)
    if product.failure:
        there = miter.lut(AND, known(own + theirs), miter.among(letter, [product.failure[1]]))
        confirmed = miter.witness(miter.lut(AND, there, wrong), [TRUE])
        return proof.failure(*product.failure) if confirmed else None
    _require_starts(proof)
    leaves = miter.lut(AND, leads, known(actual[outputs:] + wanted[outputs:]) ^ 1)
    if miter.witness(miter.lut(AND, known(own + theirs), miter.any([wrong, leaves])), [TRUE]):
        raise RuntimeError("A fault in hwgp: Yosys refutes its proof. Please report this.")
    return None


def _require_starts(proof: Proof) -> None:
    first = [r.power_up for r in proof.design.registers] if proof.design else []
    theirs = set(states_of(first))
    starts = {own for own, (state,) in proof.product.parents if state in theirs}
    assert starts >= set(states_of(proof.first)), "the certificate misses a start"


def _spec_logic(
    miter: Miter, proof: Proof, letter: list[Literal], inputs: list[Literal]
) -> tuple[list[Literal], list[Literal], list[Literal], Literal]:
    """Its state; its outputs and next state; the outputs cared for; and whether it leads on."""
    outputs, spec = len(proof.circuit.drivers), proof.spec
    if not isinstance(spec, Machine):
        assert proof.design
        state = miter.variables(len(proof.design.registers))
        signals, cared = miter.copy(proof.design, inputs + state), [TRUE] * outputs
        if proof.free:
            free = miter.copy(proof.free, inputs + state)
            cared = [free[driver] ^ 1 for driver in proof.free.drivers]
        return state, [signals[sink] for sink in proof.design.sinks], cared, TRUE
    state = miter.variables((len(spec.states) - 1).bit_length())
    by_state = [
        [
            *own.wanted,
            *(union(on for to, on in own.leads if to >> bit & 1) for bit in range(len(state))),
            *own.cared,
            union(on for _, on in own.leads),
        ]
        for own in spec.states
    ]
    planes = (
        sum(p << n * spec.letters for n, p in enumerate(parts))
        for parts in zip(*by_state, strict=True)
    )
    *sinks, leads = miter.roms(letter + state, list(planes))
    return state, sinks[:-outputs], sinks[-outputs:], leads
