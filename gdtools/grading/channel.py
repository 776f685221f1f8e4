"""Remote procedure calls between the grader and a student's process, over two pipes.

The grader sends pickles, but accepts only size-limited JSON, so decoding cannot run a student's
code. A function that cannot be sent is replaced by a proxy that calls it remotely.
"""

import builtins
import dataclasses
import io
import json
import pickle
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable
from types import MethodType
from typing import IO, Any

import numpy as np

from gdcourse.checking.values import RemoteObject, truncate

MAX_BYTES = 16 * 2**20
_CONTAINERS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset}
# These arrays are sent as base64, which is much faster than JSON numbers.
_BINARY_DTYPES = {"f": "<f8", "i": "<i8", "b": "?"}


class ChannelBroken(BaseException):
    """The other process has exited or sent an invalid message.

    It derives from `BaseException`, so that `except Exception` does not catch it.
    """


class RemoteFunction(RemoteObject):
    """A proxy for a function in the other process."""

    def __init__(self, text: str, attributes: dict[str, Any], call: Callable[..., Any]) -> None:
        super().__init__(text, attributes)
        self._call = call

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._call(arguments, keywords)

    def __deepcopy__(self, _: Any) -> "RemoteFunction":
        return self


class Endpoint:
    """One side of the channel. While it awaits a reply, it serves requests with `handlers`."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.reader, self.writer = reader, writer
        self.handlers: dict[str, Callable[..., Any]] = {"call": self._call}
        self._exported_functions: list[Any] = []

    def request(self, method: str, *arguments: Any) -> Any:
        self.send([method, arguments])
        return self.serve()

    def serve(self) -> Any:
        """Handle incoming requests until a reply arrives, and return the reply."""
        while True:
            kind, content = self.receive()
            if kind == "reply":
                return content
            if kind == "error":
                raise _rebuild_exception(*content)
            try:
                self.send(["reply", self.handlers[kind](*content)])
            except Exception as error:
                builtin_base = next(
                    base for base in type(error).__mro__ if base.__module__ == "builtins"
                )
                self.send(
                    ["error", [type(error).__name__, builtin_base.__name__, truncate(str(error))]]
                )

    def send(self, message: Any) -> None:
        content = self.encode(message)
        try:
            self.writer.write(content)
            self.writer.flush()
        except OSError:
            raise ChannelBroken from None

    def encode(self, message: Any) -> bytes:
        raise NotImplementedError

    def receive(self) -> Any:
        raise NotImplementedError

    def export_function(self, function: Any) -> int:
        """Let the other process call a function, and return the id to call it by."""
        self._exported_functions.append(function)
        return len(self._exported_functions) - 1

    def make_proxy(
        self, text: str, attributes: dict[str, Any], function_id: int | None
    ) -> RemoteObject:
        if function_id is None:
            return RemoteObject(text, attributes)
        return RemoteFunction(
            text, attributes, lambda *arguments: self.request("call", function_id, *arguments)
        )

    def _call(self, function_id: int, arguments: Any, keywords: Any) -> Any:
        with np.errstate(all="ignore"):
            return self._exported_functions[function_id](*arguments, **keywords)


class _ProxyPickler(pickle.Pickler):
    def __init__(self, file: IO[bytes], proxy_data: Callable[[Any], Any]) -> None:
        super().__init__(file)
        self._proxy_data = proxy_data

    def persistent_id(self, value: Any) -> Any:
        return self._proxy_data(value)


class _ProxyUnpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes], make_proxy: Callable[..., Any]) -> None:
        super().__init__(file)
        self._make_proxy = make_proxy

    def persistent_load(self, proxy_data: Any) -> Any:
        return self._make_proxy(*proxy_data)


class GraderEndpoint(Endpoint):
    def __init__(
        self, reader: IO[bytes], writer: IO[bytes], is_importable: Callable[[Any], bool]
    ) -> None:
        super().__init__(reader, writer)
        self._is_importable = is_importable
        self._decoder = json.JSONDecoder(object_hook=self._from_tagged)

    def encode(self, message: Any) -> bytes:
        if isinstance(message[1], float) or getattr(message[1], "dtype", None) == np.float64:
            # A fast path: floats contain nothing private, and a challenge sends thousands.
            return pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        buffer = io.BytesIO()
        _ProxyPickler(buffer, self._private_object_proxy_data).dump(message)
        return buffer.getvalue()

    def receive(self) -> Any:
        try:
            kind, content = self._decoder.decode(self.read_line().decode())
        except Exception:
            raise ChannelBroken from None
        return kind, content

    def read_line(self) -> bytes:
        return self.reader.readline(MAX_BYTES)

    def _private_object_proxy_data(self, value: Any) -> Any:
        """Return the arguments of `make_proxy` for a teacher's object, or None to pickle it."""
        owner = value.__self__ if isinstance(value, MethodType) else value
        if self._is_importable(owner) and not isinstance(value, RemoteFunction):
            return None
        public = {name: getattr(value, name) for name in dir(value) if not name.startswith("_")}
        return repr(value), public, self.export_function(value) if callable(value) else None

    def _from_tagged(self, tagged: dict[str, Any]) -> Any:
        [(tag, content)] = tagged.items()
        if tag in _CONTAINERS:
            return _CONTAINERS[tag](content)
        if tag == "array":
            return np.array(content)
        if tag in _BINARY_DTYPES:
            shape, text = content
            return np.frombuffer(bytearray(a2b_base64(text)), _BINARY_DTYPES[tag]).reshape(shape)
        if tag == "complex":
            return complex(*content)
        if tag == "object":
            text, attributes, function_id = content
            return self.make_proxy(
                str(text), {k: v for k, v in attributes if k[0] != "_"}, function_id
            )
        return dict(content) if tag == "dict" else ...


