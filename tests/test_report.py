import json
import os
import re
import shlex
import subprocess
from html import unescape
from xml.etree import ElementTree

import pytest
from helpers import ROOT, SPECS, hwgp_cli, require_tool

import hwgp

RUNS = {
    "table": ("multiplier.toml", {"epochs": 6, "lut_size": 4, "max_depth": 9}),
    "machine": ("traffic_light.toml", {"epochs": 4, "recover": True}),
    "vector": ("decoder.toml", {"epochs": 4, "fabric": "cellular"}),
    "short": ("ascii_classes.toml", {"epochs": 3, "fabric": "cellular", "scheme": hwgp.Scheme(20)}),
}
SECTIONS = {
    "table": "verdict progress trade-off schematic equations waveform command",
    "machine": "verdict progress trade-off schematic equations waveform command",
    "vector": "verdict progress schematic equations waveform cells command",
    "short": "verdict score schematic equations waveform cells command",
}
# The page forbids scripts, so a frame around it does the measuring.
FRAME = """<iframe src="report.html" width="1200" height="900"></iframe><pre id="out"></pre><script>
onload = () => { const page = frames[0].document; out.textContent = JSON.stringify({
  title: page.querySelector("h1").textContent,
  sections: [...page.querySelectorAll("section")].filter(s => s.offsetHeight > 40).map(s => s.id),
  drawings: [...page.querySelectorAll("svg")].map(s => s.getBoundingClientRect().height),
  overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  foreign: page.querySelectorAll("script, img, link, b").length }); };
</script>"""


def in_chromium(folder):
    require_tool("chromium")
    (folder / "frame.html").write_text(FRAME)
    flags = "--headless --disable-gpu --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *flags.split(), f"--user-data-dir={folder / 'profile'}"]
    dom = subprocess.run(
        [*command, (folder / "frame.html").as_uri()], capture_output=True, text=True, check=True
    )
    return json.loads(unescape(re.search(r'id="out">(.*?)</pre>', dom.stdout)[1]))


@pytest.mark.parametrize("kind", RUNS)
def test_the_page_shows_everything_and_its_command_repeats_the_run(kind, tmp_path):
    name, options = RUNS[kind]
    result = hwgp.evolve(SPECS / name, out=tmp_path / "run", seed=3, islands=2, **options)
    text = hwgp.write_report(tmp_path / "run").read_text("utf-8")
    assert f"<strong>{'Met' if result.met else 'Not met'}:" in text
    assert str(tmp_path) not in text
    assert not re.findall(r'(?:href|src)="(?!#)|url\((?!#)', text)
    assert "population, mean" in text
    command = shlex.split(unescape(re.search(r"<pre>(hwgp evolve.*)</pre>", text)[1]))
    again = json.loads(hwgp_cli(*command[1:], "--json", cwd=tmp_path / "run").stdout)
    assert (again["moves"], again["luts"]) == (result.moves, result.circuit.size)
    page = in_chromium(tmp_path / "run")
    assert page["sections"] == SECTIONS[kind].split()
    assert min(page["drawings"]) > 60
    assert page["overflow"] <= 0


def test_names_stay_text(read, tmp_path):
    spec = read(
        "t.toml",
        """name = "<b>&x"
inputs = { "<script>alert(1)</script>" = 1, "größe $x$" = 1 }
outputs = { '"><img src=a>' = 1 }
rows = ["0 0 0", "0 1 1", "1 0 1", "1 1 0"]""",
    )
    hwgp.evolve(spec, out=tmp_path / "run", epochs=1)
    assert hwgp_cli("report", tmp_path / "run").returncode == 0
    page = in_chromium(tmp_path / "run")
    assert (page["title"], page["foreign"]) == ("<b>&x", 0)


def test_a_circuit_draws_itself_with_a_box_for_each_part():
    circuit = hwgp.load_circuit(ROOT / "hdl/bcd_counter")
    drawing = ElementTree.fromstring(circuit._repr_svg_())
    boxes = [rect.attrib for rect in drawing.findall("{*}rect")][1:]
    assert len(boxes) == 1 + 5 + circuit.size + 2 * len(circuit.registers)
    spans = sorted((box["x"], float(box["y"]), float(box["height"])) for box in boxes)
    assert all(a[0] != b[0] or a[1] + a[2] < b[1] for a, b in zip(spans, spans[1:], strict=False))  # noqa: RUF007


def test_a_folder_that_is_no_run_is_refused(tmp_path):
    done = hwgp_cli("report", tmp_path)
    assert (done.returncode, "not a run folder" in done.stderr) == (2, True)
