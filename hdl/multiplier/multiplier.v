// Made by hwgp: 30 LUTs, depth 15.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module multiplier (
  input  wire [3:0] a,
  input  wire [3:0] b,
  output wire [7:0] product
);
  wire n0 = a[2] ^ a[3];
  wire n1 = a[1] & b[2];
  wire n2 = a[2] & b[3];
  wire n3 = a[0] & b[0];
  wire n4 = a[1] & b[1] & ~n3;
  wire n5 = n4 ^ (a[2] & b[0]);
  wire n6 = n5 ^ (a[0] & b[2]);
  wire n7 = n1 ^ (n5 & ~n6);
  wire n8 = n7 ^ (a[3] & b[0]);
  wire n9 = a[0] & b[1];
  wire n10 = n9 ^ (a[1] & b[0]);
  wire n11 = a[0] ^ a[2] ^ (n10 & (a[0] | a[2]));
  wire n12 = ~(b[0] & n11) & (n0 ^ n11);
  wire n13 = b[2] ^ (b[1] & ~n12);
  wire n14 = n8 ^ (b[1] & n11);
  wire n15 = n7 ? ~n14 : n1;
  wire n16 = (b[2] & n15) ^ (a[2] & (b[2] | n15));
  wire n17 = n16 ^ (b[1] & n12);
  wire n18 = n16 ? ~n17 : n15;
  wire n19 = n18 ^ (a[3] & n13);
  wire n20 = n18 | (b[2] & ~n19);
  wire n21 = ~a[3] ^ b[3] ^ (n20 & (a[3] | b[3]));
  wire n22 = n14 ^ (a[0] & b[3]);
  wire n23 = n17 ^ (n14 & ~n22);
  wire n24 = n23 ^ (a[1] & b[3]);
  wire n25 = n23 ? ~n24 : n17;
  wire n26 = (n2 & n19) | (n25 & (n2 | n19));
  assign product[7] = (n20 ^ n21) & (n20 | n26);
  assign product[5] = n2 ^ n19 ^ n25;
  assign product[6] = n26 ^ (a[3] & n21);
  assign product[0] = n3;
  assign product[1] = n10;
  assign product[2] = n6;
  assign product[3] = n22;
  assign product[4] = n24;
endmodule
