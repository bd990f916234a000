// Made by hwgp: 14 LUTs, depth 8.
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
  assign control = ~(char[5] | char[6]);
  wire n0 = ~char[4] & (char[0] ^ char[1]);
  wire n1 = ~char[2] & (char[1] ^ char[3]);
  wire n2 = ~n1 & (char[3] | n0);
  wire n3 = char[0] ? ~(char[2] & n1) : (char[2] | n1);
  wire n4 = char[4] ? ~(n2 & n3) : (n2 | n3);
  assign upper = char[5] ? control : (~control & n4);
  wire n5 = char[1] & char[2] & ~n4;
  wire n6 = char[5] ? ~(char[6] | n5) : (char[6] & n5);
  assign digit = char[4] & ~n2 & n6;
  wire n7 = char[0] ? (char[5] & n6) : (char[5] | n6);
  assign lower = (n4 & upper) ^ (char[6] & (n4 | upper));
  assign maths = n2 & n7 & ~lower;
  assign space = n6 ? ~(n4 | maths) : (n4 & maths);
endmodule
