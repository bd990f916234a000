"""Crossover, mutation and editing. In a circuit, the subtree of genetic programming is a cone.

A child's flags are its first parent's until it is scored.
"""

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.search.kernels.chance import below, chance
from hwgp.search.kernels.compiler import inline, step, wide
from hwgp.search.kernels.genetic.pool import (
    FROZEN,
    GENES,
    LINK,
    LIVE,
    STRENGTH,
    TABLE,
    Pool,
    Vector,
    aimed,
    link_of,
    target,
    with_link,
)
from hwgp.search.kernels.genetic.scoring import trace
from hwgp.search.kernels.luts import depends, invert_pin
from hwgp.spec.scheme import CROSSOVERS, MUTATIONS

ONE_POINT, MULTI_POINT, UNIFORM, CONE_CROSSOVER = range(len(CROSSOVERS))
NODE, CONE, HOIST, SHRINK, PERMUTATION = range(len(MUTATIONS))


@inline
def any_cell(pool: Pool) -> int:
    return int(pool.first + below(pool, pool.end - pool.first))


@step
def redraw(pool: Pool, vector: Vector, signal: int, gene: int) -> None:
    """Draw one link afresh, or the table if `gene` is `pool.links`."""
    wild = pool.feedback > 0 and chance(pool, pool.feedback)
    if gene == pool.links:
        table = below(pool, 16) * 0x11 if pool.cellular and not wild else below(pool, TABLE + 1)
        vector[signal] = vector[signal] & ~TABLE | table & pool.table_mask
    elif wild:
        vector[signal] = with_link(vector[signal], gene, below(pool, LINK + 1))
    else:
        earlier = FIRST_INPUT + below(pool, signal - FIRST_INPUT)
        vector[signal] = aimed(pool, vector[signal], signal, gene, earlier)
    pool.work += 12


@step
def renew(pool: Pool, vector: Vector, signal: int) -> None:
    for gene in range(pool.links + 1):
        redraw(pool, vector, signal, gene)


@step
def mutate_cell(pool: Pool, vector: Vector, signal: int, kind: int) -> None:
    cell, index = vector[signal], below(pool, pool.links)
    if kind == NODE:
        redraw(pool, vector, signal, below(pool, pool.links + 1))
    elif kind == CONE:  # A new cone grows behind a link, out of a cell that nothing uses.
        redraw(pool, vector, signal, index)
        source = target(pool, vector, signal, index)
        if source >= pool.first and not vector[source] & LIVE:
            renew(pool, vector, source)
    elif kind == HOIST:  # A cone is replaced by a part of itself.
        source = target(pool, vector, signal, index)
        if source >= pool.first:
            inner = target(pool, vector, source, below(pool, pool.links))
            vector[signal] = aimed(pool, cell, signal, index, inner)
    elif kind == SHRINK:  # A cone is replaced by an input.
        source = FIRST_INPUT + below(pool, pool.first - FIRST_INPUT)
        vector[signal] = aimed(pool, cell, signal, index, source)
    else:
        other = (index + 1 + below(pool, pool.links - 1)) % pool.links
        swapped = with_link(cell, index, link_of(cell, other))
        vector[signal] = with_link(swapped, other, link_of(cell, index))


@step
def mutate(pool: Pool, child: Vector) -> None:
    """Mutate cells until enough live ones are hit. The dead ones hit on the way drift freely."""
    least, most = pool.strength[0], pool.strength[1]
    if least < most and chance(pool, 0.2):
        child[STRENGTH] += 2 * below(pool, 2) - 1
    child[STRENGTH] = min(max(child[STRENGTH], least), most)
    change = below(pool, abs(pool.heat) + 1)
    hits = max(child[STRENGTH] + (change if pool.heat > 0 else -change), 1)
    for _ in range(hits * 4 * pool.end):
        signal = any_cell(pool)
        if not child[signal] & LIVE:
            mutate_cell(pool, child, signal, NODE)
        elif not child[signal] & FROZEN:
            mutate_cell(pool, child, signal, pool.mutations[below(pool, pool.mutation_count)])
            hits -= 1
            if hits == 0:
                return


@inline
def inherit(child: Vector, mate: Vector, signal: int) -> None:
    if not child[signal] & FROZEN:
        child[signal] = child[signal] & ~GENES | mate[signal] & GENES


@step
def cross(pool: Pool, child: Vector, mate: Vector) -> None:
    if pool.crossover == CONE_CROSSOVER:
        pool.stack[0] = any_cell(pool)
        trace(pool, mate, 1)
        for index in range(pool.count):
            inherit(child, mate, wide(pool.live[index]))
        return
    cut, taking = any_cell(pool), False
    switch = 0.5 if pool.crossover == UNIFORM else 4 / (pool.end - pool.first)
    for signal in range(pool.first, pool.end):
        taking ^= signal == cut if pool.crossover == ONE_POINT else chance(pool, switch)
        if taking:
            inherit(child, mate, signal)
    pool.work += 2 * pool.end


@step
def edit(pool: Pool, vector: Vector) -> None:
    """Link past each cell that is a mere wire or inverter."""
    for signal in range(pool.first, pool.end):
        for index in range(pool.links):
            source = target(pool, vector, signal, index)
            table = vector[source] & pool.table_mask
            pins = only = 0
            for inner in range(3 if pool.cellular else pool.links):
                if depends(table, inner):
                    pins, only = pins + 1, inner
            if source >= pool.first and pins == 1 and only < pool.links:
                cell = aimed(
                    pool, vector[signal], signal, index, target(pool, vector, source, only)
                )
                own = invert_pin(cell & TABLE, index) if table & 1 else cell & TABLE
                vector[signal] = cell & ~TABLE | own
    pool.work += 20 * pool.end
