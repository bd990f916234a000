"""Moves for a network whose outputs may be somewhat wrong.

In each row, each output port must stay within an *outer* interval, and should stay within an
*inner* one. A row that does not is a *miss*. Moves keep misses few, which leaves room for the next
LUT to go; and with `net.budget` at 0 or more, within that. The intervals' ends are four more rows
for each output, before the rows cared for, and one more before those is scratch.
"""

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.search.kernels.blocks import Block, Blocks, ones, some, spread
from hwgp.search.kernels.chance import below, chance
from hwgp.search.kernels.compiler import inline, spliced, step, wide
from hwgp.search.kernels.editing import release, replace
from hwgp.search.kernels.luts import NONE, arity, evaluate, pin, reads, with_pin, without_pin
from hwgp.search.kernels.moves import Site, any_lut, fill, frees, observed, rework, weakest_pin
from hwgp.search.kernels.network import Network, cared_row, insert
from hwgp.search.kernels.resubstitution import Goal, attend, literal, solve
from hwgp.search.kernels.walk import walker

ROWS_PER_OUTPUT = 4
LAST, SIGN = 1, 2  # In `net.role`: an output bit is the highest of its port, or its sign.
_CANDIDATES, _SAMPLE = 20, 8  # Signals, and the blocks on which they are compared.
_INVERTER, _WIRE = 0b01, 0b10
_EXACT, _RETAP = 0.4, 0.05  # Shares of the moves.


@inline
def majority(a: Block, b: Block, c: Block) -> Block:
    return a & b | c & (a | b)


@inline
def compared(
    sides: tuple[Block, Block], bit: Block, low: Block, high: Block
) -> tuple[Block, Block]:
    """Whether a number is under its interval, and over it, after one more bit."""
    return majority(bit ^ spread(-1), low, sides[0]), majority(bit, high ^ spread(-1), sides[1])


@inline
def astray(net: Network, values: Blocks, block: int) -> tuple[Block, Block, Block]:
    """The misses; those with the observed LUT inverted; and the rows then past the outer ends."""
    outputs, none = net.outputs, spread(0)
    row = len(values) - (2 + ROWS_PER_OUTPUT) * outputs
    now = then = past = none
    before = after = outer = none, none
    for output in range(outputs):
        signal, cared = net.driver[output], values[cared_row(net, values, output), block]
        sign = spread(-wide(net.role[output] == SIGN))
        bit = values[net.alias[signal], block] & cared ^ sign
        low, high = values[row, block], values[row + outputs, block]
        before = compared(before, values[signal, block] & cared ^ sign, low, high)
        after = compared(after, bit, low, high)
        outer = compared(
            outer, bit, values[row + 2 * outputs, block], values[row + 3 * outputs, block]
        )
        if net.role[output]:
            now, then = now | before[0] | before[1], then | after[0] | after[1]
            past = past | outer[0] | outer[1]
            before = after = outer = none, none
        row += 1
    return now, then, past


@step
def weigh(net: Network, values: Blocks, site: Site) -> int:
    """Sort the rows in which the observed LUT matters: it must stay, should stay, should change.

    Those are `site.goal.care` and the two rows of `site.rest`. With a budget, returns the misses.
    """
    hard, worse, better, misses = site.goal.care, site.rest.want, site.rest.care, 0
    for block in range(values.shape[1]):
        changed = values[hard, block]
        values[worse, block] = values[better, block] = spread(0)
        if net.budget >= 0 or some(changed):
            now, then, past = astray(net, values, block)
            values[hard, block], misses = changed & past, misses + ones(now)
            values[worse, block], values[better, block] = then & (now ^ then), now & (now ^ then)
            net.work += 6 * net.outputs
    return misses


@step
def closest(net: Network, values: Blocks, site: Site, fanin: int, stride: int) -> tuple[int, int]:
    """The table over `fanin` that adds the fewest misses, and how many; NONE if none will do."""
    lut, hard, worse, better = site.goal.want, site.goal.care, site.rest.want, site.rest.care
    table = loss = 0
    for entry in range(1 << arity(fanin)):
        ayes = noes = forced = 0
        for index in range(0, net.busy_count, stride):
            block = net.busy[index]
            rows = literal(values, fanin, 0, entry, block) & literal(values, fanin, 1, entry, block)
            rows = rows & literal(values, fanin, 2, entry, block)
            rows = rows & literal(values, fanin, 3, entry, block)
            voters = rows & (values[worse, block] | values[better, block])
            high = voters & (values[lut, block] ^ values[better, block])
            ayes, noes = ayes + ones(high), noes + ones(voters ^ high)
            bound, value = rows & values[hard, block], values[lut, block]
            forced |= some(bound & value) + 2 * some(bound & value ^ bound)
            if forced == 3:
                net.work += 8 + 8 * index // stride
                return 0, NONE
        aye = forced == 1 or (forced == 0 and 2 * ayes + below(net, 2) > 2 * noes)
        table, loss = table | aye << entry, loss + (noes if aye else ayes)
        net.work += 8 + 8 * net.busy_count // stride
    return table, loss


