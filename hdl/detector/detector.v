// Made by hwgp: 2 LUTs, 2 registers, depth 1.
// State codes, as r1 r0:
//   00  idle
//   01  seen1
//   10  seen10
//   11  seen101
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module detector (
  input  wire clk,
  input  wire rst,
  input  wire serial,
  output wire found
);
  reg r0 = 1'b0;
  reg r1 = 1'b0;
  wire n0 = (serial ^ r0) & (r0 | r1);
  assign found = serial & r0 & r1;
  always @(posedge clk) if (rst) r0 <= 1'b0; else r0 <= serial;
  always @(posedge clk) if (rst) r1 <= 1'b0; else r1 <= n0;
endmodule
