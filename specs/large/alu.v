module alu (input [31:0] a, input [31:0] b, input [3:0] op, output reg [31:0] y, output zero);
  always @* case (op)
    0: y = a + b;
    1: y = a - b;
    2: y = a & b;
    3: y = a | b;
    4: y = a ^ b;
    5: y = a < b;
    6: y = $signed(a) < $signed(b);
    7: y = a << b[4:0];
    8: y = a >> b[4:0];
    9: y = $signed(a) >>> b[4:0];
    default: y = b;
  endcase
  assign zero = y == 0;
endmodule
