// Made by hwgp: 27 cells besides inputs, settle 16, hold 5.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module ascii_classes (
  input  wire clk,
  input  wire rst,
  input  wire [6:0] char,
  output wire lower,
  output wire upper,
  output wire digit,
  output wire maths,
  output wire space,
  output wire control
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
  reg c25 = 1'b0;
  reg c26 = 1'b0;
  reg c27 = 1'b0;
  reg c28 = 1'b0;
  reg c29 = 1'b0;
  reg c30 = 1'b0;
  reg c31 = 1'b0;
  reg c32 = 1'b0;
  reg c33 = 1'b0;
  wire n0 = char[2] & char[5];
  wire n1 = char[2] & char[3];
  wire n2 = char[3] ^ char[4];
  wire n3 = char[1] ^ char[3];
  wire n4 = ~c7 & c10;
  wire n5 = c9 | c11;
  wire n6 = char[1] & char[3];
  wire n7 = char[0] ^ c13;
  wire n8 = c10 ^ c14;
  wire n9 = char[6] | c13;
  wire n10 = c8 ^ c16;
  wire n11 = ~(c17 | c28);
  wire n12 = c12 | c15;
  wire n13 = c18 & ~c19;
  wire n14 = ~c20 ^ c28;
  wire n15 = char[2] | c19;
  wire n16 = char[4] & c18;
  wire n17 = char[6] & ~c23;
  wire n18 = c21 ^ c24;
  wire n19 = c11 | c31;
  wire n20 = c22 & c24;
  wire n21 = ~(char[5] | char[6]);
  wire n22 = ~c7 & c20;
  wire n23 = c25 & ~c26;
  wire n24 = ~c8 & c23;
  wire n25 = ~char[5] & c27;
  wire n26 = char[5] & c27;
  assign lower = c33;
  assign upper = c32;
  assign digit = c31;
  assign maths = c30;
  assign space = c29;
  assign control = c28;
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
  always @(posedge clk) if (rst) c25 <= 1'b0; else c25 <= n18;
  always @(posedge clk) if (rst) c26 <= 1'b0; else c26 <= n19;
  always @(posedge clk) if (rst) c27 <= 1'b0; else c27 <= n20;
  always @(posedge clk) if (rst) c28 <= 1'b0; else c28 <= n21;
  always @(posedge clk) if (rst) c29 <= 1'b0; else c29 <= n22;
  always @(posedge clk) if (rst) c30 <= 1'b0; else c30 <= n23;
  always @(posedge clk) if (rst) c31 <= 1'b0; else c31 <= n24;
  always @(posedge clk) if (rst) c32 <= 1'b0; else c32 <= n25;
  always @(posedge clk) if (rst) c33 <= 1'b0; else c33 <= n26;
endmodule
