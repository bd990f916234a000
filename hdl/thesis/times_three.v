// Made by hwgp: 18 cells besides inputs, settle 11, hold 10.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module times_three (
  input  wire clk,
  input  wire rst,
  input  wire [6:0] x,
  output wire [7:0] y
);
  reg c7 = 1'b0;
  reg c8 = 1'b0;
  reg c9 = 1'b0;
  reg c10 = 1'b0;
  reg c11 = 1'b0;
  reg c12 = 1'b0;
  reg c13 = 1'b0;
  reg c14 = 1'b0;
  reg c15 = 1'b0;
  reg c16 = 1'b0;
  reg c17 = 1'b0;
  reg c18 = 1'b0;
  reg c19 = 1'b0;
  reg c20 = 1'b0;
  reg c21 = 1'b0;
  reg c22 = 1'b0;
  reg c23 = 1'b0;
  reg c24 = 1'b0;
  wire n0 = x[5] | x[6];
  wire n1 = x[1] ^ x[2];
  wire n2 = x[2] ^ x[3];
  wire n3 = x[4] ^ x[5];
  wire n4 = ~x[0] & x[1];
  wire n5 = c8 & ~c11;
  wire n6 = c9 & ~c12;
  wire n7 = x[3] ^ x[4];
  wire n8 = ~c13 & c14;
  wire n9 = c10 & ~c15;
  wire n10 = c7 & ~c16;
  wire n11 = x[6] | c16;
  wire n12 = x[5] ^ c15;
  wire n13 = x[4] ^ c13;
  wire n14 = x[3] ^ c12;
  wire n15 = x[2] ^ c11;
  wire n16 = x[0] ^ x[1];
  wire n17 = x[0];
  assign y[0] = c24;
  assign y[1] = c23;
  assign y[2] = c22;
  assign y[3] = c21;
  assign y[4] = c20;
  assign y[5] = c19;
  assign y[6] = c18;
  assign y[7] = c17;
  always @(posedge clk) if (rst) c7 <= 1'b0; else c7 <= n0;
  always @(posedge clk) if (rst) c8 <= 1'b0; else c8 <= n1;
  always @(posedge clk) if (rst) c9 <= 1'b0; else c9 <= n2;
  always @(posedge clk) if (rst) c10 <= 1'b0; else c10 <= n3;
  always @(posedge clk) if (rst) c11 <= 1'b0; else c11 <= n4;
  always @(posedge clk) if (rst) c12 <= 1'b0; else c12 <= n5;
  always @(posedge clk) if (rst) c13 <= 1'b0; else c13 <= n6;
  always @(posedge clk) if (rst) c14 <= 1'b0; else c14 <= n7;
  always @(posedge clk) if (rst) c15 <= 1'b0; else c15 <= n8;
  always @(posedge clk) if (rst) c16 <= 1'b0; else c16 <= n9;
  always @(posedge clk) if (rst) c17 <= 1'b0; else c17 <= n10;
  always @(posedge clk) if (rst) c18 <= 1'b0; else c18 <= n11;
  always @(posedge clk) if (rst) c19 <= 1'b0; else c19 <= n12;
  always @(posedge clk) if (rst) c20 <= 1'b0; else c20 <= n13;
  always @(posedge clk) if (rst) c21 <= 1'b0; else c21 <= n14;
  always @(posedge clk) if (rst) c22 <= 1'b0; else c22 <= n15;
  always @(posedge clk) if (rst) c23 <= 1'b0; else c23 <= n16;
  always @(posedge clk) if (rst) c24 <= 1'b0; else c24 <= n17;
endmodule
