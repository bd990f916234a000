"""A cocotb bench: the evolved UART controller sends bytes, and a receiver reads them off the line.

python sim/uart_bench.py [BUILD_FOLDER]
"""

import sys
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, ReadOnly
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

CYCLES_PER_BIT = 4


async def send(dut, byte):
    """Be the shift register and the baud timer. Returns the line's level at each baud tick."""
    register, levels = 0, []
    for cycle in range(12 * CYCLES_PER_BIT):
        await FallingEdge(dut.clk)
        tick = cycle % CYCLES_PER_BIT == CYCLES_PER_BIT - 1
        dut.send.value, dut.baud.value, dut.data.value = cycle == 0, tick, register & 1
        await ReadOnly()
        if tick:
            levels.append(int(dut.line.value))
        register = byte if dut.load.value else register >> int(dut.shift.value)
    return levels


@cocotb.test()
async def every_byte_arrives(dut):
    Clock(dut.clk, 10, "ns").start()
    dut.rst.value = 1
    await ClockCycles(dut.clk, 2)
    dut.rst.value, dut.send.value, dut.baud.value = 0, 0, 0
    for byte in range(256):
        idle, start, *bits, stop, _ = await send(dut, byte)
        assert (idle, start, stop) == (1, 0, 1)
        assert sum(bit << place for place, bit in enumerate(bits)) == byte
        assert not dut.busy.value


if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    build = Path(sys.argv[1]).resolve() if sys.argv[1:] else here / "build/cocotb"
    runner, top = get_runner("icarus"), {"hdl_toplevel": "uart_controller", "build_dir": build}
    source = here.parent / "hdl/uart_controller/uart_controller.v"
    runner.build(sources=[source], timescale=("1ns", "1ns"), always=True, **top)
    tests, failures = get_results(runner.test(test_module="uart_bench", **top))
    sys.exit(failures or not tests)
