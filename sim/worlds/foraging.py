"""Foraging: find ten items on a grid, from the direction and the distance of the nearest."""

from numba import njit
from showcase import arguments, present

import hwgp

SIDE, ITEMS, STEPS = 24, 10, 250
SCORE, FOUND, X, Y, HEADING, FOOD = range(6)  # From FOOD on, each item's x and y; x is -1 if eaten.
EAST, NORTH = (1, 0, -1, 0), (0, 1, 0, -1)


@njit
def sense(state):
    nearest, east, north = 4.0 * SIDE, 0.0, 0.0
    for item in range(FOOD, FOOD + 2 * ITEMS, 2):
        dx, dy = state[item] - state[X], state[item + 1] - state[Y]
        if state[item] >= 0 and dx == dy == 0:
            state[item] = -1
            state[FOUND] += 1
            state[SCORE] += 1
        elif state[item] >= 0 and abs(dx) + abs(dy) < nearest:
            nearest, east, north = abs(dx) + abs(dy), dx, dy
    if state[FOUND] == ITEMS:
        return -1
    heading = int(state[HEADING])
    ahead = east * EAST[heading] + north * NORTH[heading]
    left = north * EAST[heading] - east * NORTH[heading]
    return (ahead > 0) | (ahead < 0) << 1 | (left > 0) << 2 | (left < 0) << 3 | (nearest < 3) << 4


@njit
def start(state, dice):
    state[X], state[Y], state[HEADING] = SIDE // 2, SIDE // 2, int(4 * dice[-1])
    for index in range(2 * ITEMS):
        state[FOOD + index] = int(SIDE * dice[index])
    return sense(state)


@njit
def step(state, action):
    heading = (int(state[HEADING]) + (action & 1) - (action >> 1 & 1)) % 4
    state[HEADING], speed = heading, min(action >> 2, 2)
    state[X] = min(max(state[X] + speed * EAST[heading], 0), SIDE - 1)
    state[Y] = min(max(state[Y] + speed * NORTH[heading], 0), SIDE - 1)
    state[SCORE] -= 1 / STEPS
    return sense(state)


WORLD = hwgp.World(
    "foraging",
    {"ahead": 1, "behind": 1, "left": 1, "right": 1, "near": 1},
    {"turn_left": 1, "turn_right": 1, "speed": 2},
    start,
    step,
    size=FOOD + 2 * ITEMS,
    steps=STEPS,
)


def scripted(sensors):
    """Go on while the item is ahead, and else turn towards it."""
    return 4 if sensors & 1 else 6 if sensors & 8 else 5 if sensors & 4 else 1


def draw(axes, state):
    food = state[FOOD:].reshape(-1, 2)
    axes.plot(*food[food[:, 0] >= 0].T, "o", color="green")
    axes.plot(state[X], state[Y], ">^<v"[int(state[HEADING])], color="navy", ms=9)
    axes.set(xlim=(-1, SIDE), ylim=(-1, SIDE), title=f"{state[FOUND]:.0f} found")


if __name__ == "__main__":
    options = arguments(__doc__)
    trained = hwgp.evolve_controller(WORLD, time=options.time, seed=options.seed)
    print("Items found:")
    present(
        WORLD,
        trained.circuit,
        {"scripted": scripted},
        draw,
        options.out,
        measure=lambda state: state[FOUND],
    )
