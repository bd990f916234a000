// Eight registers of 16 bits, and an instruction a cycle: op[15:12], d[11:9], s[8:6], t[5:3].
module processor (input clk, input rst, input [15:0] instruction, input [15:0] loaded,
                  output reg [11:0] pc = 0, output [15:0] address, output [15:0] stored,
                  output write);
  reg [15:0] file [0:7];
  reg [15:0] result;
  wire [3:0] op = instruction[15:12];
  wire [15:0] s = file[instruction[8:6]], t = file[instruction[5:3]];
  wire [15:0] offset = {{10{instruction[5]}}, instruction[5:0]};
  assign address = s + offset, stored = t, write = op == 12;

  always @* case (op)
    0: result = s + t;
    1: result = s - t;
    2: result = s & t;
    3: result = s | t;
    4: result = s ^ t;
    5: result = s << t[3:0];
    6: result = s >> t[3:0];
    7: result = s < t;
    8: result = address;
    9: result = {instruction[8:0], 7'd0};
    10: result = loaded;
    default: result = pc + 1;
  endcase

  always @(posedge clk) begin
    if (op < 12) file[instruction[11:9]] <= result;
    if (rst) pc <= 0;
    else if (op == 11) pc <= s[11:0];
    else if (op == 13 && s == 0 || op == 14 && s != 0) pc <= pc + offset[11:0];
    else pc <= pc + 1;
  end
endmodule
