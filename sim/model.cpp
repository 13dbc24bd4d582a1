// The harness's one tie to Verilator. The build writes ports.inc, with a PORT(name) for each port,
// and compiles this file at the end of the design's own code, with DESIGN_THREADS and DESIGN_DUMPS.
#include "model.h"

#include "Vdesign.h"
#include "Vdesign__Syms.h"
#include "verilated.h"

#include <cstdlib>
#include <cstring>

namespace
{
VerilatedContext *context;
Vdesign *design;

void settle_at(uint64_t time)
{
    static uint64_t first_undumped;
    context->time(time);
    design->eval_step();
    // A dump takes each instant once.
    if (DESIGN_DUMPS && time >= first_undumped) {
        design->eval_end_step();
        first_undumped = time + 1;
    }
}
} // namespace

void model_create()
{
    static const char *arguments[] = {"flowgauge"};
    context = new VerilatedContext;
    context->commandArgs(1, arguments); // or $test$plusargs would be fatal
    context->threads(DESIGN_THREADS);   // or it would start one for each core
    context->traceEverOn(DESIGN_DUMPS);
    design = new Vdesign(context);
}

void model_allow_dump(bool allowed)
{
#if DESIGN_DUMPS
    // $dumpvars opens no file where it finds a writer already.
    auto &writer = design->rootp->vlSymsp->__Vm_dumperp;
    if (!allowed)
        writer = new std::remove_reference_t<decltype(*writer)>;
    context->dumpfile("dump.vcd"); // the standard's name, until $dumpfile gives another
    std::atexit([] { design->rootp->vlSymsp->_traceDumpClose(); });
#endif
}

struct model_port model_port(size_t number)
{
#define PORT(name) {reinterpret_cast<unsigned char *>(&design->name), sizeof design->name},
    static const struct model_port ports[] = {
#include "ports.inc"
        {nullptr, 0},
    };
    return ports[number];
}

uint64_t model_time_unit()
{
    uint64_t ticks = 1;
    for (int power = context->timeprecision(); power < context->timeunit(); power++)
        ticks *= 10;
    return ticks;
}

double model_ticks_per_second()
{
    double ticks = 1;
    for (int power = context->timeprecision(); power < 0; power++)
        ticks *= 10;
    return ticks;
}

uint64_t model_time()
{
    return context->time();
}

bool model_run_next_event()
{
    if (!design->eventsPending())
        return false;
    settle_at(design->nextTimeSlot());
    return true;
}

void model_run_to(uint64_t time)
{
    while (VM_TIMING && design->eventsPending() && design->nextTimeSlot() < time)
        model_run_next_event();
    settle_at(time);
}

void model_check_assertions(bool on)
{
    context->assertOn(on);
}

void model_run_final_blocks()
{
    design->final();
}

FILE *model_file(int descriptor)
{
    return descriptor ? VL_CVT_I_FP(static_cast<IData>(descriptor)) : nullptr;
}

// Verilator's own versions of these would abort with the logs unsaved, or carry on in silence.

void vl_finish(const char *, int, const char *)
{
    model_on_finish();
}

void vl_stop(const char *file, int line, const char *)
{
    model_on_failure(file, line, "$fatal, $error, $stop or a failed assertion");
}

void vl_fatal(const char *file, int line, const char *, const char *message)
{
    model_on_failure(file, line, message);
}

void vl_warn(const char *file, int line, const char *, const char *message)
{
    if (std::strstr(message, "$readmem file not found"))
        model_on_missing_memory(file);
    std::printf("%%Warning: %s:%d: %s\n", file ? file : "", line, message);
}
