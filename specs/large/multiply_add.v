// A product of 40 bits by 40, added to a third number.
module multiply_add (input [39:0] a, input [39:0] b, input [79:0] c, output [79:0] y);
  assign y = a * b + c;
endmodule
