"""Whether a machine that an upset throws into an unused code can stay lost."""

from collections import defaultdict
from collections.abc import Set

from hwgp.circuit.circuit import FIRST_INPUT, Circuit
from hwgp.verify.behaviour import Behaviour
from hwgp.verify.verdict import Lockup

_MOST_BITS = 21


def lockup(circuit: Circuit, behaviour: Behaviour, used: Set[int]) -> Lockup | None:
    """None if there are too many codes to try."""
    if circuit.first_lut - FIRST_INPUT > _MOST_BITS:
        return None
    unused = set(range(1 << len(circuit.registers))) - used
    onward = {code: unused.intersection(behaviour(code).successors) for code in unused}
    before = defaultdict(list)
    for code, successors in onward.items():
        for successor in successors:
            before[successor].append(code)
    safe = [code for code, successors in onward.items() if not successors]
    for code in safe:
        for other in before[code]:
            onward[other].remove(code)
            if not onward[other]:
                safe.append(other)
    lost = unused.difference(safe)
    example = f"{min(lost):0{len(circuit.registers)}b}" if lost else None
    return Lockup(len(unused), len(lost), example)
