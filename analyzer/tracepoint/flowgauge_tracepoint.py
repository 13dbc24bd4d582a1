"""Tracepoints for Python, in the same trace as those of the process's C and C++ code.

    io = Channel("io")

    with io.span("load", {"file": name}):
        io.counter("queue", len(queue))

    @io.traced
    def save() -> None:
        ...

Nothing is recorded unless FLOWGAUGE_TRACE, or else PVTI_OPTIONS, is set when the first channel is
made.
"""
import ctypes
import functools
import inspect
import numbers
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

__all__ = ["Channel", "Span", "close", "filename", "name_thread"]

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
_Arguments = Mapping[str, object] | None
_TEXT, _INTEGER, _REAL = range(3)


class _Argument(ctypes.Structure):
    _fields_ = [("key", ctypes.c_char_p), ("kind", ctypes.c_int), ("text", ctypes.c_char_p),
                ("integer", ctypes.c_longlong), ("real", ctypes.c_double)]


def _load() -> ctypes.CDLL:
    name = "libflowgauge_tracepoint.so"
    # From build/python, or from an installation's lib/python3/dist-packages.
    above = Path(__file__).resolve().parent.parent.parent
    nearby = [path for path in (above / "lib" / name, above.parent / name) if path.exists()]
    try:
        # PyDLL keeps the interpreter's lock, so a tracepoint never yields to another thread.
        library = ctypes.PyDLL(str(nearby[0]) if nearby else name)
    except OSError as problem:
        raise ImportError(f"{problem}; run make, then put build/python on PYTHONPATH or build/lib "
                          "on LD_LIBRARY_PATH") from problem
    channel, text = ctypes.c_void_p, ctypes.c_char_p
    with_arguments = [channel, text, ctypes.POINTER(_Argument), ctypes.c_size_t]
    signatures: list[tuple[Any, Any, list[Any]]] = [
        (library.tracepoint_channel_named, channel, [text]),
        (library.tracepoint_enable, None, [channel, ctypes.c_bool]),
        (library.tracepoint_enabled, ctypes.c_bool, [channel]),
        (library.tracepoint_record_begin, None, [channel, text]),
        (library.tracepoint_record_end, None, [channel]),
        (library.tracepoint_record_instant, None, [channel, text]),
        (library.tracepoint_record_begin_with, None, with_arguments),
        (library.tracepoint_record_instant_with, None, with_arguments),
        (library.tracepoint_record_counter, None, [channel, text, ctypes.c_double]),
        (library.tracepoint_name_thread, None, [text]),
        (library.tracepoint_filename, text, []),
        (library.tracepoint_close, None, []),
    ]
    for function, result, arguments in signatures:
        function.restype, function.argtypes = result, arguments
    return library


_library = _load()


def _encoded(text: str) -> bytes:
    return text.replace("\0", "\ufffd").encode(errors="replace")


def _argument(key: str, value: object) -> _Argument:
    name = _encoded(str(key))
    if isinstance(value, numbers.Integral):
        if not isinstance(value, bool) and -2**63 <= int(value) < 2**63:
            return _Argument(name, _INTEGER, integer=int(value))
    elif isinstance(value, numbers.Real):
        return _Argument(name, _REAL, real=float(value))
    return _Argument(name, _TEXT, _encoded(str(value)))


def _packed(args: Mapping[str, object]) -> tuple["ctypes.Array[_Argument]", int]:
    return (_Argument * len(args))(*(_argument(*item) for item in args.items())), len(args)


def _suspends(function: object) -> bool:
    return (inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function)
            or inspect.isasyncgenfunction(function))


class Channel:
    """A named group of tracepoints. Channels of one name are one channel, in every language."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._handle: int = _library.tracepoint_channel_named(_encoded(name))
        self._live = ctypes.c_int.from_address(self._handle)

    def __reduce__(self) -> tuple[type["Channel"], tuple[str]]:
        """The handle is an address, which means nothing to another process."""
        return Channel, (self.name,)

    @property
    def enabled(self) -> bool:
        """Whether a tracepoint would be recorded now."""
        return bool(_library.tracepoint_enabled(self._handle))

    def enable(self, on: bool = True) -> None:
        _library.tracepoint_enable(self._handle, on)

    def begin(self, label: str, args: _Arguments = None) -> None:
        """An argument that is not a number is recorded as its str()."""
        if not self._live:
            return
        if args and self.enabled:
            _library.tracepoint_record_begin_with(self._handle, _encoded(label), *_packed(args))
        else:
            _library.tracepoint_record_begin(self._handle, _encoded(label))

    def end(self) -> None:
        """Ends the span that this thread began last on the channel."""
        if self._live:
            _library.tracepoint_record_end(self._handle)

    def instant(self, label: str, args: _Arguments = None) -> None:
        if not self._live:
            return
        if args and self.enabled:
            _library.tracepoint_record_instant_with(self._handle, _encoded(label), *_packed(args))
        else:
            _library.tracepoint_record_instant(self._handle, _encoded(label))

    def counter(self, name: str, value: float) -> None:
        """A sample of the process's counter of that name."""
        if self._live:
            _library.tracepoint_record_counter(self._handle, _encoded(name), float(value))

    def span(self, label: str, args: _Arguments = None) -> "Span":
        return Span(self, label, args)

    def traced(self, function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
        """A decorator: each call is a span with the function's name."""
        return self.span(getattr(function, "__qualname__", repr(function)))(function)


class Span:
    """A context manager, and a decorator. One may be used again, and by several threads."""

    def __init__(self, channel: Channel, label: str, args: _Arguments = None) -> None:
        self._channel, self._label, self._args = channel, label, args

    def __enter__(self) -> None:
        self._channel.begin(self._label, self._args)

    def __exit__(self, *exception: object) -> None:
        self._channel.end()

    def __call__(self, function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
        if not callable(function):
            raise TypeError("traced takes a function; for a label, write @channel.span(label)")
        if _suspends(function):
            raise TypeError(f"{self._label} returns before its body runs, so its span would be "
                            "empty; put spans around the code between its awaits or yields")

        @functools.wraps(function)
        def wrapper(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
            with self:
                return function(*args, **kwargs)

        return wrapper


def name_thread(name: str) -> None:
    _library.tracepoint_name_thread(_encoded(name))


def filename() -> Path | None:
    """This process's trace, or None if it has none."""
    path = _library.tracepoint_filename()
    return Path(os.fsdecode(path)) if path else None


def close() -> None:
    """Finishes the file, as a normal exit does. Later tracepoints do nothing."""
    _library.tracepoint_close()
