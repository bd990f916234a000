"""Placing a genome's LUTs in a row, with the outputs last, and making that a circuit.

On the cellular fabric, a genome's LUT lists the two links, and its table's third pin is the cell.
"""

from collections.abc import Sequence
from random import Random

from hwgp.circuit.circuit import FIRST_INPUT, Circuit, Lut
from hwgp.circuit.ports import width
from hwgp.circuit.vector import Cell, from_cells, is_vector, link, settled
from hwgp.errors import InputError
from hwgp.search.front import Genome
from hwgp.search.genome import Netlist, to_circuit, unpack
from hwgp.search.settings import Settings
from hwgp.spec.kinds import Cases

_WIRE = 0xAAAA


def realise(genome: Genome, spec: Cases, settings: Settings) -> Circuit:
    if not settings.cellular:
        return to_circuit(genome, spec)
    if settings.method == "guided":
        netlist = gates(to_circuit(genome, spec))
    else:
        netlist = unpack(genome, width(spec.outputs))
    inputs = width(spec.inputs)
    row = [lut for lut in arrange(netlist, FIRST_INPUT + inputs, cellular=True) if lut]
    length = inputs + len(row)
    cells = [Cell(0, 0, 0)] * inputs
    for place, (fanin, table) in enumerate(row, inputs):
        a, b = (link(place, s - FIRST_INPUT, length) if s else 0 for s in (*fanin, 0, 0)[:2])
        cells.append(Cell(a, b, table & 0xFF))
    outputs = range(length - 1, length - 1 - len(netlist.drivers), -1)
    return from_cells(spec.name, spec.inputs, spec.outputs, cells, outputs, settings.timing)


def gates(circuit: Circuit) -> Netlist:
    """The LUTs of a circuit without registers, with tables that ignore any further pin."""
    return Netlist([Lut(lut.fanin, lut.widened) for lut in circuit.luts], list(circuit.drivers))


def cells_of(vector: Circuit) -> Netlist:
    return Netlist([Lut(fanin[:2], table) for fanin, table in vector.luts], list(vector.drivers))


def without_registers(circuit: Circuit) -> Circuit:
    if not circuit.registers:
        return circuit
    if not (logic := is_vector(circuit) and settled(circuit)):
        raise InputError(
            "the circuit of --from keeps state. Only --method genetic on the cellular fabric can "
            "start from that, and only from a vector."
        )
    return logic


def extra_cells(drivers: Sequence[int], first: int) -> int:
    """Each output needs a cell of its own, even a constant, a wire, or the twin of another."""
    return len(drivers) - len({driver for driver in drivers if driver >= first})


def arrange(
    netlist: Netlist, first: int, cellular: bool, length: int = 0, random: Random | None = None
) -> list[Lut | None]:
    """The row from signal `first` on, links repaired. Gaps at random fill it to `length`."""
    luts = list(netlist.luts)
    read = {source for lut in luts for source in lut.fanin}
    outputs: list[int] = []
    for driver in netlist.drivers:
        # On the LUT fabric nothing can read a later cell, so a LUT that is read stays behind.
        if driver < first or driver in outputs or (driver in read and not cellular):
            constant = Lut((), 0xFFFF * driver) if driver < FIRST_INPUT else Lut((driver,), _WIRE)
            luts.append(luts[driver - first] if driver >= first else constant)
            driver = first + len(luts) - 1
        outputs.append(driver)
    row: list[int | None] = [s for s in range(first, first + len(luts)) if s not in outputs]
    while random and len(row) + len(outputs) < length:
        row.insert(random.randint(0, len(row)), None)
    row += reversed(outputs)
    places = {signal: place for place, signal in enumerate(row, first)}
    return [
        None
        if signal is None
        else luts[signal - first]._replace(
            fanin=tuple(places.get(s, s) for s in luts[signal - first].fanin)
        )
        for signal in row
    ]
