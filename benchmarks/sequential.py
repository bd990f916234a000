"""Circuits with state, and designs. Prints Markdown tables.

python benchmarks/sequential.py machines FILE... --abc PATH   beside ABC and Yosys
python benchmarks/sequential.py proved FILE... --seconds 20   with time and memory
python benchmarks/sequential.py designs FILE... --seconds 30  beside Yosys
python benchmarks/sequential.py traces                        judged on fresh traces
"""

import argparse
from pathlib import Path
from random import Random

import systems
from harness import evolved, header, listed, mean, parser, program, row
from peers import abc_on_table, yosys_mapping

import hwgp
from hwgp.circuit.ports import Port, width
from hwgp.spec.readers.blif import normalised_blif
from hwgp.spec.table import enumeration
from hwgp.tools import work_folder


def binary_table(machine: hwgp.Machine) -> hwgp.Table:
    """The logic with the states numbered in the file's order, and 0 for every don't-care."""
    bits = max(len(machine.states) - 1, 1).bit_length()
    planes = [0] * (width(machine.outputs) + bits)
    for number, state in enumerate(machine.states):
        after = [sum(on for target, on in state.leads if target >> bit & 1) for bit in range(bits)]
        for index, plane in enumerate([*state.wanted, *after]):
            planes[index] |= plane << number * machine.letters
    inputs = Port("state", bits - 1), *machine.inputs
    outputs, rows = (*machine.outputs, Port("next", bits - 1)), machine.letters << bits
    cared = ((1 << rows) - 1,) * len(planes)
    return hwgp.Table("fsm", inputs, outputs, rows, enumeration(inputs), tuple(planes), cared, True)


def as_verilog(machine: hwgp.Machine) -> str:
    """A case statement, with x for every don't-care."""
    inputs, outputs = width(machine.inputs), width(machine.outputs)
    bits, cases = max(len(machine.states) - 1, 1).bit_length(), []
    for number, state in enumerate(machine.states):
        for x in range(machine.letters):
            pairs = reversed(list(zip(state.wanted, state.cared, strict=True)))
            y = "".join(str(wanted >> x & 1) if cared >> x & 1 else "x" for wanted, cared in pairs)
            after = next((target for target, on in state.leads if on >> x & 1), "'bx")
            label = f"{{{bits}'d{number}, {inputs}'d{x}}}"
            cases.append(f"{label}: begin y = 'b{y}; after = {after}; end")
    return f"""module fsm(input clk, rst, input [{inputs - 1}:0] x, output reg [{outputs - 1}:0] y);
      reg [{bits - 1}:0] state, after;
      always @(posedge clk) state <= rst ? 0 : after;
      always @* case ({{state, x}}) {" ".join(cases)}
        default: begin y = 'bx; after = 'bx; end endcase
    endmodule"""


def machines(options: argparse.Namespace) -> None:
    header("LUTs, depth", "States", "hwgp", "Its registers", "ABC", "Yosys", "Ratio to ABC")
    ratios = []
    for path in options.files:
        machine = hwgp.load_spec(path)
        with work_folder() as folder:
            result = evolved(path, folder, "--time", options.seconds).result
            abc = abc_on_table(options.abc, binary_table(machine), options.seconds, folder)
            (folder / "fsm.v").write_text(as_verilog(machine))
            mapped = yosys_mapping("read_verilog fsm.v", folder)
        ratios.append(result["luts"] / abc.luts)
        ours = f"{result['luts']}, {result['depth']}", result["registers"]
        theirs = (f"{one.luts}, {one.depth}" for one in (abc, mapped))
        row(path.stem, len(machine.states), *ours, *theirs, ratios[-1])
    print(f"\nGeometric mean of the ratios: {mean(ratios)}.")


def proved(options: argparse.Namespace) -> None:
    header("Machine", "In, out", "States", "LUTs", "Registers", "Depth", "Seconds in all", "MB")
    refused = []
    for path in options.files:
        try:
            machine = hwgp.load_spec(path)
        except hwgp.InputError:
            refused.append(path.stem)
            continue
        with work_folder() as folder:
            result, _, cost = evolved(path, folder, "--time", options.seconds)
        ports = f"{width(machine.inputs)}, {width(machine.outputs)}"
        sizes = (result[key] for key in ("luts", "registers", "depth"))
        row(path.stem, ports, len(machine.states), *sizes, f"{cost.seconds:.1f}", cost.megabytes)
    print(f"\nPast the limit, and refused: {listed(refused)}.")


def designs(options: argparse.Namespace) -> None:
    header(
        "Design", "Registers", "hwgp, LUTs", "hwgp, depth", "Yosys, LUTs", "Yosys, depth", "Ratio"
    )
    ratios = []
    for path in options.files:
        with work_folder() as folder:
            result = evolved(path, folder, "--time", options.seconds).result
            blif = path.suffix == ".blif"
            (folder / "design").write_text(normalised_blif(path).text if blif else path.read_text())
            read = f"read_{'blif' if blif else 'verilog'} design"
            mapped = yosys_mapping(read, folder, flatten_resets=blif)
        ratios.append(result["luts"] / mapped.luts)
        sizes = (result[key] for key in ("registers", "luts", "depth"))
        row(path.stem, *sizes, mapped.luts, mapped.depth, ratios[-1])
    print(f"\nGeometric mean of the ratios: {mean(ratios)}.")


def traces(options: argparse.Namespace) -> None:
    header("System", "Right on fresh traces", "LUTs", "Registers", "Most seconds in all")
    for make in systems.SYSTEMS:
        results, right = [], 0
        for seed in range(100, 100 + options.repeats):
            system = make(random := Random(seed))
            with work_folder() as folder:
                (folder / "seen.csv").write_text(systems.traces(system, random, 64, 60))
                (folder / "fresh.csv").write_text(systems.traces(system, random, 64, 1000))
                results.append(evolved(folder / "seen.csv", folder))
                fresh = hwgp.load_spec(folder / "fresh.csv")
                right += hwgp.check(hwgp.load_circuit(folder / "run"), fresh).met
        sizes = (
            "/".join(map(str, sorted({r.result[k] for r in results})))
            for k in ("luts", "registers")
        )
        seconds = max(run.cost.seconds for run in results)
        row(make.__name__.replace("_", " "), f"{right} of {len(results)}", *sizes, f"{seconds:.1f}")


def main() -> None:
    tables = {table.__name__: table for table in (machines, proved, designs, traces)}
    arguments = parser(__doc__)
    arguments.add_argument("table", choices=tables)
    arguments.add_argument("files", nargs="*", type=Path)
    arguments.add_argument("--seconds", type=float, default=10)
    arguments.add_argument("--repeats", type=int, default=3)
    arguments.add_argument("--abc", type=program)
    options = arguments.parse_args()
    tables[options.table](options)


if __name__ == "__main__":
    main()
