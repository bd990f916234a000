// Made by hwgp: 8 LUTs, 2 registers, depth 2.
// State codes, as r1 r0:
//   00  main_green
//   01  main_amber
//   10  side_green
//   11  side_amber
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module traffic_light (
  input  wire clk,
  input  wire rst,
  input  wire car,
  input  wire tick,
  output wire [2:0] main,
  output wire [2:0] side
);
  reg r0 = 1'b0;
  reg r1 = 1'b0;
  assign side[2] = ~r1;
  wire n1 = r1 ^ (tick & r0);
  assign main[1] = r0 & ~r1;
  assign side[1] = r0 & r1;
  wire n4 = car ^ r1;
  wire n5 = (tick ^ r0) & (r0 | n4);
  wire n6 = ~r0 & r1;
  assign main[0] = ~r0 ^ n6;
  assign main[2] = r1;
  assign side[0] = n6;
  always @(posedge clk) if (rst) r0 <= 1'b0; else r0 <= n5;
  always @(posedge clk) if (rst) r1 <= 1'b0; else r1 <= n1;
endmodule