class StudentEndpoint(Endpoint):
    def encode(self, message: Any) -> bytes:
        line = json.dumps(self._to_tagged(message)).encode() + b"\n"
        if len(line) > MAX_BYTES:
            raise ValueError(f"the result is larger than the limit of {MAX_BYTES // 2**20} MiB")
        return line

    def receive(self) -> Any:
        try:
            return _ProxyUnpickler(self.reader, self.make_proxy).load()
        except EOFError:
            raise ChannelBroken from None

    def _to_tagged(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, int | float | str):
            return value
        if isinstance(value, list):
            return [self._to_tagged(item) for item in value]
        if type(value) is np.ndarray and (kind := value.dtype.kind) in _BINARY_DTYPES:
            content = value.astype(_BINARY_DTYPES[kind], copy=False).tobytes()
            return {kind: [value.shape, b2a_base64(content, newline=False).decode()]}
        if isinstance(value, np.ndarray):
            return {"array": self._to_tagged(value.tolist())}
        if isinstance(value, dict):
            return {"dict": self._to_tagged([list(pair) for pair in value.items()])}
        if isinstance(value, complex):
            return {"complex": [value.real, value.imag]}
        if value is ...:
            return {"blank": None}
        for tag, container in _CONTAINERS.items():
            if isinstance(value, container):
                return {tag: self._to_tagged(list(value))}
        fields = dataclasses.fields(value) if dataclasses.is_dataclass(type(value)) else ()
        attributes = self._to_tagged([[f.name, getattr(value, f.name)] for f in fields])
        return {
            "object": [
                repr(value),
                attributes,
                self.export_function(value) if callable(value) else None,
            ]
        }


def _rebuild_exception(name: str, built_in: str, text: str) -> Exception:
    """Create an exception with the remote one's class name and built-in base class."""
    base = getattr(builtins, built_in, None)
    base = base if isinstance(base, type) and issubclass(base, Exception) else Exception
    return type(name, (base,), {"__module__": "builtins"})(text)
