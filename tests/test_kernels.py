"""Each kernel against a naive twin that works a row at a time."""

import os
import subprocess
import sys
from random import Random

import numpy as np
import pytest
import rig
from helpers import ROOT, every_case, random_circuit, random_table
from rig import CAPACITY, Rig

import hwgp
from hwgp import Circuit, Lut
from hwgp.search.genome import to_circuit, to_individual
from hwgp.search.guided.problem import Problem
from hwgp.search.guided.starts import random_recipe
from hwgp.search.guided.workspace import Workspace
from hwgp.search.kernels import luts
from hwgp.search.kernels.walk import Climate
from hwgp.search.settings import Settings

WANT, CARE = CAPACITY, CAPACITY + 1
SEEDS = range(30)


def packed(signals):
    return sum(signal << 16 * pin for pin, signal in enumerate(signals))


def unpacked(fanin):
    return [fanin >> shift & 0xFFFF for shift in range(0, 64, 16) if fanin >> shift]


def loaded(seed):
    """A circuit with LUTs, on a number of rows that fills part of a block, one, or several."""
    random = Random(seed)
    while True:
        circuit = random_circuit(random)
        cases = random.choices(every_case(circuit.inputs), k=random.choice([9, 64, 256, 257, 2500]))
        if (network := Rig(circuit, cases)).circuit.size > 2:
            return random, network, range(2, circuit.first_lut + network.circuit.size)


def entries(network, fanin):
    return sum(
        (network[s].astype(int) << pin for pin, s in enumerate(fanin)), 0 * network[0].astype(int)
    )


def set_goal(random, network, fanin):
    """Want a random function of `fanin`, on few rows or on many."""
    network[WANT] = random.getrandbits(16) >> entries(network, fanin) & 1
    density = random.choice([0.01, 0.2, 1])
    network[CARE] = [random.random() < density for _ in range(network.rows)]


def naive_census(network, fanin):
    rows = list(zip(entries(network, fanin).tolist(), network[WANT], network[CARE], strict=True))
    return tuple(sum({1 << e for e, want, care in rows if care and want == v}) for v in (1, 0))


@pytest.mark.parametrize("seed", SEEDS)
def test_census(seed):
    random, network, signals = loaded(seed)
    set_goal(random, network, random.sample(signals, 3))
    for pins in range(5):
        fanin = random.choices(signals, k=pins)
        found = rig.census(network.net, network.words, WANT, CARE, packed(fanin))
        assert found == naive_census(network, fanin)


@pytest.mark.parametrize("pins", range(4))
@pytest.mark.parametrize("seed", SEEDS)
def test_completions(seed, pins):
    random, network, signals = loaded(seed)
    *keepers, last = random.sample(signals, pins + 1)
    mixed = 0
    while not mixed and network.rows:
        set_goal(random, network, [*keepers, random.choice([last, *signals])])
        ones, zeros = rig.census(network.net, network.words, WANT, CARE, packed(keepers))
        if not (mixed := ones & zeros):
            *keepers, last = random.sample(signals, random.randint(1, pins + 1))
    count = rig.completions(network.net, network.words, WANT, CARE, packed(keepers), mixed)
    wanted = [s for s in signals if not np.bitwise_and(*naive_census(network, [*keepers, s]))]
    assert (network.net["candidates"][:count] >> 16).tolist() == wanted


@pytest.mark.parametrize("seed", SEEDS)
def test_solve_fits_the_goal_and_needs_every_pin(seed):
    random, network, signals = loaded(seed)
    enough = random.sample(signals, 4)
    set_goal(random, network, random.sample(enough, random.randint(1, 4)))
    rig.census(network.net, network.words, WANT, CARE, 0)
    fanin, table = rig.solve(network.net, network.words, WANT, CARE, packed(enough))
    fanin = unpacked(fanin)
    assert not np.any(((table >> entries(network, fanin) & 1) ^ network[WANT]) & network[CARE])
    for signal in fanin:
        assert np.bitwise_and(*naive_census(network, [s for s in fanin if s != signal]))


