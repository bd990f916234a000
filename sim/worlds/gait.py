"""A six-legged gait. One controller serves each leg in turn, and six steps make a tick.

The legs are numbered round the body. It falls if two neighbours are both in the air. It moves if
three legs push, and none on the ground is dragged at the back of its stroke.
"""

from itertools import count

from numba import njit
from showcase import arguments, present

import hwgp

LEGS, STROKE, TICKS = 6, 4, 100
SCORE, TURN, DISTANCE, PLACE, UP, PUSH = 0, 1, 2, 3, 9, 15  # The last three, for each leg.


@njit
def sense(state):
    leg = int(state[TURN]) % LEGS
    before, after, place = (leg - 1) % LEGS, (leg + 1) % LEGS, state[PLACE + leg]
    own = int(state[UP + leg]) | (place == STROKE) << 1 | (place == 0) << 2
    return own | int(state[UP + before]) << 3 | int(state[UP + after]) << 4 | (leg & 1) << 5


@njit
def start(state, dice):
    for leg in range(LEGS):
        state[PLACE + leg] = int((STROKE + 1) * dice[leg])
    return sense(state)


@njit
def step(state, action):
    leg = int(state[TURN]) % LEGS
    state[TURN] += 1
    state[UP + leg], state[PUSH + leg] = action & 1, action >> 1
    if action & 1 and state[UP + (leg - 1) % LEGS] + state[UP + (leg + 1) % LEGS]:
        return -1
    if leg == LEGS - 1:
        pushing = dragged = 0
        for other in range(LEGS):
            pushing += state[PUSH + other] and not state[UP + other]
            dragged += state[PLACE + other] == 0 and not state[UP + other]
        moves = pushing >= 3 and not dragged
        for other in range(LEGS):
            if state[UP + other]:
                swing = -1 if state[PUSH + other] else 1
                state[PLACE + other] = min(max(state[PLACE + other] + swing, 0), STROKE)
            else:
                state[PLACE + other] -= moves
        state[DISTANCE] += moves
        state[SCORE] = state[DISTANCE] / TICKS
    return sense(state)


WORLD = hwgp.World(
    "gait",
    {"up": 1, "at_front": 1, "at_back": 1, "before_up": 1, "after_up": 1, "odd": 1},
    {"lift": 1, "push": 1},
    start,
    step,
    size=PUSH + LEGS,
    steps=LEGS * TICKS,
    cases=32,
)


def tripod():
    """The even legs and the odd swing by turns, on a clock, with a tick on the ground between."""
    turns = count()

    def act(sensors):
        swinging, phase = divmod(
            next(turns) % (LEGS * TICKS) // LEGS % (2 * STROKE + 2), STROKE + 1
        )
        return 1 if phase < STROKE and swinging == sensors >> 5 else 2

    return act


def draw(axes, state):
    axes.plot([-3, 3], [0, 0], color="navy", lw=14, solid_capstyle="round")
    for leg, (hip, side) in enumerate([(3, 1), (0, 1), (-3, 1), (-3, -1), (0, -1), (3, -1)]):
        foot = hip + (state[PLACE + leg] - STROKE / 2) / 2, 2.5 * side
        axes.plot([hip, foot[0]], [0, foot[1]], color="navy")
        axes.plot(*foot, "o", color="navy", mfc="white" if state[UP + leg] else "navy", ms=9)
    ground = [(mark - state[DISTANCE] / 2) % 10 - 5 for mark in range(0, 10, 2)]
    axes.plot(ground, [-4] * len(ground), "|", color="grey")
    axes.set(xlim=(-5, 5), ylim=(-5, 5), title=f"distance {state[DISTANCE]:.0f}")


if __name__ == "__main__":
    options = arguments(__doc__)
    trained = hwgp.evolve_controller(WORLD, time=options.time, seed=options.seed)
    print("Distance a tick:")
    present(WORLD, trained.circuit, {"scripted tripod": tripod()}, draw, options.out, every=LEGS)
