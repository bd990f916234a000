"""The search on the cellular fabric, and the genetic method with its naive twins."""

import csv
import math
from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import rig
from helpers import ROOT, SPECS, hwgp_cli, random_table, random_vector

import hwgp
from hwgp import InputError, Scheme, Simulator, Timing, Traces
from hwgp.circuit.vector import to_cells
from hwgp.search.fabric import cells_of, realise
from hwgp.search.genetic import strategies
from hwgp.search.genetic.colony import Colony, Task
from hwgp.search.genetic.method import Genetic
from hwgp.search.kernels.genetic import genalg
from hwgp.search.kernels.genetic.pool import COST, FROZEN, GENES, LIVE, STRENGTH, link_of
from hwgp.search.settings import Settings
from hwgp.spec.scheme import CROSSOVERS, MUTATIONS, SELECTIONS, STRATEGIES, THESIS
from hwgp.spec.table import Frame

DECODER = hwgp.load_spec(SPECS / "decoder.toml")
ADDER = hwgp.load_spec(SPECS / "full_adder.pla")


def workspace(spec, scheme=None, timing=None, seed=0, **options):
    fabric = "cellular" if timing or isinstance(spec, Traces) else "lut"
    settings = Settings(
        fabric=fabric, method="genetic", timing=timing, scheme=scheme or Scheme(), **options
    )
    space = Genetic(spec, settings).workspace()
    space.begin(seed)
    return space, settings


def misses(circuit, spec):
    verdict = hwgp.check(circuit, spec)
    return verdict.max_score - verdict.score


@pytest.mark.parametrize("seed", range(40))
def test_the_kernel_scores_a_random_vector_as_the_reference_does(seed):
    random = Random(seed)
    inputs, outputs = random.choice([1, 3, 7, 9]), random.randint(1, 5)
    timing = Timing(random.randint(2, 9), random.randint(0, 4), reset_each_case=True)
    spec = replace(random_table(random, inputs, outputs), timing=timing)
    if seed % 2:

        def planes(count):
            return tuple(random.getrandbits(70) for _ in range(count))

        frames = tuple(Frame(planes(inputs), planes(outputs), planes(outputs)) for _ in range(12))
        spec, timing = Traces("random", spec.inputs, spec.outputs, 70, frames), None
    _, circuit = random_vector(random, inputs, outputs, random.randint(inputs + outputs, 70))
    space, settings = workspace(spec, timing=timing)
    found = space.assess(space.laid_out(cells_of(circuit), 90, random)).individual
    assert (
        found.misses == misses(circuit, spec) == misses(realise(found.genome, spec, settings), spec)
    )


@pytest.mark.parametrize("seed", range(30))
def test_the_kernel_never_claims_more_than_the_reference(seed):
    random = Random(seed)
    timing = Timing(random.randint(2, 6), 3, reset_each_case=seed % 3 == 1) if seed % 3 else None
    spec = replace(random_table(random, 4, 3), timing=timing)
    options = {} if timing else {"lut_size": random.randint(2, 4)}
    space, settings = workspace(
        spec, Scheme(feedback=random.choice([0, 0.1])), timing, seed, **options
    )
    vectors = space.drawn(5, 30, Task())
    space.reproduce(vectors, Task(), 0, 300_000)
    for vector in vectors[:-1]:
        found = space.assess(vector).individual
        actual = misses(realise(found.genome, spec, settings), spec)
        assert actual <= found.misses if seed % 3 == 2 else actual == found.misses
        assert vector[COST] == (found.misses * 4096 or found.luts)


@pytest.mark.parametrize(
    ("selection", "weights"),
    [
        ("tournament", [(10 - place) ** 4 - (9 - place) ** 4 for place in range(10)]),
        ("rank", list(range(10, 0, -1))),
        ("roulette", [82 - place**2 for place in range(10)]),
        ("truncation", [1, 1, 1] + [0] * 7),
        ("ring", None),
    ],
)
def test_selection(selection, weights):
    space, _ = workspace(ADDER, Scheme(selection=selection))
    vectors = space.drawn(10, 8, Task())
    vectors[:10, COST], space.record["order"][:10] = np.arange(10) ** 2, range(10)
    picks = Counter(rig.select(space.record, vectors, 5) for _ in range(4000))
    shares = np.array([picks[place] / 4000 for place in range(10)])
    if weights:
        assert shares == pytest.approx(np.array(weights) / sum(weights), abs=0.03)
    else:
        assert shares[3] > shares[5] > 0
        assert shares[6:].sum() == 0


