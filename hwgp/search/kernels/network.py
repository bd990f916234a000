"""The network: the mutable circuit that kernels work on.

It is a record, `net`, and a matrix of blocks, `values`, whose rows are

    0, 1                     the constants
    2 .. first_lut           the inputs
    first_lut .. capacity    the LUTs, in any order
    capacity ..              scratch: as many again, or two for each input if that is more
    the last 2 * outputs     for each output, the rows cared for; then the values wanted

`order[:count]` lists the live signals, each after its fanins, and the rest of `order` the free
ones. A kernel rebuilds all of this from a genome, so a network keeps nothing between calls.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.search.front import Genome
from hwgp.search.genome import PIN_BITS, PINS
from hwgp.search.kernels.blocks import ROWS, Blocks
from hwgp.search.kernels.compiler import inline, step, wide
from hwgp.search.kernels.luts import evaluate, pin
from hwgp.spec.table import MAX_INPUTS, MAX_OUTPUTS, MAX_ROWS

MAX_SIGNALS = 32_000  # A signal on the last pin must not reach the sign bit.

Network: TypeAlias = Any

# A record is passed as one pointer, where a tuple of these arrays would be a hundred arguments.
NETWORK = np.dtype(
    [
        ("lut_size", np.int64),
        ("first_lut", np.int64),
        ("capacity", np.int64),
        ("outputs", np.int64),
        ("count", np.int64),
        ("random", np.uint64),
        ("work", np.int64),  # Spent so far, in units of about a nanosecond.
        ("halt", np.int64),  # Set from outside, to abandon the call.
        ("position", np.int64),  # Where the LUT being rewired stands in `order`.
        ("busy_count", np.int64),
        # Sets of inputs have a bit for each.
        ("guarded", np.int64),  # Whether `barred` holds any.
        ("barred", np.int64, MAX_OUTPUTS),  # The inputs that may have no path to an output.
        ("shunned", np.int64),  # Those that may have none to the LUT being made.
        # In a window, the inputs have levels of their own, and paths go on after the outputs.
        ("timed", np.int64),
        ("tail", np.uint16, MAX_OUTPUTS),
        ("paths", np.int64, MAX_SIGNALS),  # Those that have one to a signal, after `shun`.
        ("fanin", np.int64, MAX_SIGNALS),
        ("table", np.uint16, MAX_SIGNALS),
        ("level", np.uint16, MAX_SIGNALS),
        ("readers", np.uint32, MAX_SIGNALS),  # Pins and outputs.
        ("order", np.uint16, MAX_SIGNALS),
        ("alias", np.uint16, MAX_SIGNALS),  # The row that holds a signal while a LUT is inverted.
        ("reach", np.uint16, MAX_SIGNALS),  # LUTs on the longest path from the inverted one.
        ("spare", np.uint16, MAX_SIGNALS),
        ("candidates", np.uint32, MAX_SIGNALS),
        ("driver", np.uint16, MAX_OUTPUTS),
        ("busy", np.uint16, MAX_ROWS // ROWS + 1),  # The blocks that hold a cared row.
        # For approximation.
        ("role", np.uint8, MAX_OUTPUTS),
        ("budget", np.int64),
        ("boldness", np.float64),  # The share of moves that may spend tolerance.
        # For the decomposition.
        ("support", np.int64, MAX_SIGNALS),  # The inputs that reach a signal.
        ("needs", np.int64, MAX_OUTPUTS),  # The inputs that an output is known to depend on.
        ("trial", np.int64, MAX_INPUTS + MAX_OUTPUTS),
        ("plan", np.int64, MAX_INPUTS),
        ("stack", np.int64, MAX_INPUTS + 1),
    ],
    align=True,
)


@inline
def cared_row(net: Network, values: Blocks, output: int) -> int:
    return int(len(values) - 2 * net.outputs + output)


@inline
def wanted_row(net: Network, values: Blocks, output: int) -> int:
    return int(len(values) - net.outputs + output)


@inline
def highest(numbers: NDArray[np.uint16], fanin: int) -> int:
    """The largest of the fanins' `numbers`."""
    low = max(numbers[pin(fanin, 0)], numbers[pin(fanin, 1)])
    return wide(max(low, max(numbers[pin(fanin, 2)], numbers[pin(fanin, 3)])))


