// own_bench ENDING [+fatal=N]: runs 40,000 cycles, and ends in one of the ways that benches do.
#include "Vown_bench.h"

#include <flowgauge/writer.h>

#include <cstdlib>
#include <string>

namespace
{
struct Owner {
    Vown_bench *bench = nullptr;
    ~Owner()
    {
        if (bench)
            bench->final();
    }
} owner;
} // namespace

int main(int argc, char **argv)
{
    std::string ending = argv[1];
    auto *context = new VerilatedContext;
    context->commandArgs(argc, argv);
    auto *bench = new Vown_bench(context);
    if (ending == "flush")
        flowgauge_expect_logs(5000);
    for (int step = 0; step < 2 * 40000; step++) {
        bench->clk = step % 2;
        bench->slow_clk = step / 3 % 2;
        bench->eval();
        context->timeInc(5);
    }
    if (ending == "final")
        bench->final();
    if (ending == "destructor")
        owner.bench = bench;
    if (ending == "flush") {
        flowgauge_flush_logs();
        std::_Exit(0);
    }
}
