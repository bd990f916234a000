"""The accelerator in plain Verilog, for other flows."""

from hwgp.errors import InputError
from hwgp.hardware.accelerator.gateware import Gateware
from hwgp.hardware.accelerator.registers import MOST_LANES, MOST_WORDS, Limits
from hwgp.hardware.link.protocol import BAUD
from hwgp.hardware.link.simulated import standalone
from hwgp.tools import work_folder, yosys

_HEADER = """\
// Made by hwgp: the accelerator, with lanes = {0.lanes}, and {0.words} words for cases.
// clk must run at {0.hertz} Hz. rx and tx are a UART at {1} baud. There is no reset: the
// registers need their initial values. Nothing uses a word that is read as it is written.
"""


def accelerator_verilog(lanes: int, words: int, megahertz: int) -> str:
    for option, value, least, most in (
        ("lanes", lanes, 1, MOST_LANES),
        ("words", words, 64, MOST_WORDS),
        ("megahertz", megahertz, 8, 1000),
    ):
        if not least <= value <= most:
            raise InputError(f"--{option} must be from {least} to {most}, not {value}.")
    limits = Limits(lanes, words, megahertz * 1_000_000, "custom")
    design = standalone(Gateware(limits, limits.hertz // BAUD), "hwgp_accelerator")
    with work_folder() as folder:
        (folder / "top.il").write_text(design, "utf-8")
        script = "read_rtlil top.il; proc -norom; flatten; hierarchy -top hwgp_accelerator; "
        yosys(script + "opt_clean; memory_collect; write_verilog -noattr top.v", folder)
        return _HEADER.format(limits, BAUD) + (folder / "top.v").read_text("utf-8")
