// Made by hwgp: 14 LUTs, depth 5.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module ascii_classes (
  input  wire [6:0] char,
  output wire lower,
  output wire upper,
  output wire digit,
  output wire maths,
  output wire space,
  output wire control
);
  wire n0 = (char[1] ^ char[3]) | (~char[3] & char[4]);
  wire n1 = (char[0] ^ char[4]) | (char[3] ^ char[4]);
  wire n2 = char[2] & (char[3] | ~n1);
  wire n3 = (char[1] & char[6]) | (n2 & (char[1] | char[6]));
  wire n4 = char[6] & ~(char[4] & n2);
  wire n5 = (char[5] ^ char[6]) & ~(char[5] & n2);
  assign control = ~(char[5] | n5);
  wire n7 = n1 | (char[0] ^ n3);
  assign upper = n4 & n5 & n7;
  assign lower = n4 & ~n5 & n7;
  wire n10 = n4 | (n0 & n5);
  assign digit = (char[4] ^ char[6]) & (char[6] ^ n10);
  assign maths = n7 & (~control ^ n10);
  assign space = n5 & ~(n7 | n10);
endmodule
