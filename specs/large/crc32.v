// Ethernet's CRC, advanced by 64 bits.
module crc32 (input [31:0] crc, input [63:0] data, output reg [31:0] next);
  integer i;
  always @* begin
    next = crc;
    for (i = 0; i < 64; i = i + 1) next = next >> 1 ^ {32{next[0] ^ data[i]}} & 32'hEDB88320;
  end
endmodule
