// Made by hwgp: 30 LUTs, depth 14.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module multiplier (
  input  wire [3:0] a,
  input  wire [3:0] b,
  output wire [7:0] product
);
  wire n0 = a[0] & b[1];
  wire n1 = a[0] & b[0];
  wire n2 = a[1] & b[1] & ~n1;
  wire n3 = n2 ^ (a[2] & b[0]);
  wire n4 = n0 ^ (a[1] & b[0]);
  wire n5 = n3 ^ (a[0] & b[2]);
  wire n6 = a[2] & b[1];
  wire n7 = n0 ^ n6 ^ (n4 & (n0 | n6));
  wire n8 = n7 ^ (a[3] & b[0]);
  wire n9 = n7 ? ~n8 : n6;
  wire n10 = (b[1] & n9) ^ (a[3] & (b[1] | n9));
  wire n11 = n10 ^ (a[2] & b[2]);
  wire n12 = a[3] & (b[2] ^ n9);
  wire n13 = n8 ^ (a[1] & b[2]);
  wire n14 = n13 ^ (n3 & ~n5);
  wire n15 = n13 ? ~n14 : n8;
  wire n16 = n11 ? n15 : n10;
  wire n17 = n14 ^ (a[0] & b[3]);
  wire n18 = a[1] ^ (a[0] & ~n17);
  wire n19 = b[2] & (n7 | n16);
  wire n20 = a[3] ? n19 : b[3];
  wire n21 = n11 ^ n15;
  assign product[4] = n21 ^ (b[3] & n18);
  wire n22 = n18 ? n21 : a[1];
  wire n23 = b[3] & (a[2] ^ n22);
  wire n24 = n12 ^ n16 ^ n23;
  wire n25 = n23 ? ~n24 : a[2];
  assign product[6] = n20 ^ (b[3] & ~n25);
  wire n26 = n20 | n25;
  assign product[7] = b[3] & (~a[3] ^ n26);
  assign product[0] = n1;
  assign product[1] = n4;
  assign product[2] = n5;
  assign product[3] = n17;
  assign product[5] = n24;
endmodule