@pytest.mark.parametrize("crossover", CROSSOVERS)
def test_crossover(crossover):
    space, _ = workspace(DECODER, Scheme(crossover=crossover), Timing(8))
    switches = []
    for _ in range(50):
        parent, mate, _ = space.drawn(2, 60, Task()) & GENES
        parent |= 1 << 59  # A spare bit tells the parents apart.
        child = parent.copy()
        rig.cross(space.record, child, mate)
        taken = child != parent
        assert (child == np.where(taken, mate, parent)).all()
        switches.append(np.count_nonzero(np.diff(taken)))
        if crossover == "cone":
            for signal in np.flatnonzero(taken):
                used = space.record["fanin"][signal] >> np.array([0, 16]) & 0xFFFF
                assert all(taken[source] or source < space.first for source in used)
    low, high = {"one-point": (1, 1), "multi-point": (3, 6), "uniform": (25, 35), "cone": (1, 20)}[
        crossover
    ]
    assert low <= np.mean(switches) <= high


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_mutation(mutation):
    space, _ = workspace(DECODER, timing=Timing(8))
    signal, most = 50, 0

    def sources(vector, at=signal):
        return [at + link_of(int(vector[at]), index) for index in range(2)]

    for _ in range(60):
        parent = space.drawn(1, 60, Task())[0]
        child = parent.copy()
        rig.mutate_cell(space.record, child, signal, MUTATIONS.index(mutation))
        others = set(np.flatnonzero(child != parent)) - {signal}
        new = set(sources(child)) - set(sources(parent))
        most = max(most, np.count_nonzero(child != parent))
        assert others <= {s for s in sources(child) if mutation == "cone" and not parent[s] & LIVE}
        assert len(new) <= 1
        if mutation == "hoist":
            assert new <= {inner for source in sources(parent) for inner in sources(parent, source)}
        elif mutation == "shrink":
            assert all(source < space.first for source in new)
        elif mutation == "permutation":
            assert sources(child) == sources(parent)[::-1]
    assert most == 1 + (mutation == "cone")


def test_editing_keeps_behaviour_and_frees_cells():
    space, _ = workspace(DECODER, timing=Timing(60))
    before, after = [], []
    for vector in space.drawn(30, 60, Task())[:-1]:
        before.append(space.assess(vector).individual)
        rig.edit(space.record, vector)
        after.append(space.assess(vector).individual)
    assert [one.misses for one in before] == [one.misses for one in after]
    assert sum(one.luts for one in after) < sum(one.luts for one in before)


def test_encapsulation_freezes_what_is_right():
    space, _ = workspace(DECODER, Scheme(encapsulation=True), Timing(8))
    vectors, right = space.drawn(1, 60, Task()), set()
    while vectors[0, COST] >= 4096 and space.work < 50_000_000:
        now = set(space.assess(vectors[0]).right)
        assert right <= now
        assert all(vectors[0, -1 - output] & FROZEN for output in now)
        right = now
        space.reproduce(vectors, Task(), 0, space.work + 50_000)
    assert right


def test_strength_adapts_within_its_bounds():
    space, _ = workspace(DECODER, Scheme(strength=(2, 4)), Timing(8))
    child, seen = space.drawn(1, 60, Task())[0], set()
    for _ in range(300):
        rig.mutate(space.record, child)
        seen.add(child[STRENGTH])
    assert seen == {2, 3, 4}


def test_decimation_keeps_the_best_of_a_crowd():
    def founders(decimation):
        space, settings = workspace(
            DECODER, Scheme(population=10, decimation=decimation), Timing(8)
        )
        return Genetic(DECODER, settings).founders(space, Random(0))[:-1, COST]

    assert len(founders(30)) == 10
    assert founders(30).max() < np.median(founders(1))


@pytest.mark.parametrize(
    "choices",
    [{"selection": name, "population": 8} for name in SELECTIONS[:-1]]
    + [{"crossover": name, "crossover_rate": 0.5, "population": 8} for name in CROSSOVERS]
    + [{"mutations": MUTATIONS, "editing": 50, "encapsulation": True, "strength": (1, 4)}],
    ids=str,
)
def test_every_scheme_finds_the_full_adder(choices):
    result = hwgp.evolve(ADDER, scheme=Scheme(**choices), stop_at=3, epochs=100, islands=2)
    assert (result.met, result.settings.method) == (True, "genetic")
    assert result.circuit.size <= 3


def test_the_survival_curve_peaks_where_the_thesis_says():
    curve = [genalg.survival(place) for place in range(1001)]
    assert [x for x in range(1, 1000) if curve[x - 1] < curve[x] > curve[x + 1]] == pytest.approx(
        [215, 523, 825], abs=6
    )
    assert curve[0] == pytest.approx(0.57)


