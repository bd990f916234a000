"""Error bounds, curves and pictures."""

import io
import json
import math
import signal
import subprocess
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from helpers import HWGP, SPECS, every_case, hwgp_cli, naive_outputs, random_circuit, require_tool
from PIL import Image

import hwgp
from hwgp import InputError
from hwgp.search.genome import to_circuit, to_individual
from hwgp.search.guided.approximate import TolerantWorkspace
from hwgp.search.guided.problem import Problem
from hwgp.search.kernels.walk import Climate
from hwgp.search.settings import Settings
from hwgp.spec.bound import Bound

PRODUCT = """inputs = { a = { width = 4, signed = true }, b = 3 }
outputs = { y = { width = 8, signed = true }, z = 4 }
formula = { y = "a * b", z = "(a & 7) + b" }
"""
DISC = SPECS / "pictures/disc.png"


def naive_errors(circuit, exact, cases):
    """`exact` gives the outputs for a case."""
    pairs = [(naive_outputs(circuit, case), exact(case)) for case in cases]
    errors = {"rate": sum(ours != theirs for ours, theirs in pairs) / len(pairs)}
    for port in circuit.outputs:
        gaps = [
            (abs(ours[port.name] - theirs[port.name]), abs(theirs[port.name]))
            for ours, theirs in pairs
        ]
        own = {
            "wce": max(gap for gap, _ in gaps),
            "mae": sum(gap for gap, _ in gaps) / len(gaps),
            "mse": sum(gap**2 for gap, _ in gaps) / len(gaps),
            "mre": sum(gap / max(size, 1) for gap, size in gaps) / len(gaps),
        }
        errors |= {metric: max(error, errors.get(metric, 0)) for metric, error in own.items()}
    return errors


def product(case):
    return {"y": case["a"] * case["b"], "z": (case["a"] & 7) + case["b"]}


@pytest.mark.parametrize("seed", range(10))
def test_measured_errors_equal_naive_ones(seed):
    random = Random(seed)
    exact = random_circuit(random)
    other = replace(exact, drivers=tuple(random.sample(exact.drivers, len(exact.drivers))))
    verdict = hwgp.check(other, hwgp.Reference(exact), max_error="wce=1")
    naive = naive_errors(other, lambda case: naive_outputs(exact, case), every_case(exact.inputs))
    assert verdict.accuracy.errors == pytest.approx(naive)
    assert verdict.met == (naive["wce"] <= 1)


@pytest.mark.parametrize("lut_size", [2, 3, 4])
@pytest.mark.parametrize("bound", ["wce=0", "wce=3", "rate=20%", "wce=8,rate=50%"])
def test_every_network_that_a_walk_leaves_is_within_the_bound(read, bound, lut_size):
    table = replace(read("p.toml", PRODUCT), bound=Bound.of(bound))
    space = TolerantWorkspace(Problem(table, Settings(lut_size=lut_size)))
    now = to_individual(
        hwgp.evolve(replace(table, bound=None), epochs=1, lut_size=lut_size).circuit
    )
    for seed in range(20):
        space.begin(seed)
        space.tolerate(1, Random(seed))
        now = space.walk(now, Climate(1 << 60, 0.1, now.luts + 2, now.depth, moves=300)).last
        errors = naive_errors(to_circuit(now.genome, table), product, every_case(table.inputs))
        assert all(errors[metric] <= limit for metric, limit in table.bound.limits.items())


@pytest.mark.parametrize(
    "bound", ["wce=4", "mae=2", "mse=6", "mre=20%", "rate=0.4", "wce=6,mae=2,rate=80%"]
)
def test_each_metric_gives_a_smaller_circuit_within_it(read, bound):
    spec = read("p.toml", PRODUCT)
    exact, result = hwgp.evolve(spec, epochs=12), hwgp.evolve(spec, epochs=20, max_error=bound)
    errors = naive_errors(result.circuit, product, every_case(spec.inputs))
    assert all(errors[metric] <= limit for metric, limit in Bound.of(bound).limits.items())
    assert result.met and result.circuit.size < exact.circuit.size


