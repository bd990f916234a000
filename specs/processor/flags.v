module flags (
  input clk, rst, load, input [4:0] result, output reg zero = 0, output reg carry = 0
);
  always @(posedge clk)
    if (rst) {zero, carry} <= 0;
    else if (load) {zero, carry} <= {result[3:0] == 0, result[4]};
endmodule
