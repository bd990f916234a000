// Rotates (x, y) by an angle, in eight steps. A quarter of a turn is 4096.
module cordic (input signed [13:0] x, y, angle, output reg signed [13:0] u, v);
  localparam [95:0] ATAN = {12'd20, 12'd41, 12'd81, 12'd163, 12'd324, 12'd639, 12'd1209, 12'd2048};
  integer i;
  reg signed [13:0] rest, du, dv;
  always @* begin
    {u, v, rest} = {x, y, angle};
    for (i = 0; i < 8; i = i + 1) begin
      du = v >>> i;
      dv = u >>> i;
      u = rest[13] ? u + du : u - du;
      v = rest[13] ? v - dv : v + dv;
      rest = rest[13] ? rest + ATAN[12*i +: 12] : rest - ATAN[12*i +: 12];
    end
  end
endmodule
