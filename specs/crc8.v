// CRC-8 with the polynomial x^8 + x^2 + x + 1, two bits a cycle, the earlier in data[1].
module crc8 (
  input  wire       clk,
  input  wire       rst_n,
  input  wire       valid,
  input  wire [1:0] data,
  output reg  [7:0] crc
);
  function [7:0] step(input [7:0] old, input one);
    step = {old[6:0], 1'b0} ^ (old[7] ^ one ? 8'h07 : 8'h00);
  endfunction

  always @(posedge clk or negedge rst_n)
    if (!rst_n) crc <= 0;
    else if (valid) crc <= step(step(crc, data[1]), data[0]);
endmodule
