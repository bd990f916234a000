"""Where an island's life can begin."""

from random import Random

import numpy as np

from hwgp.circuit.circuit import FIRST_INPUT
from hwgp.search.front import Genome, Individual
from hwgp.search.guided.problem import Problem
from hwgp.search.guided.workspace import Start, Workspace
from hwgp.search.kernels.decomposition import Recipe


def given(space: Workspace, random: Random) -> Start | None:
    """The smaller of the user's circuit and the formula's, mended wherever it misses the table."""
    problem = space.problem
    recipe = likely_recipes(problem, random)[0]
    return _smallest(space, [(base, recipe) for base in problem.bases], problem.room)


def from_scratch(space: Workspace, random: Random, champion: Individual | None) -> Start | None:
    """A run's first start is the smallest of all likely ones. Later ones vary."""
    problem = space.problem
    recipes, largest = [random_recipe(problem, random)], problem.room
    if champion is None or random.random() < 0.2:
        recipes[:0] = likely_recipes(problem, random)
    if champion:
        random.shuffle(recipes)
        largest = min(largest, 500 + 2 * champion.luts)
    # The cost of a start grows as its size squared, so all are tried small, and only one large.
    for room in sorted({min(500, largest), min(2000, largest), largest}):
        tried = recipes if room <= 2000 else recipes[:1]
        if start := _smallest(space, [(problem.nothing, recipe) for recipe in tried], room):
            return start
    return None


def _smallest(space: Workspace, options: list[tuple[Genome, Recipe]], room: int) -> Start | None:
    winner = None
    for base, recipe in options:
        start = space.breed(base, recipe, room)
        if start and (winner is None or len(start.genome) < len(winner.genome)):
            winner, room = start, min(room, len(start.genome) * 5 // 4)
    return winner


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
    """Laid out as `decomposition` describes, with a share `davio` of Davio splits."""
    splits = [
        4 * (FIRST_INPUT + bit) + 2 * random.randrange(2) + (random.random() < davio)
        for bit in inputs
    ]
    return np.array(splits + outputs, np.int64)
