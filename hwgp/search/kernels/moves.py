"""One move: replace a random LUT by another that is as good on the rows that matter."""

from typing import NamedTuple

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.search.genome import PINS
from hwgp.search.kernels.blocks import Blocks
from hwgp.search.kernels.chance import below, chance
from hwgp.search.kernels.compiler import inline, spliced, step, wide
from hwgp.search.kernels.editing import isolate, observe, release, replace
from hwgp.search.kernels.luts import NONE, arity, pin, reads, with_pin, without_pin
from hwgp.search.kernels.network import Network, admitted, highest, insert, shun
from hwgp.search.kernels.resubstitution import (
    Goal,
    candidate,
    census,
    completions,
    delegate,
    solve,
)

# Attempts for each care set, which costs more than any of them.
_REWIRES, _SPLITS = 5, 14


class Site(NamedTuple):
    """The LUT being replaced, and what its replacement may do."""

    goal: Goal
    rest: Goal  # Scratch rows, for the goal of a new LUT.
    fanin: int
    ceiling: int  # The highest level that it may have.
    late: bool  # Whether it lies on a path that is too long.
    may_grow: bool


@inline
def any_pin(net: Network, fanin: int) -> int:
    return pin(fanin, below(net, arity(fanin)))


@step
def fill(net: Network, keepers: int, near: int, locality: float, ceiling: int) -> int:
    """Add random signals until one pin is left: with chance `locality`, from around `near`."""
    for _ in range(2 * PINS):
        if arity(keepers) >= net.lut_size - 1:
            break
        if chance(net, locality):
            signal = any_pin(net, near)
            if signal >= net.first_lut and chance(net, 0.8):
                signal = any_pin(net, net.fanin[signal])
        else:
            signal = wide(net.order[FIRST_INPUT + below(net, net.position - FIRST_INPUT)])
        if not reads(keepers, signal) and net.level[signal] < ceiling and admitted(net, signal):
            keepers = with_pin(keepers, signal)
        net.work += 12
    return keepers


@step
def complete(net: Network, values: Blocks, goal: Goal, keepers: int, old: int, ceiling: int) -> int:
    """Fanins that meet `goal`: `keepers`, and a random signal other than `old` if need be."""
    ones, zeros = census(net, values, goal, keepers)
    if not ones & zeros:
        return keepers
    fanin, seen = NONE, 0
    for index in range(completions(net, values, goal, keepers, ones & zeros, old)):
        if net.level[candidate(net, index)] < ceiling and admitted(net, candidate(net, index)):
            seen += 1
            if below(net, seen) == 0:
                fanin = with_pin(keepers, candidate(net, index))
    return fanin


@inline
def frees(net: Network, old: int, outer: int, inner: int) -> bool:
    """Whether some LUT is read by the fanins `old` alone, and not by the two that replace them."""
    found = False
    for index in range(PINS):
        signal = pin(old, index)
        alone = (signal >= net.first_lut) & (net.readers[signal] == 1)
        found |= alone and not (reads(outer, signal) | reads(inner, signal))
    return found


@inline
def weakest_pin(net: Network, fanin: int) -> int:
    """Usually the pin whose LUT has the fewest readers, and so is the closest to being freed."""
    pins = arity(fanin)
    weakest = start = below(net, pins)
    if chance(net, 0.8):
        fewest = 1 << 32
        for offset in range(pins):
            index = start + offset - pins * (start + offset >= pins)
            signal = pin(fanin, index)
            if signal >= net.first_lut and net.readers[signal] < fewest:
                weakest, fewest = index, wide(net.readers[signal])
    return weakest


@step
def rewire(net: Network, values: Blocks, site: Site) -> int:
    """New fanins among the existing signals: each pin is dropped in turn, then two at a time."""
    pins, index = arity(site.fanin), weakest_pin(net, site.fanin)
    for attempt in range(_REWIRES):
        keepers = without_pin(site.fanin, index)
        if attempt >= pins:
            keepers = without_pin(keepers, below(net, pins - 1))
        keepers = fill(net, keepers, site.fanin, 0.5, site.ceiling)
        fanin = complete(net, values, site.goal, keepers, pin(site.fanin, index), site.ceiling)
        if fanin != NONE:
            return fanin
        index = index + 1 if index + 1 < pins else 0
    return NONE


@step
def split(net: Network, values: Blocks, site: Site) -> int:
    """New fanins, one of them a new LUT. That must free an old one, unless it may grow."""
    old, pins = site.fanin, arity(site.fanin)
    for _ in range(_SPLITS):
        index = below(net, pins)
        outer, dropped = without_pin(old, index), pin(old, index)
        if outer and chance(net, 0.7):
            index = below(net, pins - 1)
            outer, dropped = without_pin(outer, index), with_pin(dropped, pin(outer, index))
        if not (site.may_grow or site.late or frees(net, old, outer, 0)):
            continue
        outer = fill(net, outer, old, 0.9, site.ceiling)
        ones, zeros = census(net, values, site.goal, outer)
        if not ones & zeros:
            return outer
        # The outer table can undo an inversion in any class, so each gets a random polarity.
        delegate(net, values, site.goal, site.rest, outer, ones & zeros, below(net, 256))
        inner = fill(net, wide(0), dropped if chance(net, 0.7) else old, 0.6, site.ceiling - 1)
        inner = complete(net, values, site.rest, inner, wide(0), site.ceiling - 1)
        if inner == NONE:
            continue
        inner, table = solve(net, values, site.rest, inner)
        level = max(highest(net.level, inner) + 1, highest(net.level, outer)) + 1
        sooner = site.late and level < site.ceiling
        if arity(inner) > 1 and (site.may_grow or sooner or frees(net, old, outer, inner)):
            return with_pin(outer, insert(net, values, inner, table))
    return NONE


@inline
def barred_by_cone(net: Network) -> int:
    """The inputs that some output which the observed LUT feeds may have no path from."""
    inputs = 0
    for output in range(net.outputs):
        if net.alias[net.driver[output]] != net.driver[output]:
            inputs |= net.barred[output]
    return inputs


@inline
def any_lut(net: Network) -> int:
    return int(net.first_lut + below(net, net.count - net.first_lut))


@spliced
def observed(net: Network, values: Blocks, position: int, may_grow: bool, max_depth: int) -> Site:
    """The LUT at `position`, with its care set. No path may grow past `max_depth`."""
    height = isolate(net, position)
    lut, scratch = wide(net.order[net.position]), net.capacity
    level, allowed = wide(net.level[lut]), max_depth - height + 1
    goal, rest = Goal(lut, scratch + 2), Goal(scratch, scratch + 1)
    site = Site(goal, rest, net.fanin[lut], max(level, allowed), level > allowed, may_grow)
    observe(net, values, goal.care)
    if net.guarded:
        shun(net, barred_by_cone(net), net.position)
    return site


@spliced
def rework(net: Network, values: Blocks, site: Site) -> None:
    fanin = NONE if site.may_grow else rewire(net, values, site)
    room = net.count < net.capacity
    if fanin == NONE and room and (site.may_grow or site.late or frees(net, site.fanin, 0, 0)):
        fanin = split(net, values, site)
    if fanin == NONE:
        release(net)
    else:
        fanin, table = solve(net, values, site.goal, fanin)
        replace(net, values, fanin, table, site.rest.want)


@spliced
def move(net: Network, values: Blocks, may_grow: bool, max_depth: int) -> None:
    rework(net, values, observed(net, values, any_lut(net), may_grow, max_depth))
