"""A self-checking Verilog test bench. Icarus and Verilator run it for `check` too."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import Port, width
from hwgp.circuit.registers import pulse_name
from hwgp.circuit.vector import is_vector, settled
from hwgp.errors import InputError
from hwgp.export.verilog_names import escaped, module_name, pin_names
from hwgp.spec.kinds import Spec
from hwgp.spec.reference import Reference
from hwgp.verify.script import Beat, Script, script_of
from hwgp.verify.tour import MOST_POWER_UPS
from hwgp.words import count

_MOST_CYCLES = 1 << 16
_PATIENCE = 100_000  # Units of time in a step, so that the delays of a user's design have passed.

_BENCH = """\
module {bench};
  reg clock = 0, reset = 0;
  reg [{inputs}:0] stimulus = 0;
  wire [{outputs}:0] response;
  integer cycles = 0, failures = 0;
{instance}
  // A cycle: apply the inputs, compare the bits that are cared for, and let the clock rise.
  task check(input integer row, cycle, input [{inputs}:0] x, input [{outputs}:0] wanted, cared);
    begin
{restart}      stimulus = x;{pulse}
      #1 if (((response ^ wanted) & cared) !== 0) begin
{report}
        failures = failures + 1;
      end
      cycles = cycles + 1;
      clock = 1;
      #1 clock = 0;
    end
  endtask
{main}endmodule
"""
_COPIES = """\
  // Each case begins at power-up, and so has a copy of its own. The others stand still.
  integer copy = -1;
  wire [{outputs}:0] responses [0:{last}];
  assign response = responses[copy < 0 ? 0 : copy];
  genvar g;
  generate for (g = 0; g <= {last}; g = g + 1) begin : copies
    wire own_clock = clock && copy == g;
    wire own_reset = reset && copy == g;
    wire [{outputs}:0] own_response;
    assign responses[g] = own_response;
    {instance}
  end endgenerate
"""
_LISTED = """
  initial begin
    #1;
{calls}
    if (failures != 0) $fatal(1, "FAIL: %0d of %0d cycles", failures, cycles);
    $display("PASS: %0d cycles", cycles);
    $finish;
  end
"""
_FROM_FILE = """
  integer file, row, cycle;
  reg [{inputs}:0] x;
  reg [{outputs}:0] wanted, cared;
  initial begin
    file = $fopen("beats", "r");
    #1;
    while ($fscanf(file, "%h %h %h %h %h", row, cycle, x, wanted, cared) == 5)
      check(row, cycle, x, wanted, cared);
    $display("done %0d", cycles);
    $finish;
  end
