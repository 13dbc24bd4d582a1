import multiprocessing
import threading

import flowgauge_tracepoint as tracepoint

work = tracepoint.Channel("work")


@work.traced
def double(number: int) -> int:
    """Its own words."""
    return 2 * number


@work.span("failing é")
def fail() -> None:
    raise ValueError


def load(channel: tracepoint.Channel) -> None:
    tracepoint.name_thread("loader")
    with channel.span("load"):
        channel.instant("loaded")


def main() -> None:
    with work.span("all"):
        assert double(double(1)) == 4 and double.__doc__ == "Its own words."
        try:
            fail()
        except ValueError:
            work.enable(False)
        assert not work.enabled and double(3) == 6
        work.enable()
        for runner in (threading.Thread(target=load, args=[work]),
                       multiprocessing.get_context("fork").Process(target=load, args=[work]),
                       multiprocessing.get_context("spawn").Process(target=load, args=[work])):
            runner.start()
            runner.join()
    tracepoint.close()
    print(tracepoint.filename())


if __name__ == "__main__":
    main()
