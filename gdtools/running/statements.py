"""Split Python source into statements, find the names that each uses, and run them one at a time.

The live book runs this module in the browser, so it imports only the standard library.
"""

import ast
import linecache
import re
import symtable
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

# Pseudo-names for dependencies other than variables: calls of `gd.check`, state outside the
# namespace (files and global random seeds), and dynamic access to any variable.
CHECK_CALLS, EXTERNAL_STATE, ANY_NAME = "<gd.check>", "<external state>", "<any name>"
_KNOWN_LIBRARIES = {
    *["numpy", "gdcourse", "matplotlib", "mpl_toolkits", "pandas", "scipy", "timeit"],
    *["math", "time", "copy", "itertools", "functools", "collections", "typing", "dataclasses"],
}
# The names of library functions that use files or global state.
_EXTERNAL_STATE_NAMES = re.compile(
    r"open|input|(save|load|read|write|to_|dump|seed|seterr|set_(print|state)|imread|imsave).*"
    r"|(from|to)file|genfromtxt|memmap|random"
)
_LOCAL_GENERATOR_NAMES = {"default_rng", "RandomState", "Generator"}
_INTROSPECTION_NAMES = {
    *["exec", "eval", "globals", "locals", "vars", "__import__", "get_ipython", "_"],
    *["setattr", "delattr"],
    *["__main__", "builtins", "__builtins__", "inspect", "importlib", "gc", "__future__"],
}
_NO_EFFECT_STATEMENTS = re.compile(
    r"get_ipython\(\)\.(run_line_magic\('(matplotlib|pip|conda|uv|config)'|system\('pip3? ).*"
    r"|from importlib\.util import find_spec"
)


@dataclass(frozen=True)
class Statement:
    text: str = ""  # normalized source, without comments
    binds: frozenset[str] = frozenset()  # names that it assigns, defines or imports
    mentions: frozenset[str] = frozenset()  # names and pseudo-names that it binds or reads
    mutates: frozenset[str] = frozenset()  # names whose attributes or items it sets
    is_pure_definition: bool = False  # it is an import, or defines a stateless function
    # `a` in the statements `a.append(x)` and `shuffle(a)`.
    call_targets: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()  # names that it reads, except its own loop variables
    binds_unconditionally: bool = False  # its bindings are not under an `if` or in a loop


@lru_cache(maxsize=128)
def parse(source: str) -> list[ast.stmt]:
    return ast.parse(source).body


@lru_cache(maxsize=128)
def split(source: str) -> list[Statement]:
    return [_analyse(node) for node in parse(source)]


def run(
    source: str,
    index: int,
    file: str,
    namespace: dict[str, Any],
    compiler: Callable[..., Any] = compile,
) -> Any:
    """Run one statement of a cell. If it is an expression, return its value."""
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    statement = parse(source)[index]
    if isinstance(statement, ast.Expr):
        return eval(compiler(ast.Expression(statement.value), file, "eval"), namespace)
    return exec(compiler(ast.Module([statement], []), file, "exec"), namespace)


def _analyse(node: ast.stmt) -> Statement:
    text = ast.unparse(node)
    if _NO_EFFECT_STATEMENTS.fullmatch(text):
        return Statement(text)
    binds, reads, binds_in_nested_scope = set(), set(), False
    for symbol, is_nested in _symbols(symtable.symtable(text, "", "exec")):
        if symbol.is_assigned() or symbol.is_imported():
            binds.add(symbol.get_name())
            binds_in_nested_scope |= is_nested
        if symbol.is_referenced():
            reads.add(symbol.get_name())
    pseudo_names = set(_pseudo_names(node))
    pseudo_names |= {EXTERNAL_STATE} if reads & {"open", "input"} else set()
    pseudo_names |= {ANY_NAME} if reads & _INTROSPECTION_NAMES else set()
    is_pure_definition = not binds_in_nested_scope and (
        isinstance(node, ast.Import | ast.ImportFrom) or _is_stateless_function(node)
    )
    mutates = {
        root
        for part in ast.walk(node)
        if isinstance(part, ast.Attribute | ast.Subscript)
        and (root := _base_name(part)) in reads
        and (not isinstance(part.ctx, ast.Load) or root in binds)
    }
    mentions = frozenset(binds | reads | pseudo_names)
    loops = (part.target for part in ast.walk(node) if isinstance(part, ast.For))
    counters = {n.id for target in loops for n in ast.walk(target) if isinstance(n, ast.Name)}
    updated = {
        _base_name(part.target) for part in ast.walk(node) if isinstance(part, ast.AugAssign)
    }
    return Statement(
        text,
        frozenset(binds),
        mentions,
        frozenset(mutates),
        is_pure_definition,
        frozenset(_call_targets(node)) & reads,
        frozenset(reads - (counters & binds) | (updated & binds)),
        isinstance(node, ast.Assign | ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom),
    )


def _call_targets(node: ast.stmt) -> Iterator[str]:
    """Yield the receiver or first argument of each call whose result is discarded."""
    for part in [] if isinstance(node, ast.FunctionDef | ast.ClassDef) else ast.walk(node):
        match part:
            case ast.Expr(ast.Call(ast.Attribute() as method)):
                yield _base_name(method)
            case ast.Expr(ast.Call(ast.Name(name), [first, *_])) if name != "print":
                yield _base_name(first)


def _symbols(
    table: symtable.SymbolTable, is_nested: bool = False
) -> Iterator[tuple[symtable.Symbol, bool]]:
    """Yield each global symbol, and whether this use of it is inside a function or a class."""
    for symbol in table.get_symbols():
        if not is_nested or symbol.is_global() or table.get_type() == "class":
            yield symbol, is_nested
    for child in table.get_children():
        yield from _symbols(child, is_nested=True)


def _pseudo_names(node: ast.stmt) -> Iterator[str]:
    """Yield the pseudo-names that a statement depends on."""
    parts = list(ast.walk(node))
    attributes = [part for part in parts if isinstance(part, ast.Attribute)]
    seeded = [part.value for part in attributes if part.attr in _LOCAL_GENERATOR_NAMES]
    words = [part.attr for part in attributes if part not in seeded]
    for part in parts:
        if isinstance(part, ast.Import | ast.ImportFrom):
            for alias in part.names:
                path = f"{getattr(part, 'module', None) or ''}.{alias.name}".strip(".").split(".")
                words += [] if path[-1] in _LOCAL_GENERATOR_NAMES else path
                if alias.name == "*" or path[0] in _INTROSPECTION_NAMES:
                    yield ANY_NAME
                elif path[0] not in _KNOWN_LIBRARIES:
                    yield EXTERNAL_STATE
    if any(map(_EXTERNAL_STATE_NAMES.fullmatch, words)):
        yield EXTERNAL_STATE
    if "check" in words:
        yield CHECK_CALLS
    if {"get_ipython", "modules", "__globals__", "__dict__", "__defaults__"} & set(words):
        yield ANY_NAME


def _is_stateless_function(node: ast.stmt) -> bool:
    """Return whether the node defines a function with no decorator and no mutable default."""
    if not isinstance(node, ast.FunctionDef) or node.decorator_list:
        return False
    defaults = filter(None, [*node.args.defaults, *node.args.kw_defaults])
    return all(isinstance(each, ast.Constant | ast.UnaryOp | ast.Name) for each in defaults)


def _base_name(node: ast.expr) -> str:
    """Return `a` for an expression such as `a.b[0].c`, or "" if it does not start with a name."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
