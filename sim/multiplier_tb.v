// Compares the evolved multiplier with Verilog's own, on every input:
//   iverilog -o bench sim/multiplier_tb.v hdl/multiplier/multiplier.v && vvp bench
module multiplier_tb;
  reg  [3:0] a, b;
  wire [7:0] product;
  integer i;

  multiplier evolved (.a(a), .b(b), .product(product));

  initial begin
    for (i = 0; i < 256; i = i + 1) begin
      {a, b} = i[7:0];
      #1;
      if (product !== a * b) $fatal(1, "%0d * %0d gave %0d", a, b, product);
    end
    $display("PASS: 256 cases");
  end
endmodule
