"""Calls between the grader and a student's process, over a pair of pipes.

The grader sends pickles. It receives only JSON of limited size, which can make nothing but plain
values. A function never crosses: the other side gets a stand-in that calls back.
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
_NUMBERS = {"f": "<f8", "i": "<i8", "b": "?"}  # Such arrays cross as bytes: digits are far slower.


class Broken(BaseException):
    """The other side has gone, or talks nonsense. No `except Exception` may hide that."""


class Remote(RemoteObject):
    """A function of the other side's."""

    def __init__(self, text: str, attributes: dict[str, Any], call: Callable[..., Any]) -> None:
        super().__init__(text, attributes)
        self._call = call

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._call(arguments, keywords)

    def __deepcopy__(self, _: Any) -> "Remote":
        return self


class End:
    """One end. While it waits for a reply, it serves the other end's calls from `services`."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.reader, self.writer = reader, writer
        self.services: dict[str, Callable[..., Any]] = {"call": self._call}
        self._lent: list[Any] = []

    def ask(self, service: str, *arguments: Any) -> Any:
        self.send([service, arguments])
        return self.serve()

    def serve(self) -> Any:
        """Answer calls until a reply comes, and return that."""
        while True:
            kind, content = self.receive()
            if kind == "reply":
                return content
            if kind == "error":
                raise _rebuilt(*content)
            try:
                self.send(["reply", self.services[kind](*content)])
            except Exception as error:
                basic = next(it for it in type(error).__mro__ if it.__module__ == "builtins")
                self.send(["error", [type(error).__name__, basic.__name__, truncate(str(error))]])

    def send(self, message: Any) -> None:
        content = self.encode(message)
        try:
            self.writer.write(content)
            self.writer.flush()
        except OSError:
            raise Broken from None

    def encode(self, message: Any) -> bytes:
        raise NotImplementedError

    def receive(self) -> Any:
        raise NotImplementedError

    def lend(self, function: Any) -> int:
        self._lent.append(function)
        return len(self._lent) - 1

    def borrow(self, text: str, attributes: dict[str, Any], number: int | None) -> RemoteObject:
        if number is None:
            return RemoteObject(text, attributes)
        return Remote(text, attributes, lambda *given: self.ask("call", number, *given))

    def _call(self, number: int, arguments: Any, keywords: Any) -> Any:
        with np.errstate(all="ignore"):
            return self._lent[number](*arguments, **keywords)


class _Lender(pickle.Pickler):
    def __init__(self, file: IO[bytes], stand_in: Callable[[Any], Any]) -> None:
        super().__init__(file)
        self._stand_in = stand_in

    def persistent_id(self, value: Any) -> Any:
        return self._stand_in(value)


class _Borrower(pickle.Unpickler):
    def __init__(self, file: IO[bytes], borrow: Callable[..., Any]) -> None:
        super().__init__(file)
        self._borrow = borrow

    def persistent_load(self, stand_in: Any) -> Any:
        return self._borrow(*stand_in)


class GradersEnd(End):
    def __init__(
        self, reader: IO[bytes], writer: IO[bytes], is_shared: Callable[[Any], bool]
    ) -> None:
        super().__init__(reader, writer)
        self._is_shared = is_shared
        self._decoder = json.JSONDecoder(object_hook=self._value)

    def encode(self, message: Any) -> bytes:
        if isinstance(message[1], float) or getattr(message[1], "dtype", None) == np.float64:
            # Nothing in it can be private, and a challenge asks for thousands.
            return pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        buffer = io.BytesIO()
        _Lender(buffer, self._keep).dump(message)
        return buffer.getvalue()

    def receive(self) -> Any:
        try:
            kind, content = self._decoder.decode(self.read_line().decode())
        except Exception:
            raise Broken from None
        return kind, content

    def read_line(self) -> bytes:
        return self.reader.readline(MAX_BYTES)

    def _keep(self, value: Any) -> Any:
        """Stand in for what is the teacher's own, with its public attributes."""
        method = isinstance(value, MethodType)
        if self._is_shared(value.__self__ if method else value) and not isinstance(value, Remote):
            return None
        public = {name: getattr(value, name) for name in dir(value) if not name.startswith("_")}
        return repr(value), public, self.lend(value) if callable(value) else None

    def _value(self, tagged: dict[str, Any]) -> Any:
        [(tag, content)] = tagged.items()
        if tag in _CONTAINERS:
            return _CONTAINERS[tag](content)
        if tag == "array":
            return np.array(content)
        if tag in _NUMBERS:
            shape, text = content
            return np.frombuffer(bytearray(a2b_base64(text)), _NUMBERS[tag]).reshape(shape)
        if tag == "complex":
            return complex(*content)
        if tag == "object":
            text, attributes, number = content
            return self.borrow(str(text), {k: v for k, v in attributes if k[0] != "_"}, number)
        return dict(content) if tag == "dict" else ...


class StudentsEnd(End):
    def encode(self, message: Any) -> bytes:
        line = json.dumps(self._tagged(message)).encode() + b"\n"
        if len(line) > MAX_BYTES:
            raise ValueError(f"the result is larger than the limit of {MAX_BYTES // 2**20} MiB")
        return line

    def receive(self) -> Any:
        try:
            return _Borrower(self.reader, self.borrow).load()
        except EOFError:
            raise Broken from None

    def _tagged(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, int | float | str):
            return value
        if isinstance(value, list):
            return [self._tagged(item) for item in value]
        if type(value) is np.ndarray and (kind := value.dtype.kind) in _NUMBERS:
            content = value.astype(_NUMBERS[kind], copy=False).tobytes()
            return {kind: [value.shape, b2a_base64(content, newline=False).decode()]}
        if isinstance(value, np.ndarray):
            return {"array": self._tagged(value.tolist())}
        if isinstance(value, dict):
            return {"dict": self._tagged([list(pair) for pair in value.items()])}
        if isinstance(value, complex):
            return {"complex": [value.real, value.imag]}
        if value is ...:
            return {"blank": None}
        for tag, container in _CONTAINERS.items():
            if isinstance(value, container):
                return {tag: self._tagged(list(value))}
        fields = dataclasses.fields(value) if dataclasses.is_dataclass(type(value)) else ()
        attributes = self._tagged([[f.name, getattr(value, f.name)] for f in fields])
        return {"object": [repr(value), attributes, self.lend(value) if callable(value) else None]}


def _rebuilt(name: str, built_in: str, text: str) -> Exception:
    """Make an error with the name of the other side's, which an `except` for its base catches."""
    base = getattr(builtins, built_in, None)
    base = base if isinstance(base, type) and issubclass(base, Exception) else Exception
    return type(name, (base,), {"__module__": "builtins"})(text)
