"""Starter specs, for `hwgp new`."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import product

from hwgp.circuit.ports import Port, require_distinct, width
from hwgp.errors import InputError

_MOST_INPUTS = 12  # Nobody fills in more rows by hand.

STARTERS = {
    "table": """\
# Inputs, an empty column, then outputs. x is a don't-care, and a[3:0] is a bus.
a,b,carry_in,,carry_out,sum
0,0,0,,0,0
0,0,1,,0,1
0,1,0,,0,1
0,1,1,,1,0
1,0,0,,0,1
1,0,1,,1,0
1,1,0,,1,0
1,1,1,,1,1
""",
    "formula": """\
inputs = { a = 4, b = 4 }  # Widths in bits.
outputs = { distance = 4 }
# where = "a <= 9"         # Other inputs are then free.

[formula]                  # Python's syntax, over whole numbers.
distance = "abs(a - b)"
""",
    "traces": """\
# A row for each clock cycle. Each cycle 0 starts again from reset.
cycle,button,,pressed
0,0,,0
1,1,,1
2,1,,0
3,0,,0
4,0,,0
5,1,,1
0,1,,1
1,0,,0
2,1,,1
3,1,,0
4,1,,0
""",
    "machine": """\
# A row for each transition: inputs, state, next state, outputs. - is a don't-care.
.i 1
.o 1
.ilb bit
.ob two_ones
.r idle
0 idle idle 0
1 idle one  0
0 one  idle 0
1 one  one  1
""",
    "design": """\
module counter (input clk, input rst, input enable, output reg [2:0] count = 0);
  always @(posedge clk)
    if (rst) count <= 0;
    else if (enable) count <= count + 1;
endmodule
""",
}
SUFFIXES = {
    "table": ".csv", "formula": ".toml", "traces": ".csv", "machine": ".kiss2", "design": ".v",
}  # fmt: skip


def blank_table(inputs: Sequence[str], outputs: Sequence[str]) -> str:
    """CSV with a row for every input, and outputs that are yet free.

    Buses are written with 0b, so that a spreadsheet keeps their zeros.
    """
    ins, outs = ([_port(name) for name in names] for names in (inputs, outputs))
    require_distinct(port.name for port in ins + outs)
    if not (ins and outs):
        raise InputError("a table needs both --inputs and --outputs.")
    if ins[0].name.lower() == "cycle":
        raise InputError("a first column named cycle makes traces. Pass --kind traces for those.")
    if width(ins) > _MOST_INPUTS:
        raise InputError(f"a blank table has at most {_MOST_INPUTS} input bits. Write a formula.")
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*ins, "", *outs])
    cells = [[f"{'0b' * p.is_bus}{value:0{p.width}b}" for value in p.values] for p in ins]
    writer.writerows([*row, "", *"x" * len(outs)] for row in product(*cells))
    return text.getvalue()


def _port(text: str) -> Port:
    if not (port := re.fullmatch(r"([^\W\d][\w ]*)(?:\[(\d{1,3}):(\d{1,3})\])?", text)):
        raise InputError(f"{text!r} is no port. Write a name such as enable, or digit[3:0].")
    return Port(port[1], int(port[2] or 0), int(port[3] or 0))
