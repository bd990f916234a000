// Made by hwgp: 12 LUTs, 8 registers, depth 3.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module crc8 (
  input  wire clk,
  input  wire rst_n,
  input  wire valid,
  input  wire [1:0] data,
  output wire [7:0] crc
);
  reg crc_0_reg;
  reg crc_1_reg;
  reg crc_2_reg;
  reg crc_3_reg;
  reg crc_4_reg;
  reg crc_5_reg;
  reg crc_6_reg;
  reg crc_7_reg;
  wire n0 = data[0] ^ crc_6_reg;
  wire n1 = valid ? crc_5_reg : crc_7_reg;
  wire n2 = data[1] ^ crc_1_reg ^ crc_7_reg;
  wire n3 = crc_1_reg ^ n0 ^ n2;
  wire n4 = valid ? n3 : crc_1_reg;
  wire n5 = valid ? n0 : crc_0_reg;
  wire n6 = valid ? crc_3_reg : crc_5_reg;
  wire n7 = valid ? n2 : crc_3_reg;
  wire n8 = valid ? crc_4_reg : crc_6_reg;
  wire n9 = valid ? ~crc_0_reg : crc_2_reg;
  wire n10 = valid ? crc_2_reg : crc_4_reg;
  wire n11 = n9 ^ (valid & ~n3);
  assign crc[0] = crc_0_reg;
  assign crc[1] = crc_1_reg;
  assign crc[2] = crc_2_reg;
  assign crc[3] = crc_3_reg;
  assign crc[4] = crc_4_reg;
  assign crc[5] = crc_5_reg;
  assign crc[6] = crc_6_reg;
  assign crc[7] = crc_7_reg;
  always @(posedge clk or negedge rst_n) if (!rst_n) crc_0_reg <= 1'b0; else crc_0_reg <= n5;
  always @(posedge clk or negedge rst_n) if (!rst_n) crc_1_reg <= 1'b0; else crc_1_reg <= n4;
  always @(posedge clk or negedge rst_n) if (!rst_n) crc_2_reg <= 1'b0; else crc_2_reg <= n11;
  always @(posedge clk or negedge rst_n) if (!rst_n) crc_3_reg <= 1'b0; else crc_3_reg <= n7;
  always @(posedge clk or negedge rst_n) if (!rst_n) crc_4_reg <= 1'b0; else crc_4_reg <= n10;
  always @(posedge clk or negedge rst_n) if (!rst_n) crc_5_reg <= 1'b0; else crc_5_reg <= n6;
  always @(posedge clk or negedge rst_n) if (!rst_n) crc_6_reg <= 1'b0; else crc_6_reg <= n8;
  always @(posedge clk or negedge rst_n) if (!rst_n) crc_7_reg <= 1'b0; else crc_7_reg <= n1;
endmodule