@inline
def renamed(names: NDArray[np.uint16], fanin: int) -> int:
    result = 0
    for index in range(PINS):
        result |= wide(names[pin(fanin, index)]) << PIN_BITS * index
    return result


@inline
def depth(net: Network) -> int:
    deepest = 0
    for output in range(net.outputs):
        deepest = max(deepest, wide(net.level[net.driver[output]]) + wide(net.tail[output]))
    return deepest


@step
def shun(net: Network, inputs: int, count: int) -> None:
    """From now on, admit none of the first `count` signals that has a path from `inputs`."""
    net.shunned = inputs
    if inputs:
        for signal in range(FIRST_INPUT, net.first_lut):
            net.paths[signal] = 1 << signal - FIRST_INPUT
        for position in range(net.first_lut, count):
            trace(net, net.order[position])
        net.work += 3 * count


@inline
def trace(net: Network, lut: int) -> None:
    fanin, paths = net.fanin[lut], net.paths
    paths[lut] = (
        paths[pin(fanin, 0)] | paths[pin(fanin, 1)] | paths[pin(fanin, 2)] | paths[pin(fanin, 3)]
    )


@inline
def admitted(net: Network, signal: int) -> bool:
    return not (net.shunned and net.paths[signal] & net.shunned)


@inline
def connect(net: Network, lut: int, fanin: int, table: int) -> None:
    net.fanin[lut] = fanin
    net.table[lut] = table
    net.level[lut] = highest(net.level, fanin) + 1
    for index in range(PINS):
        net.readers[pin(fanin, index)] += 1


@inline
def disconnect(net: Network, fanin: int) -> bool:
    """Release a LUT's fanins, and tell whether that left some LUT unread."""
    orphan = False
    for index in range(PINS):
        signal = pin(fanin, index)
        net.readers[signal] -= 1
        orphan |= (net.readers[signal] == 0) & (signal >= net.first_lut)
    return orphan


@step
def insert(net: Network, values: Blocks, fanin: int, table: int) -> int:
    """Add a LUT just before `net.position`, and return its signal."""
    lut = wide(net.order[net.count])
    for position in range(net.count, net.position, -1):
        net.order[position] = net.order[position - 1]
    net.order[net.position] = lut
    net.position += 1
    net.count += 1
    connect(net, lut, fanin, table)
    evaluate(values, lut, fanin, table)
    net.work += 20 + 2 * values.shape[1]
    return lut


@step
def sweep(net: Network) -> None:
    """Free the LUTs that no output depends on."""
    for position in range(net.count - 1, net.first_lut - 1, -1):
        lut = net.order[position]
        if net.readers[lut] == 0:
            disconnect(net, net.fanin[lut])
    live = net.first_lut
    for position in range(net.first_lut, net.count):
        lut = net.order[position]
        if net.readers[lut]:
            net.order[position] = net.order[live]
            net.order[live] = lut
            live += 1
    net.work += 20 + 2 * net.count
    net.count = live


@step
def load(net: Network, values: Blocks, genome: Genome) -> None:
    for signal in range(net.capacity):
        net.order[signal] = net.alias[signal] = signal
        net.readers[signal] = net.reach[signal] = 0
    net.count = net.position = net.first_lut
    luts = len(genome) - net.outputs
    for row in range(luts):
        insert(net, values, genome[row, 0], genome[row, 1])
    for output in range(net.outputs):
        net.driver[output] = genome[luts + output, 0]
        net.readers[net.driver[output]] += 1


@step
def store(net: Network, genome: Genome) -> None:
    """Write the network to the first rows of `genome`."""
    for position in range(net.count):
        net.spare[net.order[position]] = position
    luts = net.count - net.first_lut
    for row in range(luts):
        lut = net.order[net.first_lut + row]
        genome[row, 0] = renamed(net.spare, net.fanin[lut])
        genome[row, 1] = net.table[lut]
    for output in range(net.outputs):
        genome[luts + output, 0] = net.spare[net.driver[output]]
        genome[luts + output, 1] = 0
    net.work += 3 * net.count
