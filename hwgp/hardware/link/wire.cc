// The host's UART, wired to gateware that CXXRTL has compiled.
#include "gateware.cc"

struct Wire {
    cxxrtl_design::p_top top;
    int waited = 0;  // Clocks since the start bit of the octet that is coming in.
    unsigned octet = 0;

    // One clock. Returns whether `octet` has arrived whole.
    bool clock(bool level) {
        top.p_rx.set(level);
        top.p_clk.set(false);
        top.step();
        top.p_clk.set(true);
        top.step();
        bool heard = top.p_tx.get<bool>();
        if (waited == 0 && heard) return false;
        if (++waited == 9 * DIVISOR + DIVISOR / 2) {
            waited = 0;
            return true;
        }
        if (waited % DIVISOR == DIVISOR / 2) octet = octet >> 1 | heard << 7;
        return false;
    }
};

extern "C" {

Wire *wire_open() { return new Wire; }

void wire_close(Wire *wire) { delete wire; }

// Spend the time of `count` octets, sending them unless `sent` is null. Returns those received.
int wire_exchange(Wire *wire, const uint8_t *sent, int count, uint8_t *received) {
    int arrived = 0;
    for (int index = 0; index < count; index++) {
        unsigned bits = sent ? 0x200 | sent[index] << 1 : 0x3FF;
        for (int tick = 0; tick < 10 * DIVISOR; tick++)
            if (wire->clock(bits >> tick / DIVISOR & 1)) received[arrived++] = wire->octet;
    }
    return arrived;
}
}
