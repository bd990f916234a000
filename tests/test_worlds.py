"""Controllers for closed loops."""

import sys
from dataclasses import replace
from importlib import import_module

import pytest
from amaranth import ClockDomain, Module
from amaranth.sim import Simulator
from helpers import ROOT
from numba import njit

import hwgp
from hwgp import InputError
from hwgp.circuit.ports import packed, unpacked

WORLDS = ROOT / "sim/worlds"


def start(state, dice):
    state[1] = int(dice[0] * 256)
    return int(state[1]) & 1


def step(state, action):
    """A point for repeating the sensor of the step before."""
    state[0] += action == state[2]
    state[2], state[1] = state[1] % 2, state[1] // 2
    return int(state[1]) & 1


ECHO = hwgp.World(
    "echo", {"bit": 1}, {"last": 1}, start, step, size=3, steps=8, cases=8, registers=1
)
COMPILED = replace(ECHO, start=njit(start), step=njit(step))


@pytest.mark.parametrize("world", [ECHO, COMPILED])
def test_a_controller_learns_to_remember(world):
    trained = hwgp.evolve_controller(world, epochs=15)
    assert (trained.score, trained.fresh_score, len(trained.circuit.registers)) == (8, 8, 1)


def test_a_resumed_run_is_the_same_run_at_any_jobs(tmp_path):
    whole = hwgp.evolve_controller(COMPILED, epochs=4, seed=3, jobs=1)
    hwgp.evolve_controller(COMPILED, epochs=2, seed=3, out=tmp_path / "run")
    resumed = hwgp.evolve_controller(COMPILED, epochs=4, out=tmp_path / "run", resume=True)
    assert resumed.circuit == whole.circuit == hwgp.load_circuit(tmp_path / "run")


def test_a_worlds_exception_is_its_own_and_the_run_is_kept(tmp_path):
    epochs = []

    def fragile(state, action):
        return step(state, action) // (len(epochs) < 2)

    options = {"out": tmp_path / "run", "epochs": 4}
    with pytest.raises(ZeroDivisionError) as error:
        hwgp.evolve_controller(
            replace(ECHO, step=fragile), progress=lambda *at: epochs.append(at), **options
        )
    assert error.traceback[-1].name == "fragile"
    assert "resume=True" in error.value.__notes__[0]
    assert hwgp.evolve_controller(ECHO, resume=True, **options).score >= epochs[-1][1]


def test_a_world_with_chance_of_its_own_is_caught():
    def drifting(state, action, calls=[]):  # noqa: B006
        calls.append(action)
        state[0] = len(calls)
        return 0

    with pytest.raises(InputError, match="must come from the dice"):
        hwgp.evolve_controller(replace(ECHO, step=drifting), epochs=1)


@pytest.mark.parametrize(("name", "least"), [("foraging", 9), ("gait", 0.7), ("box_pushing", -3)])
def test_the_component_drives_each_world_to_the_same_score(name, least, monkeypatch):
    monkeypatch.setattr(sys, "path", [str(WORLDS), *sys.path])
    world, circuit = import_module(name).WORLD, hwgp.load_circuit(WORLDS / f"{name}.json")
    m, scores = Module(), []
    m.domains.sync = sync = ClockDomain()
    m.submodules.circuit = component = hwgp.Component(circuit)

    async def bench(context):
        def act(sensors):
            for port, value in unpacked(world.inputs, sensors).items():
                context.set(component.members[port], value)
            action = packed(
                world.outputs, {n: context.get(component.members[n]) for n in world.actions}
            )
            for level in (1, 0):
                context.set(sync.clk, level)
            return action

        scores.append(world.score(act, range(500, 501)))

    simulator = Simulator(m)
    simulator.add_testbench(bench)
    simulator.run()
    assert scores == [world.score(circuit, range(500, 501))]
    assert scores[0] >= least
