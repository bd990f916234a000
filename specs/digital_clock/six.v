module six (input clk, rst, enable, output reg [2:0] digit = 0, output carry);
  assign carry = enable && digit == 5;

  always @(posedge clk)
    if (rst) digit <= 0;
    else if (enable) digit <= carry ? 0 : digit + 1;
endmodule
