// Made by hwgp: 6 LUTs, 4 registers, depth 3.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module bcd_counter (
  input  wire clk,
  input  wire rst,
  input  wire enable,
  output wire [3:0] digit,
  output wire carry
);
  reg digit_0_reg = 1'b0;
  reg digit_1_reg = 1'b0;
  reg digit_2_reg = 1'b0;
  reg digit_3_reg = 1'b0;
  wire n0 = enable ^ digit_0_reg;
  wire n1 = digit_3_reg ^ (enable & digit_0_reg);
  wire n2 = ~digit_3_reg & (digit_1_reg ^ n1);
  wire n3 = digit_2_reg ^ (digit_1_reg & n1);
  wire n4 = n1 & ~(n2 | n3);
  assign carry = digit_3_reg & ~n1;
  assign digit[0] = digit_0_reg;
  assign digit[1] = digit_1_reg;
  assign digit[2] = digit_2_reg;
  assign digit[3] = digit_3_reg;
  always @(posedge clk) if (rst) digit_0_reg <= 1'b0; else digit_0_reg <= n0;
  always @(posedge clk) if (rst) digit_1_reg <= 1'b0; else digit_1_reg <= n2;
  always @(posedge clk) if (rst) digit_2_reg <= 1'b0; else digit_2_reg <= n3;
  always @(posedge clk) if (rst) digit_3_reg <= 1'b0; else digit_3_reg <= n4;
endmodule