def test_a_design_on_the_command_line(tmp_path):
    require_tool("iverilog")
    (design := tmp_path / "add.v").write_text(
        "module add(output [4:0] y, input [3:0] a, b); assign y = a + b; endmodule"
    )
    run = tmp_path / "run"
    assert (
        "Within wce 3"
        in hwgp_cli("evolve", design, "--max-error", "wce=3", "--epochs", 20, "-o", run).stdout
    )
    assert hwgp.load_circuit(run).order == ("y", "a", "b")
    assert (
        hwgp_cli("evolve", run / "spec.json", "-o", run, "--resume", "--epochs", 21).returncode == 0
    )
    assert hwgp_cli("check", run, design).returncode == 1
    assert "Not within wce 0.5" in hwgp_cli("check", run, design, "--max-error", "wce=.5").stdout
    for simulator in ("icarus", "yosys"):
        assert hwgp.check(run / "add.v", hwgp.load_spec(run / "spec.json"), simulator=simulator).met
    assert "Errors: wce" in hwgp.write_report(run).read_text()


def test_a_sweep_and_its_reverse(tmp_path):
    spec = SPECS / "multiplier.toml"
    assert hwgp_cli("sweep", spec, "--time", 3, "-o", tmp_path / "sweep").returncode == 0
    _, *rows = (line.split(",") for line in (tmp_path / "sweep/front.csv").read_text().split())
    sizes, errors = [int(row[1]) for row in rows], [float(row[3]) for row in rows]
    assert len(rows) > 4 and errors[0] == 0
    assert (sizes, errors) == (sorted(set(sizes), reverse=True), sorted(set(errors)))
    for row in rows:
        assert hwgp.check(
            tmp_path / "sweep" / row[0], hwgp.load_spec(spec), max_error=f"wce={row[3]}"
        ).met
    done = hwgp_cli("evolve", spec, "--max-luts", 12, "--time", 3, "-o", tmp_path / "run", "--json")
    result = json.loads(done.stdout)
    assert result["met"] and result["luts"] <= 12 and result["accuracy"]["errors"]["wce"] < 64


@pytest.mark.parametrize(
    ("bound", "words"),
    [("wce", "needs a number"), ("wce=-1", "0 or more"), ("wce=nan", "0 or more"), ("rate=5", "5%"),
     ("max=1", "wce, mae"), ("wce=1,wce=2", "once")],
)  # fmt: skip
def test_bad_bounds(bound, words):
    with pytest.raises(InputError, match=words):
        hwgp.evolve(SPECS / "multiplier.toml", max_error=bound)


