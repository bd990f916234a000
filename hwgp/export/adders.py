"""Finding half and full adders by what they compute, however evolution has wired them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from hwgp.circuit.circuit import Circuit, Lut

_PIN_TABLES = (0xAA, 0xCC, 0xF0)
_MOST_CUTS = 4


class Role(NamedTuple):
    lut: Lut
    """The signal as a function of the adder's own inputs."""
    note: str


def find_adders(circuit: Circuit) -> dict[int, Role]:
    """The signals that are the sum and the carry of the same two or three others."""
    functions: dict[tuple[int, ...], dict[int, int]] = defaultdict(dict)
    for signal, cuts in _cuts(circuit):
        for leaves, table in cuts.items():
            functions[leaves].setdefault(table % (1 << (1 << len(leaves))), signal)
    roles: dict[int, Role] = {}
    inside: set[int] = set()
    counts = {2: 0, 3: 0}
    for leaves in sorted(functions, key=lambda leaves: (-len(leaves), max(leaves, default=0))):
        found = functions[leaves]
        for (sum_table, carry_table), notes in _adders(len(leaves)).items():
            if sum_table in found and carry_table in found:
                signals = found[sum_table], found[carry_table]
                if roles.keys().isdisjoint(signals) and inside.isdisjoint(signals):
                    counts[len(leaves)] += 1
                    name = f"{'full' if len(leaves) == 3 else 'half'} adder {counts[len(leaves)]}"
                    for signal, table, note in zip(
                        signals, (sum_table, carry_table), notes, strict=True
                    ):
                        roles[signal] = Role(Lut(leaves, table), f"{name}: {note}")
                        inside |= _between(circuit, signal, leaves)
    return roles


@cache
def _adders(pins: int) -> dict[tuple[int, int], tuple[str, str]]:
    """The tables of a sum and a carry, over inputs of either polarity, and what to call them."""
    if pins < 2:
        return {}
    every, adders = (1 << (1 << pins)) - 1, dict[tuple[int, int], tuple[str, str]]()
    for low_carry, low_sum, *flips in product((0, every), repeat=2 + pins):
        a, b, c = [*(t & every ^ flip for t, flip in zip(_PIN_TABLES, flips, strict=False)), 0][:3]
        notes = "sum" + ", inverted" * bool(low_sum), "carry" + ", inverted" * bool(low_carry)
        adders.setdefault((a ^ b ^ c ^ low_sum, (a & b | c & (a | b)) ^ low_carry), notes)
    return adders


def _cuts(circuit: Circuit) -> Iterator[tuple[int, dict[tuple[int, ...], int]]]:
    """For each LUT, a few sets of up to three signals that decide it, with its table over each."""
    cuts: dict[int, dict[tuple[int, ...], int]]
    cuts = {signal: {(signal,): _PIN_TABLES[0]} for signal in range(circuit.first_lut)}
    for signal, (fanin, table) in enumerate(circuit.luts, circuit.first_lut):
        found: dict[tuple[int, ...], int] = {}
        unions: list[tuple[set[int], tuple[tuple[int, ...], ...]]] = [(set(), ())]
        for source in fanin:
            grown = (
                (both.union(cut), (*parts, cut)) for both, parts in unions for cut in cuts[source]
            )
            unions = [union for union in grown if len(union[0]) <= 3]
        for both, parts in unions:
            if (leaves := tuple(sorted(both))) not in found:
                pins = (
                    _moved(cuts[source][cut], tuple(map(leaves.index, cut)))
                    for source, cut in zip(fanin, parts, strict=True)
                )
                found[leaves] = _applied(table, tuple(pins))
        yield signal, found
        cuts[signal] = {(signal,): _PIN_TABLES[0]} | dict(list(found.items())[:_MOST_CUTS])


@cache
def _applied(table: int, pins: tuple[int, ...]) -> int:
    entries = (sum((pin >> row & 1) << i for i, pin in enumerate(pins)) for row in range(8))
    return sum((table >> entry & 1) << row for row, entry in enumerate(entries))


def _moved(table: int, places: tuple[int, ...]) -> int:
    return _applied(table, tuple(_PIN_TABLES[place] for place in places))


def _between(circuit: Circuit, signal: int, leaves: tuple[int, ...]) -> set[int]:
    found, waiting = set[int](), [signal]
    while waiting:
        if (signal := waiting.pop()) >= circuit.first_lut and signal not in (*leaves, *found):
            found.add(signal)
            waiting += circuit.luts[signal - circuit.first_lut].fanin
    return found
