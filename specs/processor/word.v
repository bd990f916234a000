module word (input clk, rst, load, input [3:0] d, output reg [3:0] q = 0);
  always @(posedge clk)
    if (rst) q <= 0;
    else if (load) q <= d;
endmodule