def test_an_interrupted_search_for_a_size_keeps_its_best(tmp_path):
    command = [*HWGP, "evolve", SPECS / "multiplier.toml", "--max-luts", "24", "-o", tmp_path / "r"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        sizes = (int(line.split()[2]) for line in run.stderr if line.startswith("Down to"))
        next(size for size in sizes if size <= 24)
        run.send_signal(signal.SIGINT)
        run.communicate()
    assert run.returncode == 130
    assert hwgp.load_circuit(tmp_path / "r").size <= 24


def test_a_bound_is_not_for_state():
    with pytest.raises(InputError, match="no registers"):
        hwgp.evolve(SPECS / "bcd_counter.v", max_error="wce=1")


def test_a_sine_is_within_its_bound_in_real_units(tmp_path):
    circuit = hwgp.evolve(SPECS / "curves/sine.toml", epochs=15, out=tmp_path / "run").circuit
    for turn in range(256):
        y = naive_outputs(circuit, {"turn": turn})["y"]
        assert abs(y - 128 * math.sin(2 * math.pi * turn / 256)) <= 1 + 1e-9
    assert "The fit" in hwgp.write_report(tmp_path / "run").read_text()


def test_decimal_steps_are_exact_and_or_is_pythons(read):
    head = "inputs.x = { width = 4, step = 0.1 }\noutputs.y = { width = 5, step = 0.1 }\n"
    assert read("a.toml", head + 'curve.y = "x"\nwhere = "x <= 0.3"').shown == 0b1111
    assert read("b.toml", head + 'curve.y = "x or 3"').fit.ideals[0][:2] == (3, 0.1)
    assert hwgp.evolve(read("c.toml", head + 'curve.y = "x / 3 * 3"'), max_error="wce=0").met


def test_data_as_a_european_spreadsheet_saves_it(read, tmp_path):
    text = (SPECS / "curves/planets.csv").read_text().translate(str.maketrans(",.", ";,"))
    (tmp_path / "planets.csv").write_text(text.upper())
    spec = SPECS / "curves/planets.toml"
    assert read("planets.toml", spec.read_text()) == hwgp.load_spec(spec)


def test_data_with_rows_held_out():
    verdict = hwgp.evolve(SPECS / "curves/planets.toml", epochs=5).verdict
    assert (verdict.met, verdict.holdout.rows) == (True, 2)
    assert verdict.accuracy.held_out["wce"] > 0


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("wce = 0.02", "wce = 0.0001", "no circuit can meet this bound"),
        ("1 / (1 + exp(-x))", "x", r"line 3: at x = 1.0625, y is 1.0625, but holds 0 to 0.99"),
        ("1 / (1 + exp(-x))", "sqrt(x / 9)", "y is nan"),
        ("exp(-x)", "open(x)", "cannot be in a curve"),
        ("exp(-x)", "9**9**9**9 * 0", "y is nan"),
        ("0.0625", "0", "above 0"),
    ],
)
def test_bad_curves(read, old, new, words):
    with pytest.raises(InputError, match=words):
        hwgp.evolve(
            read("c.toml", (SPECS / "curves/sigmoid.toml").read_text().replace(old, new)), epochs=1
        )


@pytest.mark.parametrize(
    ("row", "words"),
    [("X,40,1", "radius is 40, but holds"), ("X,1.01,3", "same inputs"), ("X,one,1", "no number")],
)
def test_bad_data(read, tmp_path, row, words):
    (tmp_path / "planets.csv").write_text((SPECS / "curves/planets.csv").read_text() + row)
    with pytest.raises(InputError, match=rf"planets.csv, line \d+: .*{words}"):
        read("p.toml", (SPECS / "curves/planets.toml").read_text())


def png(image):
    image.save(content := io.BytesIO(), "PNG")
    return content.getvalue()


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA", "I;16"])
def test_however_a_picture_is_saved_it_is_one_spec(read, mode):
    image = Image.open(DISC)
    saved = (
        Image.fromarray(np.array(image, np.uint16) * 65535)
        if mode == "I;16"
        else image.convert(mode)
    )
    assert read("disc.png", png(saved)) == hwgp.load_spec(DISC)


def test_colours_transparency_and_odd_sizes(read):
    pixels = np.random.default_rng(0).integers(0, [2, 4, 2, 2], (3, 5, 4)) * [255, 85, 255, 255]
    circuit = hwgp.evolve(
        read("p.png", png(Image.fromarray(pixels.astype(np.uint8)))), epochs=2
    ).circuit
    for y, x in zip(*np.nonzero(pixels[..., 3]), strict=True):
        colour = naive_outputs(circuit, {"x": x, "y": y})
        assert list(colour.values()) == (pixels[y, x, :3] // [255, 85, 255]).tolist()


def test_bad_pictures(read):
    whole = DISC.read_bytes()
    for content, words in (
        (whole[:90], "damaged"),
        (b"GIF89a", "not a PNG"),
        (png(Image.new("1", (1025, 1024))), "too large"),
    ):
        with pytest.raises(InputError, match=words):
            read("p.png", content)


def test_the_painter_improves_and_its_report_shows_how(tmp_path):
    result = hwgp.evolve(DISC, preset="painter", epochs=12, out=tmp_path / "run")
    assert result.verdict.score > 0.85 * 4096
    page = hwgp.write_report(tmp_path / "run").read_text()
    assert page.count("data:image/png") == 3
