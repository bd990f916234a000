"""Box pushing: a two-wheeled robot brings a round box under a lamp.

Pushing, circling the box, and an arbiter between them are evolved apart, and then composed.
"""

from math import atan2, cos, hypot, pi, sin
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from matplotlib.patches import Circle
from numba import njit
from showcase import arguments, present

import hwgp

SCORE, X, Y, HEADING, BOX_X, BOX_Y = range(6)  # The lamp is at 0, 0.
TOUCH, ORBIT, LIT = 2.0, 3.0, 1.5  # Distances between centres. Robot and box have radius 1.
SPEEDS, AXLE = (-0.15, 0.0, 0.15, 0.3), 1.0
BOX = {"box_left": 1, "box_front": 1, "box_ahead": 1, "box_near": 1, "box_far": 1}
LAMP = {"in_line": 1, "beyond": 1}
MOTORS = {"left": 2, "right": 2}


@njit
def turned(angle):
    return (angle + pi) % (2 * pi) - pi


@njit
def to_box(state):
    return atan2(state[BOX_Y] - state[Y], state[BOX_X] - state[X])


@njit
def gap(state):
    return hypot(state[BOX_X] - state[X], state[BOX_Y] - state[Y])


@njit
def feel(state):
    bearing, distance = turned(to_box(state) - state[HEADING]), gap(state)
    around = (bearing > 0) | (abs(bearing) < pi / 2) << 1 | (abs(bearing) < 0.25) << 2
    return around | (distance < ORBIT - 0.5) << 3 | (distance > ORBIT + 0.5) << 4


@njit
def look(state):
    """Also whether the lamp is right behind the box, and roughly so."""
    off = abs(turned(atan2(-state[BOX_Y], -state[BOX_X]) - to_box(state)))
    return feel(state) | (off < 0.45) << 5 | (off < 1.2) << 6


@njit
def place(state, dice):
    state[BOX_X], state[BOX_Y] = (5 + 4 * dice[0]) * np.array([cos(7 * dice[1]), sin(7 * dice[1])])
    state[X] = state[BOX_X] + (2.5 + 3 * dice[2]) * cos(2 * pi * dice[3])
    state[Y] = state[BOX_Y] + (2.5 + 3 * dice[2]) * sin(2 * pi * dice[3])
    state[HEADING] = 2 * pi * dice[4]


@njit
def drive(state, motors):
    """Returns how far the box moved."""
    left, right = SPEEDS[motors & 3], SPEEDS[motors >> 2]
    state[HEADING] += (right - left) / AXLE
    state[X] += (left + right) / 2 * cos(state[HEADING])
    state[Y] += (left + right) / 2 * sin(state[HEADING])
    overlap = max(TOUCH - gap(state), 0.0)
    if overlap:
        direction = to_box(state)
        state[BOX_X] += overlap * cos(direction)
        state[BOX_Y] += overlap * sin(direction)
    return overlap


@njit
def start_feeling(state, dice):
    place(state, dice)
    return feel(state)


@njit
def start_looking(state, dice):
    place(state, dice)
    return look(state)


@njit
def push(state, motors):
    """Far, and straight."""
    before = to_box(state)
    state[SCORE] += drive(state, motors) - 4 * abs(turned(to_box(state) - before))
    return feel(state)


@njit
def circle(state, motors):
    """Round the box, close by, and without moving it."""
    before, moved = to_box(state), drive(state, motors)
    state[SCORE] += turned(to_box(state) - before) - 3 * moved - 0.03 * abs(gap(state) - ORBIT)
    return feel(state)


@njit
def deliver(state, motors):
    drive(state, motors)
    state[SCORE] -= hypot(state[BOX_X], state[BOX_Y]) / 600
    return -1 if is_lit(state) else look(state)


@njit
def is_lit(state):
    return hypot(state[BOX_X], state[BOX_Y]) < LIT


WORLD = hwgp.World("box_pushing", BOX | LAMP, MOTORS, start_looking, deliver, size=6, steps=600)


def arbitration(pusher, circler):
    """The world of an arbiter, which lets one of two circuits drive."""

    def motors(circuit, sensors):
        speeds = hwgp.Simulator(circuit).step(
            {name: sensors >> bit & 1 for bit, name in enumerate(BOX)}
        )
        return speeds["left"] | speeds["right"] << 2

    tables = np.array(
        [[motors(one, sensors) for sensors in range(32)] for one in (circler, pusher)]
    )

    @njit
    def choose(state, pushing):
        return deliver(state, tables[pushing, feel(state)])

    return hwgp.World(
        "arbiter", BOX | LAMP, {"push": 1}, start_looking, choose, size=6, steps=600, registers=1
    )


def composed(circuits):
    def ports(widths):
        return "{ " + ", ".join(f"{name} = {bits}" for name, bits in widths.items()) + " }"

    lines = [
        f"inputs = {ports(BOX | LAMP)}",
        f"outputs = {ports(MOTORS)}",
        'parts.switch = "switch.toml"',
    ]
    lines += [f'parts.{one.name}.circuit = "{one.name}.json"' for one in circuits]
    lines += [
        "[wires]",
        'switch.push = "arbiter.push"',
        'left = "switch.y[1:0]"',
        'right = "switch.y[3:2]"',
    ]
    lines += ['switch.a = "{push.right, push.left}"', 'switch.b = "{circle.right, circle.left}"']
    lines += [f'{one.name}.{port.name} = "{port.name}"' for one in circuits for port in one.inputs]
    switch = 'inputs = { push = 1, a = 4, b = 4 }\noutputs.y = 4\nformula.y = "a if push else b"'
    with TemporaryDirectory() as name:
        folder = Path(name)
        for one in circuits:
            hwgp.save_circuit(one, folder / f"{one.name}.json")
        (folder / "switch.toml").write_text(switch)
        (folder / "box_pushing.toml").write_text("\n".join(lines))
        return hwgp.make(folder / "box_pushing.toml", library=folder)[0].circuit


def scripted(sensors):
    """With the lamp behind the box, face the box and push. Otherwise keep it on the left."""
    left, front, ahead, near, _, in_line, _ = (sensors >> bit & 1 for bit in range(7))
    forward, to_left, to_right, veer_left, veer_right = 15, 8, 2, 14, 11
    if in_line:
        return forward if ahead else to_left if left else to_right
    if not left or (front and near):
        return to_right
    return (forward if not near else veer_right) if front else veer_left


def draw(axes, state):
    axes.add_patch(Circle((0, 0), LIT, color="gold"))
    axes.add_patch(Circle(state[[BOX_X, BOX_Y]], 1, color="sienna"))
    axes.add_patch(Circle(state[[X, Y]], 1, color="navy"))
    nose = state[X] + cos(state[HEADING]), state[Y] + sin(state[HEADING])
    axes.plot([state[X], nose[0]], [state[Y], nose[1]], color="white")
    axes.set(xlim=(-14, 14), ylim=(-14, 14))


if __name__ == "__main__":
    options = arguments(__doc__)
    search = {"time": options.time / 3, "seed": options.seed}
    skills = [
        hwgp.World(step.__name__, BOX, MOTORS, start_feeling, step, size=6, steps=100, cases=32)
        for step in (push, circle)
    ]
    parts = [hwgp.evolve_controller(skill, **search).circuit for skill in skills]
    parts.append(hwgp.evolve_controller(arbitration(*parts), **search).circuit)
    print("The share of trials that end with the box under the lamp:")
    present(
        WORLD, composed(parts), {"scripted": scripted}, draw, options.out, measure=is_lit, every=3
    )
