// Tracepoints for C++11 and later. See tracepoint.h for what each call does.
//
//     static flowgauge::Channel io("io");
//     flowgauge::Tracepoint scope(io, "load");
#ifndef FLOWGAUGE_TRACEPOINT_HPP
#define FLOWGAUGE_TRACEPOINT_HPP

#include "tracepoint.h"

#include <string>

// Keeps these wrappers out of a trace made with -finstrument-functions.
#define TRACEPOINT_UNTRACED __attribute__((no_instrument_function))

namespace flowgauge
{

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
