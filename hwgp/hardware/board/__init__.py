"""Bitstreams for open FPGA boards."""