"""


def to_testbench(circuit: Circuit, spec: Spec | None = None) -> str:
    script = script_of(circuit, spec or _own_spec(circuit), _MOST_CYCLES)
    if script.power_cycles and len(script.rows) > MOST_POWER_UPS:
        script = script._replace(rows=script.rows[:MOST_POWER_UPS], complete=False)
    x, y = max(width(script.inputs), 1), width(script.outputs)
    calls = "\n".join(
        f"    check({row}, {cycle}, {x}'h{stimulus:x}, {y}'h{wanted & cared:x}, {y}'h{cared:x});"
        for case in script.cases()
        for row, cycle, stimulus, wanted, cared in case
    )
    module = module_name(circuit)
    extent = f"{count(len(script.rows), 'case')}, " + ("all" if script.complete else "a sample")
    notes = [
        f"Made by hwgp: {extent} of {'the spec' if spec else 'what the circuit did'}.",
        *(
            f"{role} is {{{', '.join(map(str, reversed(side)))}}}."
            for role, side in _sides(script)
            if side
        ),
    ]
    text = _bench(
        script,
        f"{module}_tb",
        module,
        pin_names(circuit),
        _messages(script),
        _LISTED.format(calls=calls),
    )
    return "".join(f"// {note}\n" for note in notes) + text


def runner(script: Script, bench: str, module: str, pins: Mapping[str, str]) -> str:
    """A bench that reads the file `beats`, and prints each miss for a program to read."""
    sizes = {"inputs": max(width(script.inputs), 1) - 1, "outputs": width(script.outputs) - 1}
    report = ['$display("miss %0d %0d %b", row, cycle, response);']
    text = _bench(script, bench, module, pins, report, _FROM_FILE.format(**sizes))
    return re.sub(r"(?<=\s)#1\b", f"#{_PATIENCE}", text)


def beats_file(cases: Iterable[Sequence[Beat]]) -> str:
    return "".join("{:x} {:x} {:x} {:x} {:x}\n".format(*beat) for case in cases for beat in case)


def _own_spec(circuit: Circuit) -> Spec:
    try:
        if circuit.timing and (logic := is_vector(circuit) and settled(circuit)):
            return Reference(logic)
        return Reference(circuit)
    except InputError:
        raise InputError("this circuit is too large to be its own spec. Pass --spec.") from None


def _sides(script: Script) -> list[tuple[str, tuple[Port, ...]]]:
    return [("stimulus", script.inputs), ("response", script.outputs)]


def _slices(ports: Sequence[Port]) -> dict[str, str]:
    ends = accumulate(port.width for port in ports)
    return {p.name: f"[{end - 1}:{end - p.width}]" for p, end in zip(ports, ends, strict=True)}


def _messages(script: Script) -> Iterator[str]:
    for name, bits in _slices(script.outputs).items():
        text = "".join(_in_format(octet) for octet in name.encode())
        yield f"if (((response{bits} ^ wanted{bits}) & cared{bits}) !== 0)"
        yield f'  $display("FAIL: case %0d, cycle %0d: {text} is %b but should be %b where %b",'
        yield f"           row, cycle, response{bits}, wanted{bits}, cared{bits});"


def _in_format(octet: int) -> str:
    """In a format string, so that a name is only ever text."""
    plain = 32 <= octet < 127 and chr(octet) not in '"\\`'
    return chr(octet).replace("%", "%%") if plain else f"\\{octet:03o}"


def _bench(
    script: Script,
    bench: str,
    module: str,
    pins: Mapping[str, str],
    report: Iterable[str],
    main: str,
) -> str:
    circuit, domain = script.circuit, script.circuit.domain
    inputs, outputs = _slices(script.inputs), _slices(script.outputs)
    own = "own_" * script.power_cycles
    nets = {name: f"stimulus{bits}" for name, bits in inputs.items()}
    nets |= {name: f"{own}response{bits}" for name, bits in outputs.items()}
    invert, pulse = "" if domain.active_high else "!", ""
    if circuit.clock_pins:
        nets[domain.clock] = f"{own}clock"
    if domain.reset is not None and circuit.clock_pins:
        if domain.reset in inputs:  # A design's reset is part of the stimulus.
            if not domain.synchronous and pulse_name(domain.reset) in inputs:
                pulse = f"\n      if (x{inputs[pulse_name(domain.reset)]}) begin reset = 1; #1; end"
            pulse += f"\n      reset = {invert}x{inputs[domain.reset]};"
        nets[domain.reset] = f"{invert}{own}reset"
    wiring = ", ".join(f".{escaped(pin)}({nets[name]})" for name, pin in pins.items())
    if any(pin.startswith("*") for pin in pins.values()):  # Icarus takes that for the wildcard.
        wiring = ", ".join(nets[name] for name in pins)
    instance, restart = f"{escaped(module)} dut ({wiring});", ""
    sizes = {"inputs": max(width(script.inputs), 1) - 1, "outputs": width(script.outputs) - 1}
    if script.power_cycles:
        last = min(len(script.rows), MOST_POWER_UPS) - 1
        instance = _COPIES.format(instance=instance, last=last, **sizes)
        restart += "\n        reset = 0;\n        #1 copy = copy + 1;"
    else:
        instance = f"  {instance}\n"
    if script.resets:
        restart += "\n        reset = 1;\n        #1 clock = 1;\n        #1 {clock, reset} = 0;"
    restart = restart and f"      if (cycle == 0) begin{restart}\n      end\n"
    lines = "\n".join(f"        {line}" for line in report)
    parts = {
        "instance": instance,
        "restart": restart,
        "pulse": pulse,
        "report": lines,
        "main": main,
    }
    return _BENCH.format(bench=escaped(bench), **parts, **sizes)
