// Made by hwgp: 11 LUTs, depth 5.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module times_three (
  input  wire [6:0] x,
  output wire [7:0] y
);
  wire n0 = (x[0] | x[2]) & (x[1] ^ x[2]);
  assign y[3] = x[3] ^ n0;
  assign y[2] = x[2] ^ (~x[0] & x[1]);
  wire n3 = ~n0 & (x[2] ^ x[3]);
  assign y[4] = x[4] ^ n3;
  assign y[1] = x[0] ^ x[1];
  wire n6 = x[3] ^ x[4];
  wire n7 = x[5] ^ (~n3 & n6);
  wire n8 = (x[4] ^ x[5]) & (x[4] ^ n7);
  assign y[7] = x[5] ? ~n8 : x[6];
  assign y[6] = x[6] ^ n8;
  assign y[0] = x[0];
  assign y[5] = n7;
endmodule