@pytest.mark.parametrize("seed", SEEDS)
def test_care_set_and_cone(seed):
    random, network, signals = loaded(seed)
    circuit, net = network.circuit, network.net
    cared = np.random.default_rng(seed).integers(0, 2, (network.outputs, network.rows))
    for output, rows in enumerate(cared):
        network[output - 2 * network.outputs] = rows
    lut = random.randrange(circuit.first_lut, signals.stop)
    height = rig.care_set(net, network.words, lut, CARE)

    flipped, distance = [network[signal] for signal in range(signals.stop)], {lut: 1}
    flipped[lut] = 1 - flipped[lut]
    for signal in range(lut + 1, signals.stop):
        fanin, table = circuit.luts[signal - circuit.first_lut]
        flipped[signal] = table >> entries(flipped, fanin) & 1
        if steps := [distance[source] for source in fanin if source in distance]:
            distance[signal] = 1 + max(steps)
    changes = [flipped[driver] != network[driver] for driver in circuit.drivers]
    assert network[CARE].tolist() == (changes & cared).any(axis=0).tolist()
    assert net["order"][net["position"] : net["count"]].tolist() == list(distance)
    assert height == max(distance.values())


@pytest.mark.parametrize("pin", range(4))
def test_table_operations(pin):
    for table in Random(pin).sample(range(1 << 16), 50):
        ones = [entry for entry in range(16) if table >> entry & 1]
        assert luts.invert_pin(table, pin) == sum(1 << (entry ^ 1 << pin) for entry in ones)
        merged = {entry % (1 << pin) | entry >> pin + 1 << pin for entry in ones}
        assert luts.merge_pin(table, pin) == sum(1 << entry for entry in merged)


def as_written(genome, table):
    """The genome with no tidying, so that the kernel's own counts can be compared."""
    outputs = len(table.wanted)
    rows = [(tuple(unpacked(fanin)), entries) for fanin, entries in genome[:-outputs].tolist()]
    cells = tuple(Lut(fanin, entries % (1 << (1 << len(fanin)))) for fanin, entries in rows)
    return Circuit("raw", table.inputs, table.outputs, cells, tuple(genome[-outputs:, 0].tolist()))


@pytest.mark.parametrize("seed", range(60))
def test_every_start_and_every_walk_is_correct(seed):
    random = Random(seed)
    inputs, lut_size = random.choice([1, 2, 3, 4, 5, 6, 9, 12]), random.randint(2, 4)
    free = 0.98 if inputs > 6 else random.choice([0, 0.3, 0.8])
    table = random_table(random, inputs, random.randint(1, 9), free)
    problem = Problem(table, Settings(lut_size=lut_size))
    space = Workspace(problem)
    space.begin(seed)
    start = space.breed(
        problem.nothing, random_recipe(problem, random), 2000, trials=5, until=1 << 40
    )
    assert hwgp.check(as_written(start.genome, table), table).met

    now = to_individual(to_circuit(start.genome, table, lut_size))
    for _ in range(6):
        space.begin(random.getrandbits(64))
        max_depth = max(1, now.depth + random.randint(-2, 2))
        walk = space.walk(now, Climate(1_000_000, 0.3, now.luts + 5, max_depth))
        for one in (walk.last, *walk.front):
            circuit = as_written(one.genome, table)
            assert hwgp.check(circuit, table).met
            assert (circuit.size, circuit.depth) == (one.luts, one.depth)
            assert circuit.depth <= max(max_depth, now.depth)
            assert all(len(lut.fanin) <= lut_size for lut in circuit.luts)
        now = walk.last


def test_no_kernel_leaves_its_arrays():
    chosen = "every_start_and_every_walk or each_lut_size or wide_listed or depth_limit"
    chosen += " or the_kernel_scores or never_claims or every_scheme or the_preset"
    files = [f"tests/test_{name}.py" for name in ("genetic", "kernels", "search")]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-n", "0", "-p", "no:cacheprovider", "-k", chosen, *files],
        cwd=ROOT,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout
