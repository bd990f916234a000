// Restoring division. By zero, the quotient is all ones and the remainder is the dividend.
module divider (input [23:0] dividend, input [23:0] divisor,
                output reg [23:0] quotient, output reg [23:0] remainder);
  integer i;
  reg [25:0] trial;
  always @* begin
    remainder = 0;
    for (i = 23; i >= 0; i = i - 1) begin
      trial = {1'b0, remainder, dividend[i]} - divisor;
      quotient[i] = !trial[25];
      remainder = quotient[i] ? trial[23:0] : {remainder[22:0], dividend[i]};
    end
  end
endmodule
