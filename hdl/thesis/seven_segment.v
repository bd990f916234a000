// Made by hwgp: 12 cells besides inputs, settle 12, hold 10.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module seven_segment (
  input  wire clk,
  input  wire rst,
  input  wire [3:0] digit,
  output wire a,
  output wire b,
  output wire c,
  output wire d,
  output wire e,
  output wire f,
  output wire g
);
  reg c4 = 1'b0;
  reg c5 = 1'b0;
  reg c6 = 1'b0;
  reg c7 = 1'b0;
  reg c8 = 1'b0;
  reg c9 = 1'b0;
  reg c10 = 1'b0;
  reg c11 = 1'b0;
  reg c12 = 1'b0;
  reg c13 = 1'b0;
  reg c14 = 1'b0;
  reg c15 = 1'b0;
  wire n0 = digit[0] ^ digit[1];
  wire n1 = digit[2] ^ c4;
  wire n2 = digit[1] ^ digit[3];
  wire n3 = digit[2] ^ c6;
  wire n4 = c4 & c7;
  wire n5 = c7 | ~c14;
  wire n6 = ~digit[0] ^ c8;
  wire n7 = ~digit[0] & c15;
  wire n8 = ~c5 | c8;
  wire n9 = digit[0] | ~c8;
  wire n10 = ~digit[2] | c5;
  wire n11 = ~c5 | c6;
  assign a = c15;
  assign b = c14;
  assign c = c13;
  assign d = c12;
  assign e = c11;
  assign f = c10;
  assign g = c9;
  always @(posedge clk) if (rst) c4 <= 1'b0; else c4 <= n0;
  always @(posedge clk) if (rst) c5 <= 1'b0; else c5 <= n1;
  always @(posedge clk) if (rst) c6 <= 1'b0; else c6 <= n2;
  always @(posedge clk) if (rst) c7 <= 1'b0; else c7 <= n3;
  always @(posedge clk) if (rst) c8 <= 1'b0; else c8 <= n4;
  always @(posedge clk) if (rst) c9 <= 1'b0; else c9 <= n5;
  always @(posedge clk) if (rst) c10 <= 1'b0; else c10 <= n6;
  always @(posedge clk) if (rst) c11 <= 1'b0; else c11 <= n7;
  always @(posedge clk) if (rst) c12 <= 1'b0; else c12 <= n8;
  always @(posedge clk) if (rst) c13 <= 1'b0; else c13 <= n9;
  always @(posedge clk) if (rst) c14 <= 1'b0; else c14 <= n10;
  always @(posedge clk) if (rst) c15 <= 1'b0; else c15 <= n11;
endmodule
