// Made by hwgp: 2 LUTs, depth 1.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module full_adder (
  input  wire a,
  input  wire b,
  input  wire carry_in,
  output wire carry_out,
  output wire sum
);
  assign carry_out = (a & b) | (carry_in & (a | b));
  assign sum = a ^ b ^ carry_in;
endmodule
