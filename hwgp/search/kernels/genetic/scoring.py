"""A vector's cost: its misses, counted as the thesis counts points. Only live cells are run."""

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.search.genome import PIN_BITS
from hwgp.search.kernels.blocks import WORDS, Blocks, block_of, fetch, ones, put, some, spread, word
from hwgp.search.kernels.compiler import inline, step, wide
from hwgp.search.kernels.genetic.pool import (
    MISS,
    SLOTS,
    Pool,
    Vector,
    case_row,
    output_cell,
    target,
)
from hwgp.search.kernels.luts import TERMS, apply, depends, evaluate, pin
from hwgp.search.kernels.network import highest

NEVER = 1 << 14  # The level of a cell on a loop, or after one.


@step
def trace(pool: Pool, vector: Vector, roots: int) -> None:
    """List in `pool.live` the cells that the `roots` on the stack depend on, fanins first.

    Each gets its `level`, and its `fanin`, with 0 for a pin that its table ignores.
    """
    pool.stamp += 2
    entered, top, count = pool.stamp, roots, 0
    while top:
        signal = wide(pool.stack[top - 1])
        if pool.seen[signal] < entered:
            pool.seen[signal], pool.level[signal] = entered, NEVER
            table, fanin = vector[signal] & pool.table_mask, 0
            for index in range(pool.links):
                if depends(table, index):
                    source = target(pool, vector, signal, index)
                    fanin |= source << PIN_BITS * index
                    pool.stack[top] = source
                    top += (source >= pool.first) & (pool.seen[source] < entered)
            if pool.cellular and depends(table, 2):
                fanin |= signal << 2 * PIN_BITS
            pool.fanin[signal] = fanin
            continue
        top -= 1
        if pool.seen[signal] == entered:
            pool.seen[signal] += 1
            pool.level[signal] = min(highest(pool.level, pool.fanin[signal]) + 1, NEVER)
            pool.live[count] = signal
            count += 1
    pool.count = count
    pool.work += 10 * count


@step
def gather(pool: Pool, vector: Vector, roots: int) -> None:
    """As `trace` on the cellular fabric, but with no order or levels, and so no branches."""
    pool.stamp += 2
    count, done = roots, 0
    for index in range(roots):
        pool.live[index] = pool.stack[index]
        pool.seen[pool.stack[index]] = pool.stamp
    while done < count:
        signal, fanin = wide(pool.live[done & 0xFFFF]), 0
        for index in range(2):
            source = (
                target(pool, vector, signal, index) * depends(vector[signal] & 0xFF, index) & 0xFFFF
            )
            fanin |= source << PIN_BITS * index
            pool.live[count & 0xFFFF] = source
            count += (source >= pool.first) & (pool.seen[source] < pool.stamp)
            pool.seen[source] = pool.stamp
        pool.fanin[signal] = fanin
        done += 1
    pool.count = count
    pool.work += 5 * count


@step
def settled_misses(pool: Pool, values: Blocks, vector: Vector) -> int:
    """With held inputs, a cell that no loop feeds is final after as many cycles as its level.

    Before that, and on a loop, it may depend on the state, and counts as a miss.
    """
    for index in range(pool.count):
        signal = wide(pool.live[index])
        evaluate(values, signal, pool.fanin[signal], vector[signal] & pool.table_mask)
    wanted, total = case_row(pool, 0) + pool.first - FIRST_INPUT, 0
    for output in range(pool.outputs):
        signal, misses = output_cell(pool, output), 0
        if pool.active[output]:
            early = min(max(pool.level[signal] - pool.settle, 0), pool.samples)
            for block in range(values.shape[1]):
                cared = values[wanted + pool.outputs + output, block]
                wrong = (values[signal, block] ^ values[wanted + output, block]) & cared
                misses += ones(wrong) * (pool.samples - early) + (
                    ones(cared) * early if early else 0
                )
        pool.wrong[output] = misses
        total += misses
    pool.work += (pool.count + pool.outputs) * (2 + 2 * values.shape[1])
    return total


