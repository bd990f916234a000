"""How hot a walk runs, when it ends, and what the island does next."""

from dataclasses import replace
from math import exp
from random import Random

from hwgp.search.front import Front, Individual, best
from hwgp.search.guided.island import KINDS, Island, Kind, Life

LATE_GROWTH = 0.3  # A circuit that is too deep needs many new LUTs to become shallow.
_GROWTH_BOUNDS = 0.001, 0.5
# A life is stale after this many idle moves for each LUT, or this share of all its moves.
_PATIENCE, _IDLE_SHARE = 800, 0.4
# A life's size against the champion's: overtaken, promising up to, and hopeless from.
_OVERTAKEN, _PROMISING, _HOPELESS = 1.03, 1.12, 1.5
# The work that a life with little to offer may take: this much, and a share of its island's.
_ALLOWANCE, _ALLOWED_SHARE = 100_000_000, 0.15
_FLATTEN_SHARE = 0.12
_EXPLORE_SHARES = 0.1, 0.6  # With no promise, and with all.


def surplus(life: Life) -> float:
    """How many LUTs above its best a walk should hover: fewer freeze it, and more melt it.

    Past a hundred LUTs there is ever more to gain without growing, so the surplus falls again.
    """
    luts = max(life.best.luts, 1)
    return 1.5 + min(0.04 * luts, 400 / luts)


def max_luts(life: Life) -> int:
    return life.best.luts * (3 if life.late else 1) + int(3 * surplus(life)) + 2


def adapted_growth(growth: float, life: Life, mean_luts: float, moves: int) -> float:
    """Steer the growth rate towards the surplus, trusting a short walk less."""
    error = 1 - (mean_luts - life.best.luts) / surplus(life)
    trust = min(1, moves / (100 * (life.best.luts + 1)))
    low, high = _GROWTH_BOUNDS
    return max(low, min(growth * exp(0.5 * trust * max(error, -1)), high))


def is_over(island: Island, life: Life, champion: Individual) -> bool:
    patience = max(_PATIENCE * life.best.luts, _IDLE_SHARE * life.moves)
    if life.idle >= patience / (4 if life.kind == "flatten" and not life.late else 1):
        return True
    behind = life.best.luts / max(champion.luts, 1)
    if life.kind == "refine":  # Another island has pulled ahead, and its circuit will migrate here.
        return behind > _OVERTAKEN and not life.late
    # A large circuit takes long to go stale, so a life that only costs is cut short.
    costly = life.work > _ALLOWANCE + _ALLOWED_SHARE * island.work
    return costly and (life.kind == "flatten" or behind > _HOPELESS)


def after_life(island: Island, life: Life, champion: Individual) -> Island:
    if life.kind == "explore":
        island = after_exploring(island, close=life.best.luts <= _PROMISING * champion.luts + 1)
    return replace(island, life=None)


def after_exploring(island: Island, close: bool) -> Island:
    return replace(island, promise=0.75 * island.promise + 0.25 * close)


def charged(island: Island, spender: Kind, work: int) -> Island:
    """Each kind of life earns its share of all work, and pays for its own."""
    low, high = _EXPLORE_SHARES
    explore = low + (high - low) * island.promise
    shares = {"explore": explore, "flatten": _FLATTEN_SHARE, "refine": 1 - explore - _FLATTEN_SHARE}
    credit = {k: island.credit[k] + (shares[k] - (k == spender)) * work for k in KINDS}
    return replace(island, credit=credit, work=island.work + work)


def next_kind(island: Island) -> Kind:
    return max(KINDS, key=island.credit.__getitem__)


def flattening(front: Front, max_depth: int | None, least_depth: int, random: Random) -> Life:
    """A life that seeks the best size at less depth, or fills in the rest of the front."""
    champion = best(front, max_depth)
    target = champion.depth - 1
    if random.random() < 0.5:
        target = random.randint(front[0].depth - 1, target)
    target = min(max(target, least_depth, 1), max_depth or champion.depth)
    nearest = next((one for one in front if one.depth > target), champion)
    parent = random.choice((champion, nearest))
    return Life("flatten", parent, parent, target)
