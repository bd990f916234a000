module sequencer (
  input clk, rst, zero, carry, input [1:0] jump, input [3:0] target, output reg [3:0] address = 0
);
  wire taken = jump == 1 || jump == 2 && zero || jump == 3 && !carry;

  always @(posedge clk) address <= rst ? 0 : taken ? target : address + 1;
endmodule
