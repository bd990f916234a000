// Made by hwgp: 12 cells besides inputs, settle 8, hold 10.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module decoder (
  input  wire clk,
  input  wire rst,
  input  wire [2:0] x,
  output wire [7:0] y
);
  reg c3 = 1'b0;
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
  wire n0 = x[0] | x[1];
  wire n1 = x[0] & ~x[1];
  wire n2 = ~x[0] & x[1];
  wire n3 = x[0] & x[1];
  wire n4 = x[2] & c6;
  wire n5 = x[2] & c5;
  wire n6 = x[2] & c4;
  wire n7 = x[2] & ~c3;
  wire n8 = ~x[2] & c6;
  wire n9 = ~x[2] & c5;
  wire n10 = ~x[2] & c4;
  wire n11 = ~(x[2] | c3);
  assign y[0] = c14;
  assign y[1] = c13;
  assign y[2] = c12;
  assign y[3] = c11;
  assign y[4] = c10;
  assign y[5] = c9;
  assign y[6] = c8;
  assign y[7] = c7;
  always @(posedge clk) if (rst) c3 <= 1'b0; else c3 <= n0;
  always @(posedge clk) if (rst) c4 <= 1'b0; else c4 <= n1;
  always @(posedge clk) if (rst) c5 <= 1'b0; else c5 <= n2;
  always @(posedge clk) if (rst) c6 <= 1'b0; else c6 <= n3;
  always @(posedge clk) if (rst) c7 <= 1'b0; else c7 <= n4;
  always @(posedge clk) if (rst) c8 <= 1'b0; else c8 <= n5;
  always @(posedge clk) if (rst) c9 <= 1'b0; else c9 <= n6;
  always @(posedge clk) if (rst) c10 <= 1'b0; else c10 <= n7;
  always @(posedge clk) if (rst) c11 <= 1'b0; else c11 <= n8;
  always @(posedge clk) if (rst) c12 <= 1'b0; else c12 <= n9;
  always @(posedge clk) if (rst) c13 <= 1'b0; else c13 <= n10;
  always @(posedge clk) if (rst) c14 <= 1'b0; else c14 <= n11;
endmodule
