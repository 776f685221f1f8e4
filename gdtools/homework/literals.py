"""Serialize values as Python source, including the functions they need unless those are secret."""

import ast
import dis
import io
import pickle
import sys
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from gdcourse.exercises import Budget, Formula, Outcome


class NotSerializable(Exception):
    """The value cannot be written as source, or writing it would reveal a secret function."""


class SourceWriter:
    """Converts values to expressions, and collects the definitions that those depend on."""

    def __init__(self, private_modules: set[str], secrets: Iterable[Any]) -> None:
        self._private = private_modules
        self._secrets = {id(secret): secret for secret in secrets}
        self.definitions: dict[str, str] = {}  # name -> source code, in dependency order

    def literal(self, value: Any) -> str:
        """Return an expression for a value. On failure, `definitions` is left unchanged."""
        before = dict(self.definitions)
        try:
            return self._literal(value)
        except (NotSerializable, RecursionError) as error:
            self.definitions = before
            raise NotSerializable(*error.args) from None

    def define(self, name: str, value: Any) -> None:
        """Add an assignment of `value` to `name`, unless that name is already defined."""
        if name in self.definitions:
            return
        # A placeholder, which stops recursion if a function calls itself.
        self.definitions[name] = ""
        try:
            source = self.literal(value)
        except NotSerializable:
            del self.definitions[name]
            raise
        if source != name:
            del self.definitions[name]  # reinserted below, after its dependencies
            self.definitions[name] = f"{name} = {source}"

    def _literal(self, value: Any) -> str:
        kind, write = type(value), self._literal
        if id(value) in self._secrets:
            raise NotSerializable("it is part of a solution, a mistake, a judge or the cases")
        if value is None or kind in (bool, int, str, bytes, range):
            return repr(value)
        if kind is float:
            return repr(value) if np.isfinite(value) else f"float('{value}')"
        if kind is list:
            return f"[{', '.join(map(write, value))}]"
        if kind is tuple:
            return f"({''.join(f'{write(item)}, ' for item in value).rstrip()})"
        if kind is dict:
            return f"{{{', '.join(f'{write(k)}: {write(v)}' for k, v in value.items())}}}"
        if kind is np.ndarray and value.size and value.dtype.kind in "fib":
            return f"np.array({write(value.tolist())}, '{value.dtype}')"
        if kind in (Budget, Formula, Outcome):
            field_values = [(f.name, getattr(value, f.name)) for f in fields(value)]
            written = [f"{k}={write(v)}" for i, (k, v) in enumerate(field_values) if not i or v]
            return f"{kind.__name__}({', '.join(written)})"
        if kind is partial:
            parts = write(value.func), write(value.args), write(value.keywords)
            return "functools.partial({}, *{}, **{})".format(*parts)
        if kind is ModuleType and value.__name__ not in self._private:
            return f"importlib.import_module({value.__name__!r})"
        if kind is FunctionType and not is_importable(value, self._private):
            return self._function(value)
        return f"pickle.loads({self._pickled(value)!r})"

    def _function(self, function: FunctionType) -> str:
        """Return an expression that rebuilds a function from its source, closure and defaults."""
        node = _find_definition(function.__code__)
        for name, value in referenced_globals(function).items():
            self.define(name, value)
        arguments = node.args
        for argument in ast.walk(arguments):
            if isinstance(argument, ast.arg):
                argument.annotation = None
        named = function.__kwdefaults__ or {}
        arguments.defaults = [ast.Name(self._literal(v)) for v in function.__defaults__ or ()]
        arguments.kw_defaults = [
            ast.Name(self._literal(named[a.arg])) if a.arg in named else None
            for a in arguments.kwonlyargs
        ]
        free = ", ".join(function.__code__.co_freevars)
        values = ", ".join(self._literal(cell.cell_contents) for cell in function.__closure__ or ())
        if isinstance(node, ast.Lambda):
            return f"(lambda {free}: {ast.unparse(node)})({values})" if free else ast.unparse(node)
        node.decorator_list, node.returns = [], None
        factory_name = f"_make_{node.name}_{node.lineno}_{len(self.definitions)}"
        wrapper: Any = ast.parse(f"def {factory_name}({free}): return {node.name}").body[0]
        wrapper.body.insert(0, node)
        self.definitions[factory_name] = ast.unparse(wrapper)
        return f"{factory_name}({values})"

    def _pickled(self, value: Any) -> bytes:
        """Pickle a value, such as a random generator. Raise if any part of it is private."""

        def refuse_private(part: Any) -> None:
            if id(part) in self._secrets or not is_importable(part, self._private):
                raise NotSerializable(f"it holds a {type(part).__name__} of your own")

        buffer = io.BytesIO()
        checking_pickler = type(
            "CheckingPickler", (pickle.Pickler,), {"persistent_id": staticmethod(refuse_private)}
        )
        try:
            checking_pickler(buffer, protocol=4).dump(value)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise NotSerializable(str(error)) from None
        return buffer.getvalue()


def is_importable(value: Any, private_modules: set[str]) -> bool:
    """Return whether students can import this function or class, or this object's class."""
    named = value if isinstance(value, type | FunctionType) else type(value)
    module = named.__module__ or ""
    if module in private_modules or module.startswith("gdcourse.exercises."):
        return False
    return named is not value or ("<" not in named.__qualname__ and module in sys.modules)


def referenced_globals(function: FunctionType) -> dict[str, Any]:
    """Return the global variables that a function reads, by name."""

    def names(code: CodeType) -> Iterator[str]:
        yield from (i.argval for i in dis.get_instructions(code) if i.opname == "LOAD_GLOBAL")
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from names(constant)

    known = function.__globals__
    return {name: known[name] for name in names(function.__code__) if name in known}


def _find_definition(code: CodeType) -> ast.Lambda | ast.FunctionDef:
    """Return the syntax tree of the `def` or lambda that this code object was compiled from."""
    if not Path(code.co_filename).is_file():
        raise NotSerializable(f"the source of {code.co_name} is not in a file")
    positions = [
        (line, left) for line, _, left, right in code.co_positions() if line and left and right
    ]
    found: list[ast.Lambda | ast.FunctionDef] = []
    for node in ast.walk(ast.parse(Path(code.co_filename).read_bytes())):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            if (
                min([node.lineno, *(each.lineno for each in node.decorator_list)])
                == code.co_firstlineno
            ):
                found.append(node)
        elif isinstance(node, ast.Lambda) and code.co_name == "<lambda>":
            body: Any = node.body
            start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
            if node.lineno == code.co_firstlineno and start <= max(positions, default=start) <= end:
                found.append(node)
    if not found:
        raise NotSerializable(f"the source of {code.co_name} cannot be found")
    return found[-1]
