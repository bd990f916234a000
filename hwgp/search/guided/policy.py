"""How hot a walk runs, when it ends, and what the island does next."""

from dataclasses import replace
from math import exp
from random import Random

from hwgp.search.front import Front, Individual, best
from hwgp.search.guided.island import KINDS, Island, Kind, Life

P = dict(
    e0=1.5,
    e1=0.04,
    slack=3,
    patience=1000,
    agef=0.4,
    close=1.12,
    lo=0.1,
    hi=0.7,
    flat=0.12,
    jump=1.03,
    trials=60,
    likely=0.4,
    deep=3,
    gain=0.5,
    hopeless=1.5,
    hw=0.15,
)
_GROWTH_BOUNDS = 0.001, 0.5
LATE_GROWTH = 0.3


def surplus(life: Life) -> float:
    """How many LUTs above its best a walk should hover: fewer freeze it, and more melt it."""
    return P["e0"] + P["e1"] * life.best.luts


def max_luts(life: Life) -> int:
    """A circuit that is too deep needs room to become shallow."""
    return life.best.luts * (3 if life.late else 1) + int(P["slack"] * surplus(life)) + 2


def adapted_growth(growth: float, life: Life, mean_luts: float, moves: int) -> float:
    """Steer the growth rate towards the surplus, trusting a short walk less."""
    error = 1 - (mean_luts - life.best.luts) / surplus(life)
    trust = min(1, moves / (100 * (life.best.luts + 1)))
    low, high = _GROWTH_BOUNDS
    return max(low, min(growth * exp(P["gain"] * trust * max(error, -1)), high))


def is_over(island: Island, life: Life, champion: Individual) -> bool:
    behind = life.best.luts / max(champion.luts, 1)
    patience = max(P["patience"] * life.best.luts, P["agef"] * life.moves)
    if life.idle >= patience / (4 if life.kind == "flatten" and not life.late else 1):
        return True
    if life.kind == "refine":
        return behind > P["jump"] and not life.late
    # A large circuit takes long to go stale, so a life that only costs is cut short.
    costly = life.work > 100_000_000 + P["hw"] * island.work
    return costly and (life.kind == "flatten" or behind > P["hopeless"])


def after_life(island: Island, life: Life, champion: Individual) -> Island:
    promise = island.promise
    if life.kind == "explore":
        promise += 0.25 * ((life.best.luts <= P["close"] * champion.luts + 1) - promise)
    return replace(island, life=None, promise=promise)


def charged(island: Island, kind: Kind, work: int) -> Island:
    """Each kind of life earns its share of all work, and pays for its own."""
    explore = P["lo"] + (P["hi"] - P["lo"]) * island.promise
    shares = {"explore": explore, "flatten": P["flat"], "refine": 1 - explore - P["flat"]}
    credit = {k: island.credit[k] + (shares[k] - (k == kind)) * work for k in KINDS}
    return replace(island, credit=credit, work=island.work + work)


def next_kind(island: Island) -> Kind:
    return max(KINDS, key=island.credit.__getitem__)


def flattening(front: Front, max_depth: int | None, least_depth: int, random: Random) -> Life:
    """A life that seeks the best circuit's size at less depth, or fills in the rest of the front."""
    champion = best(front, max_depth)
    target = champion.depth - 1
    if random.random() < 0.5:
        target = random.randint(min(front[0].depth - 1, target), target)
    target = min(max(target, least_depth, 1), max_depth or champion.depth)
    parent = next((one for one in front if one.depth > target), champion)
    if random.random() < 0.5:
        parent = champion
    return Life("flatten", parent, parent, target)
