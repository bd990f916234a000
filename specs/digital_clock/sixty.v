module sixty (input clk, rst, enable, output [2:0] tens, output [3:0] ones, output carry);
  reg [5:0] count = 0;
  assign tens = count / 10;
  assign ones = count % 10;
  assign carry = enable && count == 59;

  always @(posedge clk)
    if (rst) count <= 0;
    else if (enable) count <= carry ? 0 : count + 1;
endmodule
