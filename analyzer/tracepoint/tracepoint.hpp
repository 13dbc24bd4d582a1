// Tracepoints for C++11 and later. See tracepoint.h for what each call does.
//
//     static flowgauge::Channel io("io");
//     flowgauge::Tracepoint scope(io, "load");
#ifndef FLOWGAUGE_TRACEPOINT_HPP
#define FLOWGAUGE_TRACEPOINT_HPP

#include "tracepoint.h"

#include <string>
#include <type_traits>

// Keeps these wrappers out of a trace made with -finstrument-functions.
#define TRACEPOINT_UNTRACED __attribute__((no_instrument_function))

namespace flowgauge
{

// A named text or number, as in {"bytes", 4096}. It borrows its strings, so make it in the call.
struct Argument : tracepoint_argument {
    TRACEPOINT_UNTRACED Argument(const char *name, const char *value) noexcept
        : tracepoint_argument(tracepoint_text(name, value))
    {
    }

    TRACEPOINT_UNTRACED Argument(const char *name, const std::string &value) noexcept
        : Argument(name, value.c_str())
    {
    }

    template <typename Number,
              typename = typename std::enable_if<std::is_arithmetic<Number>::value>::type>
    TRACEPOINT_UNTRACED Argument(const char *name, Number value) noexcept
        : tracepoint_argument(std::is_integral<Number>::value &&
                                      (value > 0) == (static_cast<long long>(value) > 0)
                                  ? tracepoint_integer(name, static_cast<long long>(value))
                                  : tracepoint_real(name, static_cast<double>(value)))
    {
    }
};

static_assert(sizeof(Argument) == sizeof(tracepoint_argument), "arrays of them must be alike");

// A handle: copies, and channels of the same name, are one channel.
class Channel
{
  public:
    TRACEPOINT_UNTRACED explicit Channel(const char *name) noexcept
        : channel_(tracepoint_channel_named(name))
    {
    }

    TRACEPOINT_UNTRACED void enable(bool on = true) const noexcept
    {
        tracepoint_enable(channel_, on);
    }

    TRACEPOINT_UNTRACED bool enabled() const noexcept
    {
        return tracepoint_enabled(channel_);
    }

    TRACEPOINT_UNTRACED void instant(const char *label) const noexcept
    {
        tracepoint_instant(channel_, label);
    }

    TRACEPOINT_UNTRACED void instant(const std::string &label) const noexcept
    {
        instant(label.c_str());
    }

    template <size_t count>
    TRACEPOINT_UNTRACED void instant(const char *label,
                                     const Argument (&arguments)[count]) const noexcept
    {
        tracepoint_instant_with(channel_, label, arguments, count);
    }

    template <size_t count>
    TRACEPOINT_UNTRACED void instant(const std::string &label,
                                     const Argument (&arguments)[count]) const noexcept
    {
        instant(label.c_str(), arguments);
    }

    TRACEPOINT_UNTRACED void counter(const char *name, double value) const noexcept
    {
        tracepoint_counter(channel_, name, value);
    }

    TRACEPOINT_UNTRACED void counter(const std::string &name, double value) const noexcept
    {
        counter(name.c_str(), value);
    }

    TRACEPOINT_UNTRACED tracepoint_channel *get() const noexcept
    {
        return channel_;
    }

  private:
    tracepoint_channel *channel_;
};

// A span that ends with its scope, however the scope is left.
class Tracepoint
{
  public:
    TRACEPOINT_UNTRACED Tracepoint(const Channel &channel, const char *label) noexcept
        : channel_(channel.get())
    {
        tracepoint_begin(channel_, label);
    }

    TRACEPOINT_UNTRACED Tracepoint(const Channel &channel, const std::string &label) noexcept
        : Tracepoint(channel, label.c_str())
    {
    }

    template <size_t count>
    TRACEPOINT_UNTRACED Tracepoint(const Channel &channel, const char *label,
                                   const Argument (&arguments)[count]) noexcept
        : channel_(channel.get())
    {
        tracepoint_begin_with(channel_, label, arguments, count);
    }

    template <size_t count>
    TRACEPOINT_UNTRACED Tracepoint(const Channel &channel, const std::string &label,
                                   const Argument (&arguments)[count]) noexcept
        : Tracepoint(channel, label.c_str(), arguments)
    {
    }

    TRACEPOINT_UNTRACED ~Tracepoint()
    {
        tracepoint_end(channel_);
    }

    Tracepoint(const Tracepoint &) = delete;
    Tracepoint &operator=(const Tracepoint &) = delete;

  private:
    tracepoint_channel *channel_;
};

} // namespace flowgauge

#endif