def test_a_generation_of_genalg():
    space, _ = workspace(DECODER, THESIS, Timing(8, 10, reset_each_case=True))
    vectors = space.drawn(1000, 61, Task())
    old, ranked = vectors[:-1, 5:] & GENES, np.argsort(vectors[:-1, COST], kind="stable")
    _, births = space.generations(vectors, 1)
    new = vectors[:-1, 5:] & GENES
    born = (old != new).any(axis=1)
    assert (
        born.sum()
        == births
        == pytest.approx(sum(1 - genalg.survival(x) for x in range(1000)), abs=50)
    )

    # A child's cells are its parents' but for the mutated ones, and its parents rank high.
    parents = old[ranked[~born[ranked]][: 4 * math.isqrt(births)]] & (1 << 38) - 1
    inherited = (new[born][:, None] == parents).any(axis=1).mean()
    assert inherited == pytest.approx((1 - 0.17 * 30 / 32) ** 2, abs=0.03)


def test_genalg_mixes_its_islands_on_schedule():
    space, settings = workspace(DECODER, THESIS, Timing(8))
    method, populations = Genetic(DECODER, settings), [space.drawn(9, 20, Task()) for _ in range(2)]
    for generation, mixes in ((206, False), (207, True), (353, True), (414, True)):
        after = method.exchange([Colony(v, generation=generation) for v in populations], Random(0))
        assert (not np.array_equal(after[0].vectors, populations[0])) == mixes
        assert sorted(row.tolist() for c in after for row in c.vectors[:-1]) == sorted(
            row.tolist() for vectors in populations for row in vectors[:-1]
        )


def test_the_preset():
    result = hwgp.evolve(DECODER, preset="thesis", epochs=1)
    assert (result.settings.islands, result.settings.timing.reset_each_case) == (8, True)
    assert (result.generations, result.verdict.max_score, result.met) == (10, 704, False)


def test_every_strategy_fires_and_the_history_says_when(monkeypatch, tmp_path):
    monkeypatch.setattr(strategies, "PATIENCE", 100)
    spec = hwgp.load_spec(SPECS / "ascii_classes.toml")
    result = hwgp.evolve(
        spec, method="genetic", fabric="cellular", epochs=30, islands=2, out=tmp_path
    )
    with (tmp_path / "history.csv").open() as file:
        events = [row["event"] for row in csv.DictReader(file) if row["event"]]
    assert {event[0] for event in events} == set(STRATEGIES)
    assert result.verdict.score > 4500


@pytest.mark.parametrize("fabric", ["lut", "cellular"])
def test_outputs_solved_apart_are_merged_into_one_vector(fabric, monkeypatch):
    monkeypatch.setattr(strategies, "PATIENCE", 20)
    spec = hwgp.load_spec(SPECS / "seven_segment.toml")
    result = hwgp.evolve(spec, fabric=fabric, scheme=Scheme(strategies="F"), epochs=8, islands=2)
    assert "F: merged the parts" in [step.event for step in result.events]
    assert result.met


@pytest.mark.parametrize("method", ["guided", "genetic"])
def test_a_vector_follows_changing_inputs_with_no_reset(method):
    result = hwgp.evolve(
        DECODER, fabric="cellular", method=method, stop_at=13, epochs=200, islands=2
    )
    circuit, random = result.circuit, Random(0)
    assert (circuit.size <= 13, result.verdict.score, result.amaranth_rows) == (True, 704, 8)
    assert [driver - 2 for driver in circuit.drivers] == list(range(len(to_cells(circuit))))[:-9:-1]
    simulator = Simulator(circuit, random.choices((0, 1), k=circuit.size))
    for x in random.choices(range(8), k=40):
        assert [simulator.step({"x": x})["y"] for _ in range(19)][8:] == [1 << x] * 11


@pytest.mark.parametrize("method", ["guided", "genetic"])
def test_trivial_outputs_each_get_a_cell(read, method):
    spec = read(
        "t.csv",
        "a,b,,zero,one,wire,both,twin\n0,0,,0,1,0,0,0\n0,1,,0,1,0,0,0\n1,0,,0,1,1,0,0\n1,1,,0,1,1,1,1\n",
    )
    result = hwgp.evolve(spec, settle=1, method=method, epochs=10, islands=2)
    assert (result.met, result.circuit.size, result.history[-1].luts) == (True, 5, 5)


