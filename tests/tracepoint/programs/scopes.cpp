#include <flowgauge/tracepoint.hpp>

#include <stdexcept>

static flowgauge::Channel work("work");

namespace model
{

__attribute__((noinline)) static int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static void fail()
{
    flowgauge::Tracepoint scope(work, std::string("thr") + "ows");
    throw std::runtime_error("expected");
}

} // namespace model

static struct Last {
    ~Last()
    {
        flowgauge::Tracepoint scope(work, "at exit");
    }
} last;

int main()
{
    flowgauge::Tracepoint scope(work, "all");
    try {
        model::fail();
    } catch (const std::runtime_error &) {
        work.instant("caught", {{"what", std::string("x") + "y"}, {"zero", 0}, {"most", ~0ULL}});
        work.counter("failures", 1);
    }
    flowgauge::Tracepoint next(work, "next", {{"n", -10}, {"rate", 0.5F}, {"by", "recursion"}});
    return model::fibonacci(10) == 55 ? 0 : 1;
}
