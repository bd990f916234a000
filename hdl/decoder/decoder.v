// Made by hwgp: 8 LUTs, depth 1.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module decoder (
  input  wire [2:0] x,
  output wire [7:0] y
);
  assign y[2] = ~x[0] & x[1] & ~x[2];
  assign y[6] = ~x[0] & x[1] & x[2];
  assign y[7] = x[0] & x[1] & x[2];
  assign y[5] = x[0] & ~x[1] & x[2];
  assign y[4] = ~x[0] & ~x[1] & x[2];
  assign y[1] = x[0] & ~(x[1] | x[2]);
  assign y[3] = x[0] & x[1] & ~x[2];
  assign y[0] = ~(x[0] | x[1] | x[2]);
endmodule
