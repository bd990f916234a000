module hours (input clk, rst, enable, output reg [1:0] tens = 0, output reg [3:0] ones = 0);
  always @(posedge clk)
    if (rst) {tens, ones} <= 0;
    else if (enable)
      if (tens == 2 && ones == 3) {tens, ones} <= 0;
      else if (ones == 9) {tens, ones} <= {tens + 2'd1, 4'd0};
      else ones <= ones + 1;
endmodule
