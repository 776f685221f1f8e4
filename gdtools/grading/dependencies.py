"""Find the statements in a notebook that can affect its answers.

Reading a name may mutate its value, through a method or an alias. So a statement is needed if it
mentions a needed name, and every name that it mentions is then needed too. The exceptions are names
with no mutable state: imports, and functions that use only such names. Files and global random
seeds are treated as one extra name. If the code accesses variables dynamically, every statement is
needed.
"""

from collections.abc import Collection

from ..running.code_cells import Position
from ..running.statements import ANY_NAME, CHECK_CALLS, EXTERNAL_STATE, Statement


def needed_statements(
    all_statements: dict[Position, Statement], names: Collection[str]
) -> list[Position]:
    """Return the positions of the statements that can affect these names, in order."""
    if any(ANY_NAME in each.mentions for each in all_statements.values()):
        return list(all_statements)
    mutable = _mutable_names(all_statements.values())
    positions_by_name: dict[str, list[Position]] = {}
    for position, each in all_statements.items():
        for name in each.binds | (each.mentions & mutable):
            positions_by_name.setdefault(name, []).append(position)
    found, pending = set(), list(names)
    while pending:
        for position in positions_by_name.pop(pending.pop(), []):
            if position not in found:
                found.add(position)
                pending += all_statements[position].mentions
    return sorted(found)


def _mutable_names(all_statements: Collection[Statement]) -> set[str]:
    names = {EXTERNAL_STATE, CHECK_CALLS}
    for each in all_statements:
        names |= each.mutates if each.is_pure_definition else each.mutates | each.binds
    functions = [each for each in all_statements if each.is_pure_definition]
    while more := {n for each in functions if each.mentions & names for n in each.binds} - names:
        names |= more
    return names
