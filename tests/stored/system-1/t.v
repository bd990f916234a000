// Made by hwgp: 1 LUT, depth 1.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module t (
  input  wire [1:0] a,
  output wire y
);
  assign y = ~(a[0] | a[1]);
endmodule
