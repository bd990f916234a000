// Eight bytes in rising order, by odd-even transposition.
module sorter (input [63:0] x, output reg [63:0] y);
  integer pass, i;
  always @* begin
    y = x;
    for (pass = 0; pass < 8; pass = pass + 1)
      for (i = pass % 2; i < 7; i = i + 2)
        if (y[8*i +: 8] > y[8*i+8 +: 8]) y[8*i +: 16] = {y[8*i +: 8], y[8*i+8 +: 8]};
  end
endmodule