@step
def refit(net: Network, values: Blocks, site: Site, misses: int, tap: bool) -> bool:
    """Trade a pin for the signal that leaves the fewest misses. A LUT that is freed is worth some.

    A `tap` must stay a wire or a constant.
    """
    old, spare, mendable = site.fanin, len(values) - (2 + ROWS_PER_OUTPUT) * net.outputs - 1, 0
    for block in range(values.shape[1]):
        better = values[site.rest.care, block]
        values[spare, block] = (
            values[site.goal.care, block] | values[site.rest.want, block] | better
        )
        mendable += ones(better)
    attend(net, values, spare)
    keepers = dropped = 0
    if not tap:
        index = weakest_pin(net, old)
        keepers, dropped = without_pin(old, index), pin(old, index)
        while keepers and chance(net, 0.35):
            keepers = without_pin(keepers, below(net, arity(keepers)))
        if chance(net, 0.5):
            keepers = fill(net, keepers, old, 0.5, site.ceiling)
    scale = net.budget if net.budget >= 0 else 256 * values.shape[1]
    worth = scale >> below(net, 10)

    signals, stride = net.position - FIRST_INPUT, max(net.busy_count // _SAMPLE, 1) | 1
    best, least, first = NONE, 1 << 60, below(net, signals)
    for attempt in range(-1, min(signals, _CANDIDATES)):
        signal = wide(net.order[FIRST_INPUT + (first + attempt) % signals]) * (attempt >= 0)
        if signal and (
            signal == dropped or reads(keepers, signal) or net.level[signal] >= site.ceiling
        ):
            continue
        fanin = with_pin(keepers, signal) if signal else keepers
        table, loss = closest(net, values, site, fanin, stride)
        price = loss * stride - worth * savings(net, old, fanin)
        if loss != NONE and price < least and not (tap and signal and table == _INVERTER):
            best, least = fanin, price
    if best == NONE:
        return False
    table, loss = closest(net, values, site, best, wide(1))
    if loss == NONE or loss > mendable + worth * savings(net, old, best) + (worth >> 6):
        return False
    if 0 <= net.budget < misses - mendable + loss or (tap and best and table == _INVERTER):
        return False
    evaluate(values, site.rest.want, best, table)
    fanin, table = solve(net, values, Goal(site.rest.want, spare), best)
    replace(net, values, fanin, table, site.rest.want)
    return True


@inline
def savings(net: Network, old: int, fanin: int) -> int:
    """About how many LUTs go: one that only `old` read, and the LUT itself if it is now a wire."""
    return wide(frees(net, old, fanin, 0)) + wide(arity(fanin) < 2 <= arity(old))


@step
def tapped(net: Network, values: Blocks, output: int) -> None:
    """Put a wire before an output, so that a move can change what drives it."""
    source = wide(net.driver[output])
    fanin, net.position = source * (source >= FIRST_INPUT), net.count
    net.driver[output] = insert(net, values, fanin, _WIRE if fanin else source)
    net.readers[source] -= 1
    net.readers[net.driver[output]] += 1


@spliced
def tolerant_move(net: Network, values: Blocks, may_grow: bool, max_depth: int) -> None:
    tap = net.count < net.capacity and chance(net, _RETAP)
    if tap:
        tapped(net, values, below(net, net.outputs))
    site = observed(net, values, net.count - 1 if tap else any_lut(net), may_grow, max_depth + tap)
    table = wide(net.table[site.goal.want])
    if tap or not chance(net, _EXACT):
        misses, care = weigh(net, values, site), site.goal.care
        if tap or (not may_grow and chance(net, net.boldness)):
            if refit(net, values, site, misses, tap):
                return
            if tap:
                replace(net, values, site.fanin, table, site.rest.want)
            else:
                release(net)
            return
        for block in range(values.shape[1]):
            values[care, block] = values[care, block] | values[site.rest.want, block]
        attend(net, values, care)
    rework(net, values, site)


tolerant_walk = walker(tolerant_move)
