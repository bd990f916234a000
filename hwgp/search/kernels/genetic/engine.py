"""The genetic engine. It is steady-state: each child at once replaces a vector that is no better.

`pool.order` ranks the population, best first and, among equals, youngest first.
"""

from hwgp.search.kernels.blocks import Blocks, Words, as_blocks
from hwgp.search.kernels.chance import below, chance
from hwgp.search.kernels.compiler import inline, kernel, step, wide
from hwgp.search.kernels.genetic.pool import (
    COST,
    FROZEN,
    GENES,
    LIVE,
    MISS,
    UNSCORED,
    Pool,
    Population,
    Vector,
    copy,
    output_cell,
)
from hwgp.search.kernels.genetic.scoring import score, trace
from hwgp.search.kernels.genetic.variation import cross, edit, mutate, renew
from hwgp.spec.scheme import SELECTIONS

TOURNAMENT, RANK, ROULETTE, TRUNCATION, RING, _ = range(len(SELECTIONS))
UNBOUNDED = 1 << 62
UNDRAWN = -2  # As a cost: the vector is yet to be drawn at random.
_NEIGHBOURS = 5
# A correct vector shrinks further if it may sometimes grow by a cell.
_GROWTH, _MOST_SURPLUS = 0.05, 3


@step
def annotate(pool: Pool, vector: Vector, cost: int) -> None:
    """Record the scoring just made. Encapsulation freezes the cone of each output that is right."""
    vector[COST] = cost
    for signal in range(pool.first, pool.end):
        vector[signal] &= GENES
    for index in range(pool.count):
        vector[pool.live[index]] |= LIVE
    if pool.encapsulation and cost >= MISS:
        roots = 0
        for output in range(pool.outputs):
            pool.stack[roots] = output_cell(pool, output)
            roots += pool.active[output] * (pool.wrong[output] == 0)
        trace(pool, vector, roots)
        for index in range(pool.count):
            vector[pool.live[index]] |= FROZEN
    pool.work += pool.end // 2


@step
def rank(pool: Pool, values: Blocks, vectors: Population) -> None:
    """Draw and score the vectors that need it, and sort them all by Shell's method."""
    size = len(vectors) - 1
    for index in range(size):
        vector = vectors[index]
        for signal in range(pool.first, pool.end if vector[COST] == UNDRAWN else 0):
            renew(pool, vector, signal)
        if vector[COST] <= UNSCORED and not pool.halt:
            annotate(pool, vector, score(pool, values, vector, UNBOUNDED))
        pool.order[index] = index
    gap = size
    while gap > 1:
        gap = gap * 3 // 7 if gap > 2 else 1
        for index in range(gap, size):
            promote(pool, vectors, index, gap)
        pool.work += 10 * size


@inline
def promote(pool: Pool, vectors: Population, place: int, gap: int) -> None:
    moving = pool.order[place]
    while place >= gap and vectors[pool.order[place - gap], COST] >= vectors[moving, COST] + (
        gap > 1
    ):
        pool.order[place] = pool.order[place - gap]
        place -= gap
    pool.order[place] = moving


@step
def select(pool: Pool, vectors: Population, home: int) -> int:
    """A parent. On a ring it is the winner of a tournament among the neighbours of `home`."""
    size, place = len(vectors) - 1, 0
    if pool.selection == RING:
        for _ in range(pool.contestants):
            other = (home + below(pool, _NEIGHBOURS) - _NEIGHBOURS // 2) % size
            home = other if vectors[other, COST] <= vectors[home, COST] else home
        return home
    if pool.selection == TOURNAMENT:
        place = size
        for _ in range(pool.contestants):
            place = min(place, below(pool, size))
    elif pool.selection == RANK:  # Each is likelier than the next by the same amount.
        place = size - 1 - int(((8 * below(pool, size * (size + 1) // 2) + 1) ** 0.5 - 1) / 2)
    elif pool.selection == TRUNCATION:
        place = below(pool, max(size * 3 // 10, 1))
    else:  # In proportion to the margin over the worst, by rejection.
        ceiling = vectors[pool.order[size - 1], COST] + 1
        margin, place = ceiling - vectors[pool.order[0], COST], below(pool, size)
        while not chance(pool, (ceiling - vectors[pool.order[place], COST]) / margin):
            place = below(pool, size)
    return wide(pool.order[place])


@inline
def differs(pool: Pool, child: Vector, parent: Vector) -> bool:
    """Whether any live cell has changed."""
    change = 0
    for signal in range(pool.first, pool.end):
        change |= (child[signal] ^ parent[signal]) & -(parent[signal] // LIVE & 1)
    return change != 0


@kernel
def reproduce(pool: Pool, words: Words, vectors: Population, work: int, enough: int) -> int:
    """Breed until `work` is spent or a cost is below `enough`. Returns the number of children."""
    values, size = as_blocks(words), len(vectors) - 1
    rank(pool, values, vectors)
    child, births, lowest = vectors[size], 0, vectors[pool.order[0], COST]
    while pool.work < work and lowest >= enough and not pool.halt:
        births += 1
        victim = below(pool, size) if pool.selection == RING else wide(pool.order[size - 1])
        parent = vectors[select(pool, vectors, victim)]
        copy(parent, child)
        if chance(pool, pool.crossover_rate):
            cross(pool, child, vectors[select(pool, vectors, victim)])
        if pool.editing and below(pool, pool.editing) == 0:
            edit(pool, child)
        else:
            mutate(pool, child)
        bound = vectors[victim, COST]
        if bound < min(enough + _MOST_SURPLUS, MISS - 1) and chance(pool, _GROWTH):
            bound += 1
        if differs(pool, child, parent):
            child[COST] = score(pool, values, child, bound)
            if child[COST] <= bound:
                annotate(pool, child, child[COST])
        if child[COST] <= bound:
            copy(child, vectors[victim])
            lowest = min(lowest, child[COST])
            if pool.selection != RING:
                promote(pool, vectors, size - 1, 1)
        pool.work += 30 + pool.end // 2 + size // 8
    return births


@kernel
def assess(pool: Pool, words: Words, vector: Vector) -> int:
    """Score one vector, and leave its live cells and each output's misses in the pool."""
    return score(pool, as_blocks(words), vector, UNBOUNDED)
