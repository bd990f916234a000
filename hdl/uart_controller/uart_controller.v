// Made by hwgp: 11 LUTs, 4 registers, depth 3.
// State codes, as r3 r2 r1 r0:
//   1110  idle
//   1010  ready
//   0010  start
//   1101  bit0
//   0101  bit1
//   1011  bit2
//   1001  bit3
//   0001  bit4
//   1111  bit5
//   0111  bit6
//   0011  bit7
//   1100  stop
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module uart_controller (
  input  wire clk,
  input  wire rst,
  input  wire send,
  input  wire baud,
  input  wire data,
  output wire line,
  output wire busy,
  output wire load,
  output wire shift
);
  reg r0 = 1'b0;
  reg r1 = 1'b1;
  reg r2 = 1'b1;
  reg r3 = 1'b1;
  assign shift = baud & r0;
  assign busy = r0 | (r1 ^ r2);
  wire n2 = (baud ^ r1) | (baud & r2);
  wire n3 = ~(r1 & shift) & (r3 ^ shift);
  wire n4 = n3 ^ (baud & ~n2);
  assign load = send & ~busy;
  assign line = r0 ? data : r3;
  wire n7 = baud & ~r3;
  wire n8 = load ^ n7 ^ (r2 & ~(load & n7));
  wire n9 = r0 ^ (~n2 & n7);
  wire n10 = (r1 & n2) | (n3 & (r1 | n2));
  always @(posedge clk) if (rst) r0 <= 1'b0; else r0 <= n9;
  always @(posedge clk) if (rst) r1 <= 1'b1; else r1 <= n10;
  always @(posedge clk) if (rst) r2 <= 1'b1; else r2 <= n8;
  always @(posedge clk) if (rst) r3 <= 1'b1; else r3 <= n4;
endmodule
