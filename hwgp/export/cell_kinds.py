"""What a cell of a vector is, in an engineer's words."""

from collections.abc import Sequence

from hwgp.circuit.circuit import Lut
from hwgp.export.syntax import PLAIN, render


def describe_cell(cell: Lut, names: Sequence[str]) -> str:
    """For each value of its two links, a cell is cleared, set, held or toggled."""
    a, b, _ = cell.fanin
    table = cell.merged().table
    low, high = table & 15, table >> 4
    clears, sets, holds, toggles = ~low & ~high & 15, low & high, ~low & high, low & ~high

    def when(rows: int) -> str:
        return render(Lut((a, b), rows), names, PLAIN)

    if low == high:
        inputs = len(Lut((a, b), low).support)
        return ["constant", "inverter" if low & 1 else "delay", "gate"][inputs]
    if holds == 15:
        return "keeps its reset value"
    if toggles == 15:
        return "toggle, every cycle"
    if sets and clears and not toggles and len(Lut((a, b), holds).support) == 1:
        # Where it is not held, the value that it takes is the same for either enable.
        data = sets | (
            sets << 2 | sets >> 2 if holds in (3, 12) else (sets & 5) << 1 | sets >> 1 & 5
        )
        return f"load-enable register: loads {when(data & 15)} when {when(15 - holds)}"
    actions = {"toggles": toggles, "set": sets, "reset": clears}
    kind = (
        "set/reset latch" if not toggles else "toggle with set/reset" if sets | clears else "toggle"
    )
    return f"{kind}: " + "; ".join(
        f"{verb} when {when(rows)}" for verb, rows in actions.items() if rows
    )
