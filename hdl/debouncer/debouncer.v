// Made by hwgp: 2 LUTs, 3 registers, depth 1.
// State codes, as r2 r1 r0:
//   000  low
//   010  rise1
//   110  rise2
//   111  high
//   101  fall1
//   001  fall2
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module debouncer (
  input  wire clk,
  input  wire rst,
  input  wire button,
  output wire level
);
  reg r0 = 1'b0;
  reg r1 = 1'b0;
  reg r2 = 1'b0;
  wire n0 = (button & r0) | (r1 & (button | r0));
  wire n1 = (button & r0) | (r2 & (button | r0));
  assign level = r0;
  always @(posedge clk) if (rst) r0 <= 1'b0; else r0 <= n1;
  always @(posedge clk) if (rst) r1 <= 1'b0; else r1 <= button;
  always @(posedge clk) if (rst) r2 <= 1'b0; else r2 <= n0;
endmodule
