"""Changing one LUT of a correct network, so that it stays correct.

`isolate` a LUT, find its care set with `observe`, `replace` it if a new one is found, and
`release` it. A LUT's *cone* is the LUT and everything that it feeds.
"""

import numpy as np

from hwgp.search.genome import PIN_BITS, PINS
from hwgp.search.kernels.blocks import Blocks, spread
from hwgp.search.kernels.compiler import inline, step, wide
from hwgp.search.kernels.luts import arity, evaluate, invert_pin, pin
from hwgp.search.kernels.network import (
    Network,
    cared_row,
    connect,
    disconnect,
    highest,
    renamed,
    sweep,
)
from hwgp.search.kernels.resubstitution import attend


@step
def isolate(net: Network, start: int) -> int:
    """Move the cone of the LUT at `start` to the end of the order, from `net.position` on.

    Every signal before it may then feed the LUT. Returns the LUTs on the cone's longest path.
    """
    lut = net.order[start]
    net.reach[lut] = height = 1
    net.spare[0] = lut
    inside, outside = 1, start
    for position in range(start + 1, net.count):
        signal = net.order[position]
        reach = highest(net.reach, net.fanin[signal])
        fed = wide(reach > 0)
        net.reach[signal] = reach + fed
        height = max(height, reach + 1)
        net.spare[np.uint64(inside)] = net.order[np.uint64(outside)] = signal
        inside += fed
        outside += 1 - fed
    for output in range(net.outputs * net.timed):
        inner = wide(net.reach[net.driver[output]])
        height = max(height, (inner + wide(net.tail[output])) * (inner > 0))
    for index in range(inside):
        signal = net.spare[index]
        net.order[np.uint64(outside + index)] = signal
        net.reach[signal] = 0
    net.position = outside
    net.work += 20 + 3 * (net.count - start)
    return height


@step
def observe(net: Network, values: Blocks, care: int) -> None:
    """Set row `care` to the rows in which inverting the isolated LUT changes a cared output.

    The cone's values under that inversion stay in scratch rows, after `care`, for `replace`.
    """
    lut = net.order[net.position]
    blocks, row = values.shape[1], care + 1
    net.alias[lut] = row
    for block in range(blocks):
        values[row, block] = values[lut, block] ^ spread(-1)
        values[care, block] = spread(0)
    for position in range(net.position + 1, net.count):
        signal = net.order[position]
        row += 1
        evaluate(values, row, renamed(net.alias, net.fanin[signal]), wide(net.table[signal]))
        net.alias[signal] = row
    for output in range(net.outputs):
        signal = net.driver[output]
        alias, cared = net.alias[signal], cared_row(net, values, output)
        if alias != signal:
            for block in range(blocks):
                change = values[signal, block] ^ values[alias, block]
                values[care, block] = values[care, block] | change & values[cared, block]
            net.work += blocks
    attend(net, values, care)
    net.work += (row - care) * (6 + 2 * blocks) + 2 * net.outputs


@inline
def release(net: Network) -> None:
    for position in range(net.position, net.count):
        net.alias[net.order[position]] = net.order[position]


@step
def redirect(net: Network, old: int, new: int, inverted: int) -> None:
    """Make the LUTs that read `old` read `new`, which is `old` or its inverse."""
    for position in range(net.first_lut, net.count):
        lut = net.order[position]
        for index in range(PINS):
            if pin(net.fanin[lut], index) == old:
                net.fanin[lut] ^= (old ^ new) << PIN_BITS * index
                net.readers[old] -= 1
                net.readers[new] += 1
                if inverted:
                    net.table[lut] = invert_pin(wide(net.table[lut]), index)
    net.work += 3 * net.count


@step
def fold(net: Network, values: Blocks, lut: int) -> None:
    """Let the readers of a constant, a wire or an inverter do without it."""
    source, inverted = net.fanin[lut], wide(net.table[lut] & 1)
    if source == 0:
        source, inverted = inverted, 0
    elif inverted and source >= net.first_lut and not drives_output(net, source):
        # An output has no table to take up the inversion, so the source does.
        redirect(net, source, source, inverted)
        net.table[source] ^= 0xFFFF
        evaluate(values, source, net.fanin[source], wide(net.table[source]))
        inverted = 0
    # Signal 0 marks an unused pin, so a LUT reads it as the inverse of signal 1.
    redirect(net, lut, max(source, 1), inverted | (source == 0))
    for output in range(net.outputs):
        if net.driver[output] == lut and not inverted:
            net.driver[output] = source
            net.readers[lut] -= 1
            net.readers[source] += 1


@inline
def drives_output(net: Network, signal: int) -> bool:
    found = False
    for output in range(net.outputs):
        found |= net.driver[output] == signal
    return found


@step
def replace(net: Network, values: Blocks, fanin: int, table: int, scratch: int) -> None:
    """Give the isolated LUT new fanins and a table that agree with the old on its care set."""
    lut = wide(net.order[net.position])
    old, level = net.fanin[lut], net.level[lut]
    connect(net, lut, fanin, table)
    orphans = disconnect(net, old)

    # Where the LUT's value changes, the cone takes the values that `observe` found.
    evaluate(values, scratch, fanin, table)
    for block in range(values.shape[1]):
        values[scratch, block] = values[scratch, block] ^ values[lut, block]
    attend(net, values, scratch)
    if net.busy_count:
        for position in range(net.position, net.count):
            signal = net.order[position]
            alias = net.alias[signal]
            for index in range(net.busy_count):
                block = net.busy[index]
                value = values[signal, block]
                values[signal, block] = (
                    value ^ (value ^ values[alias, block]) & values[scratch, block]
                )
        net.work += (net.count - net.position) * (2 + 2 * net.busy_count)
    release(net)

    trivial = arity(fanin) < 2
    if trivial:
        fold(net, values, lut)
    if trivial or net.level[lut] != level:
        for position in range(net.position + 1, net.count):
            signal = net.order[position]
            net.level[signal] = highest(net.level, net.fanin[signal]) + 1
        net.work += 3 * (net.count - net.position)
    if trivial or orphans:
        sweep(net)
    net.work += 40 + 3 * values.shape[1]
