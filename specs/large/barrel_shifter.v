module barrel_shifter (input [63:0] word, input [5:0] amount, input left, input rotate,
                       output [63:0] y);
  wire [63:0] fill = rotate ? word : 64'd0;
  wire [127:0] up = {word, fill} << amount, down = {fill, word} >> amount;
  assign y = left ? up[127:64] : down[63:0];
endmodule
