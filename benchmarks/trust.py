"""Checks and exports. Prints Markdown tables.

python benchmarks/trust.py flips [SIMULATOR...]   every table bit of some examples, flipped
python benchmarks/trust.py ice40                  SB_LUT4 cells after synthesis, beside Yosys
"""

import re
import sys
from dataclasses import replace
from pathlib import Path

import functions
from harness import ROOT, header, mean, row

import hwgp
from hwgp.tools import work_folder, yosys
from hwgp.verify.simulators import simulated

FLIPPED = ["seven_segment.csv", "bcd_counter.v", "debouncer.toml"]
ICE40 = """seven_segment times_three ascii_classes multiplier_3 multiplier_4 three_to_six_set square
    binary_to_bcd square_root""".split()  # noqa: SIM905


def flips(*simulators: str) -> None:
    header("Example", "Simulator", "Flips", "That break the spec", "Judged as the reference does")
    for name in FLIPPED:
        spec = hwgp.load_spec(ROOT / "specs" / name)
        circuit = hwgp.load_circuit(ROOT / "hdl" / Path(name).stem)
        mutants = [
            replace(
                circuit,
                luts=(
                    *circuit.luts[:i],
                    lut._replace(table=lut.table ^ 1 << bit),
                    *circuit.luts[i + 1 :],
                ),
            )
            for i, lut in enumerate(circuit.luts)
            for bit in range(1 << len(lut.fanin))
        ]
        truths = [hwgp.check(mutant, spec).met for mutant in mutants]
        for simulator in simulators or ("amaranth", "icarus", "yosys", "verilator"):
            verdicts = [simulated(simulator, mutant, None, spec).met for mutant in mutants]
            same = sum(a == b for a, b in zip(truths, verdicts, strict=True))
            row(Path(name).stem, simulator, len(mutants), truths.count(False), same)


def case_table(name: str) -> str:
    inputs, outputs, function = functions.FUNCTIONS[name]
    values = ((x, function(x)) for x in range(1 << inputs))
    cases = " ".join(f"{x}: y = {y:d};" for x, y in values if y is not None)
    return f"""module {name}(input [{inputs - 1}:0] x, output reg [{outputs - 1}:0] y);
      always @* case (x) {cases} default: y = 'bx; endcase
    endmodule"""


def ice40() -> None:
    def cells(verilog: str, folder: Path) -> int:
        (folder / "top.v").write_text(verilog)
        log = yosys("read_verilog top.v; synth_ice40; select -count t:SB_LUT4", folder)
        return int(re.findall(r"(\d+) objects", log)[-1])

    header("Function", "hwgp", "Yosys", "Ratio")
    ratios = []
    for name in ICE40:
        with work_folder() as folder:
            circuit = hwgp.evolve(functions.write(name, folder), lut_size=4, time=10).circuit
            ours, theirs = (
                cells(v, folder) for v in (hwgp.to_text(circuit, "ice40"), case_table(name))
            )
        ratios.append(ours / theirs)
        row(name.replace("_", " "), ours, theirs, f"{ratios[-1]:.2f}")
    print(f"\nGeometric mean of the ratios: {mean(ratios)}.")


if __name__ == "__main__":
    tables = {table.__name__: table for table in (flips, ice40)}
    if not tables.keys() & sys.argv[1:2]:
        sys.exit(__doc__)
    tables[sys.argv[1]](*sys.argv[2:])
