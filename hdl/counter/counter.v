// Made by hwgp: 3 LUTs, 3 registers, depth 1.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module counter (
  input  wire clk,
  input  wire rst,
  output wire [2:0] count
);
  reg r0 = 1'b0;
  reg r1 = 1'b0;
  reg r2 = 1'b0;
  wire n0 = ~r0;
  wire n1 = r0 ^ r1;
  wire n2 = r2 ^ (r0 & r1);
  assign count[0] = r0;
  assign count[1] = r1;
  assign count[2] = r2;
  always @(posedge clk) if (rst) r0 <= 1'b0; else r0 <= n0;
  always @(posedge clk) if (rst) r1 <= 1'b0; else r1 <= n1;
  always @(posedge clk) if (rst) r2 <= 1'b0; else r2 <= n2;
endmodule
