"""A first correct network, made by splitting each output on one input after another.

The half of the rows on one side of the input gets a signal first. The other half then gets one
too, and a multiplexer joins them; or, in a Davio split, it gets the difference from the first.
A signal that already fits the rows is reused.

A *recipe* is an array. It has a split for each input, outermost first, as
`4 * signal + 2 * (which half is first) + (whether it is Davio)`, and then the order of the outputs.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.search.front import Genome
from hwgp.search.genome import PINS
from hwgp.search.kernels.blocks import Blocks, Words, as_blocks, spread
from hwgp.search.kernels.chance import below, chance
from hwgp.search.kernels.compiler import inline, kernel, spliced, step, wide
from hwgp.search.kernels.luts import NONE, arity, pin, with_pin
from hwgp.search.kernels.network import (
    Network,
    admitted,
    cared_row,
    insert,
    load,
    shun,
    store,
    sweep,
    trace,
    wanted_row,
)
from hwgp.search.kernels.resubstitution import (
    Goal,
    attend,
    candidate,
    census,
    completions,
    delegate,
    solve,
)

Recipe: TypeAlias = NDArray[np.int64]


@step
def reuse(net: Network, values: Blocks, goal: Goal, keepers: int, mixed: int, fixed: int) -> int:
    """`keepers`, completed by the shallowest signal that none of the `fixed` inputs reaches.

    One that they do reach would fit here by luck, and in no other branch.
    """
    best = 0
    for index in range(completions(net, values, goal, keepers, mixed, wide(0))):
        signal = candidate(net, index)
        fit = admitted(net, signal) and not net.support[signal] & fixed
        if fit and (not best or net.level[signal] < net.level[best]):
            best = signal
    return with_pin(keepers, best) if best else NONE


@step
def realise(net: Network, values: Blocks, goal: Goal, fanin: int, exactly: bool) -> int:
    """A signal over `fanin` that meets `goal`; or its inverse, unless it must do so `exactly`."""
    fanin, table = solve(net, values, goal, fanin)
    if fanin == 0:
        return table & 1 if exactly else 1
    if arity(fanin) == 1 and not (exactly and table & 1):
        return fanin
    lut = insert(net, values, fanin, table)
    trace(net, lut)
    net.support[lut] = 0
    for index in range(PINS):
        net.support[lut] |= net.support[pin(fanin, index)]
    return lut


@inline
def frame(net: Network, level: int) -> Goal:
    return Goal(net.capacity + 2 * level, net.capacity + 2 * level + 1)


@spliced
def build(net: Network, values: Blocks, output: int) -> int:
    """The signal for an output, split as in `net.plan`, or `NONE` if the network is full.

    `net.stack[level]` holds the fanins that the split at each level has so far.
    """
    level = fixed = signal = wide(0)
    net.stack[0] = 0
    while level >= 0:
        if net.count == net.capacity or net.halt:
            return NONE
        root = Goal(wanted_row(net, values, output), cared_row(net, values, output))
        goal, keepers = frame(net, level) if level else root, net.stack[level]
        attend(net, values, goal.care)
        ones, zeros = census(net, values, goal, keepers)
        mixed = ones & zeros
        fanin = reuse(net, values, goal, keepers, mixed, fixed) if mixed else keepers
        if fanin != NONE:
            signal = realise(net, values, goal, fanin, level == 0)
            level -= 1
            if level >= 0:
                select = net.plan[level] >> 2
                net.stack[level] = with_pin(with_pin(net.stack[level] >> 16, signal), select)
                fixed &= ~net.support[select]
            continue
        select, half, davio = net.plan[level] >> 2, net.plan[level] >> 1 & 1, net.plan[level] & 1
        if keepers == 0:
            keepers, mixed = select, 1 << half
        level += 1
        for block in range(values.shape[1]):
            values[frame(net, level).care, block] = spread(0)
        delegate(net, values, goal, frame(net, level), keepers, mixed, 0b1100 * davio)
        fixed |= net.support[select]
        net.stack[level] = 0
    return signal


@inline
def serves(net: Network, values: Blocks, output: int) -> bool:
    """Whether the output's present driver will do."""
    root, driver = (
        Goal(wanted_row(net, values, output), cared_row(net, values, output)),
        wide(net.driver[output]),
    )
    attend(net, values, root.care)
    ones, zeros = census(net, values, root, driver)
    return not (ones & 0b01 or zeros & 0b10) and admitted(net, driver)


@spliced
def decompose(net: Network, values: Blocks, base: Genome, recipe: Recipe) -> bool:
    """Build every output, reusing what fits of `base`. False if the network fills up first."""
    load(net, values, base)
    inputs = net.first_lut - FIRST_INPUT
    for signal in range(net.count):
        net.support[signal] = 1 << signal - FIRST_INPUT if 0 <= signal - FIRST_INPUT < inputs else 0
    for turn in range(net.outputs):
        output, planned = recipe[inputs + turn], 0
        shun(net, net.barred[output], net.count)
        if serves(net, values, output):
            continue
        for needed in (True, False):  # The inputs that this output is known to need come first.
            for index in range(inputs):
                select = recipe[index] >> 2
                if bool(net.needs[output] & net.support[select]) == needed and admitted(
                    net, select
                ):
                    net.plan[planned] = recipe[index]
                    planned += 1
        signal = build(net, values, output)
        if signal == NONE:
            return False
        net.readers[net.driver[output]] -= 1
        net.readers[signal] += 1
        net.driver[output] = signal
    return True


@step
def mutate(net: Network, recipe: Recipe) -> None:
    """Move one split, perhaps changing its kind, and sometimes swap two outputs."""
    inputs = net.first_lut - FIRST_INPUT
    source, target = below(net, inputs), below(net, inputs)
    moved = recipe[source] ^ 2 * chance(net, 0.3) ^ chance(net, 0.3)
    while source != target:
        after = source + (1 if source < target else -1)
        recipe[source] = recipe[after]
        source = after
    recipe[target] = moved
    if chance(net, 0.2):
        first, second = inputs + below(net, net.outputs), inputs + below(net, net.outputs)
        recipe[first], recipe[second] = recipe[second], recipe[first]


@kernel
def breed(
    net: Network, words: Words, base: Genome, recipe: Recipe, limits: tuple[int, int], out: Genome
) -> tuple[int, int]:
    """Improve `recipe` by mutation, until `limits` of trials or of work are spent.

    Writes its network, of LUTs with up to three pins, to `out`. Returns their number, which is
    `NONE` if the recipe needs more than the capacity, and the number of trials.
    """
    values, trial = as_blocks(words), net.trial[: len(recipe)]
    luts, trials = NONE, 0
    while trials == 0 or (luts != NONE and trials < limits[0] and net.work < limits[1]):
        for index in range(len(recipe)):
            trial[index] = recipe[index]
        if trials:
            mutate(net, trial)
        trials += 1
        if decompose(net, values, base, trial):
            net.capacity = net.count + 1  # A worse trial is given up as soon as it shows.
            sweep(net)
            store(net, out)
            luts = net.count - net.first_lut
            for index in range(len(recipe)):
                recipe[index] = trial[index]
    return luts, trials
