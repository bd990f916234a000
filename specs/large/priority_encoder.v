module priority_encoder (input [191:0] request, output reg [7:0] index, output valid);
  integer i;
  always @* begin
    index = 0;
    for (i = 0; i < 192; i = i + 1) if (request[i]) index = i;
  end
  assign valid = |request;
endmodule