@step
def line_up(pool: Pool, vector: Vector) -> int:
    """Give each input and live cell a slot, so that a block holds the words of four cells.

    Returns the first cell's slot. `terms` has eight blocks for each four slots.
    """
    base = (pool.first - FIRST_INPUT + WORDS - 1) // WORDS * WORDS
    for signal in range(FIRST_INPUT, pool.first):
        pool.slot[signal] = signal - FIRST_INPUT
    for index in range(pool.count):
        pool.slot[pool.live[index]] = base + index
    for index in range((pool.count + WORDS - 1) // WORDS * WORDS):
        signal, slot = wide(pool.live[min(index, pool.count - 1)]), base + index
        pool.sources[2 * slot] = pool.slot[pin(pool.fanin[signal], 0)]
        pool.sources[2 * slot + 1] = pool.slot[pin(pool.fanin[signal], 1)]
        column = pool.terms[(slot >> 2 << 5) + (slot & 3) & 0xFFFF :]
        terms = TERMS[vector[signal] & 0xFF]
        for term in range(8):
            column[WORDS * term] = terms[term]
    pool.work += 4 * pool.count
    return int(base)


@inline
def tick(pool: Pool, base: int, now: int, then: int) -> bool:
    """Clock every cell once, from the state at `now` to that at `then`. False if none changed."""
    state, sources, change = pool.state[now & 0xFFFF :], pool.sources, spread(0)
    for start in range(base, base + pool.count, WORDS):
        s, t = 2 * start & 0xFFFF, 8 * start
        a = block_of(
            state[sources[s]], state[sources[s + 2]], state[sources[s + 4]], state[sources[s + 6]]
        )
        b = block_of(
            state[sources[s + 1]],
            state[sources[s + 3]],
            state[sources[s + 5]],
            state[sources[s + 7]],
        )
        low = (
            fetch(pool.terms, t),
            fetch(pool.terms, t + 4),
            fetch(pool.terms, t + 8),
            fetch(pool.terms, t + 12),
        )
        high = (
            fetch(pool.terms, t + 16),
            fetch(pool.terms, t + 20),
            fetch(pool.terms, t + 24),
            fetch(pool.terms, t + 28),
        )
        own = fetch(state, start)
        value = apply(low + high, a, b, own)
        put(pool.state, then + start, value)
        change = change | value ^ own
    pool.work += 6 + pool.count
    return bool(some(change))


@step
def clocked_misses(pool: Pool, values: Blocks, vector: Vector, most: int) -> int:
    """Run from reset, cycle by cycle, 64 cases at a time. Gives up past `most` misses."""
    base, inputs = line_up(pool, vector), pool.first - FIRST_INPUT
    cycles, total = pool.settle + pool.samples, 0
    for output in range(pool.outputs):
        pool.wrong[output] = 0
    for cases in range(pool.words):
        block, lane, now, then = cases // WORDS, cases % WORDS, 0, SLOTS
        for start in range(base, base + pool.count, WORDS):
            put(pool.state, start, spread(0))
        for cycle in range(cycles):
            row = case_row(pool, 0 if pool.held else cycle)
            for bit in range(inputs if cycle < 2 or not pool.held else 0):
                pool.state[now + bit] = word(values[row + bit, block], lane)
            moving = cycle + 1 < cycles and (tick(pool, base, now, then) or not pool.held)
            # A state that no longer changes stands for all the cycles that are left.
            weight = wide(cycle >= pool.settle) if moving else cycles - max(cycle, pool.settle)
            for output in range(pool.outputs if weight else 0):
                if pool.active[output]:
                    value = pool.state[now + pool.slot[output_cell(pool, output)] & 0xFFFF]
                    wanted = word(values[row + inputs + output, block], lane)
                    cared = word(values[row + inputs + pool.outputs + output, block], lane)
                    misses = weight * ones((value ^ wanted) & cared)
                    pool.wrong[output] += misses
                    total += misses
            if total > most:
                return total
            if not moving:
                break
            now, then = then, now
    return total


@step
def score(pool: Pool, values: Blocks, vector: Vector, bound: int) -> int:
    """The vector's cost if that is at most `bound`, and otherwise some higher number."""
    roots = 0
    for output in range(pool.outputs):
        pool.stack[roots] = output_cell(pool, output)
        roots += pool.active[output]
    settles = pool.held and not (pool.from_reset and pool.feedback > 0)
    if settles:
        trace(pool, vector, roots)
        for index in range(pool.count if pool.from_reset else 0):
            settles &= pool.level[pool.live[index]] <= pool.settle
    else:
        gather(pool, vector, roots)
    if settles:
        misses = settled_misses(pool, values, vector)
    else:
        misses = clocked_misses(pool, values, vector, bound // MISS)
    return misses * MISS if misses else int(pool.count)
