// Made by hwgp: 3 LUTs, depth 2.
// verilator lint_off DECLFILENAME
// verilator lint_off SYMRSVDWORD
module priority_encoder (
  input  wire [3:0] request,
  output wire valid,
  output wire [1:0] index
);
  wire n0 = request[2] | request[3];
  assign index[0] = request[3] | (request[1] & ~request[2]);
  assign valid = request[0] | request[1] | n0;
  assign index[1] = n0;
endmodule
