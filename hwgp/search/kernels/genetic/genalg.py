"""A generation of GenAlg, the thesis's program: survival, pairing, and two mutations."""

import math

from hwgp.circuit import vector as cellular
from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.search.kernels.blocks import Words, as_blocks
from hwgp.search.kernels.chance import below, chance
from hwgp.search.kernels.compiler import inline, kernel, step
from hwgp.search.kernels.genetic.engine import rank
from hwgp.search.kernels.genetic.pool import (
    COST,
    UNSCORED,
    Pool,
    Population,
    Vector,
    copy,
    link_of,
    with_link,
)

P_SELECT, P_ADD, P_XOR = 0.57, 0.17, 0.17

to_word, from_word = inline(cellular.to_word), inline(cellular.from_word)


@inline
def survival(place: float) -> float:
    """The chance for a rank from 0 to 1000. The curve's three peaks keep weaker families alive."""
    wave = 150 * math.sin(2 * math.pi * (1050 - place) / 300)
    return P_SELECT * (400 - 0.73 * (400 * (1 - math.exp(-place / 200)) + wave)) / 400


@step
def bear(pool: Pool, child: Vector, head: Vector, tail: Vector, cut: int) -> None:
    """One-point crossover, and then mutation of each cell's 32-bit word."""
    for signal in range(pool.first, pool.end):
        cell = head[signal] if signal < cut else tail[signal]
        word = to_word(link_of(cell, 0), link_of(cell, 1), cell & 0xFF)
        word += chance(pool, P_ADD) << below(pool, 32)
        word ^= chance(pool, P_XOR) << below(pool, 32)
        a, b, table = from_word(word)
        child[signal] = with_link(with_link(table, 0, a), 1, b)
    child[COST] = UNSCORED


@step
def generation(pool: Pool, vectors: Population) -> int:
    """Replace the dead of a ranked population, and return their number."""
    size = len(vectors) - 1
    alive = dead = 0
    for place in range(size):
        if chance(pool, survival(1000 * place / size)) or size - place <= 2 - alive:
            pool.order[alive] = pool.order[place]
            alive += 1
        else:
            pool.others[dead] = pool.order[place]
            dead += 1
    # The best survivor mates with the next k, the third with the next k - 1, and so on.
    k = int(math.ceil((math.sqrt(4 * dead + 1) - 1) / 2))  # noqa: RUF046
    born = 0
    for family in range(k):
        for partner in range(1, k - family + 1):
            first = vectors[pool.order[2 * family % alive]]
            second = vectors[pool.order[(2 * family + partner) % alive]]
            cut = FIRST_INPUT + 1 + below(pool, pool.end - FIRST_INPUT - 1)
            for _ in range(min(2, dead - born)):
                bear(pool, vectors[pool.others[born]], first, second, cut)
                first, second, born = second, first, born + 1
    return dead


@kernel
def generations(pool: Pool, words: Words, vectors: Population, count: int, best: Vector) -> int:
    """Run `count` generations, keep in `best` any better vector, and return the births."""
    values, births = as_blocks(words), 0
    for turn in range(count + 1):
        if turn:
            births += generation(pool, vectors)
        rank(pool, values, vectors)
        leader = vectors[pool.order[0]]
        if leader[COST] < best[COST]:
            copy(leader, best)
    return births