@pytest.mark.parametrize("method", ["guided", "genetic"])
@pytest.mark.parametrize("fabric", ["lut", "cellular"])
@pytest.mark.parametrize("start", ["hdl/thesis/ascii_classes.vector", "hdl/ascii_classes"])
def test_any_method_starts_from_any_circuit(method, fabric, start):
    spec = replace(hwgp.load_spec(SPECS / "ascii_classes.toml"), structure=None, timing=Timing(40))
    result = hwgp.evolve(
        spec, method=method, fabric=fabric, start=ROOT / start, epochs=1, islands=1
    )
    assert result.met
    assert bool(result.circuit.registers) == (fabric == "cellular")


@pytest.mark.parametrize(
    "options",
    [
        {"method": "genetic", "fabric": "cellular"},
        {"preset": "thesis", "scheme": Scheme(population=40)},
    ],
)
def test_runs_repeat_at_any_jobs_and_across_a_resume(options, tmp_path, monkeypatch):
    monkeypatch.setattr(strategies, "PATIENCE", 100)
    spec = hwgp.load_spec(SPECS / "times_three.toml")
    straight = hwgp.evolve(spec, epochs=24, islands=3, jobs=1, **options)
    hwgp.evolve(spec, epochs=13, islands=3, jobs=2, out=tmp_path, **options)
    resumed = hwgp.evolve(spec, epochs=24, out=tmp_path, resume=True)
    assert (resumed.circuit, resumed.moves) == (straight.circuit, straight.moves)


def test_a_search_that_ends_short_exits_1_with_its_score_and_resumes(tmp_path):
    command = "evolve", SPECS / "ascii_classes.toml", "-o", tmp_path, "--epochs"
    done = hwgp_cli(*command, 1, "--method", "genetic", "--fabric", "cellular")
    assert done.returncode == 1
    assert " / 4608" in done.stdout
    assert "but should be" in done.stdout
    assert not [*tmp_path.glob("circuit.json"), *tmp_path.glob("*.v*")]
    assert hwgp_cli(*command, 2, "--resume").returncode == 1
    view = hwgp_cli("simulate", tmp_path, SPECS / "ascii_classes.toml")
    assert (view.returncode, "X " in view.stdout.partition("\n")[2]) == (1, True)


def test_a_resume_keeps_the_timing_and_any_edits(tmp_path):
    hwgp.evolve(DECODER, settle=5, epochs=1, out=tmp_path)
    (tmp_path / "decoder.vector").write_text("mine")
    for spec in (DECODER, tmp_path / "spec.json"):
        assert hwgp.evolve(spec, epochs=2, out=tmp_path, resume=True).circuit.timing.settle == 5
    assert [path.read_text() for path in tmp_path.glob("*.edited*")] == ["mine"]
    with pytest.raises(InputError, match="timing or genetic choices have changed"):
        hwgp.evolve(replace(DECODER, timing=Timing(9)), out=tmp_path, resume=True)


def test_the_genetic_method_stays_within_its_cells(monkeypatch):
    monkeypatch.setattr(strategies, "PATIENCE", 50)
    result = hwgp.evolve(DECODER, cells=12, method="genetic", epochs=6)
    assert result.circuit.size <= 9
    assert result.verdict.failures


def test_too_few_cells_is_not_met():
    result = hwgp.evolve(DECODER, cells=12, epochs=3)
    assert (result.verdict.met, result.met) == (True, False)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"fabric": "cellular"}, "needs a settling time"),
        ({"settle": 0}, "every output is a register"),
        ({"settle": 1}, "--settle 1 cannot work.*3 inputs"),
        ({"settle": 4, "cells": 4}, "--cells 4 cannot work"),
        ({"settle": 4, "cells": 4000}, "2048"),
        ({"settle": 4, "fabric": "lut"}, "--settle needs --fabric cellular"),
        ({"settle": 4, "lut_size": 4}, "for the LUT fabric"),
        ({"settle": 4, "preset": "thesis", "method": "guided"}, "--method genetic"),
    ],
)
def test_what_cannot_work_says_why(options, words):
    with pytest.raises(InputError, match=words):
        hwgp.evolve(ADDER, **options)


def test_a_spec_sets_the_scheme(read):
    text = 'inputs.a = 1\noutputs.y = 1\nformula.y = "a"\n[genetic]\npopulation = 9\n'
    assert read("t.toml", text + 'mutations = ["hoist"]').scheme == Scheme(9, mutations=("hoist",))
    with pytest.raises(InputError, match="line 6: selection must be one of"):
        read("t.toml", text + 'selection = "best"')
