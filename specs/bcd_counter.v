// A decimal digit that counts while enabled, with a carry for the next digit.
module bcd_counter (
  input  wire       clk,
  input  wire       rst,
  input  wire       enable,
  output reg  [3:0] digit = 0,
  output wire       carry
);
  assign carry = enable && digit == 9;

  always @(posedge clk)
    if (rst) digit <= 0;
    else if (enable) digit <= carry ? 0 : digit + 1;
endmodule
