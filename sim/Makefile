# Runs the examples of hdl/ against their specs in specs/, with Icarus Verilog:
#   make -C sim            all of them
#   make -C sim crc8       one
#   make -C sim cocotb     the bench that is written in Python

HWGP ?= hwgp
PYTHON ?= python3
BUILD ?= build
EXAMPLES := $(sort $(basename $(notdir $(wildcard ../specs/*.*))))

.PHONY: all cocotb multiplier_by_hand $(EXAMPLES)
all: $(EXAMPLES) multiplier_by_hand cocotb

$(EXAMPLES):
	mkdir -p $(BUILD)
	$(HWGP) export ../hdl/$@ --to testbench --spec $(firstword $(wildcard ../specs/$@.*)) -o $(BUILD)/$@_tb.v
	iverilog -o $(BUILD)/$@ $(BUILD)/$@_tb.v ../hdl/$@/$@.v
	vvp -n $(BUILD)/$@

multiplier_by_hand:
	mkdir -p $(BUILD)
	iverilog -o $(BUILD)/$@ multiplier_tb.v ../hdl/multiplier/multiplier.v
	vvp -n $(BUILD)/$@

cocotb:
	$(PYTHON) uart_bench.py $(BUILD)/cocotb
