"""Where an island's life can begin."""

from random import Random

import numpy as np

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.search.guided.problem import Problem
from hwgp.search.kernels.decomposition import Recipe


def random_recipe(problem: Problem, random: Random) -> Recipe:
    inputs = random.sample(range(problem.inputs), problem.inputs)
    outputs = random.sample(range(problem.outputs), problem.outputs)
    return _recipe(inputs, outputs, random, davio=random.choice((0, 0, 0.5, 1)))


def likely_recipes(problem: Problem, random: Random) -> list[Recipe]:
    """Orders of the inputs that keep decision diagrams small, each from both ends.

    They are: by influence, the ports' bits interleaved, and as written.
    """
    places = [place for port in problem.table.inputs for place in range(port.width)]
    keys = problem.influence.sum(axis=0), places, range(problem.inputs)
    orders = [tuple(np.argsort(key, kind="stable").tolist()) for key in keys]
    simplest_first = np.argsort(np.count_nonzero(problem.influence, axis=1), kind="stable").tolist()
    return [
        _recipe(list(order), simplest_first, random, davio=0)
        for order in dict.fromkeys([order[::-1] for order in orders] + orders)
    ]


def _recipe(inputs: list[int], outputs: list[int], random: Random, davio: float) -> Recipe:
    splits = [
        4 * (FIRST_INPUT + bit) + 2 * random.randrange(2) + (random.random() < davio)
        for bit in inputs
    ]
    return np.array(splits + outputs, np.int64)
