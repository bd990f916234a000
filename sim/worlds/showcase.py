"""What the example worlds share: a table of scores, and an animation."""

import argparse
from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random
from typing import Any

from matplotlib.animation import FuncAnimation
from matplotlib.figure import Figure

import hwgp

FRESH = range(10_000, 10_100)  # Cases that no search sees.


def arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--time", type=float, default=20, help="seconds of search")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-o", "--out", type=Path, default=Path("runs"), help="for the results")
    return parser.parse_args()


def present(
    world: hwgp.World,
    circuit: hwgp.Circuit,
    rivals: Mapping[str, Callable[[int], int]],
    draw: Callable[[Any, Any], None],
    out: Path,
    *,
    measure: Callable[[Any], float] = lambda state: state[0],
    every: int = 1,
) -> None:
    """Print the mean `measure` of each controller's last states, and save the circuit's film."""
    random, bits = Random(0), sum(world.actions.values())
    everyone = {
        f"evolved, {circuit.size} LUTs": circuit,
        **rivals,
        "random": lambda _: random.getrandbits(bits),
    }
    for name, controller in everyone.items():
        ends = [[*world.play(controller, case)][-1] for case in FRESH]
        print(f"{name:>18}: {sum(map(measure, ends)) / len(ends):.3f}")
    out.mkdir(parents=True, exist_ok=True)
    hwgp.save_circuit(circuit, out / f"{world.name}.json")
    axes = Figure(figsize=(3, 3), dpi=80, layout="tight").add_subplot()

    def frame(state: Any) -> None:
        axes.clear()
        axes.set(aspect="equal", xticks=[], yticks=[])
        draw(axes, state)

    states = [*world.play(circuit, FRESH[0])]
    film = FuncAnimation(axes.figure, frame, [*states[::every][:80], *states[-1:] * 5])
    film.save(out / f"{world.name}.gif", "pillow", fps=8)
