// Made by hwgp: 10 LUTs, 5 registers, depth 2.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module stopping_shift_register (
  input  wire clk,
  input  wire rst,
  output wire [2:0] count,
  output wire [7:0] shift
);
  reg r0 = 1'b0;
  reg r1 = 1'b0;
  reg r2 = 1'b0;
  reg r3 = 1'b0;
  reg r4 = 1'b0;
  wire n0 = ~r1;
  assign count[0] = r0 ^ r1;
  wire n2 = r2 ^ (~r0 & r1);
  wire n3 = r2 ? r4 : ~r3;
  assign shift[7] = r4 & n3;
  wire n5 = ~(n2 | n3);
  assign shift[1] = r1 ^ r3 ^ (n3 & (r1 | r3));
  wire n7 = r4 & ~(r0 & r3);
  wire n8 = n7 ^ (r0 & r3);
  assign shift[0] = ~(n3 | (r0 ^ n2));
  assign count[1] = r1;
  assign count[2] = r2;
  assign shift[2] = n5;
  assign shift[3] = r3;
  assign shift[4] = n8;
  assign shift[5] = r4;
  assign shift[6] = n7;
  always @(posedge clk) if (rst) r0 <= 1'b0; else r0 <= n0;
  always @(posedge clk) if (rst) r1 <= 1'b0; else r1 <= r0;
  always @(posedge clk) if (rst) r2 <= 1'b0; else r2 <= n2;
  always @(posedge clk) if (rst) r3 <= 1'b0; else r3 <= n5;
  always @(posedge clk) if (rst) r4 <= 1'b0; else r4 <= n8;
endmodule
