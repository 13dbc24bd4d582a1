// bare_loop WORDS: the least that a test bench can do to push a count through busy_chain.
#include "Vbusy_chain.h"
#include "verilated.h"

#include <cstdio>
#include <cstdlib>

int main(int argc, char **argv)
{
    unsigned long words = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 0;
    unsigned long sent = 0, taken = 0, cycles = 0;
    VerilatedContext context;
    Vbusy_chain chain(&context);
    chain.ordy = 1;
    for (chain.rst = 1; taken < words; chain.rst = 0) {
        chain.ivld = !chain.rst && sent < words;
        chain.idat = static_cast<IData>(sent);
        chain.clk = 0;
        chain.eval();
        sent += chain.ivld && chain.irdy;
        taken += chain.ovld;
        cycles += !chain.rst;
        chain.clk = 1;
        chain.eval();
    }
    chain.final();
    std::printf("%lu\n", cycles);
}
