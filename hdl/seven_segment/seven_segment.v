// Made by hwgp: 8 LUTs, depth 2.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module seven_segment (
  input  wire [3:0] digit,
  output wire a,
  output wire b,
  output wire c,
  output wire d,
  output wire e,
  output wire f,
  output wire g
);
  wire n0 = digit[1] ^ (digit[2] | digit[3]);
  assign d = digit[0] ? n0 : ~(digit[2] & n0);
  assign b = ~(digit[2] & (digit[0] ^ digit[1]));
  assign g = n0 | ~b;
  assign e = ~(digit[0] | (digit[2] & n0));
  assign a = (~digit[0] ^ digit[2]) | (digit[2] ^ n0);
  assign f = ~(n0 ? digit[1] : digit[0]);
  assign c = digit[0] | ~(digit[1] & n0);
endmodule
