"""Circuits as text: equations, Verilog and BLIF."""
